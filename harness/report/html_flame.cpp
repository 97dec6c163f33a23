// A flame graph with callers on top, as expected and as found, and a list of its frames for those who cannot hover.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "report/html_pictures.hpp"

namespace tracegold {
namespace {

using FlameFrames = std::span<const FlameGraph::Frame>;

std::string_view colour_of(const FlameGraph::Frame& frame) {
  if (!frame.at_fault) return "same";
  if (!frame.expected) return "fault";
  return frame.actual > *frame.expected ? "grown" : "shrunk";
}

// An interpreter puts dozens of frames above all the work. The last two of them are enough.
size_t length_of_trunk(FlameFrames frames) {
  constexpr size_t kKept = 2;
  size_t length = 0;
  while (length < frames.size() && !frames[length].at_fault &&
         std::ranges::count(frames, length, &FlameGraph::Frame::depth) == 1)
    ++length;
  return length > kKept ? length - kKept : 0;
}

std::string draw_flames(FlameFrames frames, std::string_view title, bool as_expected, bool outline_expected) {
  std::vector<std::string> lanes;
  std::vector<double> next{0};  // for each depth, where the next frame starts
  for (const FlameGraph::Frame& frame : frames) {
    const size_t depth = std::min(frame.depth - frames[0].depth, next.size() - 1);
    const double left = next[depth];
    const double share = as_expected ? frame.expected.value_or(0) : frame.actual;
    const double width = std::clamp(share, 0.0, 1 - left);
    next.resize(depth + 1);
    next[depth] = std::min(left + width, 1.0);
    next.push_back(left);
    lanes.resize(std::max(lanes.size(), depth + 1));
    if (width > 0) {
      lanes[depth] +=
          fmt::format(R"(<span class="{0}" style="left:{1:.1f}%;width:{2:.1f}%" title="{3}">{3}</span>)",
                      colour_of(frame), left * 100, width * 100, escape_html(frame.name) + " " + spell_share(share));
    }
    if (outline_expected && frame.expected) {
      const double wanted = std::clamp(*frame.expected, 0.0, 1.0);
      lanes[depth] += fmt::format(R"(<span class="wanted" style="left:{:.1f}%;width:{:.1f}%"></span>)",
                                  std::min(left, 1 - wanted) * 100, wanted * 100);
    }
  }
  std::string html = fmt::format(R"(<div class="flame"><div class="track"><b>{}</b></div>)", title);
  for (const std::string& lane : lanes) html += lane.empty() ? "" : R"(<div class="lane">)" + lane + "</div>";
  return html + "</div>";
}

std::string list_frames(FlameFrames frames) {
  constexpr size_t kDeepestIndent = 10;
  std::string html;
  for (const FlameGraph::Frame& frame : frames) {
    html += fmt::format(R"(<li style="margin-left:{}em"{}><code>{}</code> {}{}</li>)",
                        std::min(frame.depth, kDeepestIndent), frame.at_fault ? R"( class="error")" : "",
                        escape_html(frame.name), spell_share(frame.actual),
                        frame.expected ? ", expected " + spell_share(*frame.expected) : "");
  }
  return folded_html("Names and shares of " + counted(frames.size(), "frame"), "<ul>" + html + "</ul>");
}

}  // namespace

std::string draw_flame_graph(const FlameGraph& graph) {
  if (graph.frames.empty()) return "";
  const size_t trunk = length_of_trunk(graph.frames);
  const FlameFrames frames = FlameFrames(graph.frames).subspan(trunk);
  // A golden expects a whole graph, and an expectation the width of one frame.
  const auto expected = std::ranges::count_if(frames, [](const auto& frame) { return frame.expected.has_value(); });
  std::string html = expected > 1 ? draw_flames(frames, "Expected", true, false) : "";
  html += draw_flames(frames, "Actual", false, expected == 1) + R"(<p class="legend">)";
  for (const auto& [colour, meaning] : {std::pair{"grown", "more than expected"},
                                        {"shrunk", "less than expected"},
                                        {"fault", "the function in question"}}) {
    if (std::ranges::count(frames, std::string_view(colour), colour_of) > 0)
      html += fmt::format(R"(<span class="bar {}"></span>&nbsp;{}. )", colour, meaning);
  }
  if (expected == 1) html += "The dashes show the expected width. ";
  html += "Callees are below their callers; light and deep ones are not drawn";
  if (trunk > 0) html += fmt::format(", nor the first {}", counted(trunk, "caller"));
  return html + ".</p>" + list_frames(graph.frames);
}

}  // namespace tracegold
