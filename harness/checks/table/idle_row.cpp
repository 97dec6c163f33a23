// idle.row: a pseudo-operation has a row in a ranking or in a view that is meant to leave it out.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "checks/role_advice.hpp"
#include "checks/table/idle_shares.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

std::optional<size_t> find_lookalike(const Profile& profile, const View& view) {
  for (const size_t row : view.rows) {
    for (const Role role : {Role::name, Role::category}) {
      const auto column = column_for(view, role);
      if (column && looks_idle(profile.roles.tables[view.table].rows[row].cells[*column].text)) return row;
    }
  }
  return std::nullopt;
}

}  // namespace

void check_idle_row(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  for (const View& view : profile.roles.views) {
    if (view.idle != Idle::excluded || !column_for(view, Role::name)) continue;
    count_looked_at(verdict, Rule::idle_row, view.rows.size());
    const auto known = find_pseudo_op(profile, view);
    const auto idle = known ? known : find_lookalike(profile, view);
    if (!idle) continue;
    const double share = share_of_row(profile, view, *idle).value_or(0);
    const auto position = std::ranges::find(view.rows, *idle) - view.rows.begin() + 1;
    std::string message =
        fmt::format("{} is row {}{}, but it {} the time between operations, not an operation.",
                    in_quotes(row_name(profile, view, *idle)), position, in_view(view), known ? "is" : "seems to be");
    const bool in_total = is_in_total(profile, view, *idle, context.thresholds);
    if (in_total && share > 0 && share < 1) {
      message +=
          fmt::format("\nIt takes {:.1f} % of the total, so every other share is too small by that much.", share * 100);
    }
    message += in_total ? "\nLeave it out of the rows and out of the total that shares divide by."
                        : "\nThe total that shares divide by leaves it out already. Leave it out of the rows too.";
    if (view.certainty != Certainty::known) {
      message += fmt::format("\nIf this table is meant to list it, {}.",
                             advise_table_roles(profile, view.table, R"("idle": "included")"));
    }
    verdict.findings.push_back((known ? error : warning)(
        Rule::idle_row, place_of(profile.roles.tables[view.table], *idle, view.columns.at(Role::name)), message));
    if (known && (share < 1 || !in_total))
      verdict.findings.back().picture = chart_without_idle(profile, view, in_total ? share : 0);
  }
}

}  // namespace tracegold
