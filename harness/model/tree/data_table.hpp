// Google's DataTable: {"cols": [{"id": ...}], "rows": [{"c": [{"v": ...}]}]}.
#pragma once

#include "model/tree/value.hpp"

namespace tracegold {

bool is_data_table(const Value& value);
std::string_view column_id(const Value& column);

// Keys the cells of every DataTable by column id, so that paths, masks and goldens name columns and not positions.
void name_data_table_cells(Value& value);

}  // namespace tracegold
