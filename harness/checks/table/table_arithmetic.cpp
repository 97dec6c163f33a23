// table.arithmetic: the numbers of a table contradict each other by more than their rounding allows.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/role_advice.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

// The first of each pair cannot be more than the second.
constexpr std::array<std::pair<Role, Role>, 7> kOrdered{{{Role::minimum, Role::maximum},
                                                         {Role::minimum, Role::average},
                                                         {Role::average, Role::maximum},
                                                         {Role::maximum, Role::total_time},
                                                         {Role::minimum, Role::total_time},
                                                         {Role::self_time, Role::total_time},
                                                         {Role::deviation, Role::maximum}}};
// The first times the count is the second.
constexpr std::array<std::pair<Role, Role>, 2> kAveraged{
    {{Role::average, Role::total_time}, {Role::self_average, Role::self_time}}};

// Nothing for a cell that stands for "none" or that another rule reports.
std::optional<Interval> usable_reading(const Cell& cell, const Meaning& meaning, bool exact,
                                       const Thresholds& thresholds) {
  if (cell.value() == -1 || is_sentinel(cell, meaning, thresholds)) return std::nullopt;
  return reading(cell, meaning, exact);
}

void check_figures(const Roles& roles, const FigureGroup& group, const Thresholds& thresholds, Verdict& verdict) {
  const auto figure = [&](Role role) -> const DescribedFigure& { return roles.figures[group.at(role)]; };
  const auto value = [&](Role role) {
    const auto range =
        group.contains(role) ? usable_reading(figure(role).cell, figure(role), false, thresholds) : std::nullopt;
    return range ? std::optional(widened(*range, thresholds.arithmetic_slack)) : std::nullopt;
  };
  const auto said = [&](Role role) {
    return fmt::format("{} ({})", in_quotes(figure(role).label), abridge(figure(role).cell.text, 40));
  };
  const auto judge = [&](bool holds, Role first, const std::string& fault) {
    count_looked_at(verdict, Rule::table_arithmetic, 1);
    if (!holds) verdict.findings.push_back(error(Rule::table_arithmetic, figure(first).place, fault));
  };
  const auto count = value(Role::count);
  if (count && count->high <= 0) return;
  for (const auto& [smaller, larger] : kOrdered) {
    if (value(smaller) && value(larger) && (smaller != Role::deviation || !figure(smaller).may_be_signed))
      judge(!below(*value(larger), *value(smaller)), smaller,
            fmt::format("{} exceeds {}.", said(smaller), said(larger)));
  }
  for (const auto& [average, total] : kAveraged) {
    if (!count || !value(average) || !value(total)) continue;
    judge(overlap(*value(average) * *count, *value(total)), average,
          fmt::format("{} x {} is not {}.{}", said(average), said(Role::count), said(total),
                      unit_slip_hint(*value(total), *value(average) * *count)));
  }
}

class ViewCheck {
 public:
  ViewCheck(const Profile& profile, const View& view, const Thresholds& thresholds, Verdict& verdict)
      : profile_(profile),
        view_(view),
        table_(profile.roles.tables[view.table]),
        verdict_(verdict),
        thresholds_(thresholds),
        slack_(view.slack + thresholds.arithmetic_slack) {}

  void run() {
    for (const auto& [smaller, larger] : kOrdered) check_order(smaller, larger);
    if (!has(Role::total_time)) check_order(Role::self_average, Role::average);
    if (!share_basis(view_)) check_order(Role::share, Role::total_share);
    for (const auto& [average, total] : kAveraged) check_average(average, total);
    for (const View::Product& product : view_.products) check_product(product);
    const size_t before = verdict_.findings.size();
    check_shares();
    if (verdict_.findings.size() == before) check_whole();
    check_running(Role::running_share, column_for(view_, Role::share));
    check_running(Role::running_time, share_basis(view_));
    for (const View::Footer& footer : view_.footers) check_footer(footer);
  }

 private:
  [[nodiscard]] bool has(Role role) const { return view_.columns.contains(role); }
  [[nodiscard]] std::string header(size_t column) const { return in_quotes(table_.columns[column].header); }
  [[nodiscard]] std::string text(size_t row, size_t column) const {
    return abridge(table_.rows[row].cells[column].text, 40);
  }

  [[nodiscard]] std::optional<Interval> value(size_t row, size_t column) const {
    const auto range =
        usable_reading(table_.rows[row].cells[column], table_.columns[column], table_.exact, thresholds_);
    return range ? std::optional(widened(*range, slack_)) : std::nullopt;
  }

  // A row that was never called has zeros, or whatever its minimum and maximum start at.
  [[nodiscard]] bool was_called(size_t row) const {
    return reading(profile_, view_, row, Role::count).value_or(exactly(1)).high > 0;
  }

  // `fault` gives nothing for a row that it cannot judge, and an empty text for one that is right.
  template <class Fault>
  void check_rows(size_t column, const std::string& what, const Fault& fault, bool role_in_doubt = false) {
    Instances wrong;
    size_t rows = 0;
    for (const size_t row : view_.rows) {
      const std::optional<std::string> problem = fault(row);
      rows += problem ? 1 : 0;
      if (!problem || problem->empty()) continue;
      wrong.add([&] {
        return Example{place_of(table_, row, column), in_quotes(row_name(profile_, view_, row)) + ": " + *problem};
      });
    }
    count_looked_at(verdict_, Rule::table_arithmetic, rows);
    // Where most rows disagree with a guessed role, the guess is the likelier fault.
    const bool guessed = view_.certainty != Certainty::known;
    const bool doubtful =
        view_.certainty == Certainty::doubtful || (role_in_doubt && guessed && wrong.count() * 2 > rows);
    wrong.report(verdict_.findings, Rule::table_arithmetic, doubtful ? Severity::warning : Severity::error,
                 fmt::format("{} in {} of {}{}.", what, wrong.count(), counted(rows, "row"), in_view(view_)),
                 guessed && wrong.count() > 0 ? advice_on_guess(column) : "");
  }

  [[nodiscard]] std::string advice_on_guess(size_t column) const {
    return fmt::format("The columns' roles are guessed from their headers. If {} means something else, {}.",
                       in_quotes(table_.columns[column].header),
                       advise_column_role(profile_, view_.table, column, "none"));
  }

  void check_order(Role smaller, Role larger) {
    if (!has(smaller) || !has(larger)) return;
    const size_t first = view_.columns.at(smaller);
    const size_t second = view_.columns.at(larger);
    if (smaller == Role::deviation && table_.columns[first].may_be_signed) return;
    check_rows(first, header(first) + " exceeds " + header(second), [&](size_t row) -> std::optional<std::string> {
      const auto low = value(row, first);
      const auto high = value(row, second);
      if (!low || !high || !was_called(row)) return std::nullopt;
      return below(*high, *low) ? fmt::format("{} is more than {}.", text(row, first), text(row, second)) : "";
    });
  }

  void check_average(Role average, Role total) {
    if (has(average) && has(total) && has(Role::count)) {
      check_product({view_.columns.at(average), view_.columns.at(Role::count), view_.columns.at(total)});
    }
  }

  void check_product(const View::Product& product) {
    const std::string what =
        fmt::format("{} x {} is not {}", header(product.first), header(product.second), header(product.result));
    check_rows(product.first, what, [&](size_t row) -> std::optional<std::string> {
      const auto first = value(row, product.first);
      const auto second = value(row, product.second);
      const auto result = value(row, product.result);
      if (!first || !second || !result || !was_called(row)) return std::nullopt;
      const Interval right = *first * *second * exactly(product.factor);
      if (overlap(right, *result)) return "";

      return fmt::format(
          "{} x {} gives {}, not {}.{}", text(row, product.first), text(row, product.second),
          spell_reading(table_, row, product.result,
                        written(table_, row, product.first) * written(table_, row, product.second) * product.factor),
          text(row, product.result), unit_slip_hint(*result, right));
    });
  }

  // The total that most rows imply, so that one wrong row is blamed and not all the others.
  [[nodiscard]] std::optional<Interval> likeliest_total(size_t share, size_t time) const {
    constexpr size_t kMostVotes = 20'000;  // the top of a ranking, and a sample of the rest
    std::vector<std::pair<double, int>> edges;
    for (size_t i = 0; i < view_.rows.size(); i += i < kMostVotes / 2 ? 1 : view_.rows.size() / kMostVotes * 2 + 1) {
      const size_t row = view_.rows[i];
      const auto part = value(row, share);
      const auto spent = value(row, time);
      if (!part || !spent || part->high <= 0 || spent->high <= 0) continue;
      const Interval implied = widened(*spent / *part, kDoubleNoise);
      if (!(implied.low <= implied.high)) continue;
      edges.insert(edges.end(), {{implied.low, -1}, {implied.high, 1}});
    }
    std::ranges::sort(edges);
    std::optional<Interval> best;
    int most = 0;
    int depth = 0;
    for (size_t i = 0; i + 1 < edges.size(); ++i) {
      depth -= edges[i].second;
      if (depth > most) best = Interval{std::max(edges[i].first, 0.0), edges[i + 1].first};
      most = std::max(most, depth);
    }
    return best;
  }

  void check_shares() {
    const auto basis = share_basis(view_);
    if (!basis || !has(Role::share)) return;
    const auto total = view_.total ? view_.total->value : likeliest_total(view_.columns.at(Role::share), *basis);
    if (!total || total->high <= 0) return;
    if (view_.total && blame_total(view_.columns.at(Role::share), *basis)) return;
    const size_t before = verdict_.findings.size();
    check_share(view_.columns.at(Role::share), *basis, *total);
    if (verdict_.findings.size() == before && has(Role::total_share) && has(Role::total_time)) {
      check_share(view_.columns.at(Role::total_share), view_.columns.at(Role::total_time), *total);
    }
  }

  // Where the rows agree on a total and it is not the stated one, that is one fault and not one in each row.
  bool blame_total(size_t share, size_t time) {
    const auto rows_that_fit = [&](Interval total) {
      return static_cast<size_t>(std::ranges::count_if(view_.rows, [&](size_t row) {
        const auto part = value(row, share);
        const auto spent = value(row, time);
        return !part || !spent || overlap(*spent / total, *part);
      }));
    };
    const auto implied = likeliest_total(share, time);
    const size_t rows = view_.rows.size();
    if (!implied || rows_that_fit(*implied) < rows || rows_that_fit(view_.total->value) + 2 > rows) return false;
    const bool is_time = dimension(unit_of(table_, view_.rows.front(), time)) == Dimension::time;
    verdict_.findings.push_back(error(
        Rule::table_arithmetic, view_.total->place,
        fmt::format("{} is {}, but the shares{} are of {}.\nThe total counts some time twice, or leaves some out.",
                    in_quotes(view_.total->label), view_.total->text, in_view(view_),
                    is_time ? spell_seconds(middle(*implied))
                            : spell_reading(table_, view_.rows.front(), time, middle(*implied)))));
    return true;
  }

  void check_share(size_t share, size_t time, Interval total) {
    const std::string whole = view_.total ? fmt::format("{} ({})", in_quotes(view_.total->label), view_.total->text)
                                          : "the total that the other rows imply";
    const auto fault = [&](size_t row) -> std::optional<std::string> {
      const auto part = value(row, share);
      const auto spent = value(row, time);
      if (!part || !spent) return std::nullopt;
      const Interval right = *spent / total;
      // A stored share that merely lost digits is for number.precision.
      const int place = table_.rows[row].cells[share].last_place;
      const double digit =
          view_.stored && table_.exact && place < 0 ? std::pow(10.0, place) * size_of(unit_of(table_, row, share)) : 0;
      if (overlap(right, *part + Interval{-digit / 2, digit / 2})) return "";
      return fmt::format("{} gives {}, not {}.", text(row, time),
                         spell_reading(table_, row, share, middle(*spent) / middle(total)), text(row, share));
    };
    check_rows(share, fmt::format("{} is not {} over {}", header(share), header(time), whole), fault, true);
  }

  // The rows against all there is. A shortfall in a view without idle time is for idle.denominator.
  void check_whole() {
    const bool by_share = has(Role::share) && !(view_.total && share_basis(view_));
    const auto column = by_share ? column_for(view_, Role::share) : share_basis(view_);
    if (!column || (!by_share && !view_.total) || view_.rows.empty() || has_sentinel(*column)) return;
    const Interval whole = by_share ? exactly(1) : view_.total->value;
    const Interval sum = widened(column_sum(profile_, view_, *column), slack_);
    const bool too_much = !view_.overlapping && below(whole, sum);
    const bool too_little = view_.complete && view_.idle != Idle::excluded && middle(sum) > 0 && below(sum, whole);
    count_looked_at(verdict_, Rule::table_arithmetic, 1);
    if (!too_much && !too_little) return;
    const size_t first = view_.rows.front();
    verdict_.findings.push_back(
        error(Rule::table_arithmetic, by_share ? place_of(table_, first, *column) : view_.total->place,
              fmt::format("{} adds up to {}{}, which is {} than the whole, {}.\n{}", header(*column),
                          spell_reading(table_, first, *column, middle(sum)), in_view(view_),
                          too_much ? "more" : "less", spell_reading(table_, first, *column, middle(whole)),
                          too_much ? "Some time is counted twice, or the total leaves some out."
                                   : "A row is missing, or the total counts some time twice.")));
  }

  void check_running(Role running, std::optional<size_t> parts) {
    if (!has(running) || !parts) return;
    const size_t column = view_.columns.at(running);
    Interval above;
    const auto fault = [&](size_t row) -> std::optional<std::string> {
      const auto stated = value(row, column);
      const auto part = value(row, *parts);
      if (!stated || !part) return std::nullopt;
      const Interval right = std::exchange(above, *stated) + *part;
      if (overlap(right, *stated)) return "";
      return fmt::format("adding {} gives {}, not {}.", text(row, *parts),
                         spell_reading(table_, row, column, middle(right)), text(row, column));
    };
    check_rows(column, header(column) + " is not the running sum of " + header(*parts), fault, true);
  }

  [[nodiscard]] bool has_sentinel(size_t column) const {
    return std::ranges::any_of(view_.rows, [&](size_t row) {
      const Cell& cell = table_.rows[row].cells[column];
      return is_sentinel(cell, table_.columns[column], thresholds_) ||
             (!cell.is_number && is_non_finite_amount(cell.text));
    });
  }

  void check_footer(const View::Footer& footer) {
    if (has_sentinel(footer.column)) return;
    count_looked_at(verdict_, Rule::table_arithmetic, 1);
    const Interval sum = widened(column_sum(profile_, view_, footer.column), slack_);
    if (overlap(sum, footer.sum.value)) return;
    const bool doubled = overlap(sum * exactly(2), footer.sum.value);
    const std::string spelled =
        view_.rows.empty() ? "0" : spell_reading(table_, view_.rows.front(), footer.column, middle(sum));
    std::string message = fmt::format("{} is {}, but {} adds up to {}.", in_quotes(footer.sum.label),
                                      abridge(footer.sum.text, 40), header(footer.column), spelled);
    if (doubled) message += "\nEvery row is counted twice.";
    if (!footer.certain && !doubled) message += "\nThat is right only if rows are left out or nest.";
    verdict_.findings.push_back(
        (footer.certain || doubled ? error : warning)(Rule::table_arithmetic, footer.sum.place, message));
  }

  const Profile& profile_;
  const View& view_;
  const DescribedTable& table_;
  Verdict& verdict_;
  const Thresholds& thresholds_;
  double slack_;
};

}  // namespace

void check_table_arithmetic(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  for (const View& view : profile.roles.views) ViewCheck(profile, view, context.thresholds, verdict).run();
  for (const FigureGroup& group : profile.roles.figure_groups)
    check_figures(profile.roles, group, context.thresholds, verdict);
  if (verdict.findings.empty()) check_table_shares(profile, context, verdict);
}

}  // namespace tracegold
