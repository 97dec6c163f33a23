// Headers and keys that say what a thing is called, as opposed to how much of it there is.
#pragma once

#include <array>
#include <string_view>

namespace tracegold {

// Those that name a row or record, the likeliest first.
constexpr std::array<std::string_view, 9> kNameColumns{"name",   "operation", "operation name", "op",   "function",
                                                       "kernel", "symbol",    "Name",           "label"};

// Whether the values under this header or label are names, versions or lists, which are never numbers: "1.10" is not
// "1.1", nor "64,100" a decimal.
bool holds_words(std::string_view header);

// "Idle", "(idle)", "<idle>" and the like. A function may be called so too, so this is only a guess.
bool looks_idle(std::string_view name);

}  // namespace tracegold
