#include "input/formats/pprof/pprof_graph.hpp"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/pprof/pprof_sample.hpp"
#include "model/stacks/call_graph_notes.hpp"

namespace tracegold::format::pprof {
namespace {

Unit unit_of(const Value& type) {
  const std::string_view unit = member(type, "unit").text;
  return unit == "bytes" ? Unit::byte : parse_unit(unit).value_or(Unit::none);
}

class SampleReader {
 public:
  SampleReader(PprofTables& tables, const Limits& limits, InlinedCalls inlined)
      : tables_(tables), limits_(limits), builder_(limits) {
    for (const Value& type : member(tables.tree(), "sample_type").items) {
      const std::string_view name = member(type, "type").text;
      const size_t measure = builder_.add_measure(std::string(name), {unit_of(type)});
      if ((name == "samples" || name == "sample") && unit_of(type) == Unit::none) count_ = measure;
      ++types_;
    }
    if (types_ == 0) builder_.add_measure("samples");
    // In the file's order, since that of a hash table differs between libraries.
    for (const Value& location : member(tables.tree(), "location").items) {
      const Value* id = find(location, "id");
      if (id == nullptr) continue;
      const auto [entry, added] = frames_.try_emplace(static_cast<std::uint64_t>(std::stoll(id->text.str())));
      if (!added) continue;
      for (const CallGraph::Function& frame : tables.locations().at(entry->first))
        entry->second.push_back(builder_.function_for(frame.name, frame.file));
      if (inlined == InlinedCalls::in_caller) entry->second.resize(1);
    }
  }

  // False at the end.
  bool add_next(proto::FieldStream& stream) {
    if (!next_sample(stream, sample_)) return false;
    if (sample_.locations.size() > limits_.depth) refuse(limits_, &Limits::depth, {path()});
    for (const std::string_view label : sample_.labels) {
      // Samples share a few labels, such as their thread or the size of an allocation.
      if (labels_seen_.insert(hash_of(label)).second &&
          member(label_of(label, tables_, path()), "key").text == "pprof::base")
        has_base_ = true;
    }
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
    graph.counts_samples = count_ && !is_difference;
    for (CallGraph::Measure& measure : graph.measures) measure.kind.may_be_signed = is_difference;
    return graph;
  }

 private:
  [[nodiscard]] std::string path() const { return fmt::format("{}/{}", kSamplesPath, index_); }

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
      builder_.graph().nodes[node].samples += sample_.values[*count_];
  }

  PprofTables& tables_;
  Limits limits_;
  CallGraphBuilder builder_;
  size_t types_ = 0;
  std::optional<size_t> count_;  // the measure that counts samples
  std::unordered_map<std::uint64_t, std::vector<FunctionIndex>> frames_;
  std::unordered_set<Hash> labels_seen_;
  Sample sample_;
  size_t index_ = 0;
  Instances uneven_;
  bool has_base_ = false;
  bool has_negative_ = false;
  bool signs_disagree_ = false;
};

// A heap profile's period is the mean number of bytes between two samples, so with 1 it has every allocation.
void describe_measures(const Value& tree, CallGraph& graph) {
  const Value& period_type = member(tree, "period_type");
  const Weight period = parse_weight(member(tree, "period").text).value_or(Weight{});
  graph.main_measure = graph.measures.size() - 1;
  for (size_t i = 0; i < graph.measures.size(); ++i) {
    const std::string& name = graph.measures[i].name;
    MeasureKind& kind = graph.measures[i].kind;
    if (name == member(tree, "default_sample_type").text) graph.main_measure = i;
    if (unit_of(period_type) == Unit::byte && period > Weight{}) {
      kind.counting = period == whole_weight(1) ? Counting::exact : Counting::sampled;
    } else if (graph.counts_samples || dimension(unit_of(period_type)) == Dimension::time) {
      kind.counting = Counting::sampled;
      if (name == member(period_type, "type").text && kind.unit == unit_of(period_type)) kind.period = period;
    }
  }
}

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
