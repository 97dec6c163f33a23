// A query's result for a person, for a program, and as a golden.
#pragma once

#include "checks/sql/query.hpp"

namespace tracegold {

std::string answer_as_table(const Answer& answer);
// RFC 4180, with line feeds. NULL is nothing, and empty text is "".
std::string answer_as_csv(const Answer& answer);
// {"columns": [...], "rows": [[...]]}
Value answer_as_json(Answer answer);

// A line for the columns and one for each row, with values as JSON writes them. SQL gives rows in no set order unless
// it says ORDER BY, so they are sorted then.
std::vector<std::string> answer_as_lines(const Answer& answer, const std::string& sql);

// The tables with their columns, and how many rows each has if there are outputs.
Answer list_query_tables(const Queried& queried, const QueryBounds& bounds);

}  // namespace tracegold
