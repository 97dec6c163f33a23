// What the fuzzers do with an input. Malformed input may be refused; a crash or a broken property is a bug.
#pragma once

#include <string>
#include <string_view>

namespace tracegold {

// `target` is one of those in scripts/fuzz. Throws std::logic_error where a property does not hold.
void fuzz(std::string_view target, const std::string& bytes);

}  // namespace tracegold
