// The JSON that gprof2dot takes from any profiler, and that memray writes: functions, and events that each have a chain
// of calls, leaf first, and a cost for each measure.
#include <fmt/format.h>

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>

#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::gprof2dot {
namespace {

Confidence recognise(const Value& tree) {
  const Value& events = member(tree, "events");
  if (events.kind != Kind::array || member(tree, "functions").kind != Kind::array) return Confidence::none;
  const auto has_chain = [](const Value& event) { return find(event, "callchain") != nullptr; };
  const bool is_empty = events.items.empty() && find(tree, "costs") != nullptr;
  return is_empty || std::ranges::any_of(events.items, has_chain) ? Confidence::likely : Confidence::none;
}

// A file that describes no costs counts samples.
std::vector<size_t> measures_of(const Value& root, TreeReader& reader) {
  std::vector<size_t> measures;
  for (const Value& cost : reader.elements_of(member(root, "costs"))) {
    const std::string_view written = member(cost, "unit").text;
    const Unit unit = written == "bytes" ? Unit::byte : parse_unit(written).value_or(Unit::none);
    measures.push_back(reader.measure_for(reader.need(cost, "description", Kind::string).text, {unit}));
  }
  if (measures.empty()) measures.push_back(reader.measure_for("samples", kCountOfSamples));
  return measures;
}

void read(Document& document) {
  const Value& root = document.tree.value();
  TreeReader reader(document);
  CallGraphBuilder& stacks = reader.stacks();
  const std::vector<size_t> measures = measures_of(root, reader);
  std::vector<FunctionIndex> functions;
  for (const Value& function : member(root, "functions").items)
    functions.push_back(
        stacks.function_for(reader.need(function, "name", Kind::string).text, member(function, "module").text));
  for (const Value& event : member(root, "events").items) {
    const std::vector<Value>& chain = reader.need(event, "callchain", Kind::array).items;
    NodeIndex node = CallGraph::kNoParent;
    for (const Value& frame : boost::make_iterator_range(chain.rbegin(), chain.rend()))
      node = stacks.node_for(node, functions[reader.index_in(frame, functions.size(), "function")], event.line);
    if (chain.empty()) node = stacks.node_for(node, stacks.function_for("(no stack)"), event.line);
    const Value& costs = reader.need(event, "cost", Kind::array);
    if (costs.items.size() < measures.size())
      reader.refuse(costs, fmt::format("must have {} numbers.", measures.size()));
    for (size_t i = 0; i < measures.size(); ++i) reader.add_weight(node, measures[i], costs.items[i]);
  }
  reader.finish();
}

}  // namespace

Format entry() { return {.name = "gprof2dot", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::gprof2dot
