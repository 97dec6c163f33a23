// pyinstrument's JSON: the report, a tree in which each frame has its time with its callees; or the saved session, a
// list of stacks with their times. It samples, but reads the clock for each sample, so its times are measured.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"
#include "input/json/nested_nodes.hpp"

namespace tracegold::format::pyinstrument {
namespace {

// A report has six decimals.
constexpr Weight kRounding{whole_weight(1).trillionths / 1'000'000};

Confidence recognise(const Value& tree) {
  const bool has_stacks = find(tree, "root_frame") != nullptr || find(tree, "frame_records") != nullptr;
  return has_stacks && find(tree, "sample_count") != nullptr && find(tree, "duration") != nullptr ? Confidence::likely
                                                                                                  : Confidence::none;
}

void read_report(const Value& root, TreeReader& reader) {
  CallGraphBuilder& stacks = reader.stacks();
  stacks.graph().measures[0].rounding = kRounding;
  const std::vector<NestedNode> frames = list_nested_nodes(root);
  std::vector<NodeIndex> nodes;
  std::vector<std::optional<Weight>> times;
  std::vector<Weight> of_callees(frames.size());
  for (const auto& [frame, parent, position] : frames) {
    const Value& file = member(*frame, "file_path");
    const FunctionIndex function = stacks.function_for(reader.need(*frame, "function", Kind::string).text,
                                                       file.kind == Kind::string ? file.text.view() : "",
                                                       source_line_in(member(*frame, "line_no").text));
    nodes.push_back(stacks.node_for(parent ? nodes[*parent] : CallGraph::kNoParent, function, frame->line));
    times.push_back(reader.amount_in(reader.need(*frame, "time", Kind::number), 0));
    if (parent) of_callees[*parent] += times.back().value_or(Weight{});
  }
  Instances excessive;
  for (size_t i = 0; i < frames.size(); ++i) {
    const Value& frame = *frames[i].value;
    const Weight self = times[i].value_or(of_callees[i]) - of_callees[i];
    const Weight slack{kRounding.trillionths * (reader.elements_of(member(frame, "children")).size() + 1)};
    stacks.graph().measures[0].self[nodes[i]] += std::max(self, Weight{});
    if (self + slack >= Weight{}) continue;
    excessive.add([&] {
      return Example{reader.place_of(frame),
                     fmt::format("{} takes {} s, but its callees take {} s.", in_quotes(member(frame, "function").text),
                                 member(frame, "time").text, to_string(of_callees[i]))};
    });
  }
  excessive.report(reader.faults(), Rule::stack_inclusive, Severity::error,
                   fmt::format("Callees take longer than their caller, in {}.", counted(excessive.count(), "place")),
                   "Look for a frame that is counted twice.");
  // The rules would only say it again.
  if (excessive.count() > 0) stacks.graph().duration.reset();
}

// A frame is "function\0file\0first line", and then attributes that each follow a \1, such as "l12" for its line.
void read_session(const Value& records, TreeReader& reader) {
  CallGraphBuilder& stacks = reader.stacks();
  for (const Value& record : records.items) {
    if (record.items.size() != 2) reader.refuse(record, "must be a stack and its time.");
    NodeIndex node = CallGraph::kNoParent;
    stacks.set_labels({});
    for (const Value& frame : reader.elements_of(record.items[0])) {
      const std::vector<std::string_view> attributes = split(frame.text, '\1');
      std::vector<std::string_view> parts = split(attributes.empty() ? "" : attributes[0], '\0');
      parts.resize(3);
      if (parts[1] == "<thread>") {
        stacks.set_labels({{kThreadLabel, std::string(parts[0])}});
        continue;
      }
      for (size_t i = 1; i < attributes.size(); ++i) {
        if (attributes[i].starts_with('l')) parts[2] = attributes[i].substr(1);
      }
      node = stacks.node_for(node, stacks.function_for(parts[0], parts[1], source_line_in(parts[2])), frame.line);
    }
    if (node == CallGraph::kNoParent) node = stacks.node_for(node, stacks.function_for("(no stack)"), record.line);
    reader.add_weight(node, 0, record.items[1]);
    stacks.add_samples(node);
  }
}

void read(Document& document) {
  TreeReader reader(document);
  const Value& tree = document.tree.value();
  reader.measure_for("time", {Unit::s, Counting::timed});
  reader.note(tree, {"sample_count", "cpu_time", "target_description", "program"});
  CallGraph& graph = reader.stacks().graph();
  graph.threads = {"main"};  // it follows the one that started it
  graph.duration = reader.time_in(member(tree, "duration"), Unit::s);
  graph.wall_start = parse_time(member(tree, "start_time").text, Unit::s);
  if (find(tree, "root_frame") == nullptr) {
    read_session(reader.need(tree, "frame_records", Kind::array), reader);
  } else if (member(tree, "root_frame").kind != Kind::null) {
    read_report(member(tree, "root_frame"), reader);
  }
  reader.finish();
}

}  // namespace

Format entry() {
  return {.name = "pyinstrument", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true};
}

}  // namespace tracegold::format::pyinstrument
