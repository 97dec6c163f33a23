#include "checks/expectation.hpp"

namespace tracegold {

std::uint32_t line_of(const Expectation& expectation) {
  return std::visit([](const auto& wanted) { return wanted.line; }, expectation);
}

bool needs_run(const Expectation& expectation) {
  const auto is_run = [](const std::optional<Bound>& bound) { return bound && bound->is_run; };
  if (const auto* match = std::get_if<MatchExpectation>(&expectation)) return is_run(match->min) || is_run(match->max);
  if (const auto* frame = std::get_if<FrameExpectation>(&expectation))
    return is_run(frame->weight) || is_run(frame->min) || is_run(frame->max);
  const auto* query = std::get_if<QueryExpectation>(&expectation);
  return query != nullptr && query->needs_run;
}

bool can_fail(const Expectation& expectation) {
  const auto limits_count = [](const auto& wanted) { return wanted.at_least != 0U || wanted.at_most; };
  if (const auto* match = std::get_if<MatchExpectation>(&expectation))
    return limits_count(*match) || match->min || match->max || !match->inside.empty();
  const auto* line = std::get_if<LineExpectation>(&expectation);
  return line == nullptr || limits_count(*line);
}

void check_expectation(const Expectation& expectation, const Profile& profile, std::string_view text,
                       const RuleContext& context, Verdict& verdict) {
  if (!can_fail(expectation)) return;
  if (const auto* match = std::get_if<MatchExpectation>(&expectation)) check_matches(*match, profile, context, verdict);
  if (const auto* frame = std::get_if<FrameExpectation>(&expectation))
    check_frame_expectation(*frame, profile, context, verdict);
  if (const auto* line = std::get_if<LineExpectation>(&expectation)) check_lines(*line, text, verdict);
}

}  // namespace tracegold
