// span.overlap: two spans of one thread cross, so that neither is inside the other.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"
#include "checks/drawn_instances.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

// A stream's next kernel may be stamped just before the last one ends: 507 times in one healthy trace of an RTX 3060.
constexpr Time kLongestHandover = kMicrosecond;

class OverlapCheck {
 public:
  OverlapCheck(const Profile& profile, const Thresholds& thresholds)
      : trace_(*profile.trace), roles_(profile.roles.trace), rounding_(trace_.tick + thresholds.overlap_slack) {}

  void check_track(const std::vector<EventIndex>& track) {
    std::vector<std::vector<Open>> open_by_source(1);
    bool has_kernels = false;
    for (const EventIndex index : track) {
      const Event& span = trace_.events[index];
      const SpanRole& role = roles_.labels[span.label];
      if (role.source >= open_by_source.size()) open_by_source.resize(role.source + size_t{1});
      std::vector<Open>& open = open_by_source[role.source];
      const Time start = span.start();
      const Time end = start + span.duration();
      while (!open.empty() && open.back().end <= start) open.pop_back();
      if (!open.empty() && end > open.back().end) add(open.back().event, index);
      open.push_back({end, index});
      if (role.nests == Nests::in_caller) check_enclosed(open_by_source[0], index);
      has_kernels = has_kernels || role.gpu == GpuRole::kernel;
    }
    if (has_kernels) check_stream(track);
  }

  void report(Findings& findings) const {
    const auto report_one = [&](const DrawnInstances& crossings, Severity severity, std::string_view where,
                                std::string_view hint) {
      crossings.report(
          findings, Rule::span_overlap, severity,
          fmt::format("The trace has {} that cross{}.", counted(crossings.count(), "pair") + " of spans", where), hint);
    };
    report_one(wrong_, Severity::error, " on one thread",
               "Viewers draw such spans wrongly or drop them, and self times go negative.");
    report_one(doubtful_, Severity::warning, "",
               "Device work, annotations and times that are rounded to one tick can do so and be right.");
    outlasting_.report(findings, Rule::span_overlap, Severity::warning,
                       fmt::format("The trace has {} that the calling operator does not wait for.",
                                   counted(outlasting_.count(), "runtime call")),
                       "The runtime's clock may be ahead of the one that times operators.");
    report_covers(findings);
  }

 private:
  struct Open {
    Time end;
    EventIndex event = kNoEvent;
  };

  // A kernel, and the later ones of its stream that end before it does.
  struct Cover {
    EventIndex kernel = kNoEvent;
    EventIndex last_covered = kNoEvent;
    size_t covered = 0;
  };

  void check_enclosed(const std::vector<Open>& callers, EventIndex index) {
    const Event& call = trace_.events[index];
    const auto caller =
        std::find_if(callers.rbegin(), callers.rend(), [&](const Open& open) { return open.end > call.start(); });
    if (caller == callers.rend() || roles_.labels[trace_.events[caller->event].label].ends_freely()) return;
    const Time end = caller->end;
    if (std::min(call.end() - end, end - call.start()) <= rounding_) return;
    outlasting_.add([&] {
      return Example{place_of(trace_, index),
                     fmt::format("{} outlasts {} by {}.", in_quotes(name_of(trace_, index)),
                                 in_quotes(name_of(trace_, caller->event)), spell(call.end() - end))};
    });
  }

  void check_stream(const std::vector<EventIndex>& track) {
    constexpr size_t kFewestCovered = 2;  // programmatic dependent launch lets the next kernel run alongside
    Cover cover;
    for (const EventIndex index : track) {
      const Event& kernel = trace_.events[index];
      if (roles_.labels[kernel.label].gpu != GpuRole::kernel) continue;
      if (cover.kernel == kNoEvent || kernel.end() > trace_.events[cover.kernel].end()) {
        cover = {index};
      } else if (kernel.end() + rounding_ < trace_.events[cover.kernel].end()) {
        cover.last_covered = index;
        if (++cover.covered == kFewestCovered) covers_.emplace_back();
        if (cover.covered >= kFewestCovered) covers_.back() = cover;
      }
    }
  }

  // The kernels of one graph share a launch, and its branches run at once.
  void report_covers(Findings& findings) const {
    if (covers_.empty()) return;
    std::map<EventIndex, std::optional<ArgumentStore::Code>> launches;
    for (const Cover& cover : covers_) launches[cover.kernel] = launches[cover.last_covered] = std::nullopt;
    trace_.arguments.for_each_value(roles_.correlation_key, [&](EventIndex index, ArgumentStore::Code id) {
      if (const auto kernel = launches.find(index); kernel != launches.end()) kernel->second = id;
    });
    DrawnInstances faults;
    for (const Cover& cover : covers_) {
      if (launches[cover.kernel] && launches[cover.kernel] == launches[cover.last_covered]) continue;
      faults.add_pair(trace_, {cover.kernel, cover.last_covered}, [&] {
        return Example{place_of(trace_, cover.kernel),
                       fmt::format("{} lasts {}, and covers {}.", in_quotes(name_of(trace_, cover.kernel)),
                                   spell(trace_.events[cover.kernel].duration()), counted(cover.covered, "kernel"))};
      });
    }
    faults.report(findings, Rule::span_overlap, Severity::error,
                  fmt::format("The trace has {} that later kernels of the same stream run inside.",
                              counted(faults.count(), "kernel")),
                  "A stream runs its kernels in order, so an end time is wrong.");
  }

  void add(EventIndex outer, EventIndex inner) {
    const Event& first = trace_.events[outer];
    const Event& second = trace_.events[inner];
    const Time overhang = second.end() - first.end();
    const Time shared = first.end() - second.start();
    if (second.start() == first.start()) return;  // the file's order put the shorter first
    const SpanRole& role = roles_.labels[second.label];
    if (shared < kLongestHandover && role.is_launched() && roles_.labels[first.label].is_launched()) return;
    const bool excused = std::min(overhang, shared) <= rounding_ || role.is_on_device() || role.ends_freely() ||
                         roles_.labels[first.label].is_on_device() || roles_.device_tracks[second.track];
    (excused ? doubtful_ : wrong_).add_pair(trace_, {inner, outer}, [&] {
      return Example{place_of(trace_, inner), fmt::format("{} starts {} before {} ends, and outlasts it by {}.",
                                                          in_quotes(name_of(trace_, inner)), spell(shared),
                                                          in_quotes(name_of(trace_, outer)), spell(overhang))};
    });
  }

  const Trace& trace_;
  const TraceRoles& roles_;
  Time rounding_;
  DrawnInstances wrong_;
  DrawnInstances doubtful_;
  Instances outlasting_;
  std::vector<Cover> covers_;
};

}  // namespace

void check_span_overlap(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  // Spans that state their parents may run at once.
  if (!profile.trace || !profile.trace->parents.empty()) return;
  const TraceRoles& roles = profile.roles.trace;
  // Other rules report impossible durations, which would cross everything.
  const auto must_nest = [&](const Event& event) {
    const SpanRole& role = roles.labels[event.label];
    return event.is_span() && event.duration() > Time{} && event.duration() < context.thresholds.longest_call &&
           event.duration() < Event::kLongest && role.is_activity() && !roles.async_tracks[event.track];
  };
  OverlapCheck check(profile, context.thresholds);
  for (std::vector<EventIndex>& track : events_by_track(*profile.trace, FileOrder::unknown, must_nest)) {
    if (!roles.unfinished.empty())
      std::erase_if(track, [&](EventIndex span) { return roles.unfinished.contains(span); });
    count_looked_at(verdict, Rule::span_overlap, track.size());
    check.check_track(track);
  }
  check.report(verdict.findings);
}

}  // namespace tracegold
