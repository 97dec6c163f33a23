#include "checks/expect/expect_frame.hpp"

#include <fmt/format.h>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/expect/frame_check.hpp"

namespace tracegold {
namespace {

void report_missing_frame(FrameCheck& check) {
  if (!check.has_enough(check.count.samples, kFewestSamples, fmt::format("whether {} occurs", check.name))) return;
  check.fail(
      Rule::expect_count,
      fmt::format("{} should occur, but no stack with any weight has it.{}", check.name, check.hint_at(check.wanted)),
      "at least 1 time", "0");
}

void check_frame_absent(FrameCheck& check) {
  if (check.weight == Weight{}) {
    check.has_enough(check.count.samples, kFewestSamples, fmt::format("that {} is absent", check.name));
    return;
  }
  check.fail(Rule::expect_absent,
             fmt::format("{} should not occur, but weighs {}.", check.name, check.spell_weight(check.weight)),
             "not at all", check.spell_weight(check.weight));
}

void check_frame_inside(FrameCheck& check) {
  const std::vector<bool> outside = reached_without(check.graph, check.select(*check.wanted.inside));
  const std::vector<Weight> weights = subtree_weights(check.graph, check.measure);
  Instances strays;
  for (NodeIndex node = 0; node < check.graph.nodes.size(); ++node) {
    if (!check.frames[check.graph.nodes[node].function] || !outside[node] ||
        (check.graph.calls.empty() && weights[node] == Weight{}))
      continue;
    strays.add([&] {
      return Example{{"", check.graph.nodes[node].line},
                     check.graph.calls.empty() ? fmt::format("The stack {} is not, and weighs {}.",
                                                             in_quotes(join(stack_down_to(check.profile, node), " > ")),
                                                             check.spell_weight(weights[node]))
                                               : "A chain of calls reaches it from elsewhere."};
    });
  }
  strays.report(check.findings, Rule::expect_inside, Severity::error,
                fmt::format("{} should always be inside {}.{}", check.name, in_quotes(check.wanted.inside->name),
                            check.hint_at({check.wanted.inside})),
                check.profile.roles.stacks.complete ? "" : "This profiler can cut off or lose callers.");
}

void check_frame_calls(FrameCheck& check) {
  const auto counts = std::ranges::find(check.graph.measures, "calls", &CallGraph::Measure::name);
  if (check.graph.calls.empty() && counts == check.graph.measures.end())
    check.refuse("This profile has stacks, and does not count calls.");
  std::uint64_t calls = 0;
  for (NodeIndex node = 0; check.graph.calls.empty() && node < check.graph.nodes.size(); ++node) {
    if (check.frames[check.graph.nodes[node].function])
      calls += static_cast<std::uint64_t>(approximately(counts->self[node]));
  }
  for (const CallGraph::Call& call : check.graph.calls)
    calls += check.frames[check.graph.nodes[call.callee].function] ? call.count : 0;
  if (calls == *check.wanted.calls) return;
  check.fail(Rule::expect_count,
             fmt::format("{} should be called {}, but is called {}.{}", check.name,
                         counted(*check.wanted.calls, "time"), counted(calls, "time"), check.hint_at(check.wanted)),
             std::to_string(*check.wanted.calls), std::to_string(calls));
}

Findings check_frame_keys(const FrameExpectation& wanted, const Profile& profile, const RuleContext& context) {
  std::optional<Profile> with_samples;
  if (wanted.measure == kSamplesMeasure) add_implied_measure(with_samples.emplace(profile), wanted.measure);
  FrameCheck check(wanted, with_samples ? *with_samples : profile);
  if (wanted.absent) {
    check_frame_absent(check);
  } else if (!wanted.is_total) {
    if (wanted.share) check_frame_share(check);
    if (wanted.ratio) check_frame_ratio(check);
    const bool occurs = check.weight != Weight{};
    const bool may_expect_zero = wanted.weight || wanted.calls || wanted.share;
    if (!occurs && !may_expect_zero && check.findings.empty()) report_missing_frame(check);
    if (wanted.rank && occurs) check_frame_rank(check);
    if (wanted.inside) check_frame_inside(check);
    if (wanted.calls) check_frame_calls(check);
  }
  check_frame_weights(check, context);
  return std::move(check.findings);
}

}  // namespace

void check_frame_expectation(const FrameExpectation& expectation, const Profile& profile, const RuleContext& context,
                             Verdict& verdict) {
  Findings findings =
      profile.document->calls
          ? check_frame_keys(expectation, profile, context)
          : Findings{
                error(Rule::case_selector, {},
                      R"(A frame or total is expected, but the output has no stacks. Expect an "event" or a "row".)")};
  for (Finding& finding : findings) finding.stated_line = expectation.line;
  append(verdict.findings, std::move(findings), profile.file);
  ++verdict.looked_at["expect"];
}

}  // namespace tracegold
