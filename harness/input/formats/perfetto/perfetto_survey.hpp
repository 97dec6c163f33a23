// A first pass over a Perfetto trace, for what may stand anywhere in it and holds for all of it. It opens no event, so
// a trace past a limit is refused before memory is spent on it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "input/formats/perfetto/perfetto_clocks.hpp"
#include "input/formats/perfetto/perfetto_tracks.hpp"
#include "input/io/source.hpp"

namespace tracegold::perfetto {

struct Survey {
  Clocks clocks;
  Tracks tracks;
  std::optional<std::uint32_t> machine;  // whose packets are read: the others have clocks of their own
  std::uint64_t foreign_packets = 0;
  std::map<std::uint32_t, std::uint64_t> unread;  // how many packets, by kind
  bool by_service = false;                        // the tracing service started and stopped the recording
  std::uint64_t gaps = 0;                         // in the sequences of packets
  std::uint64_t lost_chunks = 0;                  // by the service's own statistics
  std::uint64_t bytes = 0;
  Instances invalid;      // descriptors and snapshots
  Instances conflicting;  // descriptors

  [[nodiscard]] bool has_losses() const { return gaps > 0 || lost_chunks > 0; }
};

// Throws Stop for damage and past a limit.
void survey_trace(const Source& source, Survey& survey);

// The packets that were lost, those that viewers ignore, and those that no rule reads.
void report_omissions(const Survey& survey, Findings& faults);

}  // namespace tracegold::perfetto
