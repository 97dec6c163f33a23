// Folded stacks, as flame graphs take them: a line for each stack, "main;work;leaf 12".
#include <fmt/format.h>

#include "formats/format.hpp"
#include "read/call_graph_builder.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace tracegold::format {
namespace {

Confidence recognise(const Opening& opening) {
  static const Pattern stack(R"(^[^;\n]+(?:;[^;\n]+)+ \d+\r?(?:\n|$))");
  return !opening.binary && stack.found_in(opening.text) ? Confidence::likely : Confidence::none;
}

Document read(const Source& source, const ReadOptions& options) {
  Document document;
  CallGraphBuilder builder(source.limits);
  builder.add_measure("samples");
  const std::string text = read_all(source);
  std::uint32_t line = 0;
  for (const std::string_view written : split(text, '\n')) {
    ++line;
    const std::string_view entry = trim(written);
    const size_t blank = entry.rfind(' ');
    if (entry.empty()) continue;
    document.text.lines.push_back({std::string(entry), line});
    if (!options.typed || blank == std::string_view::npos) continue;
    NodeIndex node = CallGraph::kNoParent;
    for (const std::string_view frame : split(entry.substr(0, blank), ';'))
      node = builder.node_for(node, builder.function_for(frame), line);
    builder.add_weight(node, 0, entry.substr(blank + 1), [&] { return Place{"", line}; });
  }
  document.calls = builder.finish();
  return document;
}

}  // namespace

Format folded() { return {.name = "folded", .recognise = recognise, .read = read, .since = GoldenVersion::three}; }

}  // namespace tracegold::format
