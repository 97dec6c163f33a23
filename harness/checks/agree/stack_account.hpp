// What one output says that each function weighs in one measure, whether it is a call graph or a table of one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

// Weights are in seconds, bytes or a count.
struct StackAccount {
  struct Entry {
    std::optional<Interval> self;
    std::optional<Interval> inclusive;
    Place place;
    bool may_be_shortened = false;  // its name, by a viewer
  };

  const Profile* profile = nullptr;
  const View* view = nullptr;  // none for a call graph
  std::string measure;         // empty where the output does not say
  Dimension dimension = Dimension::none;
  bool unit_unknown = false;  // the weights may be a count, a time or bytes
  bool only_shares = false;   // they were computed from shares
  bool is_exact = false;      // every event was counted
  double period = 0;          // what one sample weighs, where that is stated
  std::map<std::string, Entry, std::less<>> entries;
  std::optional<Interval> total;
  Place total_place;
  std::optional<double> unlisted;  // the most self weight that functions without an entry can have
  double rounding = 0;             // the most by which a sum is off, if each stack's weight was cut to a whole number
  bool names_may_change = false;   // a viewer shortens some of its names, or finds names for its addresses
};

// None for the difference of two profiles, whose viewers divide by a total of their own.
std::vector<StackAccount> stack_accounts_of(const Profile& profile);

// Those of its call graph, with inlined calls as part of their callers. None where it marks no call as inlined.
std::vector<StackAccount> stack_accounts_without_inlined_calls(const Profile& profile);

}  // namespace tracegold
