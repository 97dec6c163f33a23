// The tables of a call graph.
#include <map>
#include <tuple>

#include "base/text/strings.hpp"
#include "checks/sql/tables.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {
namespace {

Datum weight_datum(Weight weight) { return decimal_datum(parse_decimal(to_string(weight)).value()); }

// Nodes that differ only in source lines are one row.
struct StackRows {
  explicit StackRows(const CallGraph& graph) {
    std::map<std::pair<std::string_view, std::string_view>, size_t> written;
    std::vector<size_t> frames;
    frames.reserve(graph.functions.size());
    for (const CallGraph::Function& function : graph.functions)
      frames.push_back(written.try_emplace({function.name, function.file}, written.size()).first->second);
    const bool has_lines = written.size() < frames.size();
    std::map<std::pair<size_t, size_t>, size_t> rows;  // by caller and frame
    for (NodeIndex i = 0; i < graph.nodes.size(); ++i) {
      const CallGraph::Node& node = graph.nodes[i];
      const size_t caller = node.parent == CallGraph::kNoParent ? node.parent : of_node[node.parent];
      of_node.push_back(has_lines ? rows.try_emplace({caller, frames[node.function]}, rows.size()).first->second : i);
      if (of_node.back() == first_node.size()) first_node.push_back(i);
    }
  }

  [[nodiscard]] Datum id_of(const QueriedOutput& output, size_t row) const {
    return output.id_of(Thing::stack, first_node[row]);
  }

  std::vector<size_t> of_node;
  std::vector<NodeIndex> first_node;
};

// A query that does not tell measures apart would add the implied samples to its one measure, so it does not get them.
void for_each_measure(const Profile& profile, const RowSink& rows,
                      const std::function<void(const CallGraph::Measure&, size_t)>& visit) {
  const CallGraph& graph = profile.document->calls.value();
  for (size_t m = 0; m < graph.measures.size(); ++m) visit(graph.measures[m], m);
  if (const auto samples = rows.wants("measure") ? implied_samples(graph) : std::nullopt)
    visit(*samples, graph.measures.size());
}

struct StackSums {
  Weight self;
  Weight total;
  std::uint64_t samples = 0;
};

std::vector<StackSums> sums_of_rows(const CallGraph& graph, const StackRows& stacks, const std::deque<Weight>& self) {
  std::vector<StackSums> sums(stacks.first_node.size());
  for (NodeIndex i = 0; i < graph.nodes.size(); ++i) {
    sums[stacks.of_node[i]].self += self[i];
    sums[stacks.of_node[i]].samples += graph.nodes[i].samples;
  }
  for (size_t row = sums.size(); row-- > 0;) {
    sums[row].total += sums[row].self;
    const NodeIndex parent = graph.nodes[stacks.first_node[row]].parent;
    if (parent != CallGraph::kNoParent) sums[stacks.of_node[parent]].total += sums[row].total;
  }
  return sums;
}

}  // namespace

void fill_stacks(const QueriedOutput& output, const RowSink& rows) {
  const Profile& profile = output.profile();
  if (!profile.document->calls) return;
  const CallGraph& graph = *profile.document->calls;
  const StackRows stacks(graph);
  const bool wants_stack = rows.wants("stack");
  for_each_measure(profile, rows, [&](const CallGraph::Measure& measure, size_t m) {
    const bool is_implied = m == graph.measures.size();
    std::vector<StackSums> sums = sums_of_rows(graph, stacks, measure.self);
    for (const CallGraph::Call& call : graph.calls) {
      if (call.caller != call.callee && !is_implied) sums[stacks.of_node[call.caller]].total += call.inclusive[m];
    }
    for (size_t row = 0; row < sums.size(); ++row) {
      const CallGraph::Node& node = graph.nodes[stacks.first_node[row]];
      rows.add({stacks.id_of(output, row),
                node.parent == CallGraph::kNoParent ? Datum() : stacks.id_of(output, stacks.of_node[node.parent]),
                profile.roles.stacks.names[node.function], graph.functions[node.function].name,
                wants_stack ? join(stack_down_to(profile, stacks.first_node[row]), ";") : "", measure.name,
                symbol(is_implied ? Unit::none : profile.roles.stacks.measures[m].unit), weight_datum(sums[row].self),
                weight_datum(sums[row].total), graph.counts_samples ? sums[row].samples : Datum()});
    }
  });
}

void fill_labels(const QueriedOutput& output, const RowSink& rows) {
  if (!output.profile().document->calls) return;
  const CallGraph& graph = *output.profile().document->calls;
  const StackRows stacks(graph);
  for_each_measure(output.profile(), rows, [&](const CallGraph::Measure& measure, size_t /*index*/) {
    std::map<std::tuple<size_t, std::string_view, std::string_view>, Weight> sums;
    for (size_t i = 0; i < graph.parts.size(); ++i) {
      for (const StackLabel& label : graph.label_sets[graph.parts[i].labels])
        sums[{stacks.of_node[graph.parts[i].node], label.key, label.value}] += measure.of_parts[i];
    }
    for (const auto& [label, self] : sums) {
      const auto& [row, key, value] = label;
      rows.add({stacks.id_of(output, row), key, value, measure.name, weight_datum(self)});
    }
  });
}

void fill_calls(const QueriedOutput& output, const RowSink& rows) {
  const std::optional<CallGraph>& graph = output.profile().document->calls;
  if (!graph) return;
  const StackRows stacks(*graph);
  const auto id_of_node = [&](NodeIndex node) { return stacks.id_of(output, stacks.of_node[node]); };
  for (size_t m = 0; m < graph->measures.size(); ++m) {
    for (const CallGraph::Call& call : graph->calls) {
      rows.add({id_of_node(call.caller), id_of_node(call.callee), integer_datum(call.count), graph->measures[m].name,
                weight_datum(call.inclusive[m])});
    }
  }
}

}  // namespace tracegold
