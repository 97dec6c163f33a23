#include "model/trace/launches.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace tracegold {
namespace {

// An id may be among the arguments of a span's end. Few traces have that, so the index is made on first use.
class Begins {
 public:
  explicit Begins(const Trace& trace) : trace_(trace) {}

  EventIndex begin_of(EventIndex end) {
    if (by_end_.empty()) {
      by_end_ = trace_.halves;
      std::ranges::sort(by_end_, {}, &Link::to);
    }
    return std::ranges::lower_bound(by_end_, end, {}, &Link::to)->from;
  }

 private:
  const Trace& trace_;
  std::vector<Link> by_end_;
};

}  // namespace

std::vector<Link> launches_of(const Profile& profile) {
  const Trace& trace = *profile.trace;
  const TraceRoles& roles = profile.roles.trace;
  // Two words, since a large trace has millions.
  struct [[gnu::packed]] Call {
    ArgumentStore::Code id;
    EventIndex event;
  };
  std::deque<Call> calls;
  std::deque<Call> work;
  Begins begins(trace);
  trace.arguments.for_each_value(roles.correlation_key, [&](EventIndex index, ArgumentStore::Code id) {
    if (trace.events[index].is_end() && trace.events[index].paired) index = begins.begin_of(index);
    const Event& event = trace.events[index];
    if (!event.timed || !event.is_span() || ArgumentStore::integer_of(id) == 0) return;
    const SpanRole& role = roles.labels[event.label];
    if (role.is_launched() || (role.gpu == GpuRole::by_track && roles.device_tracks[event.track])) {
      work.push_back({id, index});
    } else if (role.is_launch()) {
      calls.push_back({id, index});
    }
  });
  const auto before = [&](const Call& a, const Call& b) {
    return a.id != b.id ? a.id < b.id : trace.events[a.event].start() < trace.events[b.event].start();
  };
  for (std::deque<Call>* events : {&calls, &work}) {
    if (!std::ranges::is_sorted(*events, before)) std::ranges::sort(*events, before);
  }

  const auto is_repeat = [](const Call& a, const Call& b) { return a.event == b.event; };
  work.erase(std::unique(work.begin(), work.end(), is_repeat), work.end());

  std::vector<Link> links;
  links.reserve(std::min(calls.size(), work.size()));
  auto call = calls.begin();
  for (const Call& launched : work) {
    while (call != calls.end() && call->id < launched.id) ++call;
    if (call != calls.end() && call->id == launched.id) links.push_back({call->event, launched.event});
  }
  return links;
}

std::vector<Link> named_launches_of(const Profile& profile) {
  const Trace& trace = *profile.trace;
  const TraceRoles& roles = profile.roles.trace;
  if (roles.launcher_key.empty()) return {};
  const auto is_on_device = [&](EventIndex index) { return roles.labels[trace.events[index].label].is_on_device(); };
  std::unordered_map<std::string_view, std::vector<EventIndex>> by_name;
  for (EventIndex index = 0; index < trace.events.size(); ++index) {
    if (trace.events[index].timed && trace.events[index].is_span() && !is_on_device(index))
      by_name[name_of(trace, index)].push_back(index);
  }
  std::vector<Link> links;
  trace.arguments.for_each_value(roles.launcher_key, [&](EventIndex work, ArgumentStore::Code name) {
    const auto named = by_name.find(trace.arguments.value_of(name).text.view());
    if (named == by_name.end() || !is_on_device(work)) return;
    const auto after = std::ranges::upper_bound(named->second, work);
    links.push_back({after == named->second.begin() ? *after : *std::prev(after), work});
  });
  return links;
}

}  // namespace tracegold
