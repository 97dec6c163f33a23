// stack.session: the samples stand for more time than there was, or for another period than the file states.
// stack.period: only some stacks are at odds with that period.
// And clock.mixed, for the start of a session that has no trace.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "checks/role_advice.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {
namespace {

// A timer that is calibrated in a hurry is off by a per cent or two.
constexpr double kRateSlack = 1.05;
// A thread's first and last samples each stand for a whole period.
constexpr double kEdgeSamples = 2;
// For a file from an unknown machine. Few have more cores than the first, and next to none more than the second.
constexpr double kManyCores = 192;
constexpr double kMostCores = 2048;
// A unit slip is named only where the samples would then cover this much of the time, or more.
constexpr double kLeastCoverage = 0.1;

double seconds_of(Weight weight, const MeasureKind& kind) { return approximately(weight) * size_of(kind.unit); }

// Scripted clocks do not drive a sampler's timer, so such a run says nothing of how long it was sampled.
const RunWindow* real_run(const Profile& profile, const RuleContext& context) {
  return context.run && context.run->scripted.empty() && !profile.roles.trace.made_up_times ? &*context.run : nullptr;
}

unsigned cores_of(const RunWindow& run) {
  return run.cores > 0 ? run.cores : std::max(1U, std::thread::hardware_concurrency());
}

struct Room {
  double seconds;
  double slack;  // in seconds
  std::string_view name;
  const RunWindow* run;  // null for the session
};

// Returns whether the weights may be right.
bool check_room(const Profile& profile, size_t index, const Room& room, const Thresholds& thresholds,
                Verdict& verdict) {
  const CallGraph& graph = *profile.document->calls;
  const CallGraph::Measure& measure = graph.measures[index];
  const MeasureKind& kind = profile.roles.stacks.measures[index];
  // Any number of threads can wait at once, so only CPU time has a bound where they are not named.
  const bool by_cores = graph.threads.empty();
  if (by_cores && measure.name != "cpu") return true;
  count_looked_at(verdict, Rule::stack_session, 1);
  const double cores = room.run != nullptr ? cores_of(*room.run) : kManyCores;
  const double lanes = by_cores ? cores : static_cast<double>(graph.threads.size());
  const double total = seconds_of(total_weight(graph, index), kind);
  const double lane = room.seconds * kRateSlack + room.slack + kEdgeSamples * seconds_of(kind.period, kind);
  if (total <= lane * lanes) return true;
  if (total >= in_seconds(thresholds.longest_total)) return false;  // number.sentinel reports it

  const bool guessed = by_cores && room.run == nullptr;
  const std::string limit = guessed ? fmt::format("That would take {:.0f} busy cores", total / room.seconds)
                                    : fmt::format("{} had {}", by_cores ? "The machine" : "The profile",
                                                  counted(static_cast<size_t>(lanes), by_cores ? "core" : "thread"));
  Finding finding =
      error(Rule::stack_session, {},
            fmt::format("The weights of {} add up to {}, but {} lasted only {}.\n{}.{}\n"
                        "Check the unit of the weights and the period, and look for samples that are written twice.{}",
                        in_quotes(measure.name), spell_seconds(total), room.name, spell_seconds(room.seconds), limit,
                        unit_slip_hint(exactly(total), {room.seconds * kLeastCoverage, lane * lanes}),
                        room.run != nullptr ? fmt::format("\n{}", advice_on_foreign_times()) : ""));
  if (guessed && total <= lane * kMostCores) finding.severity = Severity::warning;
  verdict.findings.push_back(std::move(finding));
  return verdict.findings.back().severity == Severity::warning;
}

// Some profiles state a count beside each time, and work the time out from it. That shows where half of the stacks
// have just that product, or all have whole periods. Times that were measured have neither.
void check_products(const Profile& profile, size_t index, Verdict& verdict) {
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = profile.roles.stacks.measures[index];
  // A period of a few units divides measured times too.
  constexpr Weight kFewUnits = whole_weight(100);
  if (implied_samples(graph) || kind.period < kFewUnits) return;
  size_t stacks = 0;
  bool are_whole_periods = true;
  Instances wrong;
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const Weight time = graph.measures[index].self[node];
    const std::uint64_t samples = graph.nodes[node].samples;
    if (samples == 0 && time == Weight{}) continue;
    ++stacks;
    const bool is_whole = time.trillionths % kind.period.trillionths == 0;
    are_whole_periods = are_whole_periods && is_whole && time != Weight{};
    if (is_whole && time.trillionths / kind.period.trillionths == samples) continue;
    wrong.add([&] {
      return Example{{"", graph.nodes[node].line},
                     fmt::format("{} has {}, but weighs {}.", spell_stack(profile, node), counted(samples, "sample"),
                                 spell_seconds(seconds_of(time, kind)))};
    });
  }
  if (!are_whole_periods && wrong.count() * 2 > stacks) return;
  count_looked_at(verdict, Rule::stack_period, stacks);
  wrong.report(verdict.findings, Rule::stack_period, Severity::error,
               fmt::format("The weight of {} is not the number of samples times the period of {}, in {} of {}.",
                           in_quotes(graph.measures[index].name), spell_seconds(seconds_of(kind.period, kind)),
                           wrong.count(), counted(stacks, "stack")),
               "Add to a stack's count and to its time in one place.");
}

// Where every sample weighs the same, that is the period. Weights that were measured only tend towards it.
void check_period(const Profile& profile, size_t index, Verdict& verdict) {
  constexpr double kRounding = 0.01;
  // A sampler of wall time that books CPU time may give a sample far less than its period, but not this little.
  constexpr double kLeastShareOfPeriod = 0.005;
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = profile.roles.stacks.measures[index];
  const double period = seconds_of(kind.period, kind);
  // Bare weights are taken for counts of samples, which they are not if a case gives them a unit.
  if (!graph.counts_samples || period <= 0 || kind.unit != graph.measures[index].kind.unit) return;
  std::optional<Interval> each;
  // Threads that are sampled together have one mean and one number of samples, whatever each sample weighs.
  std::optional<std::uint64_t> first_count;
  bool counts_differ = false;
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    if (graph.nodes[node].samples == 0) continue;
    const double mean =
        seconds_of(graph.measures[index].self[node], kind) / static_cast<double>(graph.nodes[node].samples);
    each = each ? Interval{std::min(each->low, mean), std::max(each->high, mean)} : exactly(mean);
    first_count = first_count.value_or(graph.nodes[node].samples);
    counts_differ = counts_differ || first_count != graph.nodes[node].samples;
  }
  if (!each || each->high <= 0) return;
  if (!counts_differ) return check_products(profile, index, verdict);
  count_looked_at(verdict, Rule::stack_session, 1);
  const bool alike = each->high <= each->low * (1 + kDoubleNoise);
  if (alike ? overlap(*each, widened(exactly(period), kRounding)) : each->high >= period * kLeastShareOfPeriod)
    return check_products(profile, index, verdict);
  verdict.findings.push_back((alike ? error : warning)(
      Rule::stack_session, {},
      fmt::format("Each sample of {} weighs {}{}, but the period is stated as {}.{}\n"
                  "Turn samples into time with the period that the timer really has.",
                  in_quotes(graph.measures[index].name), alike ? "" : "at most ", spell_seconds(each->high),
                  spell_seconds(period), unit_slip_hint(exactly(each->high), widened(exactly(period), kRounding)))));
}

// Samples that have times go on to the end of their session, since such samplers record idle time too. Those past its
// end are clock.mixed.
void check_last_sample(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  // With fewer, one late sample or a pause before the stop decides.
  constexpr size_t kFewSamples = 20;
  if (!profile.trace || !profile.trace->session) return;
  const Trace& trace = *profile.trace;
  Time last = trace.session->begin;
  size_t samples = 0;
  for (const Event& event : trace.events) {
    if (!event.timed || !trace.tracks[event.track].sampled) continue;
    last = std::max(last, event.start());
    ++samples;
  }
  if (samples < kFewSamples) return;
  count_looked_at(verdict, Rule::stack_session, 1);
  const Time covered = last - trace.session->begin;
  const Time length = trace.session->end - trace.session->begin;
  // A loaded machine can hold up the stop, but hardly for a hundred times the session.
  constexpr int kFarShort = 100;
  // It may hold it up for a while, though: by default, a second.
  const Time longest_stop = context.thresholds.late_end * 4;
  const bool far_short = covered * kFarShort < length;
  if (!far_short && (covered * 2 >= length || length - covered <= longest_stop)) return;
  verdict.findings.push_back((far_short ? error : warning)(
      Rule::stack_session, {trace.path},
      fmt::format("The samples end after {}, but their session lasts {}.{}\n"
                  "Check the unit of their times, and look for samples that were lost.",
                  spell(covered), spell(length),
                  unit_slip_hint(exactly(in_seconds(covered)), {in_seconds(length) / 2, in_seconds(length)}))));
}

}  // namespace

void check_stack_session(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.document->calls) return;
  check_last_sample(profile, context, verdict);
  std::vector<Room> rooms;
  const auto duration = stated_duration(profile);
  const bool has_session = duration && *duration > Time{} && *duration < context.thresholds.longest_total;
  if (has_session)
    rooms.push_back({in_seconds(*duration), in_seconds(context.thresholds.clock_slack), "the session", nullptr});
  if (const RunWindow* run = real_run(profile, context)) {
    const Room whole{in_seconds(std::max(elapsed(*run), run->system.end - run->system.begin)),
                     in_seconds(context.thresholds.late_end), "the run", run};
    count_looked_at(verdict, Rule::stack_session, has_session ? 1 : 0);
    if (has_session && rooms[0].seconds > whole.seconds * kRateSlack + whole.slack) {
      return verdict.findings.push_back(
          error(Rule::stack_session, {},
                fmt::format("The session is stated to last {}, but the run took only {}.{}\n{}", spell(*duration),
                            spell_seconds(whole.seconds),
                            unit_slip_hint(exactly(rooms[0].seconds), {whole.seconds * kLeastCoverage, whole.seconds}),
                            advice_on_foreign_times())));
    }
    rooms.insert(rooms.begin(), whole);
  }
  for (size_t i = 0; i < profile.roles.stacks.measures.size(); ++i) {
    const MeasureKind& kind = profile.roles.stacks.measures[i];
    if (dimension(kind.unit) != Dimension::time || kind.may_be_signed ||
        !profile.document->calls->measures[i].oddities.empty())
      continue;
    const auto fits = [&](const Room& room) { return check_room(profile, i, room, context.thresholds, verdict); };
    if (std::ranges::all_of(rooms, fits)) check_period(profile, i, verdict);
  }
}

void check_stack_start(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  // Some profilers state the start in whole seconds.
  constexpr Time kSlack = kSecond;
  const RunWindow* run = real_run(profile, context);
  if (run == nullptr || profile.trace || !profile.document->calls || !profile.document->calls->wall_start) return;
  count_looked_at(verdict, Rule::clock_mixed, 1);
  const Time start = *profile.document->calls->wall_start;
  const Time slack = std::max(kSlack, context.thresholds.clock_slack);
  const Time offset = outside(run->system, start);
  if (magnitude(offset) <= slack) return;
  const std::string cause = magnitude(outside(run->steady, start)) <= slack
                                ? " It fits the steady clock, where the system clock is meant."
                                : unit_slip_hint(exactly(in_seconds(start)), {in_seconds(run->system.begin - slack),
                                                                              in_seconds(run->system.end + slack)});
  verdict.findings.push_back(
      error(Rule::clock_mixed, {},
            fmt::format("The profile says that it started {} {} the run.{}\n{}", spell(magnitude(offset)),
                        offset < Time{} ? "before" : "after", cause, advice_on_foreign_times())));
}

}  // namespace tracegold
