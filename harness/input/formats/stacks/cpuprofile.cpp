// V8's .cpuprofile: a call tree, and samples of it, each with the time since the one before.
//
// Older ones nest their nodes under "head" and give each sample a timestamp. Either kind may have no times, or no
// samples but a hit count in each node.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/builders/trace_builder.hpp"
#include "input/formats/format.hpp"
#include "input/json/nested_nodes.hpp"

namespace tracegold::format {
namespace {

// V8 leaves a sample out of a node's hit count now and then, and often the first.
constexpr double kMostHitsForEachSample = 2;
constexpr double kUncountedSamples = 10;

Confidence recognise(const Value& tree) {
  return find(tree, "nodes") != nullptr && find(tree, "timeDeltas") != nullptr ? Confidence::certain : Confidence::none;
}

const Value& frame_of(const Value& node) {
  const Value* frame = find(node, "callFrame");
  return *(frame != nullptr ? frame : &node);
}

Confidence recognise_older(const Value& tree) {
  const std::vector<Value>& nodes = member(tree, "nodes").items;
  const Value& first = nodes.empty() ? member(tree, "head") : nodes.front();
  const bool is_node =
      (find(first, "hitCount") != nullptr || (!nodes.empty() && find(first, "callFrame") != nullptr)) &&
      find(frame_of(first), "functionName") != nullptr;
  return is_node && find(tree, "startTime") != nullptr ? Confidence::likely : Confidence::none;
}

Time read_time(const Value& value, const std::string& path, Unit unit = Unit::us) {
  const auto time = parse_time(value.text, unit);
  if (!time)
    throw Stop(Rule::trace_malformed, {path, value.line},
               fmt::format("A time is needed here, not {}.", abridge(to_json(value))));
  return std::clamp(*time, Time{} - kFarthestTime / 4, kFarthestTime / 4);
}

class CpuProfileReader {
 public:
  explicit CpuProfileReader(Document& document)
      : document_(document), root_(*document.tree), samples_(member(root_, "samples")) {
    builder_.add_measure("samples", {.counting = Counting::sampled});
    builder_.graph().counts_samples = true;
  }

  void read() {
    const Value* times = optional_list("timeDeltas");
    if (times == nullptr) times = optional_list("timestamps");
    if (times != nullptr) check_lengths(*times);
    list_nodes();
    link_nodes();
    number_nodes();
    if (samples_.items.empty() && (times == nullptr || has_hits())) {
      count_hits();
    } else {
      const std::vector<NodeIndex> sampled = count_samples();
      compare_hits();
      if (times != nullptr) read_times(*times, sampled);
    }
    document_.calls = builder_.finish();
  }

 private:
  struct Node {
    std::optional<NodeIndex> number;  // in the call graph
    size_t samples = 0;
  };

  [[nodiscard]] const Value* optional_list(std::string_view key) const {
    const Value* list = find(root_, key);
    return list != nullptr && list->kind != Kind::null ? list : nullptr;
  }
  // Converters from other formats leave every count at zero.
  [[nodiscard]] bool has_hits() const {
    return std::ranges::any_of(listed_, [](const NestedNode& node) {
      return parse_weight(member(*node.value, "hitCount").text).value_or(Weight{}) != Weight{};
    });
  }

  [[nodiscard]] Place place_of(size_t node) const {
    return {is_nested_ ? "/head" + path_of_node(listed_, node) : fmt::format("/nodes/{}", node),
            listed_[node].value->line};
  }
  [[nodiscard]] std::string name_of(size_t node) const {
    return in_quotes(member(frame_of(*listed_[node].value), "functionName").text);
  }

  // Timestamps may have one more, for the start.
  void check_lengths(const Value& times) const {
    const bool are_deltas = times.key == "timeDeltas";
    if (times.items.size() == samples_.items.size() || (!are_deltas && times.items.size() == samples_.items.size() + 1))
      return;
    throw Stop(are_deltas ? Rule::trace_malformed : Rule::stack_length, {"/" + times.key.str(), times.line},
               fmt::format("There are {} but {}.", counted(samples_.items.size(), "sample"),
                           counted(times.items.size(), are_deltas ? "time delta" : "timestamp")));
  }

  void list_nodes() {
    is_nested_ = find(root_, "nodes") == nullptr;
    if (is_nested_) listed_ = list_nested_nodes(member(root_, "head"));
    for (const Value& node : member(root_, "nodes").items) listed_.push_back({&node});
    nodes_.resize(listed_.size());
  }

  // A node lists its children, or in the pieces that Chrome streams, names its parent.
  void link_nodes() {
    Instances dangling;
    Instances shared;
    for (size_t i = 0; i < listed_.size(); ++i) {
      const std::string_view id = member(*listed_[i].value, "id").text;
      if (!by_id_.emplace(id, i).second && !id.empty())
        dangling.add([&] { return Example{place_of(i), fmt::format("Two nodes have the id {}.", abridge(id, 40))}; });
    }
    const auto look_up = [&](size_t from, const Value& id) -> std::optional<size_t> {
      if (const auto found = by_id_.find(id.text); found != by_id_.end()) return found->second;
      dangling.add([&] {
        return Example{place_of(from), fmt::format("{} names the node {}, which does not exist.", name_of(from),
                                                   abridge(to_json(id), 40))};
      });
      return std::nullopt;
    };
    const auto link = [&](std::optional<size_t> parent, std::optional<size_t> child) {
      if (!parent || !child) return;
      std::optional<size_t>& known = listed_[*child].parent;
      if (known && known != parent) {
        shared.add([&] {
          return Example{place_of(*child), fmt::format("{} is below both {} and {}.", name_of(*child), name_of(*known),
                                                       name_of(*parent))};
        });
      }
      known = known.value_or(*parent);
    };
    for (size_t i = 0; !is_nested_ && i < listed_.size(); ++i) {
      // Some writers give the root a parent of 0 or -1.
      const Value& parent = member(*listed_[i].value, "parent");
      if (by_id_.contains(parent.text) || parse_weight(parent.text) > Weight{}) link(look_up(i, parent), i);
      for (const Value& child : member(*listed_[i].value, "children").items) link(i, look_up(i, child));
    }
    dangling.report(document_.faults, Rule::stack_reference, Severity::error,
                    fmt::format("An id does not name exactly one node, in {}.", counted(dangling.count(), "place")));
    shared.report(document_.faults, Rule::stack_cycle, Severity::error,
                  fmt::format("The tree has {} with two callers.", counted(shared.count(), "node")),
                  "Make a new node for each call path.");
  }

  void number_nodes() {
    for (size_t i = 0; i < listed_.size(); ++i) {
      // Its callers that have no number yet, from itself up.
      std::vector<size_t> chain;
      std::optional<size_t> above = i;
      for (; above && !nodes_[*above].number; above = listed_[*above].parent) {
        if (chain.size() == listed_.size())
          throw Stop(Rule::trace_malformed, {"/nodes", listed_[i].value->line}, "A node is its own caller.");
        chain.push_back(*above);
      }
      NodeIndex caller = above ? *nodes_[*above].number : CallGraph::kNoParent;
      for (; !chain.empty(); chain.pop_back()) {
        const Value& frame = frame_of(*listed_[chain.back()].value);
        // Only a "callFrame" counts its lines from zero.
        const std::uint32_t line = source_line_in(member(frame, "lineNumber").text, frame.key == "callFrame" ? 0 : 1);
        caller = builder_.node_for(
            caller, builder_.function_for(member(frame, "functionName").text, member(frame, "url").text, line),
            frame.line);
        nodes_[chain.back()].number = caller;
      }
    }
  }

  void count_hits() {
    for (size_t i = 0; i < listed_.size(); ++i) {
      const Value* hits = find(*listed_[i].value, "hitCount");
      const auto place = [&] { return Place{place_of(i).path + "/hitCount", hits->line}; };
      if (hits != nullptr && hits->kind != Kind::null && !builder_.add_weight(*nodes_[i].number, 0, hits->text, place))
        throw Stop(Rule::trace_malformed, place(),
                   fmt::format("A count is needed here, not {}.", abridge(to_json(*hits))));
    }
    CallGraph& graph = builder_.graph();
    for (size_t i = 0; i < graph.nodes.size(); ++i)
      graph.nodes[i].samples = static_cast<std::uint64_t>(std::max(graph.measures[0].self[i], Weight{}).trillionths /
                                                          whole_weight(1).trillionths);
  }

  std::vector<NodeIndex> count_samples() {
    std::vector<NodeIndex> sampled;
    for (size_t i = 0; i < samples_.items.size(); ++i) {
      const auto found = by_id_.find(samples_.items[i].text);
      if (found == by_id_.end()) {
        throw Stop(Rule::trace_malformed, {fmt::format("/samples/{}", i), samples_.items[i].line},
                   "This sample names a node that does not exist.");
      }
      Node& node = nodes_[found->second];
      ++node.samples;
      ++builder_.graph().nodes[*node.number].samples;
      builder_.graph().measures[0].self[*node.number] += whole_weight(1);
      sampled.push_back(*node.number);
    }
    return sampled;
  }

  void compare_hits() {
    const auto hits_of = [](const NestedNode& node) { return parse_weight(member(*node.value, "hitCount").text); };
    if (samples_.items.empty() || !has_hits()) return;
    // DevTools gives samples of "(program)" to the function around them, and leaves its hit count as it was.
    const auto is_program = [&](size_t node) {
      return member(frame_of(*listed_[node].value), "functionName").text == "(program)";
    };
    double moved = 0;
    for (size_t i = 0; i < listed_.size(); ++i) {
      if (is_program(i))
        moved += std::max(
            0.0, approximately(hits_of(listed_[i]).value_or(Weight{})) - static_cast<double>(nodes_[i].samples));
    }
    Instances unequal;
    for (size_t i = 0; i < listed_.size(); ++i) {
      const auto hits = hits_of(listed_[i]);
      if (!hits) continue;
      const std::string_view text = member(*listed_[i].value, "hitCount").text;
      const auto samples = static_cast<double>(nodes_[i].samples);
      if (*hits < Weight{} || *hits >= kImpossibleWeight) {
        builder_.note_oddity(0, std::string(text), {place_of(i).path + "/hitCount", place_of(i).line});
      } else if (std::max(approximately(*hits), samples) >
                 std::min(approximately(*hits), samples) * kMostHitsForEachSample + kUncountedSamples + moved) {
        unequal.add([&] {
          return Example{place_of(i), fmt::format("{} has a hitCount of {}, but {}.", name_of(i), abridge(text, 40),
                                                  counted(nodes_[i].samples, "sample"))};
        });
      }
    }
    unequal.report(
        document_.faults, Rule::stack_total, Severity::error,
        fmt::format("The hit count is far from the number of samples, in {}.", counted(unequal.count(), "node")),
        "Look for samples that are lost, or booked to another node.");
  }

  // Beside timestamps, V8 gave the session in seconds. Whole ones say too little to measure against.
  [[nodiscard]] std::optional<Window> read_session(bool with_deltas) const {
    const Value& start = member(root_, "startTime");
    const Value& end = member(root_, "endTime");
    if (with_deltas) return Window{read_time(start, "/startTime"), read_time(end, "/endTime")};
    if (start.text.view().find('.') == std::string::npos || end.text.view().find('.') == std::string::npos)
      return std::nullopt;
    return Window{read_time(start, "/startTime", Unit::s), read_time(end, "/endTime", Unit::s)};
  }

  void read_times(const Value& times, const std::vector<NodeIndex>& sampled) {
    const bool are_deltas = times.key == "timeDeltas";
    const std::optional<Window> session = read_session(are_deltas);
    CallGraph& graph = builder_.graph();
    TraceBuilder builder(Unit::us);
    builder.name_track("", "", "samples");
    if (are_deltas && !sampled.empty()) graph.seconds.resize(graph.nodes.size());
    Time now = session ? session->begin : Time{};
    for (size_t i = 0; i < sampled.size(); ++i) {
      const Time time = read_time(times.items[i], fmt::format("/{}/{}", times.key, i));
      const Time before = now;
      now = std::clamp(are_deltas ? now + time : time, Time{} - kFarthestTime, kFarthestTime);
      if (i > 0 && are_deltas) graph.seconds[sampled[i - 1]] += in_seconds(now - before);
      builder.add({.kind = EventKind::sample,
                   .written_kind = 'i',
                   .name = graph.functions[graph.nodes[sampled[i]].function].name,
                   .category = "sample",
                   .start = now,
                   .line = times.items[i].line});
    }
    Trace& trace = document_.trace.emplace(builder.finish("/" + times.key.str(), kMicrosecond, document_.faults));
    trace.tracks[0].sampled = true;
    trace.clock = are_deltas ? Clock::steady : Clock::unknown;
    trace.session = session;
    if (session) graph.duration = session->end - session->begin;
  }

  Document& document_;
  const Value& root_;
  const Value& samples_;
  bool is_nested_ = false;
  std::vector<NestedNode> listed_;
  std::vector<Node> nodes_;  // for each of listed_
  std::unordered_map<std::string_view, size_t> by_id_;
  CallGraphBuilder builder_{Limits{}};
};

void read(Document& document) { CpuProfileReader(document).read(); }

}  // namespace

namespace cpuprofile {
Format entry() { return {.name = "cpuprofile", .recognise_tree = recognise, .read_tree = read, .any_depth = true}; }
}  // namespace cpuprofile

namespace older_cpuprofile {
Format entry() {
  return {.name = "older-cpuprofile", .recognise_tree = recognise_older, .read_tree = read, .may_be_plain = true};
}
}  // namespace older_cpuprofile

}  // namespace tracegold::format
