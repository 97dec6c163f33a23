// How many samples the weights of a call graph stand for, which decides how closely its shares can be judged.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace tracegold {

// Measured times have no sampling error, but move with the machine's load. They are judged as this many samples are.
constexpr double kSamplesOfTimes = 400;

struct SampleCount {
  Counting counting = Counting::sampled;  // never unknown
  double samples = 0;                     // where it is sampled
  bool at_least = false;                  // the output has no count and no period, so this is a lower bound
};

SampleCount count_samples(const Profile& profile, size_t measure);

// For a finding of case.samples.
std::string advice_on_samples(const SampleCount& count);

// Any profile that counts its samples has this measure, though its graph holds it only where the file does.
constexpr std::string_view kSamplesMeasure = "samples";

// The measure "samples" of a graph that counts them and has no measure of that name.
std::optional<CallGraph::Measure> implied_samples(const CallGraph& graph);
// Adds it to the profile, if it is the measure that is `wanted`. That copies the document.
void add_implied_measure(Profile& profile, std::string_view wanted);

// The main one for an empty name. Throws Stop, about that line of the case, where there is none of the name.
size_t find_measure(const Profile& profile, std::string_view name, std::uint32_t line);

}  // namespace tracegold
