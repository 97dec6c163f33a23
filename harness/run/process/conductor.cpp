#include "run/process/conductor.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "run/clocks/events.hpp"

namespace tracegold {
namespace {

using ThreadState = clocks::Thread::State;

// A thread that works this long without reading a clock may be spinning until a sleeper wakes. Each time halves it, so
// that a program which often does so is held up by twice this in all.
constexpr std::int64_t kFirstPatienceNs = 2'000'000'000;
// By then the kernel shows a thread that is due as running, unless it is blocked on something else, or gone.
constexpr std::int64_t kLongestWakingNs = 20'000'000;
constexpr std::int64_t kShortestRestNs = 20'000;
constexpr std::int64_t kLongestBusyRestNs = 5'000'000;
constexpr std::int64_t kLongestRestNs = 50'000'000;

std::int64_t real_ns() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

}  // namespace

struct Conductor::Deadline {
  std::int64_t at_ns = clocks::kNeverNs;
  std::int64_t real_ns = clocks::kNeverNs;
  clocks::Thread* thread = nullptr;
  clocks::Timer* timer = nullptr;
};

Conductor::Conductor(clocks::SharedState& shared) : shared_(shared), thread_([this] { conduct(); }) {}

Conductor::~Conductor() {
  stops_ = true;
  ++shared_.changes;
  clocks::wake(::syscall, shared_.changes);
  thread_.join();
}

void Conductor::add_keeper(int id) {
  const std::lock_guard lock(tree_lock_);
  tree_.add_keeper(id);
}

std::chrono::nanoseconds Conductor::since_last_read() const {
  return std::chrono::nanoseconds(real_ns() - real_last_read_ns_);
}

// Of equal ones, a timer's comes first, so that it fires inside the sleep. Then that of the older thread.
Conductor::Deadline Conductor::next_deadline() const {
  Deadline next;
  for (clocks::Timer& timer : shared_.timers) {
    const std::int64_t at = timer.deadline_ns;
    if (timer.process != 0 && !clocks::counts_cpu(timer.clock) && at < next.at_ns)
      next = {at, timer.real_deadline_ns, nullptr, &timer};
  }
  for (clocks::Thread& thread : shared_.threads) {
    if (thread.state != ThreadState::waiting) continue;
    const std::int64_t at = thread.deadline_ns;
    if (at < next.at_ns || (at == next.at_ns && next.thread != nullptr && thread.id < next.thread->id))
      next = {at, thread.real_deadline_ns, &thread};
  }
  return next;
}

// Threads that wake one another can each be asleep at the moment of looking, so it looks twice.
bool Conductor::is_quiet() {
  std::set<int> spinning;
  std::set<int> in_turns;
  for (const clocks::Thread& thread : shared_.threads) {
    const ThreadState state = thread.state;
    if (state == ThreadState::due && real_ns() < thread.real_next_look_ns + kLongestWakingNs) return false;
    if (thread.spins) spinning.insert(thread.id);
    if (state == ThreadState::waiting) in_turns.insert(thread.id);
  }
  const std::lock_guard lock(tree_lock_);
  const auto look = [&] {
    auto sleepers = tree_.sleepers(spinning);
    for (size_t i = 0; sleepers && i < sleepers->size(); ++i) {
      if (in_turns.contains((*sleepers)[i].thread)) (*sleepers)[i].times_blocked = 0;
    }
    return sleepers;
  };
  const auto first = look();
  return first && first == look();
}

void Conductor::fire(clocks::Timer& timer) {
  const int process = timer.process;
  const int target = timer.target;
  if (const std::lock_guard lock(tree_lock_); !tree_.has(process)) {
    timer.deadline_ns = clocks::kNeverNs;
    return;
  }
  const auto is_pending = [&] { return is_signal_pending(target != 0 ? target : process, timer.signal); };
  if (!clocks::expire(::syscall, shared_, timer, shared_.now_ns, real_ns(), is_pending)) return;
  siginfo_t signal = clocks::signal_of(shared_, timer);
  if (target != 0) {
    ::syscall(SYS_rt_tgsigqueueinfo, process, target, signal.si_signo, &signal);
  } else {
    ::syscall(SYS_rt_sigqueueinfo, process, signal.si_signo, &signal);
  }
}

void Conductor::release(const Deadline& deadline) {
  if (deadline.thread == nullptr || !deadline.thread->asks) clocks::raise_to(shared_.now_ns, deadline.at_ns);
  if (deadline.timer != nullptr) return fire(*deadline.timer);
  clocks::raise_to(deadline.thread->real_next_look_ns, real_ns());
  ThreadState waiting = ThreadState::waiting;
  deadline.thread->state.compare_exchange_strong(waiting, ThreadState::due);
  clocks::wake(::syscall, deadline.thread->state);
}

void Conductor::conduct() {
  std::int64_t patience_ns = kFirstPatienceNs;
  std::int64_t waited_ns = 0;  // for quiet, with something to do
  std::int64_t last_look_ns = real_ns();
  std::int64_t last_time_ns = 0;
  std::uint64_t last_reads = 0;
  while (!stops_) {
    const std::uint32_t changes = shared_.changes;
    const std::int64_t now = real_ns();
    const std::int64_t time_ns = shared_.now_ns;
    const std::int64_t passed_ns = now - std::exchange(last_look_ns, now);
    const std::uint64_t reads = shared_.reads_since_sleep;
    if (std::exchange(last_reads, reads) != reads) real_last_read_ns_ = now;

    const Deadline next = next_deadline();
    const bool is_due = next.at_ns <= time_ns;
    const bool has_paused = std::ranges::any_of(
        shared_.threads, [](const clocks::Thread& one) { return one.state == ThreadState::paused; });
    // A wait also takes its real time, since what it waits for may come from outside the run.
    const bool has_work = is_due || has_paused || next.real_ns <= now;
    // While reads move the time, a deadline comes by itself.
    if (std::exchange(last_time_ns, time_ns) != time_ns && !has_paused) waited_ns = 0;
    std::int64_t rest_ns = std::min(next.real_ns - now, kLongestRestNs);
    if (has_work) {
      waited_ns += std::min(passed_ns, kLongestBusyRestNs);
      const bool quiet = is_quiet();
      if (quiet && (shared_.changes != changes || shared_.now_ns != time_ns)) continue;
      if (quiet || waited_ns > patience_ns) {
        if (!quiet) {
          shared_.has_overtaken = true;
          patience_ns /= 2;
        }
        waited_ns = 0;
        if (is_due || !has_paused) {
          release(next);
          continue;
        }
        for (clocks::Thread& thread : shared_.threads) {
          if (ThreadState paused = ThreadState::paused;
              thread.state.compare_exchange_strong(paused, ThreadState::running))
            clocks::wake(::syscall, thread.state);
        }
        continue;
      }
      rest_ns = std::clamp(waited_ns / 16, kShortestRestNs, kLongestBusyRestNs);
    }
    const timespec rest{0, rest_ns};
    clocks::await(::syscall, shared_.changes, changes, &rest);
  }
}

}  // namespace tracegold
