// The call graph of a pprof profile: its samples, what their values measure, and the session.
#pragma once

#include "input/formats/pprof/pprof_tables.hpp"
#include "input/io/source.hpp"
#include "model/stacks/call_graph.hpp"

namespace tracegold::format::pprof {

enum class InlinedCalls : std::uint8_t { apart, in_caller };

// Streams the samples past `tables`, which note what the samples use and what they lack. Throws Stop.
CallGraph read_graph(const Source& source, PprofTables& tables, InlinedCalls inlined, Findings& faults);

}  // namespace tracegold::format::pprof
