#include "checks/link/flow_partner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {

FlowPartners::FlowPartners(const Profile& profile, const std::vector<bool>& linked)
    : profile_(profile), trace_(*profile.trace), linked_(linked), neighbourhood_(trace_, profile.roles.trace.order) {}

std::string FlowPartners::called(EventIndex part) {
  std::string text = in_quotes(name_of(trace_, part));
  if (const auto id = trace_.lone_flow_ids.find(part); id != trace_.lone_flow_ids.end() && !id->second.empty())
    text += " with id " + printable(abridge(id->second));
  const EventIndex span = neighbourhood_.carrier_of(part);
  return span == part ? text : fmt::format("{} on {}", text, in_quotes(name_of(trace_, span)));
}

bool FlowPartners::is_counterpart(EventIndex part, EventIndex other) const {
  const Event& own = trace_.events[part];
  const Event& event = trace_.events[other];
  return event.timed && event.is_flow() && event.label == own.label &&
         (event.kind == EventKind::flow_start) != (own.kind == EventKind::flow_start);
}

// In the direction in which the flow runs.
EventIndex FlowPartners::nearest_lone_counterpart(EventIndex part) {
  const Event& own = trace_.events[part];
  const auto distance = [&](EventIndex other) {
    const Time later = trace_.events[other].start() - own.start();
    return own.kind == EventKind::flow_start ? later : Time{} - later;
  };
  EventIndex nearest = kNoEvent;
  for (const auto& lone : trace_.lone_flow_ids) {
    const EventIndex other = lone.first;
    if (is_counterpart(part, other) && distance(other) >= Time{} &&
        (nearest == kNoEvent || distance(other) < distance(nearest)))
      nearest = other;
  }
  return nearest;
}

std::vector<EventIndex> FlowPartners::spans_like(EventIndex span) const {
  const std::string& key = profile_.roles.trace.links->flow_key;
  std::optional<ArgumentStore::Code> own;
  trace_.arguments.for_each_value(key, [&](EventIndex event, ArgumentStore::Code value) {
    if (event == span) own = value;
  });
  std::vector<EventIndex> spans;
  trace_.arguments.for_each_value(key, [&](EventIndex event, ArgumentStore::Code value) {
    if (own == value && event != span && trace_.events[event].is_span()) spans.push_back(event);
  });
  return spans;
}

// Best is one that carries a lone counterpart, which is then returned in its place. Next is one with a name that
// carries such ends elsewhere, and then the innermost.
EventIndex FlowPartners::likeliest_of(const std::vector<EventIndex>& spans, EventIndex part) {
  std::set<std::uint32_t> usual;
  for (EventIndex other = 0; other < trace_.events.size(); ++other) {
    if (!is_counterpart(part, other)) continue;
    const EventIndex carrier = neighbourhood_.carrier_of(other);
    if (!linked_[other] && std::ranges::count(spans, carrier) > 0) return other;
    usual.insert(trace_.events[carrier].label);
  }
  const Event& own = trace_.events[neighbourhood_.carrier_of(part)];
  const bool starts = trace_.events[part].kind == EventKind::flow_start;
  std::vector<EventIndex> in_order;
  std::ranges::copy_if(spans, std::back_inserter(in_order), [&](EventIndex span) {
    return starts ? trace_.events[span].start() >= own.end() : trace_.events[span].end() <= own.start();
  });
  if (in_order.empty()) return kNoEvent;
  return std::ranges::max(in_order, {}, [&](EventIndex span) {
    return std::pair(usual.contains(trace_.events[span].label), trace_.events[span].start());
  });
}

FlowPartners::Guess FlowPartners::partner_of(EventIndex part) {
  const bool starts = trace_.events[part].kind == EventKind::flow_start;
  const bool is_whole = profile_.roles.trace.labels[trace_.events[part].label].flow_ends == FlowEnds::whole;
  const EventIndex span = neighbourhood_.carrier_of(part);
  const EventIndex partner = is_whole ? likeliest_of(spans_like(span), part) : nearest_lone_counterpart(part);
  const EventIndex other = partner == kNoEvent ? kNoEvent : neighbourhood_.carrier_of(partner);
  Guess guess{{starts ? span : other, other == kNoEvent ? "leads to" : "should lead to", starts ? other : span}};
  if (partner == kNoEvent) return guess;
  guess.link.both_at_fault = trace_.events[partner].is_flow();
  const std::string_view end = starts ? "end" : "start";
  const std::string why = is_whole ? ", which has the same " + in_quotes(profile_.roles.trace.links->flow_key) : "";
  guess.text = trace_.events[partner].is_flow()
                   ? fmt::format(" Its {} is probably {}{}.", end, called(partner), why)
                   : fmt::format(" Its {} probably belongs on {}{}.", end, in_quotes(name_of(trace_, partner)), why);
  return guess;
}

}  // namespace tracegold
