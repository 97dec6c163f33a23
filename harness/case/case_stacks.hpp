// The keys of a case that are about stacks. docs/samplers.md has them. Each reader throws Stop with the place and the
// cause.
#pragma once

#include "case/case.hpp"
#include "case/case_field.hpp"

namespace tracegold {

std::optional<DeclaredWeights> read_weight_roles(const CaseField& roles);

// After the output's golden and declaration. An exact call tree is stored and compared as a shape is.
void read_stack_choice(const CaseField& field, Output& output);

bool is_about_frames(const CaseField& expectation);
FrameExpectation read_frame_expectation(const CaseField& field, const Declaration& declaration, bool has_run);

}  // namespace tracegold
