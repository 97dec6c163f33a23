#include "model/place_index.hpp"

#include <charconv>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

// Under the pointer itself, or the nearest one above it.
template <class Found>
std::optional<Found> at_or_above(const std::map<std::string_view, Found>& by_path, std::string_view path) {
  for (; path.starts_with('/'); path = path.substr(0, path.rfind('/'))) {
    if (const auto found = by_path.find(path); found != by_path.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace

PlaceIndex::PlaceIndex(const Profile& profile) : profile_(profile) {
  for (EventIndex index = 0; profile.trace && index < profile.trace->event_paths.size(); ++index)
    events_.emplace(profile.trace->event_paths[index], index);
  for (size_t i = 0; i < profile.roles.tables.size(); ++i) {
    const DescribedTable& table = profile.roles.tables[i];
    if (table.columns.empty()) continue;
    const size_t naming = naming_column(profile, i);
    for (const Row& row : table.rows) {
      const std::string_view name = trim(row.cells[naming].text);
      if (table.read->from_json) {
        rows_by_path_.emplace(row.path, name);
      } else {
        rows_by_line_.emplace(row.line, name);
      }
    }
  }
}

std::optional<EventIndex> PlaceIndex::event_at(const Place& place) const {
  if (!profile_.trace) return std::nullopt;
  const Trace& trace = *profile_.trace;
  if (!events_.empty()) return at_or_above(events_, place.path);
  EventIndex index = 0;
  const char* end = place.path.data() + place.path.size();
  if (!place.path.starts_with(trace.path + "/") ||
      std::from_chars(place.path.data() + trace.path.size() + 1, end, index).ec != std::errc{} ||
      index >= trace.events.size())
    return std::nullopt;
  return index;
}

std::optional<std::string> PlaceIndex::name_at(const Place& place) const {
  if (const auto event = event_at(place)) return name_of(*profile_.trace, *event);
  if (const auto row = at_or_above(rows_by_path_, place.path)) return std::string(*row);
  const auto row = rows_by_line_.find(place.line);
  return row == rows_by_line_.end() ? std::nullopt : std::optional<std::string>(row->second);
}

void name_instances(Findings& findings, const Profile& profile) {
  std::optional<PlaceIndex> index;
  for (Finding& finding : findings) {
    if (finding.file != profile.file || finding.instances.empty() || !finding.names.empty()) continue;
    if (!index) index.emplace(profile);
    for (const Place& place : finding.instances) {
      const std::optional<std::string> name = index->name_at(place);
      if (!name) {
        finding.names.clear();
        break;
      }
      finding.names.insert(*name);
    }
  }
}

}  // namespace tracegold
