#include "golden/shape/stable_arguments.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

namespace tracegold {

StableArguments::StableArguments(Shaper& shaper) : store_(shaper.profile.trace->arguments) {
  const Trace& trace = *shaper.profile.trace;
  Path path = argument_path(trace, "*", "");
  std::vector<std::vector<bool>> varying(store_.forms());
  for (std::uint32_t form = 0; form < store_.forms(); ++form) {
    for (const std::string& key : store_.keys_of(form)) {
      path.back() = key;
      varying[form].push_back(shaper.varies(path));
    }
  }
  // An event that a mask may name by its position shares its line with no other.
  std::set<EventIndex> singled_out;
  for (const Selector& mask : shaper.masker.leeway().masks) {
    for (const std::string& step : mask.steps()) {
      if (EventIndex index = 0; std::from_chars(step.data(), step.data() + step.size(), index).ec == std::errc{})
        singled_out.insert(index);
    }
  }
  const bool keeps_any =
      std::ranges::any_of(shaper.profile.roles.keys, [](const auto& key) { return key.second.shape == InShape::kept; });
  std::unordered_map<Hash, std::uint32_t> numbers;
  of_event_.resize(trace.events.size());
  store_.for_each([&](EventIndex event, const ArgumentStore::Row& row) {
    if (row.form == 0) return;
    const bool are_readings = trace.events[event].kind == EventKind::counter && !keeps_any;
    Hash hash = Hash{row.form} * 2 + (are_readings ? 1 : 0);
    for (size_t i = 0; i < row.codes.size(); ++i) {
      const bool varies = are_readings || (i < varying[row.form].size() && varying[row.form][i]);
      hash = combine(hash, varies ? static_cast<Hash>(store_.kind_of(row.codes[i])) : static_cast<Hash>(row.codes[i]));
    }
    if (singled_out.contains(event)) hash = combine(hash, event);
    const auto [entry, added] = numbers.try_emplace(hash, sets_.size());
    if (added) sets_.emplace_back(row.form, std::vector(row.codes.begin(), row.codes.end()));
    of_event_[event] = entry->second;
  });
}

}  // namespace tracegold
