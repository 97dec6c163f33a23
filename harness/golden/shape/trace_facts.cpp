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

namespace {

// `known` is the dialect's list of such keys, if it has one.
void star_what_may_vary(Value& value, const std::optional<Pattern>& known) {
  static const Pattern of_run(
      R"((?i)time|date|stamp|clock|start|begin|end\b|dur|elapsed|host|node|machine|user|path|file|dir|cwd|command|cmd|arg|env|version|build|revision|commit|)"
      R"(device|driver|cpu|gpu|cuda|cupti|hip|roc|mem|os\b|platform|kernel|uuid|hash|seed|port|addr|count|stat|overhead|overflow|(?:\b|_|(?-i:[a-z]))(?-i:I[dD]|_id)s?$|^[pt]?ids?$|tracename)");
  // A date, an id, or what was measured.
  static const Pattern changing(R"(\d{5}|\d[:/-]\d|\d\.\d{3}|[[:xdigit:]]{12})");
  const bool is_of_run =
      known ? known->matches_all_of(value.key) : of_run.found_in(value.key) && value.key != "displayTimeUnit";
  if (is_of_run || (!is_container(value.kind) && changing.found_in(value.text))) {
    value = {Kind::number, std::string(kVaries), std::move(value.key)};
    return;
  }
  for (Value& item : value.items) star_what_may_vary(item, known);
}

}  // namespace

Shape::Runs shape_outer_keys(Shaper& shaper, bool kept) {
  // A longer one is a table of the run, such as its stack frames or source files.
  constexpr size_t kLongestValue = 400;
  const std::optional<Value>& tree = shaper.profile.document->tree;
  const std::string events = shaper.profile.trace->path + "/";
  Shape::Runs lines;
  if (!kept && (!shaper.profile.document->records || shaper.profile.document->binary || shaper.profile.trace->ids))
    return lines;
  for (size_t i = 0; tree && tree->kind == Kind::object && i < tree->items.size(); ++i) {
    Value item = tree->items[i];
    Path path{item.key.str()};
    if (shaper.is_kept(path[0]) != kept || shaper.is_ignored_key(path[0]) ||
        events.starts_with(child_path("", path[0]) + "/"))
      continue;
    if (!kept) star_what_may_vary(item, shaper.profile.roles.shape.keys_of_run);
    std::string value = shaper.stable_value(std::move(item), path);
    if (!kept && value.size() > kLongestValue) value = kVaries;
    lines.push_back({shaper.shape.add_node(shaper.shape.add_head(path[0], {{"value", value}})), 1});
  }
  shaper.shape.sort(lines);
  return lines;
}

}  // namespace tracegold
