// What the two idle rules share: finding the idle row, and the shares as they would be without it.
#pragma once

#include "checks/rule.hpp"

namespace tracegold {

std::optional<size_t> find_pseudo_op(const Profile& profile, const View& view);

// As stated, or else from the row's time and the view's total.
std::optional<double> share_of_row(const Profile& profile, const View& view, size_t row);

// Whether the shares divide by a total that holds this row's time. Not so where the other rows leave it no room.
bool is_in_total(const Profile& profile, const View& view, size_t row, const Thresholds& thresholds);

// The first rows, with their shares as reported and as they are once `idle_share` is out of the total.
ShareChart chart_without_idle(const Profile& profile, const View& view, double idle_share);

}  // namespace tracegold
