// A timeline of tracks, with the events at fault marked and arrows for links. Its axis is broken at long gaps, so that
// events that lie years apart are both seen.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"
#include "report/html_pictures.hpp"

namespace tracegold {
namespace {

using Mark = Timeline::Mark;

// In per cent of the width.
constexpr double kAxisEnd = 98.5;  // leaves room for a fault at the very end
constexpr double kBreak = 6;
constexpr double kLeastSegment = 15;  // holds its label on a phone
// In pixels, as in html_style.cpp.
constexpr size_t kLaneHeight = 20;
constexpr size_t kTitleHeight = 24;

constexpr size_t kMostLanes = 6;
constexpr size_t kMostTracks = 12;
constexpr size_t kMostFaultyTracks = 32;
constexpr size_t kMostSegments = 4;
constexpr std::int64_t kGapOverRest = 3;  // unbroken, such a gap would leave the events a quarter of the width
constexpr size_t kFewMarks = 24;          // then each has a lane to itself, with its name beside it

// A stretch of the axis between breaks.
struct Segment {
  Window time;
  double left = 0;
  double right = 0;
};

std::vector<Segment> lay_out_axis(const std::vector<Mark>& by_start) {
  std::vector<Window> covered;
  for (const Mark& mark : by_start) {
    if (covered.empty() || mark.span.begin > covered.back().end) covered.push_back(mark.span);
    covered.back().end = std::max(covered.back().end, mark.span.end);
  }
  // Break at the widest gaps, down to the last that dwarfs all that would be left.
  std::vector<Time> gaps;
  for (size_t i = 1; i < covered.size(); ++i) gaps.push_back(covered[i].begin - covered[i - 1].end);
  std::ranges::sort(gaps, std::greater{});
  Time left_over = covered.back().end - covered.front().begin;
  Time least_break = left_over + Time{1};
  for (size_t i = 0; i < std::min(gaps.size(), kMostSegments - 1); ++i) {
    left_over = left_over - gaps[i];
    if (gaps[i] > left_over * kGapOverRest) least_break = gaps[i];
  }
  std::vector<Segment> segments;
  for (const Window& window : covered) {
    if (segments.empty() || (window.begin - segments.back().time.end >= least_break && segments.size() < kMostSegments))
      segments.push_back({window});
    segments.back().time.end = window.end;
  }
  // Each gets a share by its length, but enough to be seen.
  const auto count = static_cast<double>(segments.size());
  const double room = kAxisEnd - kBreak * (count - 1) - kLeastSegment * count;
  double total = 0;
  for (const Segment& segment : segments) total += in_seconds(segment.time.end - segment.time.begin);
  double at = 0;
  for (Segment& segment : segments) {
    const double share = total > 0 ? in_seconds(segment.time.end - segment.time.begin) / total : 1 / count;
    segment.left = at;
    segment.right = at + kLeastSegment + room * share;
    at = segment.right + kBreak;
  }
  return segments;
}

// A time that the axis leaves out is put at the nearest end or break.
double position(const std::vector<Segment>& axis, Time time) {
  const auto found = std::ranges::find_if(axis, [&](const Segment& candidate) { return time <= candidate.time.end; });
  if (found == axis.end()) return kAxisEnd;
  const Segment& segment = *found;
  if (time < segment.time.begin) return std::max(segment.left - kBreak / 2, 0.0);
  const double length = in_seconds(segment.time.end - segment.time.begin);
  return segment.left +
         (segment.right - segment.left) * (length > 0 ? in_seconds(time - segment.time.begin) / length : 0.5);
}

std::string box(std::string_view kind, double left, double width, std::string_view html = "") {
  return fmt::format(R"(<span class="{}" style="left:{:.1f}%;width:{:.1f}%">{}</span>)", kind, left, width, html);
}

struct DrawnTrack {
  std::vector<const Mark*> marks;
  bool faulty = false;

  [[nodiscard]] std::string title() const {
    return fmt::format(R"(<b>{}</b> <span class="quiet">{}</span>)", escape_html(marks[0]->track),
                       escape_html(marks[0]->process));
  }
};

// Those that have a fault come first.
std::vector<DrawnTrack> tracks_of(const Timeline& timeline) {
  std::vector<DrawnTrack> tracks;
  std::map<std::pair<std::uint32_t, std::string_view>, size_t> places;
  for (const Mark& mark : timeline.marks) {
    const size_t place = places.try_emplace({mark.track_index, mark.track}, tracks.size()).first->second;
    if (place == tracks.size()) tracks.emplace_back();
    tracks[place].marks.push_back(&mark);
    tracks[place].faulty = tracks[place].faulty || mark.at_fault;
  }
  std::ranges::stable_sort(tracks, std::greater{}, &DrawnTrack::faulty);
  for (DrawnTrack& track : tracks) {
    std::ranges::stable_sort(track.marks, {},
                             [](const Mark* mark) { return std::pair(mark->span.begin, Time{} - mark->span.end); });
  }
  return tracks;
}

class TimelineCanvas {
 public:
  TimelineCanvas(std::vector<Segment> axis, bool few) : axis_(std::move(axis)), few_(few) {
    std::string lengths;
    std::string gaps;
    for (size_t i = 0; i < axis_.size(); ++i) {
      const Segment& segment = axis_[i];
      lengths += box("quiet", segment.left, segment.right - segment.left, spell(segment.time.end - segment.time.begin));
      if (i == 0) continue;
      breaks_ += box("break", segment.left - kBreak * 0.75, kBreak / 2);
      gaps += fmt::format(R"(<span class="gap" style="left:{:.1f}%">{}</span>)", segment.left - kBreak / 2,
                          spell(segment.time.begin - axis_[i - 1].time.end));
    }
    if (!gaps.empty()) add_lane("axis", gaps);
    add_lane("axis", lengths + breaks_);
  }

  void add_track(const DrawnTrack& track) {
    html_ += R"(<div class="track">)" + track.title() + "</div>";
    height_ += kTitleHeight;
    std::vector<Time> lane_ends;
    std::vector<std::string> lanes;
    for (const Mark* mark : track.marks) {
      const auto free = std::ranges::find_if(lane_ends, [&](Time end) { return !few_ && end <= mark->span.begin; });
      const size_t lane = std::min(static_cast<size_t>(free - lane_ends.begin()), few_ ? kFewMarks : kMostLanes - 1);
      lane_ends.resize(std::max(lane_ends.size(), lane + 1));
      lanes.resize(lane_ends.size());
      lane_ends[lane] = mark->span.end;
      lanes[lane] += draw_mark(*mark, height_ + kLaneHeight * lane);
    }
    for (const std::string& lane : lanes) add_lane("lane", (few_ ? "" : breaks_) + lane);
  }

  // A missing end becomes a dashed box below the tracks.
  void add_arrow(const Mark* from, const Mark* to) {
    const auto known = spots_.find(from != nullptr ? from : to);
    if (known == spots_.end() || (to != nullptr && !spots_.contains(to))) return;
    Spot missing;
    if (from == nullptr || to == nullptr) {
      constexpr double kWidth = 34;
      const double left = std::clamp(known->second.x - kWidth / 2, 0.0, kAxisEnd - kWidth);
      add_lane("lane", "");
      missing = {left + kWidth / 2, height_};
      add_lane("lane", box("absent", left, kWidth, "not in the trace"));
    }
    const Spot start = from != nullptr ? spots_[from] : missing;
    const Spot end = to != nullptr ? spots_[to] : missing;
    arrows_ += fmt::format(R"svg(<line x1="{:.1f}%" y1="{}" x2="{:.1f}%" y2="{}" marker-end="url(#tip)"/>)svg", start.x,
                           start.top + (start.top < end.top ? kLaneHeight - 4 : 2), end.x,
                           end.top + (start.top < end.top ? 2 : kLaneHeight - 4));
  }

  [[nodiscard]] std::string finish() const {
    constexpr std::string_view kTip =
        R"(<svg><marker id="tip" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto"><path d="M0 0L6 3L0 6z"/></marker>)";
    return fmt::format(R"(<div class="timeline" role="img" aria-label="Tracks over time; a list follows">{}{}</div>)",
                       html_, arrows_.empty() ? "" : std::string(kTip) + arrows_ + "</svg>");
  }

 private:
  struct Spot {
    double x = 0;
    size_t top = 0;
  };

  void add_lane(std::string_view kind, const std::string& html) {
    html_ += fmt::format(R"(<div class="{}">{}</div>)", kind, html);
    height_ += kLaneHeight;
  }

  std::string draw_mark(const Mark& mark, size_t top) {
    constexpr double kNarrowestNamed = 8;
    const double left = position(axis_, mark.span.begin);
    const double right = position(axis_, mark.span.end);
    spots_[&mark] = {(left + right) / 2, top};
    const std::string_view kind = mark.at_fault ? "fault" : mark.encloses ? "around" : "span";
    const std::string name = escape_html(mark.name);
    const double beside = std::max(left, kAxisEnd - right);
    if (right - left >= (few_ ? beside / 2 : kNarrowestNamed)) return box(kind, left, right - left, name);
    if (!few_) return box(kind, left, right - left);
    return box(kind, left, std::max(right - left, 0.5)) +
           (left > kAxisEnd - right ? box("before", 0, left, name) : box("after", right + 1, beside, name));
  }

  std::vector<Segment> axis_;
  bool few_;
  std::string breaks_;
  std::string html_;
  std::string arrows_;
  size_t height_ = 0;
  std::map<const Mark*, Spot> spots_;
};

// Every name that is drawn, in full, for those who cannot hover and where a box is too narrow.
std::string list_events(const std::vector<DrawnTrack>& tracks) {
  std::string html;
  for (const DrawnTrack& track : tracks) {
    std::map<std::pair<bool, std::string_view>, std::vector<const Mark*>> by_name;
    for (const Mark* mark : track.marks) by_name[{!mark->at_fault, mark->name}].push_back(mark);
    html += "<li>" + track.title() + "<ul>";
    for (const auto& [key, marks] : by_name) {
      html += fmt::format(
          "<li><code>{}</code>, {}{}</li>", escape_html(key.second),
          marks.size() > 1 ? counted(marks.size(), "time") : spell(marks[0]->span.end - marks[0]->span.begin),
          key.first ? "" : R"(, <span class="error">at fault</span>)");
    }
    html += "</ul></li>";
  }
  return folded_html("Names of the events drawn", "<ul>" + html + "</ul>");
}

// Takes the tracks that there is no room for out of `tracks`, and says so.
std::string drop_tracks(std::vector<DrawnTrack>& tracks) {
  constexpr size_t kMostNamed = 100;
  const auto faulty = static_cast<size_t>(std::ranges::count(tracks, true, &DrawnTrack::faulty));
  constexpr size_t kLeastHealthy = 2;  // to set the faults against
  const size_t faulty_kept = std::min(faulty, kMostFaultyTracks);
  const size_t healthy_kept = std::min(tracks.size() - faulty, std::max(kMostTracks, faulty + kLeastHealthy) - faulty);
  std::string html;
  if (const size_t dropped = tracks.size() - faulty - healthy_kept; dropped > 0)
    html += fmt::format(R"(<p class="legend">Not drawn: {} without a fault.</p>)", counted(dropped, "more track"));
  if (faulty > faulty_kept) {
    std::string names;
    for (size_t i = faulty_kept; i < std::min(faulty, faulty_kept + kMostNamed); ++i)
      names += "<li>" + tracks[i].title() + "</li>";
    if (faulty > faulty_kept + kMostNamed)
      names += fmt::format("<li>and {} more</li>", faulty - faulty_kept - kMostNamed);
    html += folded_html(fmt::format("Not drawn: {} with a fault", counted(faulty - faulty_kept, "more track")),
                        "<ul>" + names + "</ul>");
  }
  tracks.resize(faulty + healthy_kept);
  tracks.erase(tracks.begin() + static_cast<std::ptrdiff_t>(faulty_kept),
               tracks.begin() + static_cast<std::ptrdiff_t>(faulty));
  return html;
}

}  // namespace

std::string draw_timeline(const Timeline& timeline) {
  if (timeline.marks.empty()) return "";
  std::vector<DrawnTrack> tracks = tracks_of(timeline);
  const std::string dropped = drop_tracks(tracks);
  std::vector<Mark> marks;
  for (const DrawnTrack& track : tracks) {
    for (const Mark* mark : track.marks) {
      if (!mark->encloses) marks.push_back(*mark);
    }
  }
  std::ranges::sort(marks, {}, [](const Mark& mark) { return mark.span.begin; });
  const std::vector<Segment> axis = lay_out_axis(marks);

  TimelineCanvas canvas(axis, marks.size() <= kFewMarks);
  for (const DrawnTrack& track : tracks) canvas.add_track(track);
  std::string legend = R"(<span class="bar fault"></span>&nbsp;at fault.)";
  if (std::ranges::count(marks, false, &Mark::at_fault) > 0)
    legend += R"( <span class="bar span"></span>&nbsp;other events.)";
  if (std::ranges::any_of(timeline.marks, &Mark::encloses))
    legend += R"( <span class="bar around"></span>&nbsp;spans around them, cut off at the ends of the axis.)";
  if (std::ranges::any_of(marks, [](const Mark& mark) { return mark.events > 1; }))
    legend += " A bar with a count reaches from the first of its events to the last.";
  if (axis.size() > 1) legend += R"( <span class="bar break"></span>&nbsp;a break in the axis.)";
  for (const Timeline::Arrow& arrow : timeline.arrows) {
    const auto mark_at = [&](std::optional<size_t> end) { return end ? &timeline.marks.at(*end) : nullptr; };
    const auto name_at = [&](std::optional<size_t> end) {
      return end ? in_quotes(mark_at(end)->name) : "something missing";
    };
    canvas.add_arrow(mark_at(arrow.from), mark_at(arrow.to));
    legend += escape_html(fmt::format(" The arrow: {} {} {}.", name_at(arrow.from), arrow.meaning, name_at(arrow.to)));
  }
  if (timeline.faults_unmarked > 0)
    legend += fmt::format(" Not drawn: {} at fault.", counted(timeline.faults_unmarked, "more event"));
  return canvas.finish() + R"(<p class="legend">)" + legend + "</p>" + dropped + list_events(tracks);
}

}  // namespace tracegold
