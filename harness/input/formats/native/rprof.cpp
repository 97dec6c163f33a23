// What R's Rprof() writes: a header, and a line for each sample with the innermost function first.
//
//   memory profiling: GC profiling: line profiling: sample.interval=5000
//   #File 1: work.R
//   :336958:1193376:32783240:97:1#2 "heavy" 1#5 "main"
//
// "1#2" is the file and line at which the next function stands. Each run that is appended has its own header.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/native/stack_lines.hpp"

namespace tracegold::format::rprof {
namespace {

Confidence recognise(const Opening& opening) {
  static const Pattern header(R"(^(?:\w+ profiling: )*sample\.interval=\S*[ \t]*(?:[\r\n]|$))");
  return header.found_in(opening.text) ? Confidence::certain : Confidence::none;
}

// Takes a number and the character that must follow it off the text. The text's end stands for a blank.
template <class Number>
bool take_number(std::string_view& text, Number& number, char after) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = text.substr(static_cast<size_t>(parsed.ptr - text.data()));
  if (parsed.ec != std::errc{} || (rest.empty() ? ' ' : rest.front()) != after) return false;
  text = rest.substr(rest.empty() ? 0 : 1);
  return true;
}

// R escapes nothing, so a name ends only at a quote after which the line ends or something else can start.
size_t closing_quote(std::string_view text) {
  for (size_t at = text.find('"', 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const size_t next = text.find_first_not_of(' ', at + 1);
    if (next == std::string_view::npos || (next > at + 1 && contains("\"0123456789", text.substr(next, 1)))) return at;
  }
  return std::string_view::npos;
}

class RprofReader {
 public:
  RprofReader(const Source& source, const ReadOptions& options)
      : limits_(source.limits), lines_(source, options), builder_(source.limits) {
    builder_.add_measure("samples", {.counting = Counting::sampled});
    builder_.graph().main_measure = builder_.add_measure("cpu", {Unit::us, Counting::sampled});
  }

  Document read(bool typed) {
    while (lines_.next()) {
      const std::string_view line = trim(lines_.text());
      if (!line.empty() && !read_line(line)) lines_.reject();
    }
    Document document = lines_.finish("a sample of Rprof");
    unnamed_files_.report(
        document.faults, Rule::stack_reference, Severity::error,
        fmt::format("No line \"#File\" names the file of {}.", counted(unnamed_files_.count(), "frame")));
    if (is_steady_) builder_.graph().measures[kCpu].kind.period = parse_weight(interval_).value_or(Weight{});
    if (typed) document.calls = builder_.finish();
    return document;
  }

 private:
  static constexpr size_t kCpu = 1;
  static constexpr size_t kMemory = 2;
  static constexpr size_t kDuplications = 3;

  // Small vectors and large vectors in words, nodes in bytes, and the objects duplicated since the last sample.
  using Heap = std::array<std::uint64_t, 4>;

  struct Frame {
    std::string_view name;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };

  bool read_line(std::string_view line) {
    constexpr std::string_view kFile = "#File ";
    if (line.starts_with(kFile)) {
      line.remove_prefix(kFile.size());
      std::uint32_t number = 0;
      if (!take_number(line, number, ':')) return false;
      files_[number] = trim(line);
      return true;
    }
    return contains("\":0123456789", line.substr(0, 1)) ? read_sample(line) : read_header(line);
  }

  bool read_header(std::string_view line) {
    static const Pattern header(R"(^(?:\w+ profiling: )*sample\.interval=(\S*)$)");
    const auto parts = header.groups(line);
    if (!parts) return false;
    const std::string_view interval = parts->front();
    if (parse_weight(interval).value_or(Weight{}) <= Weight{}) {
      throw Stop(Rule::file_malformed, lines_.place(),
                 fmt::format("The interval must be a number of microseconds above zero, not {}.", in_quotes(interval)));
    }
    is_steady_ = is_steady_ && (interval_.empty() || interval_ == interval);
    interval_ = interval;
    has_memory_ = line.starts_with("memory");
    if (has_memory_ && builder_.graph().measures.size() == kMemory) {
      builder_.add_measure("memory", {Unit::byte, Counting::sampled});
      builder_.add_measure("duplications", {.counting = Counting::sampled});
    }
    files_.clear();
    last_heap_.reset();
    return true;
  }

  bool read_sample(std::string_view line) {
    Heap heap{};
    if (has_memory_ != line.starts_with(':')) return false;
    // Old releases end no line after a sample that has no stack.
    while (line.starts_with(':')) {
      line.remove_prefix(1);
      if (!std::ranges::all_of(heap, [&](std::uint64_t& size) { return take_number(line, size, ':'); })) return false;
    }
    if (!split_frames(line)) return false;
    if (++samples_ > limits_.events) refuse(limits_, &Limits::events, lines_.place());
    NodeIndex node = CallGraph::kNoParent;
    std::ranges::reverse(frames_);
    for (const Frame& frame : frames_)
      node = builder_.node_for(node, builder_.function_for(frame.name, file_of(frame), frame.line), lines_.number());
    const auto place = [&] { return lines_.place(); };
    builder_.add_samples(node);
    builder_.add_weight(node, 0, 1, place);
    builder_.add_weight(node, kCpu, std::string_view(interval_), place);
    if (has_memory_) add_memory(node, heap);
    return true;
  }

  // A line that no function follows is at the top level, and so is a sample without a stack.
  bool split_frames(std::string_view line) {
    frames_.clear();
    Frame frame;
    while (!(line = trim(line)).empty()) {
      if (!line.starts_with('"')) {
        if (!take_number(line, frame.file, '#') || !take_number(line, frame.line, ' ')) return false;
        continue;
      }
      const size_t close = closing_quote(line);
      if (close == std::string_view::npos) return false;
      frame.name = line.substr(1, close - 1);
      frames_.push_back(std::exchange(frame, {}));
      line.remove_prefix(close + 1);
      if (frames_.size() > limits_.depth) refuse(limits_, &Limits::depth, lines_.place());
    }
    if (frames_.empty()) frames_.push_back(frame);
    return true;
  }

  std::string_view file_of(const Frame& frame) {
    if (frame.file == 0) return "";
    if (const auto file = files_.find(frame.file); file != files_.end()) return file->second;
    unnamed_files_.add([&] { return Example{lines_.place(), fmt::format("{}#{}", frame.file, frame.line)}; });
    return "";
  }

  // As summaryRprof counts it: by how much each of the three heaps grew since the last sample.
  void add_memory(NodeIndex node, const Heap& heap) {
    constexpr int kWordBytes = 8;
    const Heap last = last_heap_.value_or(heap);
    const auto growth = [&](size_t part) { return Int128{heap[part] - std::min(heap[part], last[part])}; };
    const auto place = [&] { return lines_.place(); };
    builder_.add_weight(node, kMemory, fmt::format("{}", (growth(0) + growth(1)) * kWordBytes + growth(2)), place);
    builder_.add_weight(node, kDuplications, std::to_string(heap.back()), place);
    last_heap_ = heap;
  }

  Limits limits_;
  StackLines lines_;
  CallGraphBuilder builder_;
  Instances unnamed_files_;
  std::uint64_t samples_ = 0;
  bool is_steady_ = true;  // all runs have one interval
  std::vector<Frame> frames_;

  // Of the present run.
  std::string interval_;
  bool has_memory_ = false;
  std::map<std::uint32_t, std::string> files_;
  std::optional<Heap> last_heap_;
};

Document read(const Source& source, const ReadOptions& options) {
  return RprofReader(source, options).read(options.typed);
}

}  // namespace

Format entry() { return {.name = "rprof", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::rprof
