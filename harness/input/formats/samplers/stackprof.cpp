// stackprof's results as JSON. Each frame has its samples and those of its calls. With "raw: true" there are whole
// stacks too, in one list: a stack's depth, its frames from the outermost, and how many samples in a row it had.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::stackprof {
namespace {

// A sample that finds no Ruby frame, as when a thread starts, is in the total and nowhere else.
constexpr double kMostShareWithoutFrames = 0.05;

Confidence recognise(const Value& tree) {
  const bool fits = member(tree, "frames").kind == Kind::object && find(tree, "mode") != nullptr &&
                    find(tree, "samples") != nullptr && find(tree, "missed_samples") != nullptr;
  return fits ? Confidence::likely : Confidence::none;
}

class ResultReader {
 public:
  explicit ResultReader(Document& document) : reader_(document), root_(document.tree.value()) {}

  void read() {
    reader_.measure_for("samples", kCountOfSamples);
    reader_.note(root_, {"mode", "interval", "gc_samples", "missed_samples"});
    for (const Value& frame : member(root_, "frames").items) {
      by_id_.emplace(frame.key, frames_.size());
      frames_.push_back({&frame, reader_.need(frame, "name", Kind::string).text, member(frame, "file").text,
                         count_in(frame, "samples"), count_in(frame, "total_samples")});
    }
    if (reader_.elements_of(member(root_, "raw")).empty()) {
      read_calls();
    } else {
      read_stacks(member(root_, "raw"));
    }
    if (reader_.stacks().graph().measures[0].oddities.empty()) check_counts();
    reader_.finish();
  }

 private:
  struct Frame {
    const Value* value;
    std::string_view name;
    std::string_view file;
    Weight self;
    Weight total;
    Weight in_stacks{};  // its self weight, by "raw"
  };

  Weight count_in(const Value& owner, std::string_view key) {
    return reader_.amount_in(reader_.need(owner, key, Kind::number), 0).value_or(Weight{});
  }

  Frame& frame_with(std::string_view id, const Value& named_in) {
    const auto found = by_id_.find(id);
    if (found == by_id_.end())
      reader_.refuse(named_in, fmt::format("names the frame {}, which does not exist.", in_quotes(id)),
                     Rule::stack_reference);
    return frames_[found->second];
  }

  NodeIndex node_of(const Frame& frame, NodeIndex caller = CallGraph::kNoParent, std::uint32_t line = 0) {
    CallGraphBuilder& stacks = reader_.stacks();
    const std::uint32_t source_line = line != 0 ? line : source_line_in(member(*frame.value, "line").text);
    return stacks.node_for(caller, stacks.function_for(frame.name, frame.file, source_line), frame.value->line);
  }

  // The number of calls is not known, so each sample stands for one.
  void read_calls() {
    for (const Frame& frame : frames_) {
      const NodeIndex node = node_of(frame);
      reader_.stacks().graph().measures[0].self[node] += frame.self;
      for (const Value& edge : member(*frame.value, "edges").items) {
        const Frame& callee = frame_with(edge.key, edge);
        // A recursion counts an edge once for each level.
        const Weight weight =
            std::min(reader_.amount_in(edge, 0).value_or(Weight{}), std::max(callee.total, frame.total));
        const CallGraph::Call call{node, node_of(callee), whole_number_in(edge).value_or(0), {weight}, edge.line};
        reader_.stacks().graph().calls.push_back(call);
      }
    }
  }

  // "raw_lines", where there is one, has a line in the place of each frame.
  void read_stacks(const Value& raw) {
    const std::vector<Value>& lines = reader_.elements_of(member(root_, "raw_lines"));
    const bool has_lines = lines.size() == raw.items.size();
    Weight samples;
    for (size_t at = 0; at < raw.items.size(); ++at) {
      const size_t depth = whole_number_in(raw.items[at]).value_or(0);
      if (depth == 0 || depth >= raw.items.size() - at - 1) {
        reader_.refuse(raw.items[at],
                       fmt::format("must be the depth of a stack, and is {} with {} after it.",
                                   in_quotes(raw.items[at].text), counted(raw.items.size() - at - 1, "value")),
                       Rule::stack_length);
      }
      NodeIndex node = CallGraph::kNoParent;
      for (const size_t count_at = ++at + depth; at < count_at; ++at)
        node = node_of(frame_with(raw.items[at].text, raw.items[at]), node,
                       has_lines ? source_line_in(lines[at].text) : 0);
      const Weight count = reader_.amount_in(raw.items[at], 0).value_or(Weight{});
      reader_.stacks().graph().measures[0].self[node] += count;
      frame_with(raw.items[at - 1].text, raw.items[at - 1]).in_stacks += count;
      samples += count;
    }
    if (!reader_.stacks().graph().measures[0].oddities.empty()) return;
    compare_with_frames();
    for (const std::string_view key : {"raw_timestamp_deltas", "raw_sample_timestamps"}) {
      const Value* times = find(root_, key);
      if (times == nullptr || whole_weight(times->items.size()) == samples || has_error(reader_.faults())) continue;
      reader_.faults().push_back(error(Rule::stack_length, reader_.place_of(*times),
                                       fmt::format("\"{}\" has {}, but \"raw\" has {} samples.", key,
                                                   counted(times->items.size(), "value"), to_string(samples))));
    }
  }

  void compare_with_frames() {
    Instances unequal;
    for (const Frame& frame : frames_) {
      if (frame.self == frame.in_stacks) continue;
      unequal.add([&] {
        return Example{reader_.place_of(*frame.value),
                       fmt::format("{} has {} samples, but ends {} of the raw stacks.", in_quotes(frame.name),
                                   to_string(frame.self), to_string(frame.in_stacks))};
      });
    }
    unequal.report(reader_.faults(), Rule::stack_total, Severity::error,
                   fmt::format("The raw stacks disagree with the samples of {}.", counted(unequal.count(), "frame")),
                   "Look for samples that are lost, or booked to another frame.");
  }

  void check_counts() {
    const Weight stated = count_in(root_, "samples");
    Weight sum;
    Instances excessive;
    for (const Frame& frame : frames_) {
      sum += frame.self;
      if (frame.self <= frame.total) continue;
      excessive.add([&] {
        return Example{reader_.place_of(*frame.value),
                       fmt::format("{} has {} samples of its own, and {} with its calls.", in_quotes(frame.name),
                                   to_string(frame.self), to_string(frame.total))};
      });
    }
    if (has_error(reader_.faults())) return;
    excessive.report(reader_.faults(), Rule::stack_inclusive, Severity::error,
                     fmt::format("The total is below the own samples of {}.", counted(excessive.count(), "frame")));
    const Value& total = member(root_, "samples");
    if (sum >= stated) {
      reader_.stacks().graph().measures[0].total = {total.text.str(), reader_.place_of(total)};
    } else if (approximately(stated - sum) > std::max(1.0, approximately(stated) * kMostShareWithoutFrames)) {
      reader_.faults().push_back(
          warning(Rule::stack_total, reader_.place_of(total),
                  fmt::format("Of {} samples, only {} are in a frame.\nLook for samples that are lost.",
                              to_string(stated), to_string(sum))));
    }
  }

  TreeReader reader_;
  const Value& root_;
  std::vector<Frame> frames_;
  std::unordered_map<std::string_view, size_t> by_id_;
};

void read(Document& document) { ResultReader(document).read(); }

}  // namespace

Format entry() { return {.name = "stackprof", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::stackprof
