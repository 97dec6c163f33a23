// The key "variants" of a case: for each variant, a JSON merge patch (RFC 7386) of the case.
#pragma once

#include <map>
#include <string>

#include "model/tree/value.hpp"

namespace tracegold {

// The case as each of the variants that it names has it. Throws Stop with the place and the cause.
std::map<std::string, Value> cases_of_variants(const Value& json);

}  // namespace tracegold
