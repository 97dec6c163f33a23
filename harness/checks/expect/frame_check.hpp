// One expectation on a call graph while it is judged: the facts that all its keys start from, and their findings.
#pragma once

#include <optional>
#include <string>

#include "checks/expect/sample_choice.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {

struct FrameCheck {
  // Throws Stop for a measure that the profile lacks, and for a choice among stacks that it does not have.
  FrameCheck(const FrameExpectation& expectation, const Profile& judged);

  [[nodiscard]] FrameSet select(const FrameName& function) const { return frames_named(profile, function); }
  // Nothing where the profile has all that it names.
  [[nodiscard]] std::string hint_at(const SampleChoice& choice) const { return hint_at_choice(profile, choice); }

  [[nodiscard]] bool is_sampled() const { return count.counting == Counting::sampled; }
  [[nodiscard]] double samples_in(Weight part) const;
  // Says so where they are too few. The numbers are of the samples that bear on the question.
  bool has_enough(double samples, double needed, std::string_view question);

  // The seconds or bytes that a weight of one stands for.
  [[nodiscard]] std::optional<Amount> step() const;
  [[nodiscard]] std::string spell_weight(Weight amount) const;

  void fail(Rule rule, std::string message, std::string expected, std::string actual);
  // The expectation cannot apply to this profile.
  [[noreturn]] void refuse(std::string message) const;

  const FrameExpectation& wanted;
  const Profile& profile;
  const CallGraph& graph;
  size_t measure;
  MeasureKind kind;
  SampleCount count;
  Weight total;
  FrameSet frames;   // that are meant
  Weight weight;     // of the samples that are chosen
  std::string name;  // as a message calls them
  Findings findings;
};

// The keys "share", "ratio" and "rank".
void check_frame_share(FrameCheck& check);
void check_frame_ratio(FrameCheck& check);
void check_frame_rank(FrameCheck& check);
// Those of "weight", "min" and "max" that are given.
void check_frame_weights(FrameCheck& check, const RuleContext& context);

}  // namespace tracegold
