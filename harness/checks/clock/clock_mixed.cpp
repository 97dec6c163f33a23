// clock.mixed: some events are timed by another clock, or in another unit, than the rest.
#include <fmt/format.h>

#include <algorithm>

#include "base/numbers/unit_slip.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/clock/clock_length.hpp"
#include "checks/clock/clock_reference.hpp"
#include "checks/clock/scripted_clocks.hpp"
#include "checks/clock/session_fit.hpp"
#include "checks/clock/stray_groups.hpp"
#include "checks/clock/stray_picture.hpp"
#include "checks/role_advice.hpp"

namespace tracegold {
namespace {

// A reading below this is taken for the time since a machine was started.
constexpr Time kLongestUptime = kYear * 5;

constexpr std::string_view kUseOneClock = "Read every timestamp through one function, on one clock and in one unit.";

bool is_near(Window window, Time time, Time slack) { return magnitude(outside(window, time)) <= slack; }

std::string unit_slip(Time start, Window window, Time slack) {
  // Near zero everything fits, so there a quotient has to be inside without any slack.
  const Time margin = start < window.begin || window.begin > kSecond ? slack : Time{};
  // In the larger unit, its last microsecond may have been rounded.
  const Time rounding = start < window.begin ? kMicrosecond : Time{};
  return std::string(trim(unit_slip_hint(in_seconds(Window{start - rounding, start + rounding}),
                                         in_seconds(Window{window.begin - margin, window.end + margin}))));
}

std::string likely_cause(const Profile& profile, const RuleContext& context, const ClockReference& reference,
                         Time start) {
  const Time origin = profile.roles.trace.origin;
  if (start == Time{} || start + origin == Time{}) return "Its time is zero, so it was probably never filled in.";
  const Time length = length_of(reference.window);
  const Time offset = magnitude(outside(reference.window, start));
  if (const std::string wrap = name_wrap(offset, length); !wrap.empty())
    return fmt::format("The offset is {}, so a counter or an unsigned subtraction wrapped.", wrap);
  if (std::string slip = unit_slip(start, reference.window, reference.slack); !slip.empty()) return slip;
  if (offset < std::max(length, kSecond)) {
    return "The offset is small, as when two clocks are aligned badly or an event is left from another session.";
  }
  for (const Time reading : {start + origin, start}) {
    if (context.run && is_near(context.run->steady, reading, kSecond))
      return "Its time fits the steady clock during this run.";
    if (context.run && is_near(context.run->system, reading, kSecond))
      return "Its time fits the system clock during this run.";
    if (is_near({Time{}, length}, reading, kSecond)) return "Its time seems to count from the start of the session.";
  }
  const bool others_are_dates = is_date(reference.window.begin + origin);
  if (is_date(start) && is_date(reference.window.begin))
    return "Its time is a date, as the others are, so the clock was probably set or the event is from another session.";
  if (is_date(start)) return "Its time reads as a date, so it probably comes from the system clock.";
  if (const Time reading = start < Time{} ? start + origin : start; reading > Time{} && reading < kLongestUptime) {
    return fmt::format("Its time reads as an uptime of {}, so it probably comes from the steady clock{}.",
                       spell(reading), others_are_dates ? ", and the others from the system clock" : "");
  }
  return "Its time fits no clock that is known here.";
}

// Strays may have several causes. This is that of the most.
std::string main_cause(const Profile& profile, const RuleContext& context, const ClockReference& reference,
                       const StrayGroups::Alike& most, size_t strays) {
  std::string cause = likely_cause(profile, context, reference, most.start);
  if (strays == 1) return cause;
  std::string standing = most.count == strays ? "typical of them" : fmt::format("typical of {} of them", most.count);
  if (most.count == 1) standing = "one of them";
  return fmt::format("{} is {}: {}{}", in_quotes(most.name), standing, lower_case(cause.substr(0, 1)), cause.substr(1));
}

bool report_strays(const Profile& profile, const RuleContext& context, const ClockReference& reference,
                   Verdict& verdict) {
  const Trace& trace = *profile.trace;

  const auto offset_of = [&](const Event& event) {
    const Time offset = outside(reference.window, event.start());
    const bool early = offset < Time{} && profile.roles.trace.labels[event.label].early;
    return magnitude(offset) > (early ? std::max(reference.slack, context.thresholds.device_early) : reference.slack)
               ? offset
               : Time{};
  };
  StrayGroups groups(trace);
  size_t strays = 0;
  Place first_place;

  size_t clocked = 0;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (is_clocked(profile, event)) {
      if (const Time offset = offset_of(event); offset != Time{}) {
        groups.add(event, offset);
        if (++strays == 1) first_place = place_of(trace, index);
      }
      ++clocked;
    }
    ++index;
  }
  if (strays == 0) return false;

  std::string hint = main_cause(profile, context, reference, groups.most_alike(), strays);
  const bool scripted = context.run && !context.run->scripted.empty();
  if (const std::string clocks = scripted ? name_scripted_clocks(profile, *context.run) : ""; !clocks.empty())
    hint = clocks;
  std::string advice(kUseOneClock);
  if (strays == clocked) advice += "\n" + advice_on_foreign_times();
  if (reference.severity == Severity::warning)
    hint += "\nIt may also be a long pause. Under tracegold run, the length of the run decides.";
  verdict.assumptions.push_back(
      fmt::format("the smallest clock offset that could show is {}, and from {} on every offset shows",
                  spell(reference.slack), spell(reference.window.end - reference.window.begin + reference.slack)));
  verdict.findings.push_back(
      {Rule::clock_mixed, reference.severity, first_place,
       fmt::format("{} of {} {} on another clock.{}\n{}\nReference: {}.\n{}", strays, counted(clocked, "event"),
                   strays == 1 ? "is" : "are", groups.spell_lines(), hint, reference.how, advice)});
  verdict.findings.back().names = groups.names();
  StrayPicture picture(trace);
  for (index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    if (is_clocked(profile, event)) picture.add(index, offset_of(event) != Time{}, length_of(reference.window));
  }
  verdict.findings.back().picture = picture.finish();
  return true;
}

// A span that ends after the process did has an end from another clock, or a duration in another unit.
void report_late_ends(const Profile& profile, const RuleContext& context, const ClockReference& reference,
                      Severity severity, Findings& findings) {
  const Trace& trace = *profile.trace;
  const Time latest = reference.window.end + std::max(reference.slack, context.thresholds.late_end);
  Instances late;
  EventIndex index = 0;
  for (const Event& event : trace.events) {
    if (event.end() > latest && is_clocked(profile, event) && !profile.roles.trace.unfinished.contains(index) &&
        event.duration() < context.thresholds.longest_call) {
      late.add([&] {
        const Interval room{0, in_seconds(reference.window.end - event.start())};
        return Example{place_of(trace, index),
                       fmt::format("{} lasts {} and ends {} late.{}", in_quotes(name_of(trace, index)),
                                   spell(event.duration()), spell(event.end() - reference.window.end),
                                   unit_slip_hint(exactly(in_seconds(event.duration())), room))};
      });
    }
    ++index;
  }
  late.report(findings, Rule::clock_mixed, severity,
              fmt::format("{} after {}.", late.count() == 1 ? "1 span ends" : counted(late.count(), "span") + " end",
                          reference.name),
              kUseOneClock);
}

}  // namespace

void check_clock_mixed(const Profile& profile, const RuleContext& context, Verdict& verdict) {
  if (!profile.trace) return;
  count_looked_at(verdict, Rule::clock_mixed, count_clocked(profile));
  const auto run = run_reference(profile, context);
  const auto session = session_reference(profile, context);
  const auto excess = find_excess_length(profile, context);
  if (excess && is_wrong_rate(profile, *excess, run))
    return verdict.findings.push_back(describe_rate(profile, *excess));
  if (run && report_strays(profile, context, *run, verdict)) return;
  if (session && report_strays(profile, context, *session, verdict)) return;
  // A session of more than a day has one of its own ends on another clock.
  if (!run && (!session || length_of(session->window) > kDay)) {
    auto cluster = cluster_reference(profile, context, verdict.findings);
    if (cluster && excess) cluster->severity = Severity::error;  // the run was too short for a pause
    if (cluster && report_strays(profile, context, *cluster, verdict)) return;
  }
  if (excess && !run) return verdict.findings.push_back(describe_jump(profile, *excess));
  if (!context.run && !session) report_outsized_spans(profile, context.thresholds, verdict.findings);
  const size_t before = verdict.findings.size();
  if (run) report_late_ends(profile, context, *run, Severity::error, verdict.findings);
  if (session && verdict.findings.size() == before)
    report_late_ends(profile, context, *session, Severity::warning, verdict.findings);
  if (verdict.findings.empty()) report_starts_below_zero(profile, context.thresholds, verdict.findings);
  if (verdict.findings.empty()) report_bare_session(profile, context, verdict.findings);
}

}  // namespace tracegold
