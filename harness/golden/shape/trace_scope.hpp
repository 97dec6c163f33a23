// The part of a trace that a case chooses for its shape: what is inside its root, less the subtrees that it drops.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "golden/shape/shaping.hpp"

namespace tracegold {

// How far a child may stick out of its parent: its start and its duration are each rounded to a tick.
inline Time overhang_of(const Trace& trace) { return trace.tick + trace.tick; }

// For each event, whether it is left out; empty where the case chooses the whole trace. `labels` has the name of each
// label. Device work goes with its launch. `overhang` is as for walk_nested.
std::vector<bool> events_out_of_scope(Shaper& shaper, std::span<const StableName> labels, std::optional<Time> overhang);
std::vector<bool> events_out_of_scope(const Profile& profile, const Leeway& leeway, const std::string& root);

}  // namespace tracegold
