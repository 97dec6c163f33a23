// Folded stacks, as flame graphs take them: a line for each stack, "main;work;leaf 12". The file is streamed.
//
// A difference of two profiles has two weights on a line. austin_header.hpp has the one variant that says what its
// weights are.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/builders/thread_names.hpp"
#include "input/formats/format.hpp"
#include "input/formats/stacks/austin_header.hpp"
#include "input/formats/stacks/folded_lines.hpp"
#include "input/json/json.hpp"

namespace tracegold::format::folded {
namespace {

// The lines are what an exact golden holds. Where none is asked for, only those of a small file are kept.
constexpr size_t kMostBytesKeptUnasked = 1 << 20;
// A sampled profile has some rare stack. Where even that weighs this much, the weights are times, bytes or periods.
constexpr Weight kHeavierThanRareStack = whole_weight(1000);
// So they are where they add up to more than a quarter of an hour at 1 kHz.
constexpr Weight kMostSamples = whole_weight(1'000'000);

Confidence recognise(const Opening& opening) {
  static const Pattern named(R"(\.(?:folded|collapsed)$)");
  static const Pattern other(R"(\.(?:csv|tsv|json|jsonl|ndjson|pb)$)");
  if (opening.binary || other.found_in(opening.name) || opening.text.starts_with("{\"")) return Confidence::none;
  if (AustinHeader::stands_above_stacks(opening.text)) return Confidence::certain;
  return named.found_in(opening.name) || survey_folded(opening.source).is_folded ? Confidence::likely
                                                                                 : Confidence::none;
}

class FoldedReader {
 public:
  FoldedReader(const Source& source, const ReadOptions& options)
      : limits_(source.limits),
        typed_(options.typed),
        must_keep_lines_(!options.typed || options.records),
        has_two_weights_(survey_folded(source).has_two_weights),
        builder_(source.limits) {}

  void add(std::string_view line, bool ended) {
    // A carriage return alone ends a line too.
    const bool ends_with_return = line.ends_with('\r');
    line = line.substr(0, line.find_last_not_of('\r') + 1);
    for (size_t end = 0; (end = line.find('\r')) != std::string_view::npos; line.remove_prefix(end + 1))
      add_line(line.substr(0, end), true);
    add_line(line, ended || ends_with_return);
  }

  Document finish() {
    unreadable_.report(document_.faults, Rule::trace_malformed, Severity::error,
                       fmt::format("The file has {} that cannot be read as a stack and its weight.",
                                   counted(unreadable_.count(), "line")),
                       "Look for a line feed inside a name, a decimal comma, or two writers of one file.");
    misencoded_.report(document_.faults, Rule::file_encoding, Severity::error,
                       fmt::format("The file has {} with a zero byte or with text that is not UTF-8.",
                                   counted(misencoded_.count(), "line")),
                       "Save it as UTF-8, or look for a name that is cut in the middle of a character.");
    if (!typed_) return std::move(document_);
    add_measures();
    CallGraph& graph = document_.calls.emplace(builder_.finish());
    if (stacks_ > 0 && all_end_with_separator_) graph.notes.emplace_back(kStacksEndWith, ";");
    if (header_) {
      header_->finish(graph, place(), document_.faults);
    } else {
      count_samples(graph);
    }
    return std::move(document_);
  }

 private:
  [[nodiscard]] Place place() const { return {"", line_}; }

  void add_line(std::string_view line, bool ended) {
    if (++line_ == 1 && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.empty()) return;
    keep(line);
    if (find_invalid_utf8(line) != std::string_view::npos || line.find('\0') != std::string_view::npos)
      misencoded_.add([&] { return Example{place(), in_quotes(line)}; });
    if (is_folded_comment(line)) return add_comment(line);
    if (add_stack(line)) return;
    if (ended) return unreadable_.add([&] { return Example{place(), in_quotes(line)}; });
    document_.faults.push_back(error(Rule::trace_malformed, place(), "The file ends inside a stack: it is cut short."));
  }

  void keep(std::string_view line) {
    kept_bytes_ += line.size();
    if (must_keep_lines_ && kept_bytes_ > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
    std::vector<TextLine>& lines = document_.text.lines;
    if (!must_keep_lines_ && kept_bytes_ > kMostBytesKeptUnasked) return lines.clear();
    const std::vector<std::string_view> words = split_words(line);
    lines.push_back({join({words.begin(), words.end()}, " "), line_});
  }

  void add_comment(std::string_view line) {
    const auto parts = split_label(trim(line.substr(1)));
    constexpr size_t kMostNotes = 100;
    CallGraph& graph = builder_.graph();
    if (!parts) return;
    if (graph.notes.size() < kMostNotes) graph.notes.emplace_back(parts->label, parts->value);
    if (parts->label == AustinHeader::kLabel && stacks_ == 0 && !header_) header_.emplace();
    if (header_) header_->read_comment(*parts, graph);
  }

  // Once the header is read.
  void add_measures() {
    CallGraph& graph = builder_.graph();
    if (!graph.measures.empty()) return;
    if (header_) {
      has_two_weights_ = false;
      header_->add_measures(builder_);
    } else if (has_two_weights_) {
      builder_.add_measure("before");
      graph.main_measure = builder_.add_measure("after");
    } else {
      builder_.add_measure("samples");
    }
  }

  bool add_stack(std::string_view line) {
    auto parts = split_folded_line(line);
    if (!parts) return false;
    add_measures();
    weights_.assign(1, parts->weight);
    if (has_two_weights_) {
      parts = split_folded_line(parts->stack);
      if (!parts) return false;
      weights_.insert(weights_.begin(), parts->weight);
    } else if (header_ && !header_->split_weights(parts->weight, weights_)) {
      return false;
    }
    // A later header, as of a run that was appended, cannot add a measure.
    if (weights_.size() > builder_.graph().measures.size()) return false;
    for (const std::string_view weight : weights_) {
      if (contains(weight, ",")) return false;
      if (const auto limit = number_past_limit(weight, limits_)) refuse(limits_, *limit, place());
    }
    if (++stacks_ > limits_.events) refuse(limits_, &Limits::events, place());
    if (!typed_) return true;

    const NodeIndex node = node_of(parts->stack);
    use_thread(last_path_.empty() ? nullptr : last_path_.back().thread);
    for (size_t i = 0; i < weights_.size(); ++i) builder_.add_weight(node, i, weights_[i], [&] { return place(); });
    all_end_with_separator_ = all_end_with_separator_ && (parts->stack.empty() || parts->stack.ends_with(';'));
    if (header_) {
      builder_.add_samples(node);
      header_->note_thread(parts->stack);
    }
    return true;
  }

  // For the frame that comes next in the path. A thread is named above the functions, though perhaps below processes.
  const std::string* thread_at(FunctionIndex function, std::string_view frame) {
    constexpr size_t kMostProcessesAbove = 4;
    const std::string* above = last_path_.empty() ? nullptr : last_path_.back().thread;
    if (above != nullptr || last_path_.size() > kMostProcessesAbove) return above;
    const auto [entry, added] = threads_.try_emplace(function);
    std::optional<std::string>& thread = entry->second;
    if (added) thread = thread_named_by(frame);
    return thread ? &*thread : nullptr;
  }

  void use_thread(const std::string* thread) {
    if (std::exchange(thread_, thread) == thread) return;
    builder_.set_labels(thread != nullptr ? std::vector<StackLabel>{{kThreadLabel, *thread}}
                                          : std::vector<StackLabel>{});
  }

  // Neighbouring lines mostly start alike, and those frames need no look-up.
  NodeIndex node_of(std::string_view stack) {
    const auto shared = static_cast<size_t>(std::ranges::mismatch(stack, last_stack_).in1 - stack.begin());
    while (!last_path_.empty() && last_path_.back().end >= shared) last_path_.pop_back();
    last_stack_ = stack;
    const auto innermost = [&] { return last_path_.empty() ? CallGraph::kNoParent : last_path_.back().node; };
    for (size_t start = last_path_.empty() ? 0 : last_path_.back().end + 1; start < stack.size();) {
      const size_t end = std::min(stack.find(';', start), stack.size());
      const std::string_view frame = trim(stack.substr(start, end - start));
      if (frame.empty() && end == stack.size()) break;  // only blanks before the weight
      const FunctionIndex function = builder_.function_for(frame);
      last_path_.push_back({end, builder_.node_for(innermost(), function, line_), thread_at(function, frame)});
      if (last_path_.size() > limits_.depth) refuse(limits_, &Limits::depth, place());
      start = end + 1;
    }
    return last_path_.empty() ? builder_.node_for(CallGraph::kNoParent, builder_.function_for(""), line_) : innermost();
  }

  // By the format's convention a weight is a number of samples, unless it plainly is not.
  static void count_samples(CallGraph& graph) {
    const CallGraph::Measure& measure = graph.measures[graph.main_measure];
    constexpr Int128 kOne = whole_weight(1).trillionths;
    const auto is_whole = [](Weight self) { return self.trillionths % kOne == 0; };
    const auto is_rare = [](Weight self) { return self > Weight{} && self < kHeavierThanRareStack; };
    graph.counts_samples = measure.oddities.empty() &&
                           std::accumulate(measure.self.begin(), measure.self.end(), Weight{}) <= kMostSamples &&
                           std::ranges::all_of(measure.self, is_whole) && std::ranges::any_of(measure.self, is_rare);
    for (size_t i = 0; graph.counts_samples && i < graph.nodes.size(); ++i)
      graph.nodes[i].samples = static_cast<std::uint64_t>(measure.self[i].trillionths / kOne);
    for (size_t i = 0; graph.counts_samples && i < graph.parts.size(); ++i)
      graph.parts[i].samples = static_cast<std::uint64_t>(measure.of_parts[i].trillionths / kOne);
  }

  struct Step {
    size_t end;  // of its frame in the stack
    NodeIndex node;
    const std::string* thread;  // that it or a frame above it names
  };

  Limits limits_;
  bool typed_;
  bool must_keep_lines_;
  bool has_two_weights_;
  bool all_end_with_separator_ = true;
  std::optional<AustinHeader> header_;

  CallGraphBuilder builder_;
  Document document_;
  Instances unreadable_;
  Instances misencoded_;
  std::uint32_t line_ = 0;
  std::uint64_t stacks_ = 0;
  size_t kept_bytes_ = 0;
  std::vector<std::string_view> weights_;  // of the present line
  std::string last_stack_;
  std::vector<Step> last_path_;
  std::unordered_map<FunctionIndex, std::optional<std::string>> threads_;  // that frames name
  const std::string* thread_ = nullptr;                                    // of the last stack
};

Document read(const Source& source, const ReadOptions& options) {
  constexpr size_t kBlock = 256 << 10;
  FoldedReader reader(source, options);
  ByteReader bytes(source);
  std::string pending;  // starts at the start of a line
  for (size_t searched = 0; bytes.append_to(pending, kBlock) > 0; searched = pending.size()) {
    size_t start = 0;
    for (size_t end = pending.find('\n', searched); end != std::string::npos; end = pending.find('\n', start)) {
      reader.add(std::string_view(pending).substr(start, end - start), true);
      start = end + 1;
    }
    pending.erase(0, start);
    if (pending.size() > source.limits.document_bytes) refuse(source.limits, &Limits::document_bytes, {});
  }
  if (!pending.empty()) reader.add(pending, false);
  return reader.finish();
}

}  // namespace

Format entry() { return {.name = "folded", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::folded
