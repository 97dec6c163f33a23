#include "model/table/series.hpp"

#include <algorithm>
#include <span>

namespace tracegold {

void for_each_series(const Profile& profile, const std::function<void(const Series&)>& visit) {
  for (const DescribedTable& table : profile.roles.tables) {
    for (size_t column = 0; column < table.columns.size(); ++column) {
      visit({table.columns[column], table.columns[column].header, !table.read->from_json, table.rows.size(),
             [&](size_t row) -> const Cell& { return table.rows[row].cells[column]; },
             [&](size_t row) { return place_of(table, row, column); }});
    }
  }
  const std::vector<DescribedFigure>& figures = profile.roles.figures;
  for (auto first = figures.begin(); first != figures.end();) {
    const auto end = std::find_if(first, figures.end(), [&](const DescribedFigure& next) {
      return next.label != first->label || next.quantity != first->quantity || next.unit != first->unit;
    });
    const std::span<const DescribedFigure> run(first, end);
    visit({*first, first->label, !profile.document->tree, run.size(),
           [&](size_t i) -> const Cell& { return run[i].cell; }, [&](size_t i) { return run[i].place; }});
    first = end;
  }
}

}  // namespace tracegold
