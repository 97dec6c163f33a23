// Expectations on the rows of tables, and on their cells.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "checks/expect/expect_matches.hpp"
#include "checks/role_advice.hpp"

namespace tracegold {
namespace {

// Of a cell such as "4.00 MB", whose neighbour may be "400 B".
Unit own_unit(const Cell& cell) { return parse_amount(cell.text).value_or(Amount{}).unit; }

class RowCheck {
 public:
  RowCheck(const MatchExpectation& wanted, const Profile& profile, const RuleContext& context)
      : wanted_(wanted), profile_(profile), matches_(wanted, context) {}

  Findings run() {
    const auto has_columns = [](const DescribedTable& table) { return !table.columns.empty(); };
    if (std::ranges::none_of(profile_.roles.tables, has_columns)) {
      refuse("A row is expected, but no table could be read in the output. For a trace, expect an \"event\".");
      tell_of_unread_rows();
    } else if (find_rows()) {
      matches_.report(findings_);
      tell_of_unread_rows();
    }
    return std::move(findings_);
  }

 private:
  bool refuse(std::string message) {
    findings_.push_back(error(Rule::case_selector, {}, std::move(message)));
    return false;
  }

  // A line outside the tables that starts with the name and goes on to a number.
  [[nodiscard]] const TextLine* unread_row() const {
    static const Pattern first_cell(R"(^[| ]*([^|,;]*?)(?: ?[|,;].*| -?)\d)");
    for (const TextLine& line : profile_.document->text.lines) {
      const auto cell = first_cell.groups(line.text);
      if (cell && matches_.is_meant(std::string(cell->front()))) return &line;
    }
    return nullptr;
  }

  void tell_of_unread_rows() {
    const Findings& faults = profile_.document->faults;
    const auto fault = std::ranges::find(faults, Rule::table_syntax, &Finding::rule);
    const TextLine* line = unread_row();
    if (line == nullptr && fault == faults.end()) return;
    const std::string why =
        line != nullptr
            ? fmt::format("Line {} looks like such a row, but could not be read as part of a table.", line->line)
            : "Some rows of the table could not be read, and this may be among them.";
    if (!findings_.empty()) {
      findings_.front().message += "\n" + why;
    } else if (wanted_.at_most || !wanted_.column.empty()) {
      const Place place = line != nullptr ? Place{"", line->line} : fault->place;
      const std::string message =
          fmt::format("What is expected of {} was not checked in full. {}", in_quotes(wanted_.name), why);
      findings_.push_back(line != nullptr && fault != faults.end() ? error(Rule::case_nothing, place, message)
                                                                   : warning(Rule::check_partial, place, message));
    }
  }

  // Several tables may have a row of one name. With a column, those that have the column are meant, and each name
  // that matches must be in one of them.
  bool find_rows() {
    std::set<std::string_view> checked;
    std::map<std::string_view, const DescribedTable*> passed_over;
    for (size_t index = 0; index < profile_.roles.tables.size(); ++index) {
      const DescribedTable& table = profile_.roles.tables[index];
      if (table.columns.empty()) continue;
      const size_t naming = naming_column(profile_, index);
      const auto column = wanted_.column.empty() ? std::nullopt : find_column(table, wanted_.column);
      for (size_t row = 0; row < table.rows.size(); ++row) {
        const SmallString& name = table.rows[row].cells[naming].text;
        if (!matches_.offer(name.str())) continue;
        if (!wanted_.column.empty() && !column) {
          passed_over.emplace(name.view(), &table);
          continue;
        }
        matches_.add(place_of(table, row, naming));
        if (!column) continue;
        checked.insert(name.view());
        if (!check_cell(index, row, *column)) return false;
      }
    }
    const auto unchecked =
        std::ranges::find_if(passed_over, [&](const auto& row) { return !checked.contains(row.first); });
    if (unchecked == passed_over.end()) return true;
    const std::vector<std::string> headers = headers_of(*unchecked->second);
    return refuse(
        fmt::format("The table with the row {} has no column {}.{}\nIts columns: {}.\n"
                    "If the profiler renamed it on purpose, rename it here too.",
                    in_quotes(unchecked->first), in_quotes(wanted_.column), suggest(wanted_.column, headers),
                    abridge(join(headers, ", "), 300)));
  }

  // For a column of bare numbers. It keeps the role that it has.
  [[nodiscard]] std::string advice_on_unit(size_t table, size_t column, Unit unit) const {
    std::string_view role = dimension(unit) == Dimension::time ? "time" : "none";
    for (const View& view : profile_.roles.views) {
      for (const auto& [its_role, its_column] : view.columns) {
        if (view.table == table && its_column == column) role = spell(its_role);
      }
    }
    return fmt::format("\nIf the column is in {}, {}.", symbol(unit),
                       advise_column_role(profile_, table, column, fmt::format("{} {}", role, symbol(unit))));
  }

  bool check_cell(size_t index, size_t row, size_t column) {
    const DescribedTable& table = profile_.roles.tables[index];
    const Unit unit = unit_of(table, row, column);
    const Place place = place_of(table, row, column);
    const std::string said =
        fmt::format("{} is {}", in_quotes(wanted_.column), in_quotes(table.rows[row].cells[column].text));
    const auto value = reading(table, row, column);
    if (!value) {
      matches_.add_out_of_bounds(place, said + ", which is no number.");
      return true;
    }
    for (const std::optional<Bound>& bound : {wanted_.min, wanted_.max}) {
      const Dimension given =
          bound && bound->is_run ? Dimension::time : dimension(bound ? bound->amount.unit : Unit::none);
      const bool fraction = given == Dimension::share && table.columns[column].quantity == Quantity::share;
      if (given == Dimension::none || given == dimension(unit) || fraction) continue;
      const bool may_have_unit = unit == Unit::none && table.columns[column].quantity != Quantity::count;
      return refuse(fmt::format(
          "The unit of the bound does not fit column {}. Give a bare number.{}", in_quotes(wanted_.column),
          may_have_unit ? advice_on_unit(index, column, bound->is_run ? Unit::ms : bound->amount.unit) : ""));
    }
    // Where each cell picks its unit, a bare bound must not mean something else in each row.
    const Unit own = own_unit(table.rows[row].cells[column]);
    const Unit shared = table.columns[column].unit;
    const auto is_bare = [](const std::optional<Bound>& bound) {
      return bound && !bound->is_run && bound->amount.unit == Unit::none && to_double(bound->amount.number) != 0;
    };
    if (dimension(own) == Dimension::time && shared == Unit::none && (is_bare(wanted_.min) || is_bare(wanted_.max)) &&
        matches_.count() == 1) {
      findings_.push_back(
          warning(Rule::expect_bounds, place,
                  fmt::format("Each cell of column {} has its own unit, so the bound needs one too, as in \"20{}\".",
                              in_quotes(wanted_.column), symbol(own))));
    }
    Unit of_bare_bound = own != Unit::none && dimension(shared) == dimension(own) ? shared : unit;
    if (dimension(own) == Dimension::memory && shared == Unit::none) of_bare_bound = Unit::byte;
    matches_.check_bounds(*value, of_bare_bound, said, place);
    return true;
  }

  const MatchExpectation& wanted_;
  const Profile& profile_;
  Matches matches_;
  Findings findings_;
};

}  // namespace

Findings check_expected_rows(const MatchExpectation& wanted, const Profile& profile, const RuleContext& context) {
  return RowCheck(wanted, profile, context).run();
}

}  // namespace tracegold
