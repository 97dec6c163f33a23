// Tables inside JSON: lists of records, and Google's DataTable.
#pragma once

#include <string>
#include <vector>

#include "model/table/table.hpp"
#include "model/tree/data_table.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

struct JsonRecord {
  const Value* value;
  SmallString path;
};

// The objects among a list's elements or an object's members.
std::vector<JsonRecord> records_in(const Value& container, const std::string& path);

// Whether they make a table, and not one that is nearly empty.
bool share_their_keys(const std::vector<JsonRecord>& records);

// Throws Stop past the limit on cells. A column for each scalar member. Those of nested objects are named by their
// path: "metrics.time".
Table table_of_records(const std::vector<JsonRecord>& records);

Table read_data_table(const Value& value, const std::string& path);

}  // namespace tracegold
