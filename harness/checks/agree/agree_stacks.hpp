// agree.* for call graphs and their tables, in whatever formats.
#pragma once

#include "checks/rule.hpp"

namespace tracegold {

constexpr std::string_view kWhyOutputsDisagree = "Either they are not of one run, or one of them is computed wrongly.";

// The part of check_agreement that concerns them.
void check_agreement_of_stacks(std::span<const Party> parties, bool asked, Verdict& verdict);

}  // namespace tracegold
