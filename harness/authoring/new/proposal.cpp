#include "authoring/new/proposal.hpp"

#include <algorithm>
#include <set>

namespace tracegold {
namespace {

// One for a table without shares, of which nothing is known to be marginal.
double largest_share(const Profile& profile, const std::string& name) {
  std::optional<double> largest;
  for (const View& view : profile.roles.views) {
    for (const size_t row : view.rows) {
      const auto share = reading(profile, view, row, Role::share);
      if (share && row_name(profile, view, row) == name) largest = std::max(largest.value_or(0), middle(*share));
    }
  }
  return largest.value_or(1);
}

}  // namespace

std::map<std::string, size_t> count_names(const Profile& profile) {
  std::map<std::string, size_t> counts;
  if (profile.trace) {
    for (const Event& event : profile.trace->events) {
      if (event.is_occurrence() && profile.roles.trace.labels[event.label].kind != SpanKind::bookkeeping)
        ++counts[profile.trace->labels[event.label].name];
    }
    return counts;
  }
  for (size_t index = 0; index < profile.roles.tables.size(); ++index) {
    const DescribedTable& table = profile.roles.tables[index];
    for (size_t row = 0; !table.columns.empty() && row < table.rows.size(); ++row)
      ++counts[table.rows[row].cells[naming_column(profile, index)].text.str()];
  }
  return counts;
}

Value propose_expectations(const std::vector<Inspected>& runs) {
  const Profile& first = *runs[0].profile;
  constexpr size_t kMostProposed = 5;
  // At most five self times can have this share, so such a row makes any list of the top five.
  constexpr double kSafeShare = 0.2;
  std::map<std::string, size_t> shared = count_names(first);
  std::set<std::string> uneven;
  for (const Inspected& run : runs) {
    const std::map<std::string, size_t> counts = count_names(*run.profile);
    const auto total = static_cast<double>(run.profile->trace ? run.profile->trace->events.size() : 0);
    std::erase_if(shared, [&](const auto& entry) {
      const auto found = counts.find(entry.first);
      if (found != counts.end() && found->second != entry.second) uneven.insert(entry.first);
      if (found == counts.end() || entry.first.empty()) return true;
      if (!run.profile->trace) return largest_share(*run.profile, entry.first) < kSafeShare;
      return !first.roles.shape.unstable.empty() && static_cast<double>(found->second) < kSafeShare * total;
    });
  }
  Value list = make_array();
  for (const auto& [name, count] : shared) {
    if (list.items.size() == kMostProposed) break;
    Value& expectation = list.items.emplace_back(make_object());
    add(expectation, first.trace ? "event" : "row", make_string(name));
    const bool exact = !uneven.contains(name) && first.trace && first.roles.shape.unstable.empty();
    add(expectation, exact ? "count" : "at_least", make_number(exact ? std::to_string(count) : "1"));
  }
  return list;
}

}  // namespace tracegold
