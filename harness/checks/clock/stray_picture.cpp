#include "checks/clock/stray_picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"

namespace tracegold {

void StrayPicture::add(EventIndex index, bool is_stray, Time reach) {
  constexpr size_t kMostDrawnSingly = 24;
  constexpr size_t kMostBands = 8;  // of one track, where times scatter
  const Event& event = trace_.events[index];
  const Window span = event.covered();
  std::vector<Band>& bands = bands_[event.track];
  const bool in_bands = trace_.events.size() > kMostDrawnSingly;
  if (!in_bands && !is_stray && event.is_end() && event.paired) return;  // its span is drawn
  const auto band = std::ranges::find_if(bands, [&](const Band& candidate) {
    return in_bands && candidate.is_stray == is_stray &&
           (!is_stray || magnitude(outside(candidate.span, span.begin)) <= reach);
  });
  if (band != bands.end()) {
    band->span = {std::min(band->span.begin, span.begin), std::max(band->span.end, span.end)};
    band->has_one_name = band->has_one_name && trace_.events[band->first].label == event.label;
    ++band->events;
  } else if (in_bands && is_stray && bands.size() >= kMostBands) {
    ++left_out_;
  } else {
    bands.push_back({index, span, 1, is_stray});
  }
}

Timeline StrayPicture::finish() const {
  Timeline timeline{.faults_unmarked = left_out_, .is_overview = true};
  for (const auto& track : bands_) {
    for (const Band& band : track.second) {
      Timeline::Mark& mark = timeline.marks.emplace_back(mark_of(trace_, band.first, band.is_stray));
      mark.span = band.span;
      mark.events = band.events;
      if (band.events > 1)
        mark.name = band.has_one_name ? fmt::format("{} x {}", band.events, mark.name) : counted(band.events, "event");
    }
  }
  return timeline;
}

}  // namespace tracegold
