#include "run/clocks/timeline.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>

#include "run/clocks/interpose.hpp"
#include "run/clocks/wait.hpp"

namespace tracegold::clocks {

SharedState* state = nullptr;

namespace {

// A worker that sees the same time this often is waiting for it to move, and would wait for ever.
constexpr std::uint32_t kMostReadsOfOneTime = 10'000;
constexpr std::uint32_t kReadsBetweenRequests = 1000;

struct Reader {
  Thread* entry = nullptr;
  bool has_floor = false;   // all other threads wait
  long times_blocked = -1;  // when it was last denied the floor
  std::int64_t patience_ns = kSecond;
  std::uint32_t reads_of_one_time = 0;
  std::int64_t last_ns = 0;
  std::int64_t cycles_ns = 0;
};

PER_THREAD Reader reader;
std::atomic<int> workers;
Thread* main_entry = nullptr;

bool is_gone(int id) { return kernel(SYS_kill, id, 0) != 0 && errno == ESRCH; }

Thread& new_entry(int id) {
  const KeptErrno kept;
  Thread* entry = std::find_if(state->threads.begin(), state->threads.end(), [&](Thread& one) { return one.id == id; });
  if (entry == state->threads.end()) {
    entry = state->threads.claim([&](Thread& one) {
      int holder = one.id;
      return (holder == 0 || is_gone(holder)) && one.id.compare_exchange_strong(holder, id);
    });
  }
  if (entry == nullptr) {
    report(Breach::too_many_threads, program_invocation_name);
    ::_exit(1);
  }
  entry->state = Thread::State::running;
  entry->process = static_cast<int>(kernel(SYS_getpid));
  entry->cpu_ns = entry->process_cpu_ns = 0;
  entry->condition = 0;
  entry->spins = entry->asks = false;
  return *entry;
}

std::int64_t tick() { return state->now_ns.fetch_add(state->tick_ns) + state->tick_ns; }

long times_blocked() {
  rusage used{};
  kernel(SYS_getrusage, RUSAGE_THREAD, &used);
  return used.ru_nvcsw;
}

// A worker's reads take ticks only while all other threads wait, since it would else shift their times by chance. A
// lone worker asks for that whenever it has woken. Which worker of a pool gets a task is chance too, so such a one asks
// only when it plainly spins.
std::int64_t read_as_worker() {
  const KeptErrno kept;
  if (state->now_ns != reader.last_ns) {
    reader.has_floor = false;
    reader.reads_of_one_time = 0;
  }
  if (reader.has_floor) return reader.last_ns = tick();
  if (workers.load() <= 1 && times_blocked() != reader.times_blocked) {
    const std::int64_t began_ns = real_now(CLOCK_MONOTONIC);
    reader.has_floor = ask_for_floor(reader.patience_ns) && workers.load() <= 1;
    if (real_now(CLOCK_MONOTONIC) - began_ns >= reader.patience_ns) reader.patience_ns /= 2;
    reader.times_blocked = reader.has_floor ? -1 : times_blocked();
  } else if (++reader.reads_of_one_time >= kMostReadsOfOneTime) {
    reader.has_floor = ask_for_floor(kMillisecond);
    reader.reads_of_one_time -= kReadsBetweenRequests;
    reader.times_blocked = times_blocked();
  }
  if (reader.has_floor) return reader.last_ns = tick();
  state->reads_without_tick.fetch_add(1, std::memory_order_relaxed);
  return reader.last_ns = state->now_ns;
}

// OpenBLAS's workers spin on the cycle counter until work comes, and Abseil's locks read it when they are contended.
// How far a spinning one has got is chance, so it counts on alone: nothing promises that cores agree on this counter.
std::int64_t read_cycles_as_worker(Thread& entry) {
  const std::int64_t now = std::max(state->now_ns.load(), reader.cycles_ns);
  if (now != reader.cycles_ns) reader.reads_of_one_time = 0;
  if (!entry.spins && ++reader.reads_of_one_time >= kMostReadsOfOneTime) entry.spins = true;
  state->reads_without_tick.fetch_add(1, std::memory_order_relaxed);
  return reader.cycles_ns = now + (entry.spins ? state->tick_ns : 0);
}

std::int64_t shown_at(Clock clock, std::int64_t script_ns, const Thread* counter) {
  const auto index = static_cast<size_t>(clock);
  return state->epochs_ns[index] + (counts_cpu(clock) ? count_of(clock, counter) : script_ns) +
         (script_ns >= state->jump_at_ns ? state->jump_by_ns[index] : 0);
}

// The low bits of a negative id, as from pthread_getcpuclockid, say what kind of clock it is, and the rest whose.
constexpr int kOfDevice = 3;
constexpr int kOfThread = 4;
constexpr int kKindBits = 3;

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
  if (id >= 0 || (id & kOfDevice) == kOfDevice) return std::nullopt;
  return (id & kOfThread) != 0 ? Clock::thread_cpu : Clock::process_cpu;
}

Thread& own_thread() {
  if (reader.entry == nullptr) reader.entry = &new_entry(static_cast<int>(kernel(SYS_gettid)));
  return *reader.entry;
}

Thread& main_thread() { return *main_entry; }

Thread* counter_of(clockid_t id) {
  const bool of_thread = clock_of(id) == Clock::thread_cpu;
  const int owner = id < 0 ? ~(id >> kKindBits) : 0;
  if (owner == 0) return of_thread ? &own_thread() : main_entry;
  if (owner == own_thread().id && of_thread) return &own_thread();
  if (timespec real{}; kernel(SYS_clock_gettime, id, &real) != 0) return nullptr;
  static Thread never_read;
  Thread* entry =
      std::find_if(state->threads.begin(), state->threads.end(), [&](Thread& one) { return one.id == owner; });
  return entry != state->threads.end() ? entry : &never_read;
}

std::int64_t take_reading(Clock clock, const Thread* counter) {
  Thread& entry = own_thread();
  const bool is_main = &entry == main_entry;
  const bool is_alone = !is_main && clock == Clock::cycles;
  std::int64_t now = 0;
  if (is_alone) {
    now = read_cycles_as_worker(entry);
  } else {
    entry.cpu_ns.fetch_add(state->tick_ns, std::memory_order_relaxed);
    main_entry->process_cpu_ns.fetch_add(state->tick_ns, std::memory_order_relaxed);
    now = is_main ? tick() : read_as_worker();
  }
  state->reads[static_cast<size_t>(clock)][now >= state->jump_at_ns ? 1 : 0].fetch_add(1, std::memory_order_relaxed);
  if (!is_alone || !entry.spins) state->readings.next() = {now, clock};
  state->reads_since_sleep.fetch_add(1, std::memory_order_relaxed);
  return shown_at(clock, now, counter);
}

std::int64_t count_of(Clock clock, const Thread* counter) {
  if (clock == Clock::thread_cpu) return (counter != nullptr ? *counter : own_thread()).cpu_ns;
  if (clock == Clock::process_cpu) return (counter != nullptr ? counter : main_entry)->process_cpu_ns;
  return state->now_ns;
}

std::int64_t shown_on(Clock clock, const Thread* counter) { return shown_at(clock, state->now_ns, counter); }

void log_sleep(std::int64_t began_ns, std::int64_t length_ns) {
  if (length_ns <= 0) return;
  state->sleeps.next() = {began_ns, length_ns};
  if (&own_thread() == main_entry) state->reads_since_sleep.store(0, std::memory_order_relaxed);
}

void give_up_floor() { reader.has_floor = false; }

void count_workers(int change) { workers += change; }

void start_process() {
  reader = {};
  workers = 0;
  main_entry = &own_thread();
}

void end_thread() {
  if (reader.entry != nullptr) reader.entry->state = Thread::State::running;  // it may have been cancelled in a wait
  count_workers(-1);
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
