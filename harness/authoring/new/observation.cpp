#include "authoring/new/observation.hpp"

#include <algorithm>
#include <optional>

#include "base/text/pattern.hpp"
#include "checks/clock/clock_reference.hpp"
#include "input/dialects/guess/header_guess.hpp"

namespace tracegold {
namespace {

// From the first reading of the clock to the last.
std::optional<Window> extent_of(const Profile& profile) {
  std::optional<Window> extent;
  for (const Event& event : profile.trace->events) {
    if (!is_clocked(profile, event)) continue;
    const Window before = extent.value_or(Window{event.start(), event.end()});
    extent = {std::min(before.begin, event.start()), std::max(before.end, event.end())};
  }
  return extent;
}

bool is_on(Clock clock, const Inspected& output) {
  const auto extent = extent_of(*output.profile);
  if (!extent || !output.run) return false;
  const Time origin = clock == Clock::relative ? Time{} : output.profile->roles.trace.origin;
  Window run = clock == Clock::system ? output.run->system : output.run->steady;
  if (clock == Clock::relative) run = {Time{}, elapsed(*output.run)};
  return outside(run, extent->begin + origin) == Time{} && outside(run, extent->end + origin) == Time{};
}

// A measurement may well be the same in a few runs, as a coarse timer's is, and differ some day.
bool may_be_setting(const std::string& name) {
  static const Pattern setting(
      "(?i)interval|period|warm_?up|sleep|resolution|iterations|dropout|(?:learning|sampl(?:e|ing))[ _-]?rate");
  static const Pattern measurement(
      R"((?i)speed|bandwidth|throughput|util|occupancy|flops|drift|skew|slack|clock|(?:\b|_)per(?:\b|_)|(?-i:Per[A-Z])|/|bw|frame|fps|\b(?:user|sys|system|real|cpu|wall|load)\b)");
  const HeaderGuess guess = guess_header(name);
  if (measurement.found_in(name)) return false;
  if (setting.found_in(name)) return !guess.role || guess.role == Role::time;
  return guess.unit == Unit::none && (guess.quantity == Quantity::ratio || !guess.varies);
}

}  // namespace

std::string_view observed_clock(const std::vector<Inspected>& runs) {
  const Profile& first = *runs[0].profile;
  const auto lacks_clock = [](const Inspected& run) {
    return run.profile->trace && run.profile->roles.trace.clock == Clock::unknown && run.run &&
           run.run->scripted.empty();
  };
  if (!std::ranges::all_of(runs, lacks_clock)) return "";
  // Made-up times are the same in every run, and fit a run only by chance.
  const auto end = [](const Profile& profile) { return extent_of(profile).value_or(Window{}).end; };
  if (std::ranges::all_of(runs, [&](const Inspected& run) { return end(*run.profile) == end(first); })) return "";
  const auto all_on = [&](Clock clock) {
    return std::ranges::all_of(runs, [&](const Inspected& run) { return is_on(clock, run); });
  };
  if (all_on(Clock::system)) return "system";
  if (all_on(Clock::steady)) return "steady";
  return all_on(Clock::relative) ? "relative" : "";
}

std::set<std::string> possible_settings(const Profile& profile) {
  if (profile.roles.knows == Knows::profiler) return {};
  const std::vector<std::string> masked = masked_keys(profile.roles);
  std::set<std::string> names(masked.begin(), masked.end());
  names.erase(profile.roles.trace.correlation_key);
  for (const DescribedTable& table : profile.roles.tables) {
    for (const Column& column : table.columns) {
      if (column.varies && !table.read->from_json && column.quantity == Quantity::ratio) names.insert(column.header);
    }
  }
  // In a line of text, every decimal is left out.
  for (const Figure& figure : profile.document->tree ? std::vector<Figure>{} : profile.document->figures) {
    if (figure.cell.unit == Unit::none && figure.cell.value() != 0) names.insert(figure.label);
  }
  std::erase_if(names, [](const std::string& name) { return !may_be_setting(name); });
  return names;
}

}  // namespace tracegold
