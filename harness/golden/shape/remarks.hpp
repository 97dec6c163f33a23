// What is amiss with an output, though its shape cannot show it: a dead timer, a table out of order, ids that repeat, a
// warning, a pinned fault. A golden lists the remarks that it tolerates, and any other is a difference. One that goes
// away is none, since several of them come and go by chance.
#pragma once

#include <set>

#include "base/findings/finding.hpp"
#include "golden/shape/shape.hpp"
#include "model/profile.hpp"

namespace tracegold {

struct Remarks {
  std::set<std::string> shown;
  std::set<std::string> tolerated;  // all that are shown, and those that another healthy run could show

  void add(const std::string& remark, bool is_shown = true) {
    tolerated.insert(remark);
    if (is_shown) shown.insert(remark);
  }
};

Remarks remarks_on(const Profile& profile);

// Adds the warnings and the pinned faults of that file.
void add_remarks(Remarks& remarks, const Findings& findings, const std::string& file);

Findings compare_remarks(const Remarks& expected, const Remarks& actual);

// As the last lines of a shape's golden, and back.
std::string write_remarks(const Remarks& remarks);
Remarks take_remarks(Shape& shape);

}  // namespace tracegold
