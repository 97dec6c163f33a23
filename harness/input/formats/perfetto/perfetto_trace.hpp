// Makes a Trace of the decoded packets of a Perfetto trace, and findings of their flaws.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "input/formats/format.hpp"
#include "input/formats/perfetto/perfetto_decoder.hpp"

namespace tracegold::perfetto {

class TraceMaker {
 public:
  TraceMaker(const Survey& survey, const ReadOptions& options);

  void add(const Decoded& decoded);
  Trace finish(Findings& faults);

 private:
  struct FlowPart {
    std::uint64_t id = 0;
    EventIndex event = 0;
    bool ends = false;
  };
  struct Begin {
    EventIndex event = kNoEvent;
    std::uint32_t sequence = 0;
  };

  [[nodiscard]] Place place() const;
  void check_reading(const Decoded::Reading& reading);
  void keep_reading(const Decoded::Reading& reading);
  void note_order(const Decoded& decoded);
  void name_tracks(Trace& trace) const;
  void link_flows(Trace& trace);
  void report_flaws(Findings& faults);
  void report_parted_halves(const Trace& trace, Findings& faults) const;

  const Survey& survey_;
  TraceBuilder builder_;
  std::deque<FlowPart> flow_parts_;
  std::map<Flaw, Instances> flaws_;
  Instances negative_thread_times_;
  Instances negative_times_;
  Begin last_begin_;
  // Marks a begin and the end that is written next on its sequence. No two such pairs overlap in the file.
  std::vector<bool> in_written_pair_;
  bool keeps_readings_;
  CounterNotes carried_;
  std::map<const Counter*, std::uint32_t> counter_numbers_;
};

}  // namespace tracegold::perfetto
