// DHAT's JSON, from valgrind or dhat-rs: for each stack that allocates ("pps"), its figures and its frames in "ftbl".
#include <fmt/format.h>

#include <array>
#include <charconv>

#include "base/text/quoting.hpp"
#include "input/formats/format.hpp"
#include "input/formats/native/valgrind_frame.hpp"

namespace tracegold::format::dhat {
namespace {

struct Field {
  std::string_view key;
  std::string_view stated_if;  // the flag of the file under which every stack has it
  std::string_view measure;    // none where the figures of two stacks cannot be added
  Unit unit;
  std::string_view at_most;  // a field that comes earlier
  Counting counting = Counting::exact;
};

// The measures are named as in Go's heap profiles. Reads and writes depend on the routines that libc picks for the CPU.
constexpr std::array<Field, 11> kFields{{
    {"tb", "", "alloc_space", Unit::byte, ""},
    {"tbk", "", "alloc_objects", Unit::none, ""},
    {"gb", "bklt", "peak_space", Unit::byte, "tb"},
    {"gbk", "bklt", "peak_objects", Unit::none, "tbk"},
    {"eb", "bklt", "inuse_space", Unit::byte, "tb"},
    {"ebk", "bklt", "inuse_objects", Unit::none, "tbk"},
    {"mb", "bklt", "", Unit::byte, "tb"},
    {"mbk", "bklt", "", Unit::none, "tbk"},
    {"tl", "bklt", "", Unit::none, ""},
    {"rb", "bkacc", "read", Unit::byte, "", Counting::unknown},
    {"wb", "bkacc", "written", Unit::byte, "", Counting::unknown},
}};

Confidence recognise(const Value& tree) {
  return find(tree, "dhatFileVersion") != nullptr ? Confidence::certain : Confidence::none;
}

class DhatReader {
 public:
  explicit DhatReader(const Value& root) : root_(root) {}

  CallGraph read(Findings& faults) {
    const Value& version = member(root_, "dhatFileVersion");
    if (version.text.view() != "2") {
      throw Stop(Rule::input_unsupported, {"/dhatFileVersion", version.line},
                 fmt::format("Only version 2 of DHAT's format is read, not {}.", abridge(to_json(version))));
    }
    add_measures();
    for (const Value& frame : list("ftbl").items)
      functions_.push_back(function_for_valgrind_frame(builder_, frame.text));
    const Value& stacks = list("pps");
    for (size_t i = 0; i < stacks.items.size(); ++i) add_stack(stacks.items[i], i);
    const auto tell = [&](const Instances& found, Rule rule, std::string_view what) {
      found.report(faults, rule, Severity::error, fmt::format("{}, in {}.", what, counted(found.count(), "place")));
    };
    tell(malformed_, Rule::trace_malformed, "A field of a stack is missing or of the wrong kind");
    tell(dangling_, Rule::stack_reference, "A stack names a frame that \"ftbl\" does not have");
    tell(excessive_, Rule::stack_total, "A stack holds more than it ever allocated");
    return builder_.finish();
  }

 private:
  [[nodiscard]] const Value& list(std::string_view key) const {
    const Value& list = member(root_, key);
    if (list.kind == Kind::array) return list;
    throw Stop(Rule::trace_malformed, {child_path("", key), list.line},
               fmt::format("The list \"{}\" is missing.", key));
  }

  // The modes without lifetimes count copies or a program's own events, and say which.
  void add_measures() {
    for (const Field& field : kFields) {
      if (!field.stated_if.empty() && member(root_, field.stated_if).text.view() != "true") continue;
      const size_t measure =
          field.measure.empty() ? 0 : builder_.add_measure(std::string(field.measure), {field.unit, field.counting});
      fields_.emplace_back(&field, measure);
    }
    if (member(root_, "bklt").text.view() == "true") return;
    const auto word = [&](std::string_view key, std::string_view usual) {
      return std::string(find(root_, key) != nullptr ? member(root_, key).text.view() : usual);
    };
    std::vector<CallGraph::Measure>& measures = builder_.graph().measures;
    measures[0].name = word("bsu", "bytes");
    measures[1].name = word("bksu", "blocks");
    if (measures[0].name != "bytes") measures[0].kind.unit = Unit::none;
  }

  static Place place_of(const Value& stack, size_t index, std::string_view key) {
    const Value* field = find(stack, key);
    return {fmt::format("/pps/{}/{}", index, key), field != nullptr ? field->line : stack.line};
  }

  void note_malformed(const Value& stack, size_t index, std::string_view key) {
    malformed_.add([&] {
      return Example{place_of(stack, index, key),
                     fmt::format("\"{}\" is {}.", key, abridge(to_json(member(stack, key))))};
    });
  }

  NodeIndex node_of(const Value& stack, size_t index) {
    const Value& frames = member(stack, "fs");
    if (frames.kind != Kind::array) note_malformed(stack, index, "fs");
    NodeIndex node = CallGraph::kNoParent;
    for (size_t i = frames.items.size(); i-- > 0;) {
      const Value& frame = frames.items[i];
      const std::string_view text = frame.text;
      size_t number = functions_.size();
      const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
      if (parsed.ptr == text.data() + text.size() && number < functions_.size()) {
        node = builder_.node_for(node, functions_[number], stack.line);
      } else {
        dangling_.add([&] { return Example{place_of(stack, index, "fs"), "Frame " + abridge(to_json(frame))}; });
      }
    }
    return node != CallGraph::kNoParent ? node : builder_.node_for(node, builder_.function_for(""), stack.line);
  }

  void add_stack(const Value& stack, size_t index) {
    const NodeIndex node = node_of(stack, index);
    for (const auto& [field, measure] : fields_) add_field(stack, index, node, *field, measure);
  }

  void add_field(const Value& stack, size_t index, NodeIndex node, const Field& field, size_t measure) {
    const std::string_view text = member(stack, field.key).text;
    const auto place = [&] { return place_of(stack, index, field.key); };
    if (!spells_weight(text)) return note_malformed(stack, index, field.key);
    const auto weight = builder_.plain_weight(measure, text, place);
    if (!weight) return;
    if (!field.measure.empty()) builder_.add_weight(node, measure, text, place);
    const auto most = field.at_most.empty() ? std::nullopt : parse_weight(member(stack, field.at_most).text);
    if (!most || *most < Weight{} || *weight <= *most) return;
    excessive_.add([&] {
      return Example{place(),
                     fmt::format(R"("{}" is {}, but "{}" is {}.)", field.key, text, field.at_most, to_string(*most))};
    });
  }

  const Value& root_;
  CallGraphBuilder builder_{Limits{}};
  std::vector<std::pair<const Field*, size_t>> fields_;  // that this file has, with their measures
  std::vector<FunctionIndex> functions_;                 // for each entry of "ftbl"
  Instances malformed_;
  Instances dangling_;
  Instances excessive_;
};

void read(Document& document) { document.calls = DhatReader(document.tree.value()).read(document.faults); }

}  // namespace

Format entry() { return {.name = "dhat", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::dhat
