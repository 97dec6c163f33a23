// Massif's snapshots of the heap, which heaptrack and valgrind's --xtree-memory also write.
//
// Some snapshots have a tree, which leads from the allocator up to its callers. Every tree is checked, and that of the
// peak gives the stacks. In a report of --xtree-memory each snapshot is another measure, which its root names.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/formats/native/stack_lines.hpp"
#include "input/formats/native/valgrind_frame.hpp"

namespace tracegold::format::massif {
namespace {

// The command can have any length, and line feeds.
Confidence recognise(const Opening& opening) {
  static const Pattern start(R"(^(?:#.*\n\s*)*(?:desc|cmd):)");
  static const Pattern unit(R"((?m)^time_unit: *\w+\s*$)");
  return start.found_in(opening.text) && unit.found_in(first_lines_of(opening, true)) ? Confidence::certain
                                                                                      : Confidence::none;
}

struct Entry {
  size_t callee = 0;  // the entry above it in the tree
  std::string frame;
  std::uint32_t line = 0;
  Weight bytes;
  Weight of_callers;
  std::uint64_t callers_to_come = 0;
};

struct Snapshot {
  Weight heap;
  std::uint32_t line = 0;  // of `heap`
  bool is_peak = false;
  std::vector<Entry> tree;

  // Massif marks a peak only when memory is freed, so a run may have none.
  [[nodiscard]] auto rank() const { return std::tuple(is_peak, !tree.empty(), heap); }
};

class MassifReader {
 public:
  MassifReader(const Source& source, const ReadOptions& options)
      : limits_(source.limits), lines_(source, options), builder_(source.limits) {
    builder_.add_measure("bytes", {Unit::byte, Counting::exact});
  }

  Document read(bool typed) {
    while (advance() && !line_.starts_with("time_unit:")) continue;
    while (advance()) read_snapshot();
    Document document = lines_.finish("part of a snapshot");
    // An odd number is the cause of any wrong sum, and is reported by itself.
    const bool has_odd_number = !builder_.graph().measures[0].oddities.empty();
    if (!has_odd_number) {
      wrong_sums_.report(
          document.faults, Rule::stack_total, Severity::error,
          fmt::format("The bytes of a tree do not add up, in {}.", counted(wrong_sums_.count(), "place")));
    }
    backwards_.report(document.faults, Rule::time_negative, Severity::error,
                      fmt::format("The time runs backwards at {}.", counted(backwards_.count(), "snapshot")));
    for (const auto& [name, snapshot] : peaks_) add_stacks(name, snapshot, !has_odd_number && wrong_sums_.count() == 0);
    if (typed) document.calls = builder_.finish();
    return document;
  }

 private:
  bool advance() {
    while (lines_.next()) {
      line_ = trim(lines_.text());
      if (!line_.empty() && !line_.starts_with('#')) return true;
    }
    line_ = {};
    return false;
  }

  [[noreturn]] void expected(std::string_view what) const {
    throw Stop(Rule::file_malformed, lines_.place(),
               line_.empty() || lines_.is_unended()
                   ? fmt::format("The file is cut short: it ends where {} must come.", what)
                   : fmt::format("Here {} must come, not {}.", what, in_quotes(line_)));
  }

  std::string_view value_of(std::string_view key) {
    if (!line_.starts_with(key)) expected(fmt::format("\"{}\"", key));
    return trim(line_.substr(key.size()));
  }

  Weight number_in(std::string_view text) {
    if (!spells_weight(text)) expected("a line with a number");
    return builder_.plain_weight(0, text, [&] { return lines_.place(); }).value_or(Weight{});
  }

  Weight next_number(std::string_view key) {
    advance();
    return number_in(value_of(key));
  }

  void read_snapshot() {
    number_in(value_of("snapshot="));
    const Weight time = next_number("time=");
    if (time < last_time_ && builder_.graph().measures[0].oddities.empty()) {
      backwards_.add([&] {
        return Example{lines_.place(), fmt::format("{} follows {}.", to_string(time), to_string(last_time_))};
      });
    }
    last_time_ = time;
    Snapshot snapshot{.heap = next_number("mem_heap_B="), .line = lines_.number()};
    next_number("mem_heap_extra_B=");
    next_number("mem_stacks_B=");
    advance();
    const std::string_view kind = value_of("heap_tree=");
    if (kind != "empty" && kind != "detailed" && kind != "peak") expected("a tree that is empty, detailed or peak");
    snapshot.is_peak = kind == "peak";
    if (kind != "empty") read_tree(snapshot);

    static const Pattern measure(R"(^(\w+) : )");
    const auto named = snapshot.tree.empty() ? std::nullopt : measure.groups(snapshot.tree[0].frame);
    Snapshot& peak = peaks_[std::string(named ? named->front() : "")];
    if (snapshot.rank() >= peak.rank()) peak = std::move(snapshot);
  }

  // "n2: 400000 0x109196: heavy (m.c:4)" has two callers, which follow it. Viewers ignore the indentation.
  Entry read_entry() {
    advance();
    Entry entry{.line = lines_.number()};
    const size_t colon = line_.find(':');
    if (!line_.starts_with('n') || colon == std::string_view::npos) expected("an entry of the tree");
    const auto parsed = std::from_chars(line_.data() + 1, line_.data() + colon, entry.callers_to_come);
    if (parsed.ec != std::errc{} || parsed.ptr != line_.data() + colon) expected("an entry of the tree");
    const std::string_view rest = trim(line_.substr(colon + 1));
    const std::string_view bytes = rest.substr(0, rest.find(' '));
    entry.bytes = number_in(bytes);
    entry.frame = trim(rest.substr(bytes.size()));
    if (++entries_ > limits_.events) refuse(limits_, &Limits::events, lines_.place());
    return entry;
  }

  void read_tree(Snapshot& snapshot) {
    std::vector<Entry>& tree = snapshot.tree;
    tree.push_back(read_entry());
    if (tree[0].bytes != snapshot.heap) note_wrong_sum(tree[0], "mem_heap_B is", snapshot.heap);
    for (std::vector<size_t> open{0}; !open.empty();) {
      const size_t index = open.back();
      if (tree[index].callers_to_come == 0) {
        // A stack may end at any function, but none ends at the root.
        const Entry& done = tree[index];
        if (done.of_callers > done.bytes || (index == 0 && tree.size() > 1 && done.of_callers != done.bytes))
          note_wrong_sum(done, "the entries below it add up to", done.of_callers);
        open.pop_back();
        continue;
      }
      if (open.size() > limits_.depth) refuse(limits_, &Limits::depth, lines_.place());
      open.push_back(tree.size());
      tree.push_back(read_entry());
      tree.back().callee = index;
      tree[index].of_callers += tree.back().bytes;
      --tree[index].callers_to_come;
    }
  }

  void note_wrong_sum(const Entry& entry, std::string_view other, Weight bytes) {
    wrong_sums_.add([&] {
      return Example{{"", entry.line},
                     fmt::format("{} holds {}, but {} {}.", in_quotes(entry.frame), to_string(entry.bytes), other,
                                 to_string(bytes))};
    });
  }

  // Those of --xtree-memory are "totB", "totBk" and so on, for bytes and blocks. The total of bytes comes first.
  size_t measure_named(const std::string& name) {
    constexpr std::string_view kMainReport = "totB";
    if (name == kMainReport && !peaks_.contains("")) builder_.graph().measures[0].name = name;
    if (name.empty() || name == builder_.graph().measures[0].name) return 0;
    return builder_.add_measure(name, {name.ends_with('B') ? Unit::byte : Unit::none, Counting::exact});
  }

  void add_stacks(const std::string& name, const Snapshot& snapshot, bool adds_up) {
    const size_t measure = measure_named(name);
    const std::vector<Entry> tree =
        snapshot.tree.empty() ? std::vector<Entry>{{.line = snapshot.line, .bytes = snapshot.heap}} : snapshot.tree;
    std::vector<FunctionIndex> functions;
    for (const Entry& entry : tree) {
      const bool is_summary = entry.frame.starts_with("in ") && contains(entry.frame, "threshold");
      functions.push_back(functions.empty() ? builder_.function_for("")
                          : is_summary      ? builder_.function_for("(below threshold)")
                                            : function_for_valgrind_frame(builder_, entry.frame));
      if (entry.bytes <= entry.of_callers) continue;
      NodeIndex node = builder_.node_for(CallGraph::kNoParent, functions.back(), entry.line);
      for (size_t callee = entry.callee; callee != 0; callee = tree[callee].callee)
        node = builder_.node_for(node, functions[callee], tree[callee].line);
      builder_.add_weight(node, measure, to_string(entry.bytes - entry.of_callers), [&] {
        return Place{"", entry.line};
      });
    }
    if (adds_up) builder_.graph().measures[measure].total = {to_string(snapshot.heap), {"", snapshot.line}};
  }

  Limits limits_;
  StackLines lines_;
  std::string_view line_;  // empty at the end
  CallGraphBuilder builder_;
  Instances wrong_sums_;
  Instances backwards_;
  Weight last_time_;
  std::uint64_t entries_ = 0;
  std::map<std::string, Snapshot> peaks_;  // by the measure that the root names, if any
};

Document read(const Source& source, const ReadOptions& options) {
  return MassifReader(source, options).read(options.typed);
}

}  // namespace

Format entry() { return {.name = "massif", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::massif
