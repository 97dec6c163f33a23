// expect.* for call graphs: a function's share, rank, weight and caller, and the total.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/expect/expect.hpp"

namespace tracegold {

struct FrameName {
  std::string name;
  std::optional<Pattern> pattern;  // for whole names, besides the name itself
};

// The samples that an expectation is about. With nothing in it, all of them.
struct SampleChoice {
  struct Label {
    std::string key;
    FrameName value;
  };
  std::optional<FrameName> frame;
  std::optional<FrameName> stack;  // the whole of it, as in "main;work"
  std::vector<Label> labels;

  [[nodiscard]] bool needs_stacks() const { return stack || !labels.empty(); }
};

struct WeightLimit : Bound {
  bool per_second = false;  // of the session
};

struct FrameExpectation : SampleChoice {
  std::string measure;  // empty for the main one
  std::optional<Amount> share;
  std::optional<SampleChoice> of;
  std::optional<Amount> ratio;
  std::optional<SampleChoice> to;
  std::optional<std::uint64_t> rank;
  std::optional<FrameName> inside;
  bool absent = false;
  std::optional<std::uint64_t> calls;
  std::optional<WeightLimit> weight;
  std::optional<WeightLimit> min;
  std::optional<WeightLimit> max;
  std::optional<double> margin;  // points of a share, or a part of a ratio or weight
  std::optional<Amount> period;  // as the case declares it, by which a count of samples is a time
  bool is_total = false;
  std::uint32_t line = 0;
};

// Throws Stop for a measure that the profile lacks.
void check_frame_expectation(const FrameExpectation& expectation, const Profile& profile, const RuleContext& context,
                             Verdict& verdict);

}  // namespace tracegold
