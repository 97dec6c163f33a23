// The shape of a call graph. Counted weights are the same in every run, so it holds them exactly:
//
//   counted  Ir=4012
//     main  Ir=4012  (calls)=1  (self Ir)=12
//       heavy  Ir=3000  (calls)=3
//
// Of sampled and timed weights it holds the call paths that carry real weight, with their shares:
//
//   sampled  measure=cpu  samples=214
//     main  share=99.1%
//       heavy  share=74.3%
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "golden/form/masker.hpp"
#include "golden/shape/shape.hpp"
#include "model/limits.hpp"
#include "model/profile.hpp"

namespace tracegold {

// What a case chooses of a call graph for its golden.
struct StackChoice {
  std::string root;
  std::vector<std::string> measures;  // none for the main one, or for all if they are counted
  std::optional<double> margin;       // of shares, in the place of the sampling error
  bool exact = false;                 // however the weights were come by
  std::vector<StackLabel> labels;     // that a sample must have; with kAnyValue, each value has a tree of its own
  bool lines = false;                 // frames have their source lines
  std::uint32_t line = 0;

  [[nodiscard]] bool asks_for_tree() const { return !root.empty() || !measures.empty() || !labels.empty(); }
};

// A lighter path comes and goes, and is not in a golden.
constexpr double kLeastShare = 0.02;

// What a comparison of shares needs to know of an output, beyond what its golden would hold.
struct ShareDetail {
  Shape all_paths;
  std::optional<double> margin;
  std::string advice;  // for too few samples
};

struct StackShape {
  Shape shape;
  std::optional<ShareDetail> detail;  // where it has shares
  std::vector<Unused> unused;
  Findings misfits;
};

// Throws Stop for a measure that the profile lacks, and past the limit on depth.
StackShape shape_stacks(const Profile& profile, const Leeway& leeway, const StackChoice& choice, const Limits& limits);

bool has_shares(const Shape& shape);

// For two shapes that have shares. A golden has no detail.
Findings compare_shares(const Shape& expected, const ShareDetail* of_expected, const Shape& actual,
                        const ShareDetail* of_actual, Listing listing = Listing::first);

// The error for a shape whose samples are too few for any golden.
std::optional<Finding> lack_of_samples(const Shape& shape, const ShareDetail& detail);

}  // namespace tracegold
