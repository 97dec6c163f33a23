// expect.* for call graphs: a function's share, rank, weight and caller, and the total.
#pragma once

#include <optional>
#include <string>

#include "checks/expect/expect.hpp"

namespace tracegold {

struct FrameName {
  std::string name;
  std::optional<Pattern> pattern;  // for whole names, besides the name itself
};

struct FrameExpectation {
  std::optional<FrameName> frame;  // none for the total
  std::string measure;             // empty for the main one
  std::optional<Amount> share;
  std::optional<FrameName> of;
  std::optional<Amount> ratio;
  std::optional<FrameName> to;
  std::optional<std::uint64_t> rank;
  std::optional<FrameName> inside;
  bool absent = false;
  std::optional<std::uint64_t> calls;
  std::optional<Bound> weight;
  std::optional<Bound> min;
  std::optional<Bound> max;
  std::optional<double> margin;  // points of a share, or a part of a ratio or weight
  std::optional<Amount> period;  // as the case declares it, by which a count of samples is a time
  std::uint32_t line = 0;
};

// Throws Stop for a measure that the profile lacks.
void check_frame_expectation(const FrameExpectation& expectation, const Profile& profile, const RuleContext& context,
                             Verdict& verdict);

}  // namespace tracegold
