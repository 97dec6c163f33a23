#include "checks/clock/stray_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

constexpr size_t kMostStrayTracks = 8;
constexpr size_t kMostStrayNames = 3;  // on each track

using StrayTally = StrayGroups::Tally;

struct StrayLine {
  StrayTally tally;
  std::string what;
  std::string where;
};

void merge_tally(StrayTally& into, const StrayTally& more) {
  into.least = into.count == 0 ? more.least : std::min(into.least, more.least);
  into.most = into.count == 0 ? more.most : std::max(into.most, more.most);
  into.count += more.count;
}

// Rises by one as an offset doubles, and has its sign. A start of zero has a cause of its own, so it gets 0, which is
// next to no other.
int size_of_offset(Time start, Time offset) {
  if (start == Time{}) return 0;
  const int size = std::ilogb(static_cast<double>(magnitude(offset).ps)) + 2;
  return offset < Time{} ? -size : size;
}

std::string spell_offsets(const StrayTally& tally) {
  const auto one = [](Time offset) { return spell(magnitude(offset)) + (offset < Time{} ? " early" : " late"); };
  const std::string least = one(tally.least);
  const std::string most = one(tally.most);
  return least == most ? least : fmt::format("{} to {}", least, most);
}

void add_lines_of_track(const std::map<std::string_view, StrayTally>& by_name, const std::string& track,
                        std::vector<StrayLine>& lines) {
  std::vector<std::pair<std::string_view, StrayTally>> names(by_name.begin(), by_name.end());
  std::ranges::stable_sort(names, std::greater{}, [](const auto& name) { return name.second.count; });
  const size_t named = names.size() > kMostStrayNames + 1 ? kMostStrayNames : names.size();
  LongNames long_names;
  for (size_t i = 0; i < named; ++i) long_names.add(names[i].first);
  for (size_t i = 0; i < named; ++i)
    lines.push_back({names[i].second, "x " + long_names.quoted(names[i].first), track});
  if (named == names.size()) return;
  lines.push_back({{}, "more, with " + counted(names.size() - named, "other name"), track});
  for (size_t i = named; i < names.size(); ++i) merge_tally(lines.back().tally, names[i].second);
}

}  // namespace

void StrayGroups::add(const Event& event, Time offset) {
  const std::string_view name = trace_.labels[event.label].name;
  merge_tally(by_track_[event.track][name], {1, offset, offset});
  ++by_size_.try_emplace(size_of_offset(event.start(), offset), Alike{0, name, event.start()}).first->second.count;
}

std::set<std::string> StrayGroups::names() const {
  std::set<std::string> all;
  for (const auto& track : by_track_) {
    for (const auto& name : track.second) all.emplace(name.first);
  }
  return all;
}

StrayGroups::Alike StrayGroups::most_alike() const {
  std::vector<Alike> groups;
  for (const auto& [size, strays] : by_size_) {
    // One clock's offsets may lie on both sides of a power of two.
    if (by_size_.contains(size - 1)) {
      groups.back().count += strays.count;
    } else {
      groups.push_back(strays);
    }
  }
  // Of two groups of one size, a start of zero says less about the clock.
  return std::ranges::max(groups, {}, [](const Alike& group) { return std::pair(group.count, group.start != Time{}); });
}

std::string StrayGroups::spell_lines() const {
  std::vector<std::pair<std::uint32_t, Tally>> tracks;
  for (const auto& [track, names] : by_track_) {
    Tally& total = tracks.emplace_back(track, Tally{}).second;
    for (const auto& name : names) merge_tally(total, name.second);
  }
  std::ranges::stable_sort(tracks, std::greater{}, [](const auto& track) { return track.second.count; });
  std::vector<StrayLine> lines;
  for (size_t i = 0; i < tracks.size(); ++i) {
    const std::uint32_t track = tracks[i].first;
    if (i == kMostStrayTracks) lines.push_back({{}, "more", counted(tracks.size() - i, "other track")});
    if (i < kMostStrayTracks) {
      add_lines_of_track(by_track_.at(track), spell_among(trace_, trace_.tracks[track]), lines);
    } else {
      merge_tally(lines.back().tally, tracks[i].second);
    }
  }

  constexpr size_t kWidestColumn = 40;  // one long name does not push the others apart
  size_t count_width = 0;
  size_t what_width = 0;
  size_t where_width = 0;
  for (const StrayLine& line : lines) {
    count_width = std::max(count_width, std::to_string(line.tally.count).size());
    what_width = std::max(what_width, std::min(line.what.size(), kWidestColumn));
    where_width = std::max(where_width, std::min(line.where.size(), kWidestColumn));
  }
  std::string text;
  for (const StrayLine& line : lines) {
    text += fmt::format("\n  {:>{}} {:<{}}  on {:<{}}  {}", line.tally.count, count_width, line.what, what_width,
                        line.where, where_width, spell_offsets(line.tally));
  }
  return text;
}

}  // namespace tracegold
