// What one output says about each operation, in a form that can be set against another output of the same run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

struct Ledger {
  struct Entry {
    std::map<Role, Interval> sums;  // count, total_time, self_time and share, where the output has them
    Place place;
    double least_self_time = 0;  // from a trace, where it is too rough to compare but shows that a row is missing
    bool required = true;        // a complete ledger of the same subject must have it
    Interval outermost_time;     // from a trace: total_time without the calls that a function makes to itself
  };

  const Profile* profile = nullptr;
  const View* view = nullptr;  // none for a trace
  std::string subject;
  std::map<std::string, Entry, std::less<>> entries;
  std::optional<Interval> total;
  bool lists_everything = false;
  std::optional<double> unlisted_time;  // the most self time that rows which are cut off can have
  bool assumed = false;
};

std::vector<Ledger> ledgers_of(const Profile& profile);

}  // namespace tracegold
