// The samples that an expectation chooses by a function, a whole stack and labels.
#pragma once

#include <string>

#include "checks/expect/expect_frame.hpp"
#include "model/stacks/frames.hpp"

namespace tracegold {

bool is_named(const FrameName& wanted, const std::string& name);
FrameSet frames_named(const Profile& profile, const FrameName& function);

// Of the samples that both choices have. In a graph of calls, neither may need stacks.
Weight weight_of_choice(const Profile& profile, size_t measure, const SampleChoice& choice,
                        const SampleChoice& within = {});

// As a message calls it: `"heavy" with thread "main"`.
std::string spell_choice(const SampleChoice& choice);

// A line for each function or label that the choice names and the profile lacks.
std::string hint_at_choice(const Profile& profile, const SampleChoice& choice);

}  // namespace tracegold
