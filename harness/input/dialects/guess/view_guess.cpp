#include "input/dialects/guess/view_guess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/share_guess.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

bool is_share(Role role) { return role == Role::share || role == Role::total_share || role == Role::running_share; }

void assume(Profile& profile, std::string text) {
  constexpr size_t kMostListed = 40;
  if (profile.roles.assumptions.size() < kMostListed && std::ranges::count(profile.roles.assumptions, text) == 0) {
    profile.roles.assumptions.push_back(std::move(text));
  }
}

void assume_role(Profile& profile, const std::string& header, const HeaderGuess& guess) {
  assume(profile, fmt::format("{} is {}{}{}", in_quotes(header), guess.role ? spell(*guess.role) : "a measurement",
                              guess.unit == Unit::none ? "" : " in ", symbol(guess.unit)));
}

bool is_average(Role role) { return role == Role::average || role == Role::self_average; }

// A bare "min" is a time only beside something that speaks of times or calls. Otherwise it may be that of a weight.
bool speaks_of_time(std::string_view header, const HeaderGuess& guess) {
  return (is_duration(guess.quantity) && !guess.bare) || guess.of_self ||
         (guess.role == Role::count && contains(lower_case(header), "call"));
}

// One view for each family of time columns. A time of unknown unit cannot be set against one in seconds.
std::vector<View> views_by_family(Profile& profile, size_t index) {
  DescribedTable& table = profile.roles.tables[index];
  std::map<std::pair<std::string, bool>, View> families;
  std::vector<std::pair<size_t, HeaderGuess>> others;
  const View blank = make_view(profile, index);
  bool timed = false;
  for (size_t i = 0; i < table.columns.size(); ++i)
    timed = timed || speaks_of_time(table.columns[i].header, guess_column(table, i));
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const HeaderGuess guess = guess_column(table, i);
    if (guess.bare && !timed && table.columns[i].quantity != Quantity::none) table.columns[i].may_be_signed = true;
    if (guess.quantity == Quantity::none && !guess.role) continue;
    assume_role(profile, table.columns[i].header, guess);
    if (!guess.role) continue;
    if (guess.quantity != Quantity::time && guess.quantity != Quantity::call_time) {
      others.emplace_back(i, guess);
      continue;
    }
    const bool has_unit =
        std::ranges::any_of(blank.rows, [&](size_t row) { return unit_of(table, row, i) != Unit::none; });
    families.try_emplace({guess.family, has_unit}, blank).first->second.columns.emplace(*guess.role, i);
    table.columns[i].truncated = is_average(*guess.role);  // integer division
  }
  if (families.empty() && !others.empty()) families.try_emplace({"", false}, blank);
  std::vector<View> views;
  for (auto& [family, view] : families) {
    for (const auto& [column, guess] : others) {
      const bool belongs = guess.family == family.first || (guess.family.empty() && families.size() == 1);
      // Beside a total time alone, "% self" is a share of something that the table does not show.
      const bool lacks_basis =
          guess.of_self && share_basis(view) && share_basis(view) == column_for(view, Role::total_time);
      if (!is_share(*guess.role) || (belongs && !lacks_basis)) view.columns.emplace(*guess.role, column);
    }
    view.title = family.first;
    views.push_back(std::move(view));
  }
  return views;
}

// A share may be a fraction or a percentage, whatever its header says.
void settle_share_unit(Profile& profile, View& view) {
  DescribedTable& table = profile.roles.tables[view.table];
  if (!column_for(view, Role::share) && !column_for(view, Role::self_time) && column_for(view, Role::total_share)) {
    view.columns[Role::share] = view.columns.extract(Role::total_share).mapped();
  }
  const auto share = column_for(view, Role::share);
  if (!share) return;
  double sum = 0;
  for (const size_t row : view.rows) sum += table.rows[row].cells[*share].value();
  // Under a header that says "%", a sum near 1 may also be that of a few small rows, so it has to be much nearer.
  constexpr double kNearOne = 0.01;
  constexpr double kVeryNearOne = 0.0001;
  const bool fractions =
      table.columns[*share].unit == Unit::none ? sum < 1 + kNearOne : std::fabs(sum - 1) < kVeryNearOne;
  for (const auto& [role, column] : view.columns) {
    if (is_share(role)) table.columns[column].unit = fractions ? Unit::none : Unit::percent;
  }
}

// "Total" may also be the wall time, or that of rows which were cut off. It is known to be their sum where it is
// called so, where another column adds up, or where the shares do.
void add_footers(const Profile& profile, View& view, size_t row) {
  const DescribedTable& table = profile.roles.tables[view.table];
  for (const Role role : {Role::count, Role::time, Role::self_time, Role::total_time}) {
    const auto column = column_for(view, role);
    if (!column || (role == Role::total_time && column_for(view, Role::self_time))) continue;
    if (const auto sum = figure_at(table, row, *column)) view.footers.push_back({*column, *sum});
  }
  const bool certain = view.complete || lower_case(row_name(profile, view, row)).starts_with("sum") ||
                       std::ranges::any_of(view.footers, [&](const View::Footer& footer) {
                         return footer.column == column_for(view, Role::count) &&
                                overlap(column_sum(profile, view, footer.column), footer.sum.value);
                       });
  for (View::Footer& footer : view.footers) footer.certain = certain;
}

// A figure called "Total" may be a wall time, which is larger than the sum. One that is smaller, or double, is suspect.
void add_stated_total(const Profile& profile, View& view, const std::vector<Total>& totals) {
  static const Pattern total(R"((?i)total(?:[ _]self)?(?:[ _]time)?(?:_\w+| ?\(\S+\))?)");
  const auto self = column_for(view, Role::self_time);
  if (!self || view.total || unit_of(profile.roles.tables[view.table], view.rows[0], *self) == Unit::none) return;
  const Interval sum = column_sum(profile, view, *self);
  for (const Total& figure : totals) {
    const HeaderGuess label = guess_header(figure.label);
    const bool is_time = label.quantity == Quantity::time && label.family.empty() &&
                         (label.unit != Unit::none || parse_duration(figure.text));
    const bool suspect = below(figure.value, sum) ||
                         (view.complete && overlap(sum * exactly(2), figure.value) && !overlap(sum, figure.value));
    if (is_time && suspect && total.matches_all_of(figure.label)) view.footers.push_back({*self, figure, false});
  }
}

// Rows and a stated idle time that make up the total show that no row is cut off.
bool idle_fills_total(const Profile& profile, const View& view, const std::vector<Total>& totals) {
  const auto basis = share_basis(view);
  if (!basis || !view.total) return false;
  const Interval sum = column_sum(profile, view, *basis);
  return below(sum, view.total->value) && std::ranges::any_of(totals, [&](const Total& figure) {
           const std::string family = guess_header(figure.label, Dimension::time).family;
           return looks_idle(family) && overlap(sum + figure.value, view.total->value);
         });
}

std::optional<size_t> type_column(const DescribedTable& table) {
  static const Pattern type(R"((?i)(?:(?:op|operation|operator|event|node)[ _]?)?(?:type|category|kind))");
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (type.matches_all_of(table.columns[i].header)) return i;
  }
  return std::nullopt;
}

bool is_ranking(const Profile& profile, const View& view) {
  static const Pattern keeps_idle(R"((?i)\b(?:with|incl\w*\.?)[ _]idle)");
  static const Pattern ranks(R"((?i)(?:\b|_)top(?:\b|_|\d|ops)|(?:without|excl\w*\.?)[ _]?idle)");
  const DescribedTable& table = profile.roles.tables[view.table];
  std::string title = table.rows.front().path.str();
  const auto below = std::ranges::upper_bound(profile.document->text.lines, view.table, {}, &TextLine::tables_above);
  if (below != profile.document->text.lines.begin() && std::prev(below)->tables_above == view.table)
    title = std::prev(below)->text;
  if (keeps_idle.found_in(title)) return false;
  if (column_for(view, Role::rank) || ranks.found_in(title)) return true;
  const auto measure = column_for(view, Role::share) ? column_for(view, Role::share) : share_basis(view);
  const auto size = [&](size_t row) { return middle(reading(table, row, *measure).value_or(Interval{})); };
  constexpr size_t kFewestRanked = 3;  // two rows are in falling order half the time
  return measure && view.rows.size() >= kFewestRanked && std::ranges::is_sorted(view.rows, std::greater{}, size);
}

void complete_view(Profile& profile, View& view, const std::vector<Total>& totals) {
  const DescribedTable& table = profile.roles.tables[view.table];
  view.certainty = Certainty::guessed;
  view.stored = table.read->from_json;
  view.overlapping = !column_for(view, Role::self_time);
  const size_t naming = view.columns.at(Role::name);
  if (view.rows.empty()) return;

  std::optional<size_t> total_row;
  if (ends_with_total(table, naming)) {
    total_row = view.rows.back();
    view.rows.pop_back();
  }
  settle_share_unit(profile, view);
  if (auto shares = part_with_foreign_shares(profile, view)) profile.roles.views.push_back(std::move(*shares));
  if (const auto share = column_for(view, Role::share)) {
    // Coarse shares could add up to one with a good part of the rows missing.
    constexpr double kWidestDoubt = 0.02;
    const Interval sum = column_sum(profile, view, *share);
    view.complete = overlap(sum, exactly(1)) && std::fabs(middle(sum) - 1) < kWidestDoubt;
    const auto implied = denominator(profile, view);
    const auto total =
        std::ranges::find_if(totals, [&](const Total& figure) { return implied && overlap(*implied, figure.value); });
    if (total != totals.end()) view.total = *total;
    if (view.total) view.complete = false;  // the total says more than the guess does
  }
  if (total_row) add_footers(profile, view, *total_row);
  add_stated_total(profile, view, totals);
  if (is_ranking(profile, view)) {
    view.idle = Idle::excluded;
    view.complete = view.complete || idle_fills_total(profile, view, totals);
    assume(profile, "the table is a ranking, so IDLE does not belong in it");
  }
  view.key = {naming};
}

// A table may list groups, such as a device's and the host's, each with shares of its own total. That shows where all
// shares add up to more than the whole, and the rows fall into runs that agree on a total. A lone row is a fault
// instead.
std::vector<View> split_into_groups(const Profile& profile, const View& view) {
  const auto shares = column_for(view, Role::share);
  const auto basis = share_basis(view);
  if (!shares || !basis || view.total || !below(exactly(1), column_sum(profile, view, *shares))) return {view};
  std::vector<View> groups;
  Interval total;
  View blank = view;
  blank.rows.clear();
  blank.footers.clear();
  blank.subject.clear();
  for (const size_t row : view.rows) {
    const auto share = reading(profile, view, row, Role::share);
    const auto time = reading(profile.roles.tables[view.table], row, *basis);
    if (!share || !time) return {view};
    const Interval implied = *time / *share;
    if (groups.empty() || !overlap(total, implied)) {
      groups.push_back(blank);
      total = implied;
    }
    total = {std::max(total.low, implied.low), std::min(total.high, implied.high)};
    groups.back().rows.push_back(row);
  }
  const auto is_group = [&](const View& group) {
    return group.rows.size() > 1 || overlap(column_sum(profile, group, *shares), exactly(1));
  };
  return groups.size() > 1 && std::ranges::all_of(groups, is_group) ? groups : std::vector{view};
}

// With an average and a count beside it, a bare "Time" is likely to be their product.
std::optional<View> time_as_total(const View& view) {
  const auto time = column_for(view, Role::time);
  const auto average = column_for(view, Role::average);
  const auto count = column_for(view, Role::count);
  if (!time || !average || !count || column_for(view, Role::total_time)) return std::nullopt;
  return View{.table = view.table,
              .rows = view.rows,
              .columns = {{Role::name, view.columns.at(Role::name)}, {Role::count, *count}},
              .products = {{*average, *count, *time}},
              .certainty = Certainty::doubtful};
}

// Shares that could be of any of several times must still add up to their running share.
std::optional<View> unclaimed_shares(Profile& profile, const std::vector<View>& views) {
  const auto has_shares = [](const View& view) { return column_for(view, Role::share).has_value(); };
  if (views.empty() || std::ranges::any_of(views, has_shares)) return std::nullopt;
  View view{.table = views[0].table, .rows = views[0].rows, .overlapping = true, .certainty = Certainty::doubtful};
  const DescribedTable& table = profile.roles.tables[view.table];
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const HeaderGuess guess = guess_column(table, i);
    if (guess.role && is_share(*guess.role) && guess.family.empty()) view.columns.emplace(*guess.role, i);
  }
  if (!has_shares(view) || !column_for(view, Role::running_share)) return std::nullopt;
  view.columns[Role::name] = naming_column(table);
  settle_share_unit(profile, view);
  return view;
}

// Sum is also an operator. A footer is set apart, has gaps, adds up a column, or is too large for the end of a ranking.
bool looks_like_footer(const DescribedTable& table) {
  const size_t last = table.rows.size() - 1;
  bool is_footer = table.rows[last].below_rule;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const auto stated = reading(table, last, column);
    is_footer = is_footer || (table.rows[last].cells[column].text.empty() && !table.rows[0].cells[column].text.empty());
    if (!stated || stated->low <= 0) continue;
    Interval sum;
    std::vector<double> above;
    for (size_t row = 0; row < last; ++row) {
      const Interval value = reading(table, row, column).value_or(Interval{});
      sum = sum + value;
      above.push_back(middle(value));
    }
    if (table.columns[column].quantity == Quantity::count) continue;  // small counts add up by chance
    const bool breaks_ranking =
        above.size() > 2 && std::ranges::is_sorted(above, std::greater{}) && stated->low > above.front();
    is_footer = is_footer || overlap(sum, *stated) || overlap(sum * exactly(2), *stated) || breaks_ranking;
  }
  return is_footer;
}

}  // namespace

bool ends_with_total(const DescribedTable& table, size_t naming) {
  if (table.rows.size() < 2) return false;
  const auto is_named = [&](std::initializer_list<std::string_view> names) {
    return is_one_of(lower_case(table.rows.back().cells[0].text), names) ||
           is_one_of(lower_case(table.rows.back().cells[naming].text), names);
  };
  return is_named({"total", "totals", "total:", "sum:", "grand total"}) ||
         (is_named({"sum"}) && looks_like_footer(table));
}

void guess_views(Profile& profile, size_t table, const std::vector<Total>& totals) {
  std::vector<View> views = views_by_family(profile, table);
  // Found once, since a wide table may have a view for each column.
  const size_t naming = naming_column(profile.roles.tables[table]);
  const auto type = type_column(profile.roles.tables[table]);
  for (View& view : views) {
    view.columns[Role::name] = naming;
    if (type) view.columns[Role::category] = *type;
    complete_view(profile, view, totals);
    if (views.size() == 1 && !view.key.empty()) view.subject = kUnknownSubject;
    if (&view != views.data()) {  // one finding for the table is enough
      view.idle = Idle::unknown;
      view.complete = view.complete && !view.total;
    }
    for (View& group : split_into_groups(profile, view)) profile.roles.views.push_back(std::move(group));
    if (auto product = time_as_total(view)) profile.roles.views.push_back(std::move(*product));
  }
  if (auto shares = unclaimed_shares(profile, views)) profile.roles.views.push_back(std::move(*shares));
  if (auto parts = view_of_parts(profile, table)) profile.roles.views.push_back(std::move(*parts));
}

void guess_figure_groups(Profile& profile, size_t first) {
  std::map<std::pair<std::string, bool>, FigureGroup> families;
  std::optional<size_t> count;
  const bool timed = std::ranges::any_of(std::span(profile.roles.figures).subspan(first), [](const Figure& figure) {
    return speaks_of_time(figure.label, guess_cells(figure.label, {&figure.cell, 1}));
  });
  for (size_t i = first; i < profile.roles.figures.size(); ++i) {
    DescribedFigure& figure = profile.roles.figures[i];
    const HeaderGuess guess = guess_cells(figure.label, {&figure.cell, 1});
    if (guess.quantity != Quantity::none) assume_role(profile, figure.label, guess);
    figure.may_be_signed = guess.bare && !timed;
    if (guess.role == Role::count && !count) count = i;
    if (!guess.role || !is_duration(guess.quantity)) continue;
    families[{guess.family, unit_of(figure.cell, figure) != Unit::none}].emplace(*guess.role, i);
    figure.truncated = is_average(*guess.role);
  }
  for (auto& entry : families) {
    if (count) entry.second.emplace(Role::count, *count);
    if (entry.second.size() > 1) profile.roles.figure_groups.push_back(std::move(entry.second));
  }
}

}  // namespace tracegold
