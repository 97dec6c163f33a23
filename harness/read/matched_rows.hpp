// Tables that a case cuts out of a text with regular expressions: a row for each line that matches.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/table.hpp"
#include "text/pattern.hpp"

namespace tracegold {

// The names of its named groups.
std::vector<std::string> headers_of(const Pattern& row);

// A table for each pattern that matches. A line goes to the first that it matches, and is left empty in `text`.
std::vector<Table> take_matched_rows(std::string& text, std::span<const Pattern> patterns);

// Puts a table among the others, where its first row stood.
void insert_table(Text& text, Table table);

}  // namespace tracegold
