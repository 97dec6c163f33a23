#include "base/text/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

// Two swapped letters are one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 0; i < a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (a[i] == b[j] ? 0 : 1)});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j])
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

// A few letters are part of anything by chance.
bool is_telling_part(std::string_view part, std::string_view whole) {
  constexpr size_t kShortestPart = 3;
  return part.size() >= kShortestPart && contains(whole, part);
}

}  // namespace

std::string suggest(std::string_view wrong, const std::vector<std::string>& candidates) {
  constexpr size_t kMostCompared = 100;
  constexpr size_t kLettersPerSlip = 3;
  const std::string wanted = lower_case(wrong.substr(0, kMostCompared));
  const std::string* nearest = nullptr;
  std::pair<bool, size_t> best;
  for (const std::string& candidate : candidates) {
    const std::string offered = lower_case(candidate.substr(0, kMostCompared));
    const size_t distance = edit_distance(wanted, offered);
    const bool completes = is_telling_part(wanted, offered);
    const bool is_near =
        completes || is_telling_part(offered, wanted) || distance <= (wanted.size() + 1) / kLettersPerSlip;
    if (offered.empty() || !is_near || (nearest != nullptr && std::pair(!completes, distance) >= best)) continue;
    nearest = &candidate;
    best = {!completes, distance};
  }
  return nearest != nullptr ? fmt::format(" Did you mean {}?", in_quotes(*nearest)) : "";
}

}  // namespace tracegold
