// What a message can say of a flow event that lacks its other end: its id, its span, and where that end probably is.
#pragma once

#include <string>

#include "checks/drawn_instances.hpp"
#include "model/profile.hpp"
#include "model/trace/neighbourhood.hpp"

namespace tracegold {

class FlowPartners {
 public:
  // `linked` says for each event whether it is joined to another.
  FlowPartners(const Profile& profile, const std::vector<bool>& linked);

  // `"fwdbwd" 21 on "aten::mul"`
  std::string called(EventIndex part);
  struct Guess {
    BrokenLink link;   // between spans
    std::string text;  // empty where there is no likely partner
  };
  // It passes over the whole trace, so it is for a few examples.
  Guess partner_of(EventIndex part);

 private:
  [[nodiscard]] bool is_counterpart(EventIndex part, EventIndex other) const;
  EventIndex nearest_lone_counterpart(EventIndex part);
  // The spans that have the same value as `span` under the key that the ends of a flow share.
  [[nodiscard]] std::vector<EventIndex> spans_like(EventIndex span) const;
  EventIndex likeliest_of(const std::vector<EventIndex>& spans, EventIndex part);

  const Profile& profile_;
  const Trace& trace_;
  const std::vector<bool>& linked_;
  Neighbourhood neighbourhood_;
};

}  // namespace tracegold
