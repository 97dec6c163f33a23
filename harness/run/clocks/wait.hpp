// A wait that has a time limit. It really waits, so that other threads and processes get their turn.
#pragma once

#include <algorithm>
#include <cerrno>

#include "run/clocks/timeline.hpp"

namespace tracegold::clocks {

inline bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < kSecond;
}

class Wait {
 public:
  static Wait lasting(std::int64_t length_ns) { return {script_now(), length_ns}; }
  static Wait until(Clock clock, const timespec& deadline) {
    const std::int64_t now = script_now();
    return {now, to_ns(deadline) - shown_at(clock, now)};
  }

  [[nodiscard]] std::int64_t length_ns() const { return length_ns_; }
  [[nodiscard]] timespec real_deadline(clockid_t id) const { return to_timespec(real_now(id) + length_ns_); }

  // A wait that ran out took its length, and one that got what it waited for took no time. An interrupted one took
  // what it really took, or a caller that tries again under a timer's signals would never reach its deadline.
  // Returns what is left of the length.
  std::int64_t end(bool ran_out, bool interrupted) const {  // NOLINT(modernize-use-nodiscard)
    std::int64_t taken = ran_out ? length_ns_ : 0;
    if (interrupted) taken = std::min(real_now(CLOCK_MONOTONIC) - real_began_ns_, length_ns_);
    finish_sleep(began_ns_, taken);
    return length_ns_ - taken;
  }

 private:
  Wait(std::int64_t began_ns, std::int64_t length_ns)
      : began_ns_(began_ns), length_ns_(std::max<std::int64_t>(length_ns, 0)) {}

  std::int64_t began_ns_;
  std::int64_t length_ns_;
  std::int64_t real_began_ns_ = real_now(CLOCK_MONOTONIC);
};

// Calls `wait` with the deadline moved from the scripted clock to the real one. It returns an error's number, or -1
// and sets errno.
template <class Waiter>
auto wait_until(clockid_t id, const timespec* deadline, Waiter wait) {
  const std::optional<Clock> clock = clock_of(id);
  if (state == nullptr || !clock || !is_valid(deadline)) return wait(deadline);
  const Wait timed = Wait::until(*clock, *deadline);
  const timespec real = timed.real_deadline(id);
  const auto result = wait(&real);
  const auto error = result == -1 ? errno : result;
  timed.end(error == ETIMEDOUT, error == EINTR);
  return result;
}

}  // namespace tracegold::clocks
