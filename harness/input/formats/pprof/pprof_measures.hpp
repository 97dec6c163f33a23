// What the values of a pprof profile measure, and how many samples lie behind those of a heap profile.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/stacks/call_graph.hpp"
#include "model/tree/value.hpp"

namespace tracegold::format::pprof {

// Of a ValueType, spelled in any way that pprof takes: in either case, singular or plural.
Unit unit_of(const Value& type);

// The mean number of bytes between two samples, for a heap profile that does not have every allocation.
std::optional<double> heap_period(const Value& tree);

// A heap profile holds estimates: each sampled object stands for itself and for those of its size that were missed.
// This undoes that for one value of a sample, which is a size or the number of objects that comes before a size.
double heap_samples(const CallGraph& graph, std::span<const std::uint64_t> values, size_t measure, double period);

// How they were counted, and their period.
void describe_measures(const Value& tree, CallGraph& graph);

}  // namespace tracegold::format::pprof
