#include "golden/diff/namesake_tracks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include "base/findings/interruption.hpp"
#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

struct ChangedTrack {
  std::uint32_t position;
  std::uint32_t partner;  // as it was paired by position
  Hash name;
  std::unordered_set<Hash> contents;
  bool taken = false;
};

// The lines below a track, and their names too, since an event whose details changed still counts for something.
std::unordered_set<Hash> contents_of_track(const Shape& shape, Shape::NodeId track) {
  std::unordered_set<Hash> contents;
  std::unordered_set<Shape::NodeId> seen;
  for (std::vector<Shape::NodeId> pending{track}; !pending.empty();) {
    const Shape::Runs& children = shape.node(pending.back()).children;
    pending.pop_back();
    for (const Shape::Run& child : children) {
      if (!seen.insert(child.node).second) continue;
      contents.insert({shape.head(child.node).hash, shape.head(child.node).name_hash});
      pending.push_back(child.node);
    }
  }
  return contents;
}

// What both hold, as a part of what either holds.
double likeness_of(const ChangedTrack& a, const ChangedTrack& b) {
  stop_if_interrupted();
  const auto both =
      static_cast<size_t>(std::ranges::count_if(a.contents, [&](Hash line) { return b.contents.contains(line); }));
  return both == 0 ? 0 : static_cast<double>(both) / static_cast<double>(a.contents.size() + b.contents.size() - both);
}

std::vector<Pair> pair_most_alike(std::vector<ChangedTrack>& expected, std::vector<ChangedTrack>& actual) {
  // A track with another name is the same one if most of what they hold is the same.
  constexpr double kLikenessOfRenamed = 0.5;
  struct Candidate {
    std::tuple<bool, double, bool> merit;  // one name, likeness, paired by position
    ChangedTrack* was;
    ChangedTrack* is;
  };
  std::vector<Candidate> candidates;
  for (ChangedTrack& was : expected) {
    for (ChangedTrack& is : actual) {
      const bool namesakes = was.name == is.name;
      const bool partners = was.partner == is.position;
      const double likeness = likeness_of(was, is);
      if (namesakes || partners || likeness > kLikenessOfRenamed)
        candidates.push_back({{namesakes, likeness, partners}, &was, &is});
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::merit);
  std::vector<Pair> pairs;
  for (const Candidate& candidate : candidates) {
    if (candidate.was->taken || candidate.is->taken) continue;
    candidate.was->taken = candidate.is->taken = true;
    pairs.push_back({candidate.was->position, candidate.is->position});
  }
  for (const ChangedTrack& was : expected) {
    if (!was.taken) pairs.push_back({was.position, Pair::kNone});
  }
  for (const ChangedTrack& is : actual) {
    if (!is.taken) pairs.push_back({Pair::kNone, is.position});
  }
  std::ranges::sort(pairs, {}, [](const Pair& pair) { return std::pair(pair.expected, pair.actual); });
  return pairs;
}

// What a track can be known by: first the details that all its outermost events share, then their names.
std::vector<std::string> marks_of_track(const Shape& shape, Shape::NodeId track) {
  const Shape::Runs& events = shape.node(track).children;
  Shape::Details shared = events.empty() ? Shape::Details{} : details_in(shape.head(events[0].node).text);
  std::vector<std::string> names;
  std::unordered_set<Hash> seen;
  for (const Shape::Run& event : events) {
    const Shape::Head& head = shape.head(event.node);
    if (!seen.insert(head.hash).second) continue;
    const Shape::Details own = details_in(head.text);
    std::erase_if(shared, [&](const auto& detail) { return std::ranges::count(own, detail) == 0; });
    names.push_back(in_quotes(unescape_field(name_in(head.text))));
  }
  std::vector<std::string> marks;
  for (const auto& [key, value] : shared) marks.push_back(abridge(fmt::format("{}={}", key, value)));
  marks.insert(marks.end(), names.begin(), names.end());
  return marks;
}

}  // namespace

bool is_track_head(std::string_view head) { return head.starts_with("track "); }

void pair_tracks_by_likeness(std::vector<Pair>& pairs, const ShapeRoots& expected, const ShapeRoots& actual) {
  const auto is_track_or_none = [](const ShapeRoots& roots, std::uint32_t at) {
    return at == Pair::kNone || is_track_head(roots.shape.head(roots.nodes[at]).text);
  };
  const auto is_of_tracks = [&](const Pair& pair) {
    return is_track_or_none(expected, pair.expected) && is_track_or_none(actual, pair.actual);
  };
  // Each is set against each, so more than these stay paired by position.
  constexpr std::ptrdiff_t kMostChangedTracks = 256;
  if (std::ranges::count_if(pairs, is_of_tracks) > kMostChangedTracks) return;

  const auto add = [](std::vector<ChangedTrack>& tracks, const ShapeRoots& roots, std::uint32_t at,
                      std::uint32_t partner) {
    if (at == Pair::kNone) return;
    tracks.push_back(
        {at, partner, roots.shape.head(roots.nodes[at]).name_hash, contents_of_track(roots.shape, roots.nodes[at])});
  };
  std::vector<ChangedTrack> was;
  std::vector<ChangedTrack> is;
  for (const Pair& pair : pairs) {
    if (!is_of_tracks(pair)) continue;
    add(was, expected, pair.expected, pair.actual);
    add(is, actual, pair.actual, pair.expected);
  }
  std::erase_if(pairs, is_of_tracks);
  for (Pair pair : pair_most_alike(was, is)) {
    // Equal tracks are among these only if they stand in another order.
    pair.moved =
        pair.expected != Pair::kNone && pair.actual != Pair::kNone &&
        expected.shape.node(expected.nodes[pair.expected]).hash == actual.shape.node(actual.nodes[pair.actual]).hash &&
        pair.expected != pair.actual;
    pairs.push_back(pair);
  }
}

const std::string& TrackLabels::label(const TrackPair& track) {
  const auto [entry, added] = by_number_.try_emplace(track.number);
  if (added) entry->second = make_label(track);
  return entry->second;
}

std::string TrackLabels::make_label(const TrackPair& track) const {
  const Shape::Head& head = actual_.head(track.actual);
  std::string name = abridge(name_in(head.text));
  size_t namesakes = 0;
  std::set<std::string> of_others;
  for (const Shape::Run& root : actual_.roots) {
    if (actual_.head(root.node).name_hash != head.name_hash) continue;
    namesakes += root.count;
    if (root.node == track.actual && root.count == 1) continue;
    for (std::string& mark : marks_of_track(actual_, root.node)) of_others.insert(std::move(mark));
  }
  if (namesakes == 1) return name;
  // A mark has to hold before and after the change.
  const std::vector<std::string> earlier = marks_of_track(expected_, track.expected);
  const std::set<std::string> before(earlier.begin(), earlier.end());
  for (const std::string& mark : marks_of_track(actual_, track.actual)) {
    if (before.contains(mark) && !of_others.contains(mark)) return fmt::format("{} (the one with {})", name, mark);
  }
  return fmt::format("{} (number {})", name, track.number);
}

}  // namespace tracegold
