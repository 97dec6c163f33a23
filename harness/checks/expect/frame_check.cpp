#include "checks/expect/frame_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"
#include "model/stacks/labels.hpp"

namespace tracegold {

FrameCheck::FrameCheck(const FrameExpectation& expectation, const Profile& judged)
    : wanted(expectation),
      profile(judged),
      graph(*profile.document->calls),
      measure(find_measure(profile, wanted.measure, wanted.line)),
      kind(profile.roles.stacks.measures[measure]),
      count(count_samples(profile, measure)),
      total(total_weight(graph, measure)),
      frames(wanted.frame ? select(*wanted.frame) : FrameSet{}),
      weight(weight_of_choice(profile, measure, wanted)),
      name(spell_choice(wanted)) {
  const auto needs_stacks = [](const std::optional<SampleChoice>& other) { return other && other->needs_stacks(); };
  if (!graph.calls.empty() && (wanted.needs_stacks() || needs_stacks(wanted.of) || needs_stacks(wanted.to)))
    refuse(kOnlyCalls);
}

double FrameCheck::samples_in(Weight part) const {
  if (!is_sampled()) return kSamplesOfTimes;
  return total > Weight{} ? std::round(count.samples * approximately(part) / approximately(total)) : 0;
}

void FrameCheck::fail(Rule rule, std::string message, std::string expected, std::string actual) {
  const auto node =
      std::ranges::find_if(graph.nodes, [&](const CallGraph::Node& at) { return wanted.frame && frames[at.function]; });
  findings.push_back(error(rule, {"", node != graph.nodes.end() ? node->line : 0}, std::move(message)));
  findings.back().expected = std::move(expected);
  findings.back().actual = std::move(actual);
}

bool FrameCheck::has_enough(double samples, double needed, std::string_view question) {
  if (!is_sampled() || samples >= needed) return true;
  const double in_all = std::ceil(samples > 0 ? needed * count.samples / samples : needed);
  fail(Rule::case_samples,
       fmt::format("The profile has {}, too few to decide {}: {:.0f} are needed.\n{}",
                   counted(static_cast<size_t>(count.samples), "sample"), question, in_all, advice_on_samples(count)),
       fmt::format("{:.0f}", in_all), fmt::format("{:.0f}", count.samples));
  return false;
}

void FrameCheck::refuse(std::string message) const {
  throw Stop(error_stated_at(wanted.line, Rule::case_selector, std::move(message)));
}

std::optional<Amount> FrameCheck::step() const {
  if (kind.unit != Unit::none) return Amount{parse_decimal("1").value(), kind.unit};
  return wanted.period && wanted.period->unit != Unit::none ? wanted.period : std::nullopt;
}

std::string FrameCheck::spell_weight(Weight amount) const {
  if (const auto one = step(); one && dimension(one->unit) == Dimension::time)
    return spell_seconds(approximately(amount) * to_double(in_base_unit(*one)));
  return to_string(amount).append(symbol(kind.unit));
}

}  // namespace tracegold
