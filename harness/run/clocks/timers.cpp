// setitimer, alarm, timer_create and timerfd, on the script's clocks. None of them has a timer in the kernel.
#include "run/clocks/timers.hpp"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/timerfd.h>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/wait.hpp"

namespace tracegold::clocks {
namespace {

using Kind = Timer::Kind;

std::atomic<bool> has_messenger;

bool is_own(const Timer& timer) { return timer.process == main_thread().process; }

std::int64_t now_for(const Timer& timer) { return count_of(timer.clock, &state->threads.entries[timer.cpu_thread]); }

int fail(int error) {
  errno = error;
  return -1;
}

// As an eventfd is, and no file, pipe or socket that has taken its number.
bool is_anonymous(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 && (status.st_mode & S_IFMT) == 0;
}

Timer* find_timer(Kind kind, int number) {
  Timer* timer = std::find_if(state->timers.begin(), state->timers.end(), [&](const Timer& one) {
    return is_own(one) && one.kind == kind && one.number == number;
  });
  return timer != state->timers.end() ? timer : nullptr;
}

void remove_timer(Timer& timer) {
  timer.deadline_ns = kNeverNs;
  timer.expiries = 0;
  timer.number = -1;
  timer.process = 0;
}

// Null, with errno set, where the clock is of no use or there is no room.
Timer* new_timer(Kind kind, clockid_t id) {
  const std::optional<Clock> clock = clock_of(id);
  const Thread* counter = clock && counts_cpu(*clock) ? counter_of(id) : &main_thread();
  errno = EINVAL;
  if (!clock || counter == nullptr) return nullptr;
  Timer* timer = state->timers.claim([](Timer& one) {
    int holder = one.process;
    if (holder != 0 && (kernel(SYS_kill, holder, 0) == 0 || errno != ESRCH)) return false;
    if (!one.process.compare_exchange_strong(holder, main_thread().process)) return false;
    one.deadline_ns = kNeverNs;
    return true;
  });
  errno = EAGAIN;
  if (timer == nullptr) report(Breach::too_many_timers, program_invocation_name);
  if (timer == nullptr) return nullptr;
  const auto index = static_cast<size_t>(counter - state->threads.begin());
  if (index >= state->threads.entries.size()) report(Breach::foreign_timer, program_invocation_name);
  timer->cpu_thread = static_cast<std::uint32_t>(index % state->threads.entries.size());
  timer->kind = kind;
  timer->number = static_cast<int>(timer - state->timers.begin());
  timer->clock = *clock;
  timer->signal = timer->target = timer->overruns = 0;
  timer->interval_ns = timer->expiries = 0;
  timer->value = {};
  timer->callback = nullptr;
  return timer;
}

itimerspec setting_of(const Timer& timer) {
  const std::int64_t deadline = timer.deadline_ns;
  const std::int64_t left = deadline == kNeverNs ? 0 : std::max<std::int64_t>(deadline - now_for(timer), 1);
  return {to_timespec(timer.interval_ns), to_timespec(left)};
}

int set_timer(Timer* timer, bool absolute, const itimerspec* wanted, itimerspec* previous) {
  if (timer == nullptr || wanted == nullptr || !is_valid(&wanted->it_value) || !is_valid(&wanted->it_interval))
    return fail(EINVAL);
  const std::int64_t value = to_ns(wanted->it_value);
  const std::int64_t interval = to_ns(wanted->it_interval);
  if (previous != nullptr) *previous = setting_of(*timer);
  const std::int64_t length =
      value - (absolute ? shown_on(timer->clock, &state->threads.entries[timer->cpu_thread]) : 0);
  timer->deadline_ns = kNeverNs;
  timer->interval_ns = interval;
  timer->expiries = timer->overruns = 0;
  timer->real_deadline_ns = real_now(CLOCK_MONOTONIC) + length;
  if (value != 0) timer->deadline_ns = now_for(*timer) + length;
  if (value != 0 && !counts_cpu(timer->clock)) tell_conductor();
  if (value != 0 && length <= 0 && !counts_cpu(timer->clock)) pause_for_others(kSecond);
  return 0;
}

void* call_back(void* entry) {
  sigset_t none;
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  const Timer& timer = *static_cast<Timer*>(entry);
  if (const auto callback = timer.callback; callback != nullptr) callback(timer.value);
  return nullptr;
}

// Only the process itself can start a thread or write to its descriptors, and all its own threads may be waiting.
void* pass_on_expiries(void* /*nothing*/) {
  unblock_trap();
  while (true) {
    const std::uint32_t seen = state->news;
    for (Timer& timer : state->timers) {
      const std::int64_t times = is_own(timer) && timer.signal == 0 ? timer.expiries.exchange(0) : 0;
      if (times > 0 && timer.kind == Kind::descriptor && is_anonymous(timer.number))
        ::eventfd_write(timer.number, static_cast<eventfd_t>(times));
      if (pthread_t thread{};
          times > 0 && timer.callback != nullptr && ::pthread_create(&thread, nullptr, call_back, &timer) == 0)
        ::pthread_detach(thread);
    }
    await(real_syscall(), state->news, seen, nullptr);
  }
}

void start_messenger() {
  if (has_messenger.exchange(true)) return;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  if (NEXT(pthread_create)(&thread, nullptr, pass_on_expiries, nullptr) != 0)
    report(Breach::too_many_threads, program_invocation_name);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Timer* interval_timer(int which) {
  if (which != ITIMER_REAL && which != ITIMER_VIRTUAL && which != ITIMER_PROF) return nullptr;
  if (Timer* timer = find_timer(Kind::interval, which)) return timer;
  Timer* timer = new_timer(Kind::interval, which == ITIMER_REAL ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID);
  if (timer == nullptr) return nullptr;
  timer->number = which;
  timer->signal = std::array{SIGALRM, SIGVTALRM, SIGPROF}[static_cast<size_t>(which)];
  return timer;
}

// Up, since a timer with nothing left is one that is off.
itimerval in_microseconds(const itimerspec& setting) {
  const auto convert = [](const timespec& time) {
    const timespec up = to_timespec(to_ns(time) + kMicrosecond - 1);
    return timeval{up.tv_sec, up.tv_nsec / kMicrosecond};
  };
  return {convert(setting.it_interval), convert(setting.it_value)};
}

Timer* posix_timer(timer_t id) {
  return find_timer(Kind::posix, static_cast<int>(reinterpret_cast<std::intptr_t>(id)));
}

// A copy of the descriptor, or one that was inherited, is only an eventfd.
Timer* descriptor_timer(int descriptor) {
  Timer* timer = find_timer(Kind::descriptor, descriptor);
  if (timer == nullptr && is_anonymous(descriptor)) report(Breach::foreign_timer, program_invocation_name);
  return timer;
}

bool is_pending(int signal) {
  std::uint64_t pending = 0;
  kernel(SYS_rt_sigpending, &pending, sizeof pending);
  return ((pending >> (signal - 1)) & 1) != 0;
}

}  // namespace

bool catch_up(Sending& sending, bool& others_have_work) {
  Thread& self = own_thread();
  for (Timer& timer : state->timers) {
    const bool is_cpu = counts_cpu(timer.clock);
    if (timer.deadline_ns == kNeverNs || timer.process == 0 || timer.deadline_ns > now_for(timer)) continue;
    if (!is_own(timer)) {
      others_have_work = others_have_work || !is_cpu;
      continue;
    }
    const KeptErrno kept;
    // As in the kernel, a CPU timer prefers the thread that used the time, and any other the main thread.
    const int process = self.process;
    const int receiver = timer.target != 0 ? timer.target : (is_cpu ? self.id.load() : process);
    others_have_work = others_have_work || receiver != self.id || timer.signal == 0;
    if (!expire(real_syscall(), *state, timer, now_for(timer), real_now(CLOCK_MONOTONIC),
                [&] { return is_pending(timer.signal); }))
      continue;
    sending.signal = signal_of(*state, timer);
    const auto details = reinterpret_cast<long>(&sending.signal);
    sending.call = timer.target != 0 ? SYS_rt_tgsigqueueinfo : SYS_rt_sigqueueinfo;
    sending.words = timer.target != 0 ? std::array<long, 4>{process, receiver, timer.signal, details}
                                      : std::array<long, 4>{receiver, timer.signal, details};
    return true;
  }
  if (is_anyone_due() || others_have_work) pause_for_others();
  return false;
}

void forget_descriptor(int descriptor) {
  Timer* timer = has_messenger ? find_timer(Kind::descriptor, descriptor) : nullptr;
  // A child of vfork closes its own descriptors in its parent's memory.
  if (timer != nullptr && kernel(SYS_getpid) == timer->process) remove_timer(*timer);
}

void start_timers(bool after_fork) {
  has_messenger = false;
  for (Timer& timer : state->timers) {
    const bool outlives_exec = timer.kind == Kind::interval && timer.number == ITIMER_REAL;
    if (is_own(timer) && (after_fork || !outlives_exec)) remove_timer(timer);
  }
}

}  // namespace tracegold::clocks

using namespace tracegold::clocks;

EXPORTED int setitimer(int which, const itimerval* wanted, itimerval* previous) noexcept {
  if (state == nullptr) return NEXT(setitimer)(which, wanted, previous);
  const auto convert = [](const timeval& time) { return timespec{time.tv_sec, time.tv_usec * kMicrosecond}; };
  const itimerval given = wanted != nullptr ? *wanted : itimerval{};
  const itimerspec setting{convert(given.it_interval), convert(given.it_value)};
  itimerspec before{};
  if (set_timer(interval_timer(which), false, &setting, &before) != 0) return -1;
  if (previous != nullptr) *previous = in_microseconds(before);
  return 0;
}

EXPORTED int getitimer(int which, itimerval* setting) noexcept {
  if (state == nullptr) return NEXT(getitimer)(which, setting);
  const Timer* timer = interval_timer(which);
  if (timer == nullptr) return fail(EINVAL);
  *setting = in_microseconds(setting_of(*timer));
  return 0;
}

EXPORTED unsigned alarm(unsigned seconds) noexcept {
  const itimerval wanted{{}, {seconds, 0}};
  itimerval before{};
  ::setitimer(ITIMER_REAL, &wanted, &before);
  return static_cast<unsigned>(before.it_value.tv_sec + (before.it_value.tv_usec > 0 ? 1 : 0));
}

EXPORTED useconds_t ualarm(useconds_t first, useconds_t interval) noexcept {
  const itimerval wanted{{0, interval}, {0, first}};
  itimerval before{};
  if (::setitimer(ITIMER_REAL, &wanted, &before) != 0) return static_cast<useconds_t>(-1);
  return static_cast<useconds_t>(before.it_value.tv_sec * (kSecond / kMicrosecond) + before.it_value.tv_usec);
}

EXPORTED int timer_create(clockid_t id, sigevent* event, timer_t* made) noexcept {
  if (state == nullptr) return NEXT(timer_create)(id, event, made);
  const int how = event != nullptr ? event->sigev_notify : SIGEV_SIGNAL;
  const int signal = event != nullptr ? event->sigev_signo : SIGALRM;
  const bool signals = how == SIGEV_SIGNAL || how == SIGEV_THREAD_ID;
  if (signals ? signal <= 0 || signal >= NSIG : how != SIGEV_THREAD && how != SIGEV_NONE) return fail(EINVAL);
  Timer* timer = new_timer(Kind::posix, id);
  if (timer == nullptr) return -1;
  timer->value = event != nullptr ? event->sigev_value : sigval{timer->number};
  if (signals) timer->signal = signal;
  if (how == SIGEV_THREAD_ID) timer->target = event->_sigev_un._tid;
  if (how == SIGEV_THREAD) timer->callback = event->sigev_notify_function;
  if (how == SIGEV_THREAD) start_messenger();
  *made = reinterpret_cast<timer_t>(static_cast<std::intptr_t>(timer->number));  // NOLINT(performance-no-int-to-ptr)
  return 0;
}

EXPORTED int timer_settime(timer_t id, int flags, const itimerspec* wanted, itimerspec* previous) noexcept {
  if (state == nullptr) return NEXT(timer_settime)(id, flags, wanted, previous);
  return set_timer(posix_timer(id), (flags & TIMER_ABSTIME) != 0, wanted, previous);
}

EXPORTED int timer_gettime(timer_t id, itimerspec* setting) noexcept {
  if (state == nullptr) return NEXT(timer_gettime)(id, setting);
  const Timer* timer = posix_timer(id);
  if (timer == nullptr) return fail(EINVAL);
  *setting = setting_of(*timer);
  return 0;
}

EXPORTED int timer_getoverrun(timer_t id) noexcept {
  if (state == nullptr) return NEXT(timer_getoverrun)(id);
  const Timer* timer = posix_timer(id);
  return timer != nullptr ? timer->overruns.load() : fail(EINVAL);
}

EXPORTED int timer_delete(timer_t id) noexcept {
  if (state == nullptr) return NEXT(timer_delete)(id);
  Timer* timer = posix_timer(id);
  if (timer == nullptr) return fail(EINVAL);
  remove_timer(*timer);
  return 0;
}

// An eventfd is read and polled as a timerfd is.
EXPORTED int timerfd_create(int id, int flags) noexcept {
  if (state == nullptr) return NEXT(timerfd_create)(id, flags);
  Timer* timer = new_timer(Kind::descriptor, id);
  if (timer == nullptr) return -1;
  const int descriptor = ::eventfd(0, flags);
  if (Timer* closed = find_timer(Kind::descriptor, descriptor); closed != nullptr && closed != timer)
    remove_timer(*closed);
  timer->number = descriptor;
  if (descriptor < 0) remove_timer(*timer);
  start_messenger();
  return descriptor;
}

EXPORTED int timerfd_settime(int descriptor, int flags, const itimerspec* wanted, itimerspec* previous) noexcept {
  if (state == nullptr) return NEXT(timerfd_settime)(descriptor, flags, wanted, previous);
  Timer* timer = descriptor_timer(descriptor);
  timespec at_once{};
  pollfd expired{descriptor, POLLIN, 0};
  if (eventfd_t unread = 0; timer != nullptr && kernel(SYS_ppoll, &expired, 1, &at_once, nullptr, 0) > 0)
    ::eventfd_read(descriptor, &unread);
  return set_timer(timer, (flags & TFD_TIMER_ABSTIME) != 0, wanted, previous);
}

EXPORTED int timerfd_gettime(int descriptor, itimerspec* setting) noexcept {
  if (state == nullptr) return NEXT(timerfd_gettime)(descriptor, setting);
  const Timer* timer = descriptor_timer(descriptor);
  if (timer == nullptr) return fail(EINVAL);
  *setting = setting_of(*timer);
  return 0;
}

EXPORTED int close(int descriptor) {
  forget_descriptor(descriptor);
  return NEXT(close)(descriptor);
}
