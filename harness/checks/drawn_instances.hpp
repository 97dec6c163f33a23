// The instances of one fault in a trace, with a picture of the first.
#pragma once

#include "model/trace/trace.hpp"

namespace tracegold {

// An event at fault, and the one that it is judged against.
struct FaultyPair {
  EventIndex at_fault = 0;
  EventIndex against = 0;
};

// Reads as "`from` `meaning` `to`". An end that is not in the trace is kNoEvent.
struct BrokenLink {
  EventIndex from = kNoEvent;
  std::string_view meaning;
  EventIndex to = kNoEvent;
  bool both_at_fault = false;  // each end is an instance of its own
};

class DrawnInstances {
 public:
  // As Instances::add.
  template <class Tell>
  void add_pair(const Trace& trace, FaultyPair pair, const Tell& tell) {
    if (count() == 0) picture_.marks = {mark_of(trace, pair.against, false), mark_of(trace, pair.at_fault, true)};
    instances_.add(tell);
  }

  template <class Tell>
  void add_link(const Trace& trace, const BrokenLink& link, const Tell& tell) {
    if (count() == 0) draw(trace, link);
    instances_.add(tell);
  }

  [[nodiscard]] size_t count() const { return instances_.count(); }
  void report(Findings& findings, Rule rule, Severity severity, std::string_view headline,
              std::string_view hint = "") const;

 private:
  void draw(const Trace& trace, const BrokenLink& link);

  Instances instances_;
  Timeline picture_;
};

}  // namespace tracegold
