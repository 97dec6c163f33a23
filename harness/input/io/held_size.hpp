// Small items take far more room in memory than in a file: "0," becomes 56 bytes. So document-bytes alone does
// not keep a reader within 4 GB, and the items are bounded too, in proportion to it.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/limits.hpp"

namespace tracegold {

// In one text or JSON document, and in one table. Each takes about a kilobyte once it is described.
constexpr size_t kMostHeldTables = 500'000;
constexpr size_t kMostHeldColumns = 200'000;

// How many JSON values may be in memory at once. A list or an object counts twice, as it may become a row.
std::uint64_t most_held_values(const Limits& limits);
[[noreturn]] void refuse_held_values(const Limits& limits, Place place);

// Throws Stop, before any cell is made, where the text could have too many. Blanks part cells too if it is `printed`.
void check_held_cells(std::string_view text, bool printed, const Limits& limits);

// Each throws Stop past its constant above.
void check_held_tables(size_t tables, std::uint32_t line);
void check_held_columns(size_t columns, std::uint32_t line);

}  // namespace tracegold
