// From the place of a finding back to the event or row that stands there.
#pragma once

#include <optional>

#include "model/profile.hpp"

namespace tracegold {

class PlaceIndex {
 public:
  explicit PlaceIndex(const Profile& profile);

  [[nodiscard]] std::optional<EventIndex> event_at(const Place& place) const;
  // Of the event or row.
  [[nodiscard]] std::optional<std::string> name_at(const Place& place) const;

 private:
  const Profile& profile_;
  std::map<std::string_view, EventIndex> events_;  // by path, where they are not one list
  std::map<std::string_view, std::string_view> rows_by_path_;
  std::map<std::uint32_t, std::string_view> rows_by_line_;
};

// Fills in the names of the findings about this output whose instances all have one.
void name_instances(Findings& findings, const Profile& profile);

}  // namespace tracegold
