// What both the library and the conductor do with the shared state: wake one another, and let a timer expire.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <climits>
#include <ctime>

#include "run/clocks/shared_state.hpp"

namespace tracegold::clocks {

// The system call, by a way that is not scripted.
using SystemCall = long (*)(long, ...) noexcept;

template <class Word>
void wake(SystemCall call, std::atomic<Word>& word) {
  call(SYS_futex, &word, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

template <class Word>
long await(SystemCall call, std::atomic<Word>& word, Word seen, const timespec* limit) {
  return call(SYS_futex, &word, FUTEX_WAIT, static_cast<std::uint32_t>(seen), limit, nullptr, 0);
}

inline void raise_to(std::atomic<std::int64_t>& time, std::int64_t at_least) {
  for (std::int64_t seen = time; seen < at_least && !time.compare_exchange_weak(seen, at_least);) {
  }
}

inline bool counts_cpu(Clock clock) { return clock == Clock::process_cpu || clock == Clock::thread_cpu; }

// Moves a timer on if its deadline has come. Returns whether its signal is now to be sent. As in the kernel, one whose
// last signal is still pending only counts an overrun.
template <class IsPending>
bool expire(SystemCall call, SharedState& shared, Timer& timer, std::int64_t now_ns, std::int64_t real_ns,
            const IsPending& is_pending) {
  std::int64_t deadline = timer.deadline_ns;
  if (deadline > now_ns) return false;
  const std::int64_t interval = timer.interval_ns;
  const std::int64_t times = interval == 0 ? 1 : 1 + (now_ns - deadline) / interval;
  if (!timer.deadline_ns.compare_exchange_strong(deadline, interval == 0 ? kNeverNs : deadline + times * interval))
    return false;
  timer.real_deadline_ns = real_ns + interval;
  ++shared.expiries;
  const bool is_first = timer.expiries.fetch_add(times) == 0;
  if (timer.signal == 0) {
    ++shared.news;
    wake(call, shared.news);
    return false;
  }
  const bool is_merged = !is_first && is_pending();
  timer.overruns = static_cast<int>(std::min<std::int64_t>(times + (is_merged ? timer.overruns.load() : -1), INT_MAX));
  return !is_merged;
}

inline siginfo_t signal_of(const SharedState& shared, const Timer& timer) {
  siginfo_t signal{};
  signal.si_signo = timer.signal;
  signal.si_code = SI_TIMER;
  signal.si_timerid = static_cast<int>(&timer - shared.timers.entries.data());
  signal.si_overrun = timer.overruns;
  signal.si_value = timer.value;
  return signal;
}

}  // namespace tracegold::clocks
