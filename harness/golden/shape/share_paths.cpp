#include "golden/shape/share_paths.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers/sampling.hpp"
#include "base/numbers/unit.hpp"
#include "base/text/quoting.hpp"
#include "golden/shape/stack_shape.hpp"

namespace tracegold {
namespace {

double number_of(const Shape& shape, Shape::NodeId node, std::string_view key, Unit unit) {
  const auto amount = parse_amount(detail_of(shape, node, key).value_or(""));
  const double number = amount && amount->unit == unit ? to_double(in_base_unit(*amount)) : -1;
  if (number >= 0 && std::isfinite(number) && (unit != Unit::percent || number <= 1)) return number;
  throw Stop(Rule::golden_unreadable, {"", shape.node(node).line},
             fmt::format("This line has no valid {}.", in_quotes(key)));
}

Shape::NodeId copy_heavy(const Shape& from, Shape::NodeId node, Shape& to) {
  Shape::Runs callees;
  double light = 0;
  for (const Shape::Run& callee : from.node(node).children) {
    const double share = share_at(from, callee.node);
    if (share >= kLeastShare) callees.push_back({copy_heavy(from, callee.node, to), 1});
    light += share < kLeastShare ? share : 0;
  }
  const std::string sum = light > 0 ? "  light=" + spell_share(std::min(light, 1.0)) : "";
  std::string head = from.head(node).text;
  if (constexpr std::string_view kNone = "  self=0%"; head.ends_with(kNone) && (light > 0 || !callees.empty()))
    head.resize(head.size() - kNone.size());
  return to.add_node(to.add_written_head(head + sum), callees);
}

// One path in one of two runs, with the part of all samples that this run has.
struct RunPath {
  const Shape* shape;
  Shape::NodeId node;
  double part;
};

Shape::Runs pooled_callees(const std::vector<RunPath>& callers, Shape& to) {
  std::map<std::string_view, std::vector<RunPath>> by_name;
  for (const RunPath& caller : callers) {
    for (const Shape::Run& callee : caller.shape->node(caller.node).children)
      by_name[name_in(caller.shape->head(callee.node).text)].push_back({caller.shape, callee.node, caller.part});
  }
  Shape::Runs runs;
  for (const auto& [name, paths] : by_name) {
    double share = 0;
    double self = 0;
    for (const RunPath& path : paths) {
      share += path.part * share_at(*path.shape, path.node);
      self += path.part * self_at(*path.shape, path.node);
    }
    const Shape::Runs callees = pooled_callees(paths, to);
    const std::string own = self < share ? "  self=" + spell_share(self) : "";
    runs.push_back(
        {to.add_node(to.add_written_head(fmt::format("{}  share={}{}", name, spell_share(share), own)), callees), 1});
  }
  return runs;
}

}  // namespace

std::optional<std::string> detail_of(const Shape& shape, Shape::NodeId node, std::string_view key) {
  for (const auto& [field, value] : details_in(shape.head(node).text)) {
    if (field == key) return value;
  }
  return std::nullopt;
}

double share_at(const Shape& shape, Shape::NodeId node) { return number_of(shape, node, "share", Unit::percent); }

double self_at(const Shape& shape, Shape::NodeId node) {
  if (detail_of(shape, node, "self")) return number_of(shape, node, "self", Unit::percent);
  return shape.node(node).children.empty() && !detail_of(shape, node, "light") ? share_at(shape, node) : 0;
}

double samples_in(const Shape& shares) {
  const Shape::NodeId top = shares.roots.back().node;
  return name_in(shares.head(top).text) == "timed" ? 0 : number_of(shares, top, "samples", Unit::none);
}

Shape heavy_paths(const Shape& all_paths) {
  Shape heavy;
  heavy.roots = {{copy_heavy(all_paths, all_paths.roots.back().node, heavy), 1}};
  return heavy;
}

Shape pooled_paths(const Shape& first, const Shape& second) {
  const double samples = samples_in(first) + samples_in(second);
  if (samples <= 0) return first;
  Shape pooled;
  const Shape::NodeId top = first.roots.back().node;
  const Shape::Runs paths = pooled_callees(
      {{&first, top, samples_in(first) / samples}, {&second, second.roots.back().node, samples_in(second) / samples}},
      pooled);
  const std::string head =
      fmt::format("sampled  measure={}  samples={:.0f}", detail_of(first, top, "measure").value_or(""), samples);
  pooled.roots = {{pooled.add_node(pooled.add_written_head(head), paths), 1}};
  return pooled;
}

}  // namespace tracegold
