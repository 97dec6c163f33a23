// The instances of one kind of broken link, with a picture of the first.
#pragma once

#include "model/trace.hpp"

namespace tracegold {

// Reads as "`from` `meaning` `to`". An end that is not in the trace is kNoEvent.
struct BrokenLink {
  EventIndex from = kNoEvent;
  std::string_view meaning;
  EventIndex to = kNoEvent;
};

class BrokenLinks {
 public:
  // As Instances::add.
  template <class Tell>
  void add(const Trace& trace, const BrokenLink& link, const Tell& tell) {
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
