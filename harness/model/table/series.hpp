// Every number of a profile outside its trace, as the rules on single numbers see them.
#pragma once

#include <functional>
#include <string>

#include "model/profile.hpp"

namespace tracegold {

// A column of a table, or neighbouring figures with one label, such as a list of durations.
struct Series {
  const Meaning& meaning;
  const std::string& label;
  bool printed;  // as text, and not stored in JSON
  size_t size;
  std::function<const Cell&(size_t)> cell;
  std::function<Place(size_t)> place;
};

void for_each_series(const Profile& profile, const std::function<void(const Series&)>& visit);

}  // namespace tracegold
