#include "base/findings/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tracegold {
namespace {

size_t count(const Report& report, Status status) {
  return static_cast<size_t>(std::ranges::count_if(report.results, [&](const Result& result) {
    return status_of(result) == status && (!result.is_aside || status != Status::passed);
  }));
}

}  // namespace

std::string spell(const Coverage& coverage) {
  std::string text;
  for (const auto& [rule, items] : coverage) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", rule, items);
  return text.empty() ? "syntax only" : text;
}

Status status_of(const Result& result) {
  if (std::ranges::any_of(result.findings, is_refusal)) return Status::broken;
  if (has_error(result.findings)) return Status::failed;
  return result.skip_reason.empty() ? Status::passed : Status::skipped;
}

std::string_view spell(Status status) {
  constexpr std::array<std::string_view, 4> kNames{"passed", "failed", "skipped", "broken"};
  return kNames.at(static_cast<size_t>(status));
}

std::string_view spell(Reaction reaction) {
  constexpr std::array<std::string_view, 5> kNames{"passed", "failed", "pinned", "unreached", "broken"};
  return kNames.at(static_cast<size_t>(reaction));
}

int exit_code(const Report& report) {
  constexpr int kAllSkipped = 77;  // what Automake and CTest's SKIP_RETURN_CODE expect
  if (count(report, Status::broken) > 0) return 2;
  if (count(report, Status::failed) > 0) return 1;
  return count(report, Status::passed) == 0 && count(report, Status::skipped) > 0 ? kAllSkipped : 0;
}

std::string summary(const Report& report) {
  const auto unchecked = static_cast<size_t>(std::ranges::count_if(report.results, &Result::unchecked));
  std::string text = fmt::format("{} passed, {} failed", count(report, Status::passed), count(report, Status::failed));
  const auto add = [&](size_t number, std::string_view word) {
    if (number > 0) text += fmt::format(", {} {}", number, word);
  };
  add(unchecked, "unchecked");
  add(count(report, Status::skipped), "skipped");
  add(count(report, Status::broken) - unchecked, "broken");
  return text;
}

}  // namespace tracegold
