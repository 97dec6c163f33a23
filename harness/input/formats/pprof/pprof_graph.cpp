#include "input/formats/pprof/pprof_graph.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/pprof/pprof_measures.hpp"
#include "input/formats/pprof/pprof_sample.hpp"
#include "model/stacks/call_graph_notes.hpp"
#include "model/stacks/labels.hpp"

namespace tracegold::format::pprof {
namespace {

constexpr std::string_view kBaseLabel = "pprof::base";

// Where a sample has no label "thread", the first of these that it has is that too.
constexpr std::array<std::string_view, 8> kThreadKeys{kThreadLabel, "thread name", "thread_name", "thread.name",
                                                      "thread id",  "thread_id",   "thread.id",   "tid"};

void add_thread(std::vector<StackLabel>& labels) {
  for (const std::string_view key : kThreadKeys) {
    const std::string* thread = value_of_label(labels, key);
    if (thread == nullptr) continue;
    if (key != kThreadLabel) labels.push_back({kThreadLabel, *thread});
    return;
  }
}

// As pprof chooses: the first of the default type, or else the last.
size_t main_type(const Value& tree) {
  const std::vector<Value>& types = member(tree, "sample_type").items;
  const std::string_view wanted = member(tree, "default_sample_type").text;
  for (size_t i = 0; i < types.size() && !wanted.empty(); ++i) {
    if (member(types[i], "type").text == wanted) return i;
  }
  return std::max<size_t>(types.size(), 1) - 1;
}

class SampleReader {
 public:
  SampleReader(PprofTables& tables, const Limits& limits, InlinedCalls inlined)
      : tables_(tables), limits_(limits), builder_(limits), heap_period_(heap_period(tables.tree())) {
    for (const Value& type : member(tables.tree(), "sample_type").items) {
      const std::string_view name = member(type, "type").text;
      const size_t measure = builder_.add_measure(std::string(name.empty() ? "weight" : name), {unit_of(type)});
      if ((name == "samples" || name == "sample") && unit_of(type) == Unit::none) count_ = measure;
      ++types_;
    }
    if (types_ == 0) builder_.add_measure("samples");
    builder_.graph().main_measure = main_type(tables.tree());
    // In the file's order, since that of a hash table differs between libraries.
    for (const Value& location : member(tables.tree(), "location").items) {
      const Value* id = find(location, "id");
      if (id == nullptr) continue;
      const auto [entry, added] = frames_.try_emplace(static_cast<std::uint64_t>(std::stoll(id->text.str())));
      if (!added) continue;
      for (const CallGraph::Function& frame : tables.locations().at(entry->first))
        entry->second.push_back(builder_.function_for(frame.name, frame.file, frame.source_line));
      if (inlined == InlinedCalls::in_caller) entry->second.resize(1);
    }
  }

  // False at the end.
  bool add_next(proto::FieldStream& stream) {
    if (!next_sample(stream, sample_)) return false;
    if (sample_.locations.size() > limits_.depth) refuse(limits_, &Limits::depth, {path()});
    set_labels();
    const NodeIndex node = leaf();
    if (sample_.values.size() == types_) {
      add_values(node);
    } else {
      uneven_.add([&] {
        return Example{{path()}, fmt::format("{} has {}", path(), counted(sample_.values.size(), "value"))};
      });
    }
    ++index_;
    return true;
  }

  CallGraph finish(Findings& faults) {
    uneven_.report(faults, Rule::stack_length, Severity::error,
                   fmt::format("The profile has {}, and another number of values in {}.",
                               counted(types_, "sample type"), counted(uneven_.count(), "sample")));
    // Only -diff_base marks what it subtracts. No subtraction leaves samples that took less than no time.
    const bool is_difference = has_base_ || (has_negative_ && !signs_disagree_);
    CallGraph graph = builder_.finish();
    graph.counts_samples = (count_ || heap_period_) && !is_difference;
    if (has_base_) graph.notes.emplace_back(kDifference, kBaseLabel);
    for (CallGraph::Measure& measure : graph.measures) measure.kind.may_be_signed = is_difference;
    return graph;
  }

 private:
  [[nodiscard]] std::string path() const { return fmt::format("{}/{}", kSamplesPath, index_); }

  // Samples share a few labels, such as their thread or the size of an allocation.
  void set_labels() {
    labels_.resize(sample_.labels.size());
    for (size_t i = 0; i < sample_.labels.size(); ++i) {
      const auto [known, added] = labels_seen_.try_emplace(hash_of(sample_.labels[i]));
      if (added) {
        const Value label = label_of(sample_.labels[i], tables_, path());
        const Value* value = find(label, "str");
        if (value == nullptr) value = find(label, "num");
        known->second = {member(label, "key").text.str(), value != nullptr ? value->text.str() : "0"};
        has_base_ |= known->second.key == kBaseLabel;
      }
      labels_[i] = known->second;
    }
    add_thread(labels_);
    builder_.set_labels(labels_);
  }

  NodeIndex leaf() {
    NodeIndex node = CallGraph::kNoParent;
    size_t inlined = 0;
    for (size_t level = sample_.locations.size(); level-- > 0;) {
      const auto frames = frames_.find(sample_.locations[level]);
      if (frames == frames_.end()) {
        tables_.note_missing(path(), "location", sample_.locations[level]);
        continue;
      }
      // A few bytes can name one location, with all its inlined calls, again and again.
      inlined += frames->second.size() - 1;
      if (inlined > limits_.depth) refuse(limits_, &Limits::depth, {path()});
      for (const FunctionIndex function : frames->second) node = builder_.node_for(node, function);
    }
    return node != CallGraph::kNoParent ? node : builder_.node_for(node, builder_.function_for(""));
  }

  void add_values(NodeIndex node) {
    const auto value = [&](size_t measure) { return static_cast<std::int64_t>(sample_.values[measure]); };
    for (size_t measure = 0; measure < types_; ++measure) {
      builder_.add_weight(node, measure, value(measure),
                          [&] { return Place{fmt::format("{}/value/{}", path(), measure)}; });
      has_negative_ |= value(measure) < 0;
      if (count_ && dimension(builder_.graph().measures[measure].kind.unit) == Dimension::time)
        signs_disagree_ |= value(measure) != 0 && value(*count_) != 0 && (value(measure) < 0) != (value(*count_) < 0);
    }
    if (count_ && value(*count_) > 0 && whole_weight(value(*count_)) < kImpossibleWeight)
      builder_.add_samples(node, sample_.values[*count_]);
    if (heap_period_ && !count_) add_heap_samples(node, *heap_period_);
  }

  void add_heap_samples(NodeIndex node, double period) {
    CallGraph& graph = builder_.graph();
    for (size_t measure = 0; measure < types_; ++measure) {
      const double samples = heap_samples(graph, sample_.values, measure, period);
      graph.measures[measure].samples = graph.measures[measure].samples.value_or(0) + samples;
      if (measure == graph.main_measure) builder_.add_samples(node, static_cast<std::uint64_t>(samples));
    }
  }

  PprofTables& tables_;
  Limits limits_;
  CallGraphBuilder builder_;
  std::optional<double> heap_period_;
  size_t types_ = 0;
  std::optional<size_t> count_;  // the measure that counts samples
  std::unordered_map<std::uint64_t, std::vector<FunctionIndex>> frames_;
  std::unordered_map<Hash, StackLabel> labels_seen_;
  std::vector<StackLabel> labels_;  // of the present sample
  Sample sample_;
  size_t index_ = 0;
  Instances uneven_;
  bool has_base_ = false;
  bool has_negative_ = false;
  bool signs_disagree_ = false;
};

void describe_session(const Value& tree, CallGraph& graph) {
  graph.wall_start = parse_time(member(tree, "time_nanos").text, Unit::ns);
  graph.duration = parse_time(member(tree, "duration_nanos").text, Unit::ns);
  if (const Value* dropped = find(tree, "drop_frames")) graph.notes.emplace_back(kDroppedFrames, dropped->text);
}

}  // namespace

CallGraph read_graph(const Source& source, PprofTables& tables, InlinedCalls inlined, Findings& faults) {
  SampleReader samples(tables, source.limits, inlined);
  for (proto::FieldStream stream(source); samples.add_next(stream);) {
  }
  CallGraph graph = samples.finish(faults);
  describe_measures(tables.tree(), graph);
  describe_session(tables.tree(), graph);
  return graph;
}

}  // namespace tracegold::format::pprof
