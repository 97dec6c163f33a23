#include "golden/shape/link_shaping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <unordered_map>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

constexpr std::uint32_t kNoLabel = std::numeric_limits<std::uint32_t>::max();

std::string_view name_for(const ShapedEvents& events, std::uint32_t label) {
  return label == kNoLabel ? std::string_view("(nothing)") : events.names[label];
}

using JoinCounts = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

Shape::Runs lines_of(Shape& shape, const ShapedEvents& events, const JoinCounts& joins) {
  Shape::Runs lines;
  for (const auto& [ends, count] : joins) {
    const std::string line = fmt::format("{} -> {}", name_for(events, ends.first), name_for(events, ends.second));
    lines.push_back({shape.add_node(shape.add_head(line)), count});
  }
  shape.sort(lines);
  return lines;
}

// For each event the label that stands for it. That of a flow's part is of the innermost span around it, or else,
// for an end, of the next span to start, which an end may also ask for. The part is in scope where that span is.
std::vector<std::uint32_t> bind_flows(const Profile& profile, const ShapedEvents& events,
                                      std::vector<bool>& out_of_scope) {
  const Trace& trace = *profile.trace;
  std::vector<std::uint32_t> labels;
  std::vector<std::vector<EventIndex>> parts(trace.tracks.size());
  labels.reserve(trace.events.size());
  for (const Event& event : trace.events) {
    if (event.is_flow() && profile.roles.shape.binds_flows)
      parts[event.track].push_back(static_cast<EventIndex>(labels.size()));
    // Where the times are too coarse to tell its span, they do not tell whether it is in scope either.
    if (event.is_flow() && !profile.roles.shape.binds_flows && !events.out_of_scope.empty())
      out_of_scope[labels.size()] = true;
    labels.push_back(event.label);
  }
  const auto start_of = [&](EventIndex index) { return trace.events[index].start(); };
  const auto bind = [&](EventIndex part, EventIndex span) {
    labels[part] = trace.events[span].label;
    out_of_scope[part] = out_of_scope[span];
  };
  for (size_t track = 0; track < parts.size(); ++track) {
    if (!std::ranges::is_sorted(parts[track], {}, start_of)) std::ranges::sort(parts[track], {}, start_of);
    std::vector<EventIndex> open;
    auto next = events.tracks[track].begin();
    const auto last = events.tracks[track].end();
    for (const EventIndex part : parts[track]) {
      const Time at = start_of(part);
      for (; next != last && (start_of(*next) <= at || !trace.events[*next].is_span()); ++next) {
        if (trace.events[*next].is_span() && trace.events[*next].end() >= at) open.push_back(*next);
      }
      while (!open.empty() && trace.events[open.back()].end() < at) open.pop_back();
      if (!open.empty() && (!trace.events[part].binds_to_next || start_of(open.back()) == at)) {
        bind(part, open.back());
      } else if (next != last && trace.events[part].kind == EventKind::flow_end) {
        bind(part, *next);
      }
    }
  }
  return labels;
}

struct [[gnu::packed]] Holder {
  ArgumentStore::Code id;
  std::uint32_t label;
};

std::vector<Holder> holders_of(const Trace& trace, const ShapedEvents& events, std::string_view key,
                               bool everywhere = false) {
  std::vector<Holder> holders;
  trace.arguments.for_each_value(key, [&](EventIndex index, ArgumentStore::Code id) {
    const Event& event = trace.events[index];
    const bool in_scope = everywhere || events.out_of_scope.empty() || !events.out_of_scope[index];
    if (event.is_occurrence() && events.shown[event.label] != 0 && in_scope) holders.push_back({id, event.label});
  });
  const auto before = [](const Holder& a, const Holder& b) { return a.id < b.id; };
  if (!std::ranges::is_sorted(holders, before)) std::ranges::stable_sort(holders, before);
  return holders;
}

// The host's events come before the device's. Their order in time may be a race, so it is not shown.
std::string spell_group(const Profile& profile, const ShapedEvents& events, const std::vector<std::uint32_t>& labels) {
  std::map<std::pair<bool, std::string_view>, size_t> members;
  for (const std::uint32_t label : labels)
    ++members[{profile.roles.trace.labels[label].is_on_device(), events.names[label]}];
  std::string line;
  bool on_device = false;
  for (const auto& [member, count] : members) {
    if (!line.empty()) line += member.first == on_device ? " + " : " -> ";
    on_device = member.first;
    line += count > 1 ? fmt::format("{} ({} times)", member.second, count) : std::string(member.second);
  }
  return line;
}

Shape::Runs shared_ids(Shaper& shaper, const ShapedEvents& events, std::string_view key) {
  const std::vector<Holder> holders = holders_of(*shaper.profile.trace, events, key);
  std::map<std::vector<std::uint32_t>, std::uint32_t> groups;
  std::vector<std::uint32_t> labels;
  for (size_t i = 0; i < holders.size(); ++i) {
    labels.push_back(std::uint32_t{holders[i].label});
    if (i + 1 < holders.size() && holders[i + 1].id == holders[i].id) continue;
    if (labels.size() > 1) ++groups[labels];
    labels.clear();
  }
  Shape::Runs lines;
  for (const auto& [group, count] : groups)
    lines.push_back({shaper.shape.add_node(shaper.shape.add_head(spell_group(shaper.profile, events, group))), count});
  shaper.shape.sort(lines);
  return lines;
}

Shape::Runs references(Shaper& shaper, const ShapedEvents& events, std::string_view key, std::string_view target_key) {
  const std::vector<Holder> sources = holders_of(*shaper.profile.trace, events, key);
  if (sources.empty()) return {};
  // A target that is out of scope is still not "(nothing)".
  const std::vector<Holder> targets = holders_of(*shaper.profile.trace, events, target_key, true);
  JoinCounts joins;
  auto target = targets.begin();
  for (const Holder& source : sources) {
    while (target != targets.end() &&
           (target->id < source.id || shaper.profile.roles.trace.labels[target->label].is_on_device()))
      ++target;
    const bool found = target != targets.end() && target->id == source.id;
    ++joins[{std::uint32_t{source.label}, found ? std::uint32_t{target->label} : kNoLabel}];
  }
  return lines_of(shaper.shape, events, joins);
}

}  // namespace

Shape::Runs shape_flows(Shaper& shaper, const ShapedEvents& events) {
  const Trace& trace = *shaper.profile.trace;
  std::vector<bool> out_of_scope = events.out_of_scope;
  out_of_scope.resize(trace.events.size());
  const std::vector<std::uint32_t> labels = bind_flows(shaper.profile, events, out_of_scope);
  const auto in_scope = [&](const Link& link) {
    return !out_of_scope[link.from] && (link.to == kNoEvent || !out_of_scope[link.to]);
  };
  std::map<std::string_view, JoinCounts> by_name;
  std::vector<bool> joined(trace.events.size());
  for (const Link& flow : trace.flows) {
    const Event& start = trace.events[flow.from];
    joined[flow.from] = joined[flow.to] = true;
    if (in_scope(flow) && events.shown[start.label] != 0 && events.shown[trace.events[flow.to].label] != 0)
      ++by_name[events.names[start.label]][{labels[flow.from], labels[flow.to]}];
  }
  for (const Link& flow : trace.span_flows) {
    if (in_scope(flow) && events.shown[labels[flow.from]] != 0 && events.shown[labels[flow.to]] != 0)
      ++by_name["(stated by spans)"][{labels[flow.from], labels[flow.to]}];
  }
  for (const Link& link : trace.references) {
    const std::uint32_t target = link.to == kNoEvent ? kNoLabel : labels[link.to];
    if (in_scope(link) && events.shown[labels[link.from]] != 0 && (target == kNoLabel || events.shown[target] != 0))
      ++by_name["(links)"][{labels[link.from], target}];
  }
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.is_flow() && event.timed && !joined[index] && !out_of_scope[index] && events.shown[event.label] != 0) {
      const bool starts = event.kind == EventKind::flow_start;
      ++by_name[events.names[event.label]][{starts ? labels[index] : kNoLabel, starts ? kNoLabel : labels[index]}];
    }
    ++index;
  }
  Shape::Runs flows;
  for (const auto& [name, joins] : by_name)
    flows.push_back({shaper.shape.add_node(shaper.shape.add_head(name), lines_of(shaper.shape, events, joins)), 1});
  return flows;
}

Shape::Runs shape_ids(Shaper& shaper, const ShapedEvents& events, Arrangement arrangement) {
  Shape::Runs keys;
  for (const Join& id : shaper.profile.roles.shape.joins) {
    if (shaper.masker.hides(argument_path(*shaper.profile.trace, "*", id.key))) continue;
    if (shaper.is_ignored_key(id.key)) continue;
    if (id.per_thread && arrangement == Arrangement::counts) continue;
    const Shape::Runs lines =
        id.refers_to.empty() ? shared_ids(shaper, events, id.key) : references(shaper, events, id.key, id.refers_to);
    if (!lines.empty()) keys.push_back({shaper.shape.add_node(shaper.shape.add_head(id.key), lines), 1});
  }
  return keys;
}

}  // namespace tracegold
