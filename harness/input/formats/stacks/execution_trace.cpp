// PyTorch's execution trace: a list of operator calls without times, each with its caller's id. That is "parent" up to
// schema 1.0.1, and "ctrl_deps" in the Chakra schemas. A node for each thread and one for the process are above them.
#include <fmt/format.h>

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/format.hpp"

namespace tracegold::format::execution_trace {
namespace {

const Value& caller_of(const Value& node) {
  const Value& caller = member(node, find(node, "ctrl_deps") != nullptr ? "ctrl_deps" : "parent");
  return caller.kind == Kind::array && !caller.items.empty() ? caller.items.front() : caller;
}

Confidence recognise(const Value& tree) {
  const Value& nodes = member(tree, "nodes");
  const auto is_call = [](const Value& node) {
    return find(node, "inputs") != nullptr && !caller_of(node).text.empty();
  };
  const bool has_header = member(tree, "schema").kind == Kind::string && find(tree, "pid") != nullptr;
  return has_header && nodes.kind == Kind::array &&
                 (find(tree, "start_ts") != nullptr || std::ranges::any_of(nodes.items, is_call))
             ? Confidence::certain
             : Confidence::none;
}

class OperatorReader {
 public:
  explicit OperatorReader(const Value& tree) : nodes_(member(tree, "nodes").items), placed_(nodes_.size(), kUnplaced) {}

  CallGraph read(Findings& faults) {
    builder_.add_measure("calls", {Unit::none, Counting::exact});
    for (size_t i = 0; i < nodes_.size(); ++i) note_id(i);
    for (size_t i = 0; i < nodes_.size(); ++i) place_with_callers(i);
    const auto tell = [&](const Instances& found, Rule rule, std::string_view what) {
      found.report(faults, rule, Severity::error, fmt::format("{}, in {}.", what, counted(found.count(), "place")));
    };
    tell(malformed_, Rule::trace_malformed, "A node lacks its name, its id or its caller");
    tell(dangling_, Rule::stack_reference, "An id does not name exactly one node");
    tell(cycles_, Rule::stack_cycle, "A node is among its own callers");
    unfinished_.report(faults, Rule::trace_incomplete, Severity::warning,
                       fmt::format("The trace lacks the caller of {}.", counted(unfinished_.count(), "operator")),
                       "A node is written when its call returns. Was the observer stopped inside an annotation?");
    return builder_.finish();
  }

 private:
  static constexpr NodeIndex kUnplaced = CallGraph::kNoParent;
  static constexpr NodeIndex kWaiting = kUnplaced - 1;  // for its callers to be placed

  void note(Instances& faults, size_t index, const std::string& what) const {
    faults.add([&] {
      return Example{{fmt::format("/nodes/{}", index), nodes_[index].line},
                     fmt::format("{} {}.", in_quotes(member(nodes_[index], "name").text), what)};
    });
  }

  void note_id(size_t index) {
    const Value& node = nodes_[index];
    const Value& id = member(node, "id");
    if (!parse_weight(id.text) || member(node, "name").kind != Kind::string ||
        (find(node, "ctrl_deps") == nullptr && find(node, "parent") == nullptr))
      note(malformed_, index, "is not a whole node");
    if (!id.text.empty() && !by_id_.emplace(id.text, index).second)
      note(dangling_, index, fmt::format("has the id {}, as has another node", abridge(id.text)));
  }

  static bool is_structure(const Value& node) {
    return member(node, "name").text.view().starts_with("[pytorch|profiler|");
  }

  std::optional<size_t> find_caller(size_t index) {
    const Value& node = nodes_[index];
    const std::string_view id = caller_of(node).text;
    const std::string_view own = member(node, "id").text;
    if (id.empty() || (is_structure(node) && (id == own || id == "0"))) return std::nullopt;
    if (const auto caller = by_id_.find(id); caller != by_id_.end()) return caller->second;
    // Ids count up as calls begin.
    const bool began_earlier = parse_weight(id) > Weight{} && parse_weight(id) < parse_weight(own);
    note(began_earlier ? unfinished_ : dangling_, index,
         fmt::format("names the caller {}, which is not there", abridge(id)));
    return std::nullopt;
  }

  void place_with_callers(size_t index) {
    std::vector<size_t> chain;
    std::optional<size_t> above = index;
    for (; above && placed_[*above] == kUnplaced; above = find_caller(*above)) {
      placed_[*above] = kWaiting;
      chain.push_back(*above);
    }
    NodeIndex caller = above ? placed_[*above] : CallGraph::kNoParent;
    if (caller == kWaiting) {
      note(cycles_, chain.back(), "closes the circle");
      caller = CallGraph::kNoParent;
    }
    for (const auto at : boost::make_iterator_range(chain.rbegin(), chain.rend())) {
      const Value& node = nodes_[at];
      // All threads have one name, so the id keeps them apart.
      const std::string_view thread = is_structure(node) ? member(node, "id").text.view() : "";
      caller = placed_[at] =
          builder_.node_for(caller, builder_.function_for(member(node, "name").text, thread), node.line);
      if (!is_structure(node)) builder_.add_weight(caller, 0, std::int64_t{1}, [] { return Place{}; });
    }
  }

  const std::vector<Value>& nodes_;
  std::vector<NodeIndex> placed_;  // of each of nodes_ in the call graph
  CallGraphBuilder builder_{Limits{}};
  std::unordered_map<std::string_view, size_t> by_id_;
  Instances malformed_;
  Instances dangling_;
  Instances cycles_;
  Instances unfinished_;
};

void read(Document& document) {
  const Value& tree = document.tree.value();
  CallGraph& graph = document.calls.emplace(OperatorReader(tree).read(document.faults));
  const auto start = parse_time(member(tree, "start_ts").text, Unit::ms);
  const auto finish = parse_time(member(tree, "finish_ts").text, Unit::ms);
  // No weight is a time, so the session matters only where it runs backwards.
  if (start && finish && *finish < *start) graph.duration = *finish - *start;
}

}  // namespace

Format entry() {
  return {.name = "execution-trace", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true};
}

}  // namespace tracegold::format::execution_trace
