#include "run/staging.hpp"

namespace tracegold {
namespace {

Clock kind_of(ClockId clock) {
  if (clock == ClockId::realtime || clock == ClockId::tai) return Clock::system;
  return clock == ClockId::process_cpu || clock == ClockId::thread_cpu ? Clock::unknown : Clock::steady;
}

}  // namespace

RunWindow window_of(const ClockScript& script, const ClockLog& log) {
  const Time length = kNanosecond * log.elapsed_ns;
  const auto epoch = [&](ClockId clock) { return kNanosecond * script.epochs_ns[static_cast<size_t>(clock)]; };
  RunWindow run{{epoch(ClockId::realtime), epoch(ClockId::realtime) + length},
                {epoch(ClockId::monotonic), epoch(ClockId::monotonic) + length}};
  for (size_t i = 0; i < kClocks; ++i) {
    const auto clock = static_cast<ClockId>(i);
    const auto [before, after] = log.reads[i];
    const Time jump = script.jump ? kNanosecond * script.jump->by_ns[i] : Time{};
    // A profiler may count on from one reading by another clock, so each stretch is as long as the run.
    if (before > 0 || (after > 0 && jump == Time{}))
      run.scripted.push_back({kClockNames[i], kind_of(clock), {epoch(clock), epoch(clock) + length}});
    if (after > 0 && jump != Time{})
      run.scripted.push_back({kClockNames[i], kind_of(clock), {epoch(clock) + jump, epoch(clock) + jump + length}});
  }
  if (log.expiries == 0) run.liberties.insert(Liberty::no_timer_fired);
  if (log.reads_without_tick > 0) run.liberties.insert(Liberty::reads_took_no_time);
  if (log.has_overtaken) run.liberties.insert(Liberty::work_was_overtaken);
  return run;
}

}  // namespace tracegold
