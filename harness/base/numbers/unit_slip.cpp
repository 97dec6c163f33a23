#include "base/numbers/unit_slip.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tracegold {

std::optional<double> find_unit_slip(Interval value, Interval fitting) {
  if (middle(value) <= 0) return std::nullopt;
  for (const double factor : {1e3, 1e-3, 1e6, 1e-6}) {
    if (overlap(value * exactly(factor), fitting)) return factor;
  }
  return std::nullopt;
}

std::string unit_slip_hint(Interval value, Interval fitting) {
  const auto factor = find_unit_slip(value, fitting);
  if (!factor) return "";
  return fmt::format(" {} by {:.0f} it would fit (a unit slip).", *factor < 1 ? "Divided" : "Multiplied",
                     std::max(*factor, 1 / *factor));
}

}  // namespace tracegold
