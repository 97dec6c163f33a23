// The result of a query against another: rows of text, after one that names the columns.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/findings/finding.hpp"
#include "golden/form/leeway.hpp"

namespace tracegold {

struct ResultRow {
  std::string text;
  std::uint32_t line = 0;  // in a golden
};

struct QueryResult {
  std::string query;  // its name
  std::vector<ResultRow> rows;
};

Findings compare_query_results(const QueryResult& expected, const QueryResult& actual, Listing listing);

}  // namespace tracegold
