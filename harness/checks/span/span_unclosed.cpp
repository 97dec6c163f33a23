// span.unclosed: a begin has no end, or an end no begin.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

// Tells the spans that the start or the stop of the recording cut from those that lost a half in between.
class SessionEdges {
 public:
  explicit SessionEdges(const Profile& profile) : applies_(profile.roles.trace.recording == Recording::cut_at_edges) {
    if (!applies_) return;
    for (const Event& event : profile.trace->events) {
      if (!event.is_span() || event.lacks_duration || event.is_async()) continue;
      Window& starts =
          whole_.try_emplace({event.track, event.label}, Window{event.start(), event.start()}).first->second;
      starts = {std::min(starts.begin, event.start()), std::max(starts.end, event.start())};
    }
  }

  // A task that was still running has no successor of its name on its thread, and one that was running no forerunner.
  [[nodiscard]] bool have_cut(const Event& half) const {
    if (!applies_) return false;
    const auto whole = whole_.find({half.track, half.label});
    if (half.is_async() || whole == whole_.end()) return true;
    return half.is_end() ? half.start() <= whole->second.begin : half.start() >= whole->second.end;
  }

 private:
  bool applies_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Window> whole_;  // the starts of whole spans, by track and label
};

// Perfetto ignores such an end and leaves the span open, while chrome://tracing closes the span.
void report_misnamed_ends(const Trace& trace, Findings& findings) {
  Instances misnamed;
  for (const Link& halves : trace.halves) {
    if (trace.events[halves.from].label == trace.events[halves.to].label) continue;
    const std::string& begun = name_of(trace, halves.from);
    const std::string& ended = name_of(trace, halves.to);
    if (begun.empty() || ended.empty() || begun == ended) continue;
    misnamed.add([&] {
      return Example{place_of(trace, halves.to),
                     fmt::format("An end of {} closes {}.", in_quotes(ended), in_quotes(begun))};
    });
  }
  misnamed.report(findings, Rule::span_unclosed, Severity::warning,
                  fmt::format("The trace has {} whose end has another name.", counted(misnamed.count(), "span")),
                  "Perfetto ignores such an end, and leaves the span open.");
}

}  // namespace

void check_span_unclosed(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  if (!profile.trace) return;
  const Trace& trace = *profile.trace;
  const SessionEdges edges(profile);
  Instances on_threads;
  Instances elsewhere;
  size_t halves = 0;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    const bool is_half = event.timed && (event.is_begin() || event.is_end());
    halves += is_half ? 1 : 0;
    if (((is_half && !event.paired) || event.lacks_duration) && !edges.have_cut(event)) {
      const bool on_device =
          profile.roles.trace.labels[event.label].is_on_device() || profile.roles.trace.device_tracks[event.track];
      (event.is_async() || profile.roles.trace.async_tracks[event.track] || on_device ? elsewhere : on_threads)
          .add([&] {
            const std::string& name = name_of(trace, index);
            return Example{place_of(trace, index),
                           fmt::format("{} {} on {}.", name.empty() ? "A span" : in_quotes(name),
                                       event.is_end() ? "ends but never began" : "begins but never ends",
                                       in_quotes(spell(trace.tracks[event.track])))};
          });
    }
    ++index;
  }
  count_looked_at(verdict, Rule::span_unclosed, halves);
  on_threads.report(verdict.findings, Rule::span_unclosed,
                    profile.roles.trace.recording == Recording::cut_at_edges ? Severity::warning : Severity::error,
                    fmt::format("The trace has {} with only one end.", counted(on_threads.count(), "span")),
                    "Look for an early return or exception that skips the end, or a buffer that was not flushed.");
  elsewhere.report(
      verdict.findings, Rule::span_unclosed, Severity::warning,
      fmt::format("The trace has {} with only one end.", counted(elsewhere.count(), "async or device span")),
      "Such work may rightly outlast the session.");
  report_misnamed_ends(trace, verdict.findings);
}

}  // namespace tracegold
