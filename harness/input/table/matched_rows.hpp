// Tables that a case cuts out of a text with regular expressions: a row for each line that matches.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/text/pattern.hpp"
#include "model/table/table.hpp"

namespace tracegold {

// The names of its named groups.
std::vector<std::string> headers_of(const Pattern& row);

using ReadStretch = std::function<Text(std::string_view lines, Findings& faults)>;

// A line goes to the first pattern that it matches, and each table stands where its first row does. The stretches
// between such lines are read one by one, so that a header above them and a footer below make no table of their own.
Text read_with_patterns(std::string_view bytes, std::span<const Pattern> patterns, const ReadStretch& read_stretch,
                        Findings& faults);

}  // namespace tracegold
