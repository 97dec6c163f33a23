#include <algorithm>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/formats/format.hpp"
#include "input/formats/unsupported.hpp"
#include "input/io/decompressor.hpp"
#include "model/golden_header.hpp"

namespace tracegold {

// One line for each format, naming the namespace in which its file defines entry().
// clang-format off
#define TRACEGOLD_FORMATS(FORMAT) \
  FORMAT(golden_text)             \
  FORMAT(json_lines)              \
  FORMAT(json)                    \
  FORMAT(otlp)                    \
  FORMAT(otlp_protobuf)           \
  FORMAT(jaeger)                  \
  FORMAT(zipkin)                  \
  FORMAT(cpuprofile)              \
  FORMAT(older_cpuprofile)        \
  FORMAT(heapprofile)             \
  FORMAT(execution_trace)         \
  FORMAT(speedscope)              \
  FORMAT(dhat)                    \
  FORMAT(massif)                  \
  FORMAT(rprof)                   \
  FORMAT(pstats)                  \
  FORMAT(jfr)                     \
  FORMAT(firefox)                 \
  FORMAT(gecko)                   \
  FORMAT(otlp_profiles)           \
  FORMAT(stackprof)               \
  FORMAT(pyinstrument)            \
  FORMAT(scalene)                 \
  FORMAT(gprof2dot)               \
  FORMAT(folded)                  \
  FORMAT(sqlite)                  \
  FORMAT(xplane)                  \
  FORMAT(op_stats)                \
  FORMAT(overview_page)           \
  FORMAT(pprof)                   \
  FORMAT(gperftools)              \
  FORMAT(callgrind)               \
  FORMAT(perf_script)             \
  FORMAT(perfetto)                \
  FORMAT(text)
// clang-format on

namespace format {
#define TRACEGOLD_DECLARE(name) \
  namespace name {              \
  Format entry();               \
  }
TRACEGOLD_FORMATS(TRACEGOLD_DECLARE)
}  // namespace format

namespace {

constexpr size_t kHeadBytes = 4096;

// A terminal's backspace, bell and vertical tab, and the Ctrl-Z that ends a DOS file, are also tags of protobuf.
bool has_binary_bytes(std::string_view head) {
  constexpr std::string_view kOfTerminals = "\a\b\v\x1A";
  const auto is_control = [&](char byte) {
    return static_cast<unsigned char>(byte) < 0x20 && !contains("\t\n\f\r\x1B", {&byte, 1}) &&
           !contains(kOfTerminals, {&byte, 1});
  };
  const size_t first = head.find_first_of(kOfTerminals);
  constexpr size_t kLongestCharacter = 4;  // the head may end inside one
  return std::ranges::any_of(head, is_control) || first < kLongestCharacter ||
         (first != std::string_view::npos &&
          find_invalid_utf8(head) < std::min(head.size(), kHeadBytes - kLongestCharacter));
}

template <class Recognise, class Evidence>
const Format* surest(Recognise Format::*recognise, const Evidence& evidence, bool plain) {
  const Format* best = nullptr;
  Confidence most = Confidence::none;
  for (const Format& format : formats()) {
    const Confidence confidence = format.*recognise != nullptr && !(plain && format.may_be_plain)
                                      ? (format.*recognise)(evidence)
                                      : Confidence::none;
    if (confidence > most) best = &format;
    most = std::max(most, confidence);
  }
  return best;
}

const Format& choose_format(const Source& source, bool plain) {
  const std::string head = head_of(source);
  const std::string name(without_compression_suffix(lower_case(source.name)));
  const Opening opening{
      source, name, head,
      trim(std::string_view(head).substr(head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)),
      has_binary_bytes(head)};
  if (opening.text.empty() && head.size() < kHeadBytes) {
    throw Stop(name.ends_with(".json") ? Rule::json_syntax : Rule::file_empty, {"", 1},
               "The file is empty: nothing was written to it.");
  }
  if (const auto header = find_golden_header(head); header && header->kind == HeaderKind::shape)
    throw Stop(Rule::usage_invalid, {}, "This is a shape golden. It can be compared with diff --shape.");
  refuse_known_foreign(opening);
  const Format* format = surest(&Format::recognise, opening, plain);
  if (format != nullptr) return *format;
  verify_compression(source);
  refuse_unknown(opening);
}

// For a call graph that was read from a tree, whose size is bounded already.
void refuse_past_limits(const CallGraph& graph, const Limits& limits) {
  std::vector<std::uint32_t> depths;
  for (const CallGraph::Node& node : graph.nodes) {
    depths.push_back(node.parent == CallGraph::kNoParent ? 1 : depths[node.parent] + 1);
    if (depths.back() > limits.depth) refuse(limits, &Limits::depth, {"", node.line});
    if (depths.size() > limits.events) refuse(limits, &Limits::events, {"", node.line});
  }
}

}  // namespace

const std::vector<Format>& formats() {
#define TRACEGOLD_CALL(name) format::name::entry(),
  static const std::vector<Format> all{TRACEGOLD_FORMATS(TRACEGOLD_CALL)};
  return all;
}

const Format& format_named(std::string_view name) { return *std::ranges::find(formats(), name, &Format::name); }

std::string head_of(const Source& source) {
  std::string head;
  ByteReader(source).append_to(head, kHeadBytes);
  return head;
}

bool is_binary(const Source& source) { return has_binary_bytes(head_of(source)); }

Document read_document(const Source& source, const ReadOptions& options) {
  const Format& surest_format = choose_format(source, options.plain);
  const bool as_text = !options.row_patterns.empty() && !is_binary(source) && !find_golden_header(head_of(source));
  const Format format = as_text ? format_named("text") : surest_format;
  Document document = format.read(source, options);

  if (document.format.empty()) document.format = format.name;
  if (!options.typed || !document.tree || document.trace) return document;
  if (const Format* inner = surest(&Format::recognise_tree, *document.tree, options.plain)) {
    document.format = inner->name;
    inner->read_tree(document);
    if (document.calls && !inner->any_depth) refuse_past_limits(*document.calls, source.limits);
    if (document.trace && document.trace->events.size() > source.limits.events)
      refuse(source.limits, &Limits::events, {});
  }
  return document;
}

}  // namespace tracegold
