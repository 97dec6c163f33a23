// What the packets of one writer leave for its later ones: interned text, defaults and running sums.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "input/formats/perfetto/perfetto_clocks.hpp"
#include "input/formats/perfetto/perfetto_packets.hpp"
#include "input/formats/perfetto/perfetto_tracks.hpp"

namespace tracegold::perfetto {

using InternedTexts = std::unordered_map<std::uint64_t, std::string>;

struct Sequence {
  struct Defaults {
    std::uint32_t clock = 0;
    std::optional<std::uint64_t> track;
    std::vector<std::uint64_t> integer_tracks;  // of the counters that an event carries along
    std::vector<std::uint64_t> real_tracks;
  };
  // An incremental counter can be given integers and reals.
  struct Sum {
    Int128 integer = 0;
    double real = 0;
  };
  // All that a writer drops when it clears its state.
  struct State {
    InternedTexts categories;
    InternedTexts names;
    InternedTexts annotation_names;
    InternedTexts annotation_texts;
    std::set<std::pair<std::uint32_t, std::uint64_t>> details;  // the table and id of what is only referred to
    Defaults defaults;
    std::unordered_map<std::uint64_t, Sum> counters;  // by track
  };

  // Takes in what the packet says of its sequence.
  void update(const Packet& packet, const Tracks& tracks);
  // A packet that rests on state that is not in the trace cannot be read, and viewers skip it.
  [[nodiscard]] bool can_read(const Packet& packet) const { return !packet.needs_state || (is_cleared && !has_gap); }

  State state;
  std::unordered_map<ClockKey, std::uint64_t> incremental_clocks;  // their latest counts
  std::optional<ThreadDescription> thread;                         // for events that name no track
  bool viewers_know_thread = false;  // they skip its descriptor until the state has been cleared
  bool is_cleared = false;
  bool has_gap = false;  // packets were lost since the state was cleared
};

}  // namespace tracegold::perfetto
