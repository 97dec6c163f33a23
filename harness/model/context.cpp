#include "model/context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "model/place_index.hpp"

namespace tracegold {
namespace {

constexpr size_t kOutermostShown = 2;
constexpr size_t kInnermostShown = 4;

bool is_shown_level(size_t level, size_t levels) {
  return levels <= kOutermostShown + kInnermostShown + 1 || level < kOutermostShown ||
         level + kInnermostShown >= levels;
}

void draw_around(const Trace& trace, EventIndex event, const Around& around, Timeline& timeline) {
  const auto draw = [&](EventIndex other, bool encloses) {
    if (other == kNoEvent || std::ranges::count(timeline.marks, other, &Timeline::Mark::event) > 0) return;
    timeline.marks.push_back(mark_of(trace, other, false));
    timeline.marks.back().encloses = encloses;
    if (encloses) timeline.marks.back().span.end = trace.events[other].end();
  };
  // An instant alone has no length, so then its parent sets the scale.
  const bool is_alone = around.previous == kNoEvent && around.next == kNoEvent;
  const Timeline::Mark own = mark_of(trace, event, false);
  for (size_t level = 0; level < around.enclosing.size(); ++level) {
    const bool sets_scale = level + 1 == around.enclosing.size() && is_alone && own.span.begin == own.span.end;
    if (is_shown_level(level, around.enclosing.size())) draw(around.enclosing[level], !sets_scale);
  }
  draw(around.previous, false);
  draw(around.next, false);
}

// Those that its rule drew, or else the one at its place, which is drawn now.
std::vector<EventIndex> subjects_of(Finding& finding, const Trace& trace, std::optional<EventIndex> at_place) {
  std::vector<EventIndex> subjects;
  const auto* drawn = std::get_if<Timeline>(&finding.picture);
  if (drawn != nullptr && !drawn->is_overview) {
    for (const bool at_fault : {true, false}) {
      for (const Timeline::Mark& mark : drawn->marks) {
        if (mark.at_fault == at_fault && std::ranges::count(subjects, mark.event) == 0) subjects.push_back(mark.event);
      }
    }
  } else if (at_place && trace.events[*at_place].timed) {
    // The end of a span stands for the span.
    const auto halves =
        trace.events[*at_place].is_end() ? std::ranges::find(trace.halves, *at_place, &Link::to) : trace.halves.end();
    if (halves != trace.halves.end()) at_place = halves->from;
    subjects.push_back(*at_place);
    if (std::holds_alternative<std::monostate>(finding.picture)) {
      finding.picture = Timeline{.marks = {mark_of(trace, *at_place, true)},
                                 .faults_unmarked = std::max<size_t>(finding.instances.size(), 1) - 1};
    }
  }
  return subjects;
}

}  // namespace

EventContext context_of(const Trace& trace, EventIndex event, const Around& around) {
  const auto name = [&](EventIndex other) { return other == kNoEvent ? std::string() : name_of(trace, other); };
  const Track& track = trace.tracks[trace.events[event].track];
  EventContext context{name(event), spell_among(trace, track), {}, name(around.previous), name(around.next)};
  if (trace.ids && !(*trace.ids)[event].scope.empty()) {
    const std::string& service = trace.labels[trace.events[event].label].category;
    context.track = fmt::format("trace {}{}", abridge((*trace.ids)[event].scope),
                                service.empty() ? "" : " in service " + abridge(service));
  }
  for (const EventIndex span : around.enclosing) context.inside.push_back(name(span));
  return context;
}

std::string spell_enclosing(const EventContext& context) {
  constexpr size_t kLongestStep = 60;
  std::vector<std::string> steps;
  for (size_t level = 0; level < context.inside.size(); ++level) {
    if (is_shown_level(level, context.inside.size())) {
      steps.push_back(abridge(context.inside[level], kLongestStep));
    } else if (level == kOutermostShown) {
      steps.push_back(fmt::format("({} more)", context.inside.size() - kOutermostShown - kInnermostShown));
    }
  }
  return join(steps, " > ");
}

void add_contexts(Findings& findings, const Profile& profile) {
  if (!profile.trace) return;
  const Trace& trace = *profile.trace;
  std::optional<PlaceIndex> places;
  Neighbourhood neighbourhood(trace, profile.roles.trace.order);
  for (Finding& finding : findings) {
    if (finding.file != profile.file || finding.pinned || !finding.contexts.empty()) continue;
    if (!places) places.emplace(profile);
    for (const EventIndex event : subjects_of(finding, trace, places->event_at(finding.place))) {
      const Around around = neighbourhood.around(event);
      finding.contexts.push_back(context_of(trace, event, around));
      auto* timeline = std::get_if<Timeline>(&finding.picture);
      if (timeline != nullptr && !timeline->is_overview) draw_around(trace, event, around, *timeline);
    }
  }
}

}  // namespace tracegold
