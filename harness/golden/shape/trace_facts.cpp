#include "golden/shape/trace_facts.hpp"

#include <array>

namespace tracegold {

Shape::Runs shape_timeless_work(Shaper& shaper) {
  constexpr size_t kFewestOnHost = 20;
  struct Tally {
    size_t spans = 0;
    bool lasts = false;
  };
  std::array<Tally, 2> host_and_device;
  for (const Event& event : shaper.profile.trace->events) {
    const SpanRole& role = shaper.profile.roles.trace.labels[event.label];
    if (!event.timed || !event.is_span() || role.kind == SpanKind::bookkeeping) continue;
    if (role.is_on_device() && !role.is_launched()) continue;
    Tally& tally = host_and_device[role.is_launched() || shaper.profile.roles.trace.device_tracks[event.track] ? 1 : 0];
    ++tally.spans;
    tally.lasts = tally.lasts || event.duration() != Time{};
  }
  const auto& [host, device] = host_and_device;
  Shape::Runs lines;
  if (device.spans > 0 && !device.lasts)
    lines.push_back({shaper.shape.add_node(shaper.shape.add_head("all work on the device")), 1});
  if (host.spans >= kFewestOnHost && !host.lasts)
    lines.push_back({shaper.shape.add_node(shaper.shape.add_head("all spans on the host")), 1});
  return lines;
}

Shape::Runs shape_kept_keys(Shaper& shaper) {
  const std::optional<Value>& tree = shaper.profile.document->tree;
  Shape::Runs lines;
  for (size_t i = 0; tree && tree->kind == Kind::object && i < tree->items.size(); ++i) {
    const Value& item = tree->items[i];
    Path path{item.key.str()};
    if (shaper.is_kept(item.key.str()))
      lines.push_back(
          {shaper.shape.add_node(shaper.shape.add_head(item.key, {{"value", shaper.stable_value(item, path)}})), 1});
  }
  shaper.shape.sort(lines);
  return lines;
}

}  // namespace tracegold
