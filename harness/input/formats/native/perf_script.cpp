// What `perf script` prints, with or without call chains. perf_lines.hpp has its lines. The file is streamed.
//
// Each event is a measure, which adds up the periods of its samples as `perf report` does.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/native/perf_lines.hpp"
#include "input/formats/native/stack_lines.hpp"

namespace tracegold::format::perf_script {
namespace {

// What -F srcline adds below a frame: "w.c:4", or "libc.so.6[2724a]" where there is no debug information.
std::optional<std::vector<std::string_view>> split_source_line(std::string_view line) {
  static const Pattern source(R"(^  (?:(\S.*)?:(\d+|\?)|\S.*\[[0-9a-f]+\])(?: \(\w+(?: \d+)?\))?$)");
  return line.starts_with("  ") && !line.starts_with("   ") ? source.groups(line) : std::nullopt;
}

// What --show-task-events and the like add.
bool is_record(const SampleLine& fields) {
  constexpr std::string_view kRecord = "PERF_RECORD_";
  return fields.event.starts_with(kRecord) || fields.rest.starts_with(kRecord) || fields.command.starts_with(kRecord);
}

// The kernel's own tracer and many logs have a time and a name too, but neither an id apart nor a frame.
bool is_plainly_sample(std::string_view line) {
  static const Pattern named_address(R"((?:^|   | f{4})[0-9a-f]{5,16} [^\s\d-]|^ f{4}[0-9a-f]{12} \S)");
  const SampleLine sample = split_sample(line);
  if (is_record(sample)) return true;
  if (!sample.time.empty()) return sample.frame || (!sample.ids.empty() && !sample.event.empty());
  return sample.frame && (!sample.frame->binary.empty() || named_address.found_in(line));
}

// A frame whose tab was lost, as when the text was copied from a terminal.
bool is_loose_frame(std::string_view line, const SampleLine& fields) {
  const auto frame = split_frame(line);
  if (!frame || !fields.time.empty() || (fields.frame && !fields.event.empty())) return false;
  return !frame->binary.empty() || (line.starts_with(' ') && fields.event.empty());
}

// Most of the first lines must fit, since a program's own output or perf's warnings may come before them.
Confidence recognise(const Opening& opening) {
  constexpr size_t kLinesSurveyed = 40;
  static const Pattern chained(R"(^\t[ 0-9a-f]{15}[0-9a-f](?: \S|$))");
  static const Pattern hexadecimal(R"(\b\d*[a-f][0-9a-f]*\d[0-9a-f]*\b|\d\.\d{6,9}: |\+0x| \([/\[])");
  if (opening.binary) return Confidence::none;
  const std::string head = first_lines_of(opening, opening.text.starts_with('#'));
  size_t surveyed = 0;
  size_t fitting = 0;
  bool is_below_sample = false;
  bool is_more_than_table = false;
  for (std::string_view line : split(head, '\n')) {
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.empty() || line.starts_with('#') || split_source_line(line)) continue;
    const SampleLine fields = split_sample(line);
    const bool is_frame = chained.found_in(line) || (is_below_sample && is_loose_frame(line, fields));
    if (!is_frame) is_below_sample = !fields.time.empty() || (!fields.ids.empty() && !fields.event.empty());
    const bool fits = is_frame || is_plainly_sample(line);
    fitting += fits ? 1 : 0;
    is_more_than_table = is_more_than_table || (fits && hexadecimal.found_in(line));
    if (++surveyed == kLinesSurveyed) break;
  }
  return is_more_than_table && fitting * 2 + 1 >= surveyed ? Confidence::certain : Confidence::none;
}

class ScriptReader {
 public:
  ScriptReader(const Source& source, const ReadOptions& options)
      : limits_(source.limits), lines_(source, options), builder_(source.limits) {
    builder_.add_measure("samples", {.counting = Counting::sampled});
  }

  Document read(bool typed) {
    while (lines_.next()) read_line(lines_.text());
    end_sample();
    Document document = lines_.finish("a sample of perf, or as a frame of one");
    losses_.report(document.faults, Rule::trace_incomplete, Severity::warning, "perf says that it lost samples.",
                   "Record at a lower frequency, or with a larger --mmap-pages.");
    describe_events();
    if (typed) document.calls = builder_.finish();
    return document;
  }

 private:
  struct HeldFrame {
    std::string name;
    std::string file;
    std::uint32_t source_line = 0;
  };

  // Until its last frame is read.
  struct Sample {
    std::uint32_t line = 0;
    std::optional<size_t> measure;
    std::string period;
    std::vector<HeldFrame> frames;  // innermost first
    bool has_chain = false;
  };

  struct Event {
    size_t measure = 0;
    std::string period;     // of its first sample
    bool is_steady = true;  // all have that period
  };

  // What the first sample has, every sample has.
  struct Layout {
    bool time = false;
    bool event = false;
  };

  void read_line(std::string_view line) {
    if (line.empty()) return end_chain();
    if (line.starts_with('\t')) return add_frame(line);
    const SampleLine fields = split_sample(line);
    if (fields.time.empty() && read_aside(line)) return;
    if (is_record(fields)) return read_record(line);
    const bool marks_samples = layout_ ? layout_->time || layout_->event : above_first_.ends_with(':');
    if (marks_samples && is_loose_frame(line, fields)) return add_frame(line);
    const bool has_field = !fields.time.empty() || !fields.ids.empty() || !fields.period.empty() || fields.frame;
    if (layout_ && (layout_->time == fields.time.empty() || (layout_->event && fields.event.empty())))
      return reject_sample();
    // Anything may stand above the first sample, but a line with frames below it is one.
    if (!layout_ && fields.time.empty() && !is_plainly_sample(line)) {
      above_first_ = line;
      return;
    }
    if (!has_field && fields.event.empty() && !has_chains_) return reject_sample();
    start_sample(fields);
  }

  // Comments, source text, and what perf prints on its standard error. Returns whether the line is one of them.
  bool read_aside(std::string_view line) {
    static const Pattern message(
        R"(^(?:Warning:$|Failed to open |[Nn]o symbols found in |Check IO/CPU overload|\[ perf )"
        R"(|\d+ out of order events|Processed \d+ \w+ and lost ))");
    if (line.starts_with('#') || line.starts_with('|')) return true;
    if (const auto source = split_source_line(line)) {
      if (!sample_ || sample_->frames.empty()) return true;
      HeldFrame& frame = sample_->frames.back();
      const std::string_view number = (*source)[1];
      std::from_chars(number.data(), number.data() + number.size(), frame.source_line);
      if (frame.source_line > 0) frame.file = (*source)[0];
      return true;
    }
    if (!message.found_in(line)) return false;
    if (line.starts_with("Processed")) losses_.add([&] { return Example{lines_.place(), in_quotes(line)}; });
    return true;
  }

  // Some records go on in indented lines.
  void read_record(std::string_view line) {
    end_sample();
    skips_frames_ = true;
    if (contains(line, "PERF_RECORD_LOST")) losses_.add([&] { return Example{lines_.place(), in_quotes(line)}; });
  }

  void reject_sample() {
    end_sample();
    lines_.reject();
    skips_frames_ = true;
  }

  // Where samples have no line of their own, as with -F ip,sym, only a blank line parts them.
  void end_chain() {
    above_first_.clear();
    if (sample_ && sample_->has_chain && layout_ && !layout_->time && !layout_->event) end_sample();
  }

  void add_frame(std::string_view line) {
    if (skips_frames_) return;
    const auto frame = split_frame(line);
    if (!frame || (lines_.is_unended() && names_binaries_ && !line.ends_with(')'))) {
      if (layout_) lines_.reject();
      return;
    }
    if (sample_) {
      lines_.indent();
    } else {
      start_sample(split_sample(std::exchange(above_first_, "")));
    }
    if (!sample_) return;
    if (!std::exchange(sample_->has_chain, true)) sample_->frames.clear();
    has_chains_ = true;
    hold(*frame, *sample_);
  }

  void hold(const Frame& frame, Sample& sample) {
    names_binaries_ = !frame.binary.empty();
    sample.frames.push_back({frame.symbol.empty() ? fmt::format("0x{}", frame.address) : std::string(frame.symbol),
                             std::string(frame.binary == "inlined" ? "" : frame.binary)});
    if (sample.frames.size() > limits_.depth) refuse(limits_, &Limits::depth, lines_.place());
  }

  void start_sample(const SampleLine& fields) {
    end_sample();
    skips_frames_ = false;
    if (lines_.is_unended() && (has_chains_ || (names_binaries_ && !lines_.text().ends_with(')'))))
      return lines_.reject();
    if (++samples_ > limits_.events) refuse(limits_, &Limits::events, lines_.place());
    if (!layout_) layout_ = {!fields.time.empty(), !fields.event.empty()};
    Sample& sample = sample_.emplace(Sample{lines_.number(), measure_of(fields), std::string(fields.period)});
    if (fields.frame) hold(*fields.frame, sample);
    set_labels(fields);
    note_time(fields);
  }

  void set_labels(const SampleLine& fields) {
    const size_t slash = fields.ids.find('/');
    const std::string_view tid = fields.ids.substr(slash + 1);
    labels_.clear();
    const auto label = [&](const char* key, std::string_view value) {
      if (!value.empty()) labels_.push_back({key, std::string(value)});
    };
    label(kThreadLabel, fields.command.empty() ? tid : fields.command);
    label("pid", slash != std::string_view::npos ? fields.ids.substr(0, slash) : "");
    label("tid", tid);
    label("cpu", fields.cpu);
    label("event", fields.event);
    builder_.set_labels(labels_);
    if (!fields.cpu.empty()) lanes_.insert(fmt::format("{} on {}", tid, fields.cpu));
  }

  void note_time(const SampleLine& fields) {
    const auto time = parse_time(fields.time, Unit::s);
    if (!time) return;
    if (!times_) times_ = {*time, *time};
    is_in_order_ = is_in_order_ && *time >= times_->second;
    times_->second = *time;
  }

  // Modifiers, as in "cycles:u", are left out of its name, since perf adds them by what the user is allowed.
  std::optional<size_t> measure_of(const SampleLine& fields) {
    if (fields.event.empty() && fields.period.empty()) return std::nullopt;
    std::string_view name = fields.event.empty() ? "period" : fields.event;
    const size_t modifiers = name.find_last_not_of("ukhIGHpPSDWebR");
    if (modifiers != std::string_view::npos && name[modifiers] == ':') name = name.substr(0, modifiers);
    const auto [entry, added] = events_.try_emplace(std::string(name));
    Event& event = entry->second;
    if (added) {
      const bool is_clock = !fields.period.empty() && (name.starts_with("cpu-clock") || name.starts_with("task-clock"));
      event = {builder_.add_measure(entry->first, {is_clock ? Unit::ns : Unit::none, Counting::sampled}),
               std::string(fields.period)};
    }
    event.is_steady = event.is_steady && event.period == fields.period;
    return event.measure;
  }

  void end_sample() {
    if (!sample_) return;
    Sample sample = std::move(*sample_);
    sample_.reset();
    NodeIndex node = CallGraph::kNoParent;
    std::ranges::reverse(sample.frames);
    for (const HeldFrame& frame : sample.frames)
      node = builder_.node_for(node, builder_.function_for(frame.name, frame.file, frame.source_line), sample.line);
    if (sample.frames.empty()) node = builder_.node_for(node, builder_.function_for(""), sample.line);
    const auto place = [&] { return Place{"", sample.line}; };
    builder_.add_samples(node);
    builder_.add_weight(node, 0, 1, place);
    if (sample.measure)
      builder_.add_weight(node, *sample.measure, sample.period.empty() ? std::string_view("1") : sample.period, place);
  }

  // Which event has the first sample is chance, so the main one is a clock, or else cycles, or else the first by name.
  void describe_events() {
    CallGraph& graph = builder_.graph();
    if (events_.empty()) return;
    for (const auto& [name, event] : events_) {
      if (event.is_steady) graph.measures[event.measure].kind.period = parse_weight(event.period).value_or(Weight{});
    }
    const auto rank = [&](const auto& entry) {
      return std::tuple(graph.measures[entry.second.measure].kind.unit != Unit::ns, !contains(entry.first, "cycles"));
    };
    const Event& main = std::ranges::min_element(events_, {}, rank)->second;
    // The samples of one event say nothing of how well another is known.
    graph.counts_samples = events_.size() == 1;
    graph.main_measure = events_.size() == 1 && main.period.empty() ? 0 : main.measure;
    if (graph.measures[main.measure].kind.unit != Unit::ns) return;
    graph.measures[main.measure].name = "cpu";
    // With --deltatime, the times are not in order.
    if (times_ && is_in_order_ && events_.size() == 1 && main.is_steady)
      graph.duration = times_->second - times_->first;
    graph.threads.assign(lanes_.begin(), lanes_.end());
  }

  Limits limits_;
  StackLines lines_;
  CallGraphBuilder builder_;
  Instances losses_;

  std::optional<Layout> layout_;
  std::string above_first_;
  bool has_chains_ = false;
  bool names_binaries_ = false;
  bool skips_frames_ = false;
  std::optional<Sample> sample_;
  std::vector<StackLabel> labels_;

  std::uint64_t samples_ = 0;
  std::map<std::string, Event> events_;
  // Each thread once for each of its cores: the idle task has one id on all of them, and -F pid prints no thread's.
  std::set<std::string> lanes_;
  std::optional<std::pair<Time, Time>> times_;  // the first and the last
  bool is_in_order_ = true;
};

Document read(const Source& source, const ReadOptions& options) {
  return ScriptReader(source, options).read(options.typed);
}

}  // namespace

Format entry() { return {.name = "perf-script", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::perf_script
