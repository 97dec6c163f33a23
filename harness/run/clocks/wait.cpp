#include "run/clocks/wait.hpp"

#include <pthread.h>

#include <cstdlib>
#include <utility>

#include "run/clocks/interpose.hpp"

namespace tracegold::clocks {
namespace {

using State = Thread::State;

// Turns grow with the wait, so that a pool of idle threads costs little.
constexpr std::int64_t kShortestTurnNs = 200 * kMicrosecond;
constexpr std::int64_t kLongestTurnNs = 20 * kMillisecond;
constexpr std::int64_t kTurnsPerWait = 8;

// A wait that is begun again after each of many signals must still get to its end.
struct Interrupted {
  std::int64_t deadline_ns = 0;
  std::int64_t real_deadline_ns = 0;
};
PER_THREAD Interrupted interrupted;

void announce(std::int64_t deadline_ns) {
  for (std::int64_t seen = state->next_deadline_ns;
       seen > deadline_ns && !state->next_deadline_ns.compare_exchange_weak(seen, deadline_ns);) {
  }
}

std::int64_t earliest_deadline() {
  std::int64_t earliest = kNeverNs;
  for (const Thread& thread : state->threads) {
    if (thread.state == State::waiting) earliest = std::min(earliest, thread.deadline_ns.load());
  }
  return earliest;
}

void enter(Thread& thread, State next) {
  thread.state = next;
  if (next == State::waiting) announce(thread.deadline_ns);
  if (next == State::running) {
    ++state->changes;
  } else {
    tell_conductor();
  }
}

// Returns whether it was let go in time.
bool stay_in(Thread& thread, State held, std::int64_t real_limit_ns) {
  const std::int64_t began = real_now(CLOCK_MONOTONIC);
  for (std::int64_t left = real_limit_ns; thread.state == held && left > 0;
       left = real_limit_ns - (real_now(CLOCK_MONOTONIC) - began)) {
    const timespec limit = to_timespec(std::min(left, kSecond));
    await(real_syscall(), thread.state, held, &limit);
  }
  return thread.state != held;
}

}  // namespace

void tell_conductor() {
  ++state->changes;
  wake(real_syscall(), state->changes);
}

bool is_anyone_due() {
  if (state->now_ns < state->next_deadline_ns) return false;
  // That wait may be over. The second look finds one that was announced during the first.
  state->next_deadline_ns = earliest_deadline();
  announce(earliest_deadline());
  return state->now_ns >= state->next_deadline_ns;
}

void pause_for_others(std::int64_t real_limit_ns) {
  const KeptErrno kept;
  Thread& thread = own_thread();
  const State outer = thread.state;
  enter(thread, State::paused);
  stay_in(thread, State::paused, real_limit_ns);
  enter(thread, outer == State::paused ? State::running : outer);
}

bool is_anyone_paused() {
  return std::any_of(state->threads.begin(), state->threads.end(),
                     [](const Thread& one) { return one.state == State::paused; });
}

bool ask_for_floor(std::int64_t real_limit_ns) {
  if (is_anyone_paused()) return false;
  Thread& thread = own_thread();
  thread.asks = true;
  const Wait wait(1);
  const bool has_floor = stay_in(thread, State::waiting, real_limit_ns) && wait.left_ns() > 0 && !is_anyone_paused();
  thread.state = State::running;
  thread.asks = false;
  return has_floor;
}

void note_signal(const void* condition) {
  give_up_floor();
  if (state == nullptr || state->condition_waits.load(std::memory_order_relaxed) == 0) return;
  // A variable that processes share lies at the same place in a page for each.
  constexpr std::uintptr_t kPage = 4096;
  const auto address = reinterpret_cast<std::uintptr_t>(condition);
  for (Thread& thread : state->threads) {
    const std::uintptr_t awaited = thread.condition;
    const bool is_own = thread.process == main_thread().process;
    if (awaited != 0 && (is_own ? awaited == address : awaited % kPage == address % kPage)) thread.condition = 0;
  }
}

Wait::Wait(std::int64_t length_ns, const void* condition)
    : deadline_ns_(began_ns_ + std::max<std::int64_t>(length_ns, 0)), has_condition_(condition != nullptr) {
  if (deadline_ns_ == began_ns_) return;
  const bool resumes = std::abs(interrupted.deadline_ns - deadline_ns_) < kMillisecond;
  thread_.real_deadline_ns =
      std::min(real_began_ns_ + length_ns,
               resumes && interrupted.real_deadline_ns != 0 ? interrupted.real_deadline_ns : kNeverNs);
  interrupted = {};
  thread_.deadline_ns = deadline_ns_;
  thread_.real_next_look_ns = real_began_ns_;
  if (has_condition_) {
    thread_.condition = reinterpret_cast<std::uintptr_t>(condition);
    ++state->condition_waits;
  }
  enter(thread_, State::waiting);
}

Wait::~Wait() {
  if (deadline_ns_ == began_ns_) return;
  const KeptErrno kept;
  if (!was_cut_short_) log_sleep(began_ns_, deadline_ns_ - began_ns_ - left_ns());
  if (has_condition_) {
    thread_.condition = 0;
    --state->condition_waits;
  }
  thread_.state = State::running;
  thread_.deadline_ns = outer_deadline_ns_;
  thread_.real_deadline_ns = outer_real_deadline_ns_;
  enter(thread_, outer_state_);
}

std::optional<std::int64_t> Wait::next_turn_ns() {
  const bool is_first = std::exchange(is_first_turn_, false);
  if (deadline_ns_ == began_ns_ || thread_.state == State::due) {
    was_cut_short_ = false;
    return is_first ? std::optional<std::int64_t>(0) : std::nullopt;
  }
  const std::int64_t now = real_now(CLOCK_MONOTONIC);
  std::int64_t turn = std::min((now - real_began_ns_) / kTurnsPerWait, kLongestTurnNs);
  if (const std::int64_t left = thread_.real_deadline_ns - now; left > 0) turn = std::min(turn, left);
  turn = std::max(turn, kShortestTurnNs);
  thread_.real_next_look_ns = now + turn;
  return turn;
}

bool Wait::sleep() {
  const KeptErrno kept;
  was_cut_short_ = false;
  // With a limit, the kernel does not restart the call after a handler.
  constexpr timespec kVeryLong{1'000'000, 0};
  int before = 0;
  ::pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &before);  // NOLINT(cert-pos47-c,concurrency-*): as libc's sleep
  while (deadline_ns_ != began_ns_ && thread_.state == State::waiting &&
         (await(real_syscall(), thread_.state, State::waiting, &kVeryLong) == 0 || errno != EINTR)) {
  }
  ::pthread_setcanceltype(before, nullptr);
  if (left_ns() > 0) note_interruption();
  return left_ns() == 0;
}

void Wait::note_interruption() {
  was_cut_short_ = false;
  interrupted = {deadline_ns_, thread_.real_deadline_ns};
}

}  // namespace tracegold::clocks
