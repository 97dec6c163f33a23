#include "run/clocks/timeline.hpp"

#include <algorithm>

#include "run/clocks/interpose.hpp"

namespace tracegold::clocks {

SharedState* state = nullptr;

namespace {

// A worker that sees the same time this often is waiting for it to move, and would wait for ever.
constexpr std::uint32_t kMostReadsOfOneTime = 10'000;
// Asking the kernel at every read would cost more than all the rest.
constexpr std::uint64_t kReadsPerRealTime = 16;

struct Thread {
  enum class Role : std::uint8_t { unknown, main, worker };
  Role role = Role::unknown;
  bool spins = false;  // how far it has got is then chance, so its time is neither logged nor handed over
  std::uint32_t reads_of_one_time = 0;
  std::int64_t own_ns = 0;
  std::int64_t cpu_ns = 0;
};

PER_THREAD Thread thread;
std::atomic<int> workers;
std::atomic<std::int64_t> main_cpu_ns;

bool is_main() {
  if (thread.role == Thread::Role::unknown)
    thread.role = kernel(SYS_gettid) == kernel(SYS_getpid) ? Thread::Role::main : Thread::Role::worker;
  return thread.role == Thread::Role::main;
}

void raise_shared_time(std::int64_t to_ns) {
  std::int64_t seen = state->now_ns.load();
  while (seen < to_ns && !state->now_ns.compare_exchange_weak(seen, to_ns)) {
  }
}

// Which worker of a pool gets a task is chance, so only a lone worker's reads take time. Its reads of the cycle counter
// do not: OpenBLAS's worker spins on that counter until work comes, and Abseil's locks read it when they are contended.
std::int64_t tick_as_worker(Clock clock) {
  const std::int64_t now = script_now();
  const bool ticks = clock != Clock::cycles && workers.load() <= 1;
  if (ticks || now != thread.own_ns) thread.reads_of_one_time = 0;
  if (!ticks && ++thread.reads_of_one_time >= kMostReadsOfOneTime) thread.spins = true;
  return thread.own_ns = now + (ticks || thread.spins ? state->tick_ns : 0);
}

std::int64_t tick(Clock clock) {
  thread.cpu_ns += state->tick_ns;
  if (!is_main()) return tick_as_worker(clock);
  main_cpu_ns.store(thread.cpu_ns, std::memory_order_relaxed);
  return state->now_ns.fetch_add(state->tick_ns) + state->tick_ns;
}

std::int64_t counted_by(Clock clock, std::int64_t script_ns) {
  if (clock == Clock::thread_cpu) return thread.cpu_ns;
  if (clock == Clock::process_cpu) return main_cpu_ns.load(std::memory_order_relaxed) + (is_main() ? 0 : thread.cpu_ns);
  return script_ns;
}

}  // namespace

std::optional<Clock> clock_of(clockid_t id) {
  switch (id) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
      return Clock::realtime;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
      return Clock::monotonic;
    case CLOCK_MONOTONIC_RAW:
      return Clock::monotonic_raw;
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
      return Clock::boottime;
    case CLOCK_TAI:
      return Clock::tai;
    case CLOCK_PROCESS_CPUTIME_ID:
      return Clock::process_cpu;
    case CLOCK_THREAD_CPUTIME_ID:
      return Clock::thread_cpu;
    default:
      break;
  }
  // The low bits of a negative id, as from pthread_getcpuclockid, say what kind of clock it is.
  constexpr int kOfDevice = 3;
  constexpr int kOfThread = 4;
  if (id >= 0 || (id & kOfDevice) == kOfDevice) return std::nullopt;
  return (id & kOfThread) != 0 ? Clock::thread_cpu : Clock::process_cpu;
}

std::int64_t read_clock(Clock clock) {
  const std::int64_t now = tick(clock);
  state->reads[static_cast<size_t>(clock)][now >= state->jump_at_ns ? 1 : 0].fetch_add(1, std::memory_order_relaxed);
  if (!thread.spins) state->readings.next() = {now, clock};
  if (state->reads_since_sleep.fetch_add(1, std::memory_order_relaxed) % kReadsPerRealTime == 0)
    state->recent_read_real_ns.store(real_now(CLOCK_MONOTONIC), std::memory_order_relaxed);
  return shown_at(clock, now);
}

std::int64_t script_now() { return std::max(state->now_ns.load(), thread.own_ns); }

std::int64_t shown_at(Clock clock, std::int64_t script_ns) {
  const auto index = static_cast<size_t>(clock);
  return state->epochs_ns[index] + counted_by(clock, script_ns) +
         (script_ns >= state->jump_at_ns ? state->jump_by_ns[index] : 0);
}

// Up to the sleep's end and not by its length, so that sleeps at the same time overlap.
void finish_sleep(std::int64_t began_ns, std::int64_t length_ns) {
  if (length_ns <= 0) return;
  state->sleeps.next() = {began_ns, length_ns};
  if (is_main()) {
    state->reads_since_sleep.store(0, std::memory_order_relaxed);
    raise_shared_time(began_ns + length_ns);
  } else {
    thread.own_ns = std::max(thread.own_ns, began_ns + length_ns);
  }
}

void hand_over() {
  if (state != nullptr && thread.own_ns != 0 && !thread.spins) raise_shared_time(thread.own_ns);
}

void count_workers(int change) { workers += change; }

void restart_after_fork() {
  hand_over();
  thread = {};
  workers = 0;
  main_cpu_ns = 0;
}

void report(Breach breach, const char* program) {
  Breach none = Breach::none;
  if (breach == none || !state->breach.compare_exchange_strong(none, breach)) return;
  for (size_t i = 0; i + 1 < state->breaching_program.size() && program[i] != '\0'; ++i)
    state->breaching_program[i] = program[i];
}

std::int64_t real_now(clockid_t id) {
  timespec now{};
  kernel(SYS_clock_gettime, id, &now);
  return to_ns(now);
}

std::int64_t to_ns(const timespec& time) {
  constexpr std::int64_t kNever = std::int64_t{1} << 32;
  return std::clamp<std::int64_t>(time.tv_sec, -kNever, kNever) * kSecond + time.tv_nsec;
}

timespec to_timespec(std::int64_t ns) {
  const std::int64_t fraction = (ns % kSecond + kSecond) % kSecond;
  return {(ns - fraction) / kSecond, fraction};
}

}  // namespace tracegold::clocks
