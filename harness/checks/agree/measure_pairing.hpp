// Which accounts of functions are set against each other. Formats name and scale one measure in different ways.
#pragma once

#include "checks/rule.hpp"

namespace tracegold {

// The part of check_agreement that concerns call graphs and their tables.
void check_agreement_of_functions(std::span<const Party> parties, bool asked, Verdict& verdict);

}  // namespace tracegold
