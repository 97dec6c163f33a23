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
//
// A path with callees also has its own share, `self`, unless that is 0, and that of the callees which are too light to
// be listed, `light`.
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

  bool lines = false;  // frames have their source lines
  std::uint32_t line = 0;

  [[nodiscard]] bool asks_for_tree() const { return !root.empty() || !measures.empty() || !labels.empty(); }
};

// A lighter path comes and goes, and is not in a golden.
constexpr double kLeastShare = 0.02;

// On the first line of shares that do not say what each path weighs itself.
constexpr std::string_view kWithoutSelf = "self";
// The key of a case.samples that more runs would not mend.
constexpr std::string_view kOfGolden = "golden";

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

// For a sampler's table. Each row is a path.
StackShape shape_sampled_rows(const Profile& profile, const Leeway& leeway, const StackChoice& choice);

// Whether its last root holds shares.
bool has_shares(const Shape& shape);

// What a golden holds of all the paths.
Shape heavy_paths(const Shape& all_paths);

// The paths of two runs as those of one longer run.
Shape pooled_paths(const Shape& first, const Shape& second);

// Zero for measured times.
double samples_in(const Shape& shares);

// For two shapes that have shares. A golden has no detail.
Findings compare_shares(const Shape& expected, const ShareDetail* of_expected, const Shape& actual,
                        const ShareDetail* of_actual, Listing listing = Listing::first);

// The warning that a share may have moved, and that more samples would tell.
bool is_doubt_of_shares(const Finding& finding);

// The error for a shape whose samples are too few for any golden.
std::optional<Finding> lack_of_samples(const Shape& shape, const ShareDetail& detail);

}  // namespace tracegold
