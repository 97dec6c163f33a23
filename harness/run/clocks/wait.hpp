// A wait that has a time limit. It runs out when the conductor says that the script's time has reached its deadline.
#pragma once

#include <algorithm>
#include <cerrno>

#include "run/clocks/events.hpp"
#include "run/clocks/timeline.hpp"

namespace tracegold::clocks {

inline bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < kSecond;
}

void tell_conductor();

// Whether some thread's deadline has come.
bool is_anyone_due();

// Returns once all other threads have done what is due, and wait again. With a limit, no later than after that long.
void pause_for_others(std::int64_t real_limit_ns = kNeverNs);

bool is_anyone_paused();

// Waits until all other threads wait. Fails where one of them reads a clock first, or at the limit.
bool ask_for_floor(std::int64_t real_limit_ns);

// Tells those who wait on this condition variable that they may have missed a signal between two turns.
void note_signal(const void* condition);

class Wait {
 public:
  explicit Wait(std::int64_t length_ns, const void* condition = nullptr);
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait();

  // Only the kernel knows whether the awaited thing has come, so the real wait is made in short turns. Returns how
  // long the next may be, and nothing once the wait has run out.
  std::optional<std::int64_t> next_turn_ns();
  [[nodiscard]] bool may_have_been_signalled() const { return has_condition_ && thread_.condition == 0; }

  // For a wait on nothing else. Returns whether it ran out, as opposed to being interrupted by a signal.
  bool sleep();

  void note_interruption();
  [[nodiscard]] std::int64_t left_ns() const { return std::max<std::int64_t>(deadline_ns_ - state->now_ns, 0); }

 private:
  Thread& thread_ = own_thread();
  // A signal handler may wait inside another wait.
  Thread::State outer_state_ = thread_.state;
  std::int64_t outer_deadline_ns_ = thread_.deadline_ns;
  std::int64_t outer_real_deadline_ns_ = thread_.real_deadline_ns;
  std::int64_t began_ns_ = state->now_ns;
  std::int64_t deadline_ns_;
  std::int64_t real_began_ns_ = real_now(CLOCK_MONOTONIC);
  bool has_condition_;
  bool was_cut_short_ = true;  // by what it waited for
  bool is_first_turn_ = true;
};

// Calls `turn` with ever new limits while it gives `ran_out`. It returns an error's number, or -1 and sets errno.
// Where the condition was signalled between two turns, the result is 0: a spurious wake-up is allowed, a lost one is
// not.
template <class Turn>
auto wait_in_turns(std::int64_t length_ns, const Turn& turn, int ran_out = ETIMEDOUT, const void* condition = nullptr) {
  Wait wait(length_ns, condition);
  decltype(turn(0)) result{};
  while (const std::optional<std::int64_t> limit_ns = wait.next_turn_ns()) {
    result = turn(*limit_ns);
    const auto error = result == -1 ? errno : result;
    if (result == -1 && error == EINTR) wait.note_interruption();
    if (error != ran_out) break;
    if (wait.may_have_been_signalled()) return decltype(result){};
  }
  return result;
}

// `wait` takes a deadline of the real clock.
template <class Waiter>
auto wait_until(clockid_t id, const timespec* deadline, const Waiter& wait, int ran_out = ETIMEDOUT,
                const void* condition = nullptr) {
  const std::optional<Clock> clock = clock_of(id);
  if (state == nullptr || !clock || counts_cpu(*clock) || !is_valid(deadline)) return wait(deadline);
  const auto turn = [&](std::int64_t limit_ns) {
    const timespec real = to_timespec(real_now(id) + limit_ns);
    return wait(&real);
  };
  return wait_in_turns(to_ns(*deadline) - shown_on(*clock), turn, ran_out, condition);
}

// `wait` takes a real length.
template <class Waiter>
auto wait_for(const timespec* length, const Waiter& wait, int ran_out) {
  if (state == nullptr || !is_valid(length) || to_ns(*length) == 0) return wait(length);
  const auto turn = [&](std::int64_t limit_ns) {
    const timespec real = to_timespec(limit_ns);
    return wait(&real);
  };
  return wait_in_turns(to_ns(*length), turn, ran_out);
}

}  // namespace tracegold::clocks
