// Whether a wrong value is a right one in another unit.
#pragma once

#include <optional>
#include <string>

#include "base/numbers/interval.hpp"

namespace tracegold {

// The factor, 1000 or a million or their inverse, by which `value` comes inside `fitting`.
std::optional<double> find_unit_slip(Interval value, Interval fitting);

// " Divided by 1000 it would fit (a unit slip).", or nothing where there is no such factor.
std::string unit_slip_hint(Interval value, Interval fitting);

}  // namespace tracegold
