#include "golden/shape/trace_scope.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/trace/nesting.hpp"

namespace tracegold {
namespace {

// An event has the greater of its own and its parent's.
enum class Reach : std::uint8_t { outside, inside, dropped };

Reach reach_of_name(const Shaper& shaper, const StableName& name) {
  const auto drops = [&](const PatternRule& rule) { return name.matches(rule.pattern); };
  const auto is_racy = [&](const Pattern& pattern) { return name.matches(pattern); };
  if (std::ranges::any_of(shaper.masker.leeway().dropped, drops) ||
      std::ranges::any_of(shaper.profile.roles.shape.racy_subtrees, is_racy))
    return Reach::dropped;
  const bool is_root = shaper.root == name.shown || shaper.root == name.full;
  return shaper.root.empty() || is_root ? Reach::inside : Reach::outside;
}

void pass_to_children(const Shaper& shaper, std::span<const StableName> labels, std::optional<Time> overhang,
                      std::vector<Reach>& reach) {
  const Profile& profile = shaper.profile;
  const Trace& trace = *profile.trace;
  const TraceRoles& roles = profile.roles.trace;
  const auto nests = [&](const Event& event) {
    const SpanRole& role = roles.labels[event.label];
    return role.has_place_in_tree() && !role.is_launched();
  };
  std::vector<Reach> open{Reach::outside};
  const size_t deepest = shaper.masker.leeway().depth;
  std::vector<bool> is_shown;
  for (const StableName& name : labels) is_shown.push_back(!shaper.is_ignored(name));
  std::vector<size_t> depths{0};
  const auto enter = [&](EventIndex index) {
    reach[index] = std::max(reach[index], open.back());
    depths.push_back(depths.back() + (reach[index] == Reach::inside && is_shown[trace.events[index].label] ? 1 : 0));
    if (deepest > 0 && depths.back() > deepest) reach[index] = Reach::dropped;
    open.push_back(reach[index]);
  };
  const auto leave = [&](EventIndex) {
    open.pop_back();
    depths.pop_back();
  };
  for (const std::vector<EventIndex>& track : events_by_track(trace, roles.order, nests))
    walk_nested(trace, roles.order, track, enter, leave, overhang);
}

void pass_to_launched_work(const Profile& profile, std::vector<Reach>& reach) {
  const Trace& trace = *profile.trace;
  const TraceRoles& roles = profile.roles.trace;
  if (roles.correlation_key.empty()) return;
  const auto is_on_device = [&](const Event& event) {
    return roles.labels[event.label].is_on_device() || roles.device_tracks[event.track];
  };
  std::unordered_map<ArgumentStore::Code, Reach> launches;
  trace.arguments.for_each_value(roles.correlation_key, [&](EventIndex index, ArgumentStore::Code id) {
    const Event& event = trace.events[index];
    if (roles.labels[event.label].is_launch() && !is_on_device(event))
      launches[id] = std::max(launches[id], reach[index]);
  });
  trace.arguments.for_each_value(roles.correlation_key, [&](EventIndex index, ArgumentStore::Code id) {
    const auto launch = launches.find(id);
    if (launch != launches.end() && is_on_device(trace.events[index]))
      reach[index] = std::max(reach[index], launch->second);
  });
}

}  // namespace

std::vector<bool> events_out_of_scope(Shaper& shaper, std::span<const StableName> labels,
                                      std::optional<Time> overhang) {
  const Trace& trace = *shaper.profile.trace;
  std::vector<Reach> by_label;
  for (const StableName& name : labels) by_label.push_back(reach_of_name(shaper, name));
  const bool has_all = std::ranges::all_of(by_label, [](Reach one) { return one == Reach::inside; });
  if (has_all && shaper.root.empty() && shaper.masker.leeway().dropped.empty() && shaper.masker.leeway().depth == 0)
    return {};
  std::vector<Reach> reach;
  std::vector<bool> names_span(labels.size());
  for (const Event& event : trace.events) {
    reach.push_back(by_label[event.label]);
    if (event.is_span()) names_span[event.label] = true;
  }
  for (size_t label = 0; label < labels.size(); ++label) {
    if (!names_span[label]) continue;
    shaper.span_names.push_back(labels[label].shown);
    shaper.has_root = shaper.has_root || shaper.root == labels[label].shown || shaper.root == labels[label].full;
  }
  pass_to_children(shaper, labels, overhang, reach);
  pass_to_launched_work(shaper.profile, reach);
  std::vector<bool> left_out(reach.size());
  for (size_t i = 0; i < reach.size(); ++i) left_out[i] = reach[i] != Reach::inside;
  return left_out;
}

std::vector<bool> events_out_of_scope(const Profile& profile, const Leeway& leeway, const std::string& root) {
  Shaper shaper(profile, leeway);
  shaper.root = root;
  std::vector<StableName> names;
  for (const Label& label : profile.trace->labels) names.push_back(shaper.stable_name(label.name));
  return events_out_of_scope(shaper, names, overhang_of(*profile.trace));
}

}  // namespace tracegold
