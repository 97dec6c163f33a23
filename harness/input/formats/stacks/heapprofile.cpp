// V8's .heapprofile: a tree of the bytes that each call path still holds, and since 2018 the samples behind them.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/format.hpp"
#include "input/json/nested_nodes.hpp"

namespace tracegold::format::heapprofile {
namespace {

// A sample's size is scaled to a whole number of objects, and a node's only after adding up: 1.49 objects become one.
constexpr double kMostRounding = 2;
// Writing the tree allocates too, so the list of samples can have a few that the tree has not, also at new nodes.
constexpr double kLateSamples = 8;
constexpr double kLateBytes = 1 << 20;  // at an interval of 16 B, node 18 had 1.4 KB of them in one node
constexpr Weight kLateNodes = whole_weight(64);

struct Sampled {
  double bytes = 0;
  double largest = 0;
};

Confidence recognise(const Value& tree) {
  const Value& head = member(tree, "head");
  return find(head, "selfSize") != nullptr && find(head, "callFrame") != nullptr ? Confidence::certain
                                                                                 : Confidence::none;
}

class HeapReader {
 public:
  explicit HeapReader(const Value& root)
      : nodes_(list_nested_nodes(member(root, "head"))), samples_(member(root, "samples")) {}

  CallGraph read(Findings& faults) {
    builder_.add_measure("bytes", {Unit::byte, Counting::sampled});
    for (size_t i = 0; i < nodes_.size(); ++i) add_node(i);
    builder_.graph().counts_samples = !samples_.items.empty();
    std::vector<Sampled> sampled(nodes_.size());
    for (size_t i = 0; i < samples_.items.size(); ++i) add_sample(i, sampled);
    if (!samples_.items.empty() && malformed_.count() + dangling_.count() == 0 &&
        builder_.graph().measures[0].oddities.empty()) {
      for (size_t i = 0; i < nodes_.size(); ++i) compare(i, sampled[i]);
    }
    const auto tell = [&](const Instances& found, Rule rule, std::string_view what) {
      found.report(faults, rule, Severity::error, fmt::format("{}, in {}.", what, counted(found.count(), "place")));
    };
    tell(malformed_, Rule::trace_malformed, "A size is not a number");
    tell(dangling_, Rule::stack_reference, "An id does not name exactly one node");
    tell(unequal_, Rule::stack_total, "A node's size is far from that of its samples");
    return builder_.finish();
  }

 private:
  [[nodiscard]] Place place_of_size(size_t node) const {
    return {fmt::format("/head{}/selfSize", path_of_node(nodes_, node)), nodes_[node].value->line};
  }

  void add_node(size_t index) {
    const Value& node = *nodes_[index].value;
    const Value& frame = member(node, "callFrame");
    const NodeIndex number = numbers_.emplace_back(
        builder_.node_for(nodes_[index].parent ? numbers_[*nodes_[index].parent] : CallGraph::kNoParent,
                          builder_.function_for(member(frame, "functionName").text, member(frame, "url").text,
                                                source_line_in(member(frame, "lineNumber").text, 0)),
                          node.line));
    const Value& size = member(node, "selfSize");
    if (!builder_.add_weight(number, 0, size.text, [&] { return place_of_size(index); }))
      malformed_.add([&] {
        return Example{place_of_size(index), fmt::format("selfSize is {}.", abridge(to_json(size), 40))};
      });
    const std::string_view id = member(node, "id").text;
    last_id_ = std::max(last_id_, parse_weight(id).value_or(Weight{}));
    if (!id.empty() && !by_id_.emplace(id, index).second) {
      dangling_.add([&] {
        return Example{{"/head" + path_of_node(nodes_, index), node.line},
                       fmt::format("Two nodes have the id {}.", abridge(id, 40))};
      });
    }
  }

  void add_sample(size_t index, std::vector<Sampled>& sampled) {
    const Value& sample = samples_.items[index];
    const auto place = [&](std::string_view key) {
      return Place{fmt::format("/samples/{}/{}", index, key), sample.line};
    };
    const std::string_view text = member(sample, "size").text;
    const auto size = parse_weight(text);
    if (!size && !is_non_finite(text)) {
      malformed_.add([&] {
        return Example{place("size"), fmt::format("The size of sample {} is missing or no number.", index)};
      });
    } else if (!size || *size < Weight{} || *size >= kImpossibleWeight) {
      builder_.note_oddity(0, std::string(text), place("size"));
    }
    const std::string_view id = member(sample, "nodeId").text;
    if (const auto node = by_id_.find(id); node != by_id_.end()) {
      ++builder_.graph().nodes[numbers_[node->second]].samples;
      const double bytes = approximately(size.value_or(Weight{}));
      sampled[node->second] = {sampled[node->second].bytes + bytes, std::max(sampled[node->second].largest, bytes)};
    } else if (const auto number = parse_weight(id); number <= last_id_ || number > last_id_ + kLateNodes) {
      dangling_.add([&] {
        return Example{place("nodeId"),
                       fmt::format("A sample names the node {}, which does not exist.", in_quotes(id))};
      });
    }
  }

  void compare(size_t index, const Sampled& sampled) {
    const Value& node = *nodes_[index].value;
    const Weight stated = parse_weight(member(node, "selfSize").text).value_or(Weight{});
    const double bytes = approximately(stated);
    if (bytes <= sampled.bytes * kMostRounding &&
        sampled.bytes <= bytes * kMostRounding + sampled.largest * kLateSamples + kLateBytes)
      return;
    unequal_.add([&] {
      return Example{place_of_size(index),
                     fmt::format("{} holds {} B, but its samples add up to {} B.",
                                 in_quotes(member(member(node, "callFrame"), "functionName").text), to_string(stated),
                                 sampled.bytes)};
    });
  }

  std::vector<NestedNode> nodes_;
  const Value& samples_;
  CallGraphBuilder builder_{Limits{}};
  std::vector<NodeIndex> numbers_;  // of each of nodes_ in the call graph
  std::unordered_map<std::string_view, size_t> by_id_;
  Weight last_id_;
  Instances malformed_;
  Instances dangling_;
  Instances unequal_;
};

void read(Document& document) { document.calls = HeapReader(*document.tree).read(document.faults); }

}  // namespace

Format entry() { return {.name = "heapprofile", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::heapprofile
