// number.unreadable: a cell among measurements is no number, so the other rules pass over it.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "model/table/series.hpp"

namespace tracegold {

void check_number_unreadable(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  // These are written on purpose, as are bounds such as <0.01. #DIV/0! and 1.2.5 are not.
  static const Pattern placeholder(
      R"((?i)[<>~].*|[^\pL\pN#]*|\(?(?:n/?a|n\.a\.|none|null|nil|true|false|unknown|not \w+|skip(?:ped)?|fail(?:ed)?|error|timeout|oom)\)?)");
  Instances cells;
  for_each_series(profile, [&](const Series& series) {
    if (series.meaning.quantity == Quantity::none) return;
    size_t numbers = 0;
    for (size_t i = 0; i < series.size; ++i) numbers += series.cell(i).is_number ? 1 : 0;
    for (size_t i = 0; numbers * 2 >= series.size && i < series.size; ++i) {
      const Cell& cell = series.cell(i);
      if (cell.is_number || parse_amount(cell.text) || is_non_finite_amount(cell.text) ||
          placeholder.matches_all_of(cell.text))
        continue;
      cells.add([&] {
        const Place place = series.place(i);
        return Example{place, fmt::format("{} is {}.", place.path, in_quotes(cell.text))};
      });
    }
  });
  cells.report(verdict.findings, Rule::number_unreadable, Severity::warning,
               fmt::format("No rule could check {} that should be a number.", counted(cells.count(), "cell")));
}

}  // namespace tracegold
