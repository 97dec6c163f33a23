// Chrome and what embeds it: chrome://tracing, DevTools' Performance panel, --trace-startup, WebView and Electron.
#include <algorithm>

#include "input/dialects/describe.hpp"

namespace tracegold::dialect::chrome {
namespace {

Confidence recognise(const Profile& profile) {
  static const Pattern thread(R"(Cr(?:Browser|Renderer|Gpu|Utility)Main|Chrome_\w+Thread|CompositorTileWorker.*)");
  static const Pattern category(
      R"((?:^|,)(?:toplevel|blink|cc|(?:disabled-by-default-)?devtools\.timeline)(?:$|[,.]))");
  if (!is_trace(profile)) return Confidence::none;
  const bool has_thread =
      std::ranges::any_of(profile.trace->tracks, [](const Track& track) { return thread.matches_all_of(track.name); });
  return std::max(likely_if(has_thread),
                  by_share_of_events(profile, [](const Label& label) { return category.found_in(label.category); }));
}

void describe(Profile& profile) {
  dialect_named("trace-events").describe(profile);  // a page's own marks and measures can be anything
  profile.roles.trace.recording = Recording::cut_at_edges;
}

}  // namespace

Dialect entry() { return {.name = "chrome", .recognise = recognise, .describe = describe, .can_describe = is_trace}; }

}  // namespace tracegold::dialect::chrome
