#include "checks/thresholds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

struct Named {
  std::string_view name;
  Time Thresholds::*time = nullptr;
  double Thresholds::*number = nullptr;
};

constexpr std::array<Named, 12> kNamed{{
    {"clock_slack", &Thresholds::clock_slack},
    {"device_early", &Thresholds::device_early},
    {"late_end", &Thresholds::late_end},
    {"void_gap", &Thresholds::void_gap},
    {"causality_slack", &Thresholds::causality_slack},
    {"overlap_slack", &Thresholds::overlap_slack},
    {"longest_call", &Thresholds::longest_call},
    {"longest_total", &Thresholds::longest_total},
    {"float32_bits", nullptr, &Thresholds::float32_bits},
    {"precision_noise", nullptr, &Thresholds::precision_noise},
    {"arithmetic_slack", nullptr, &Thresholds::arithmetic_slack},
    {"hidden_rows", nullptr, &Thresholds::hidden_rows},
}};

const Named& look_up(std::string_view name) {
  const auto* named = std::ranges::find(kNamed, name, &Named::name);
  if (named == kNamed.end()) {
    throw std::invalid_argument(
        fmt::format("There is no threshold {}.{}", in_quotes(name), suggest(name, threshold_names())));
  }
  return *named;
}

}  // namespace

void set_threshold(Thresholds& thresholds, std::string_view name, std::string_view value) {
  const Named& named = look_up(name);
  const auto time = parse_duration(value);
  const auto number = parse_decimal(value);
  if (named.time != nullptr && time && *time >= Time{}) {
    thresholds.*named.time = *time;
  } else if (named.number != nullptr && number && !number->negative) {
    thresholds.*named.number = to_double(*number);
  } else {
    throw std::invalid_argument(
        fmt::format("{} takes a value such as {}, not {}.", name, default_threshold(name), in_quotes(value)));
  }
}

std::vector<std::string> threshold_names() {
  std::vector<std::string> names;
  names.reserve(kNamed.size());
  for (const Named& named : kNamed) names.emplace_back(named.name);
  return names;
}

std::string default_threshold(std::string_view name) {
  const Named& named = look_up(name);
  const Thresholds defaults;
  if (named.number != nullptr) return fmt::format("{}", defaults.*named.number);
  const Time time = defaults.*named.time;
  Unit unit = Unit::us;
  if (time >= kMillisecond) unit = time >= kSecond ? Unit::s : Unit::ms;
  return spell_in(time, unit).append(symbol(unit));
}

}  // namespace tracegold
