// Steps with timers. Each timer has the length of a nap.
#include <poll.h>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "steps.hpp"

namespace probe {
namespace {

constexpr itimerspec kEveryNap{kNap, kNap};
std::atomic<long> signals;

void start_interval_timer(int which, int signal) {
  ::signal(signal, [](int) { ++signals; });
  const timeval length{0, kNap.tv_nsec / 1000};
  const itimerval every{length, length};
  ::setitimer(which, &every, nullptr);
}

timer_t start_timer(clockid_t id, sigevent event, const itimerspec& setting = kEveryNap) {
  timer_t timer = nullptr;
  if (::timer_create(id, &event, &timer) != 0 || ::timer_settime(timer, 0, &setting, nullptr) != 0) std::abort();
  return timer;
}

sigevent by_signal(int signal) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  return event;
}

void sleep_naps(long count) {
  const long end = now() + count * kNap.tv_nsec;
  const timespec until{end / kSecond, end % kSecond};
  while (::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr) != 0) {
  }
}

void print_expiries(int descriptor) {
  std::uint64_t count = 0;
  print(::read(descriptor, &count, sizeof count) > 0 ? static_cast<long>(count) : -1);
}

}  // namespace

Steps timers() {
  return {
      {"itimer-real", [] { start_interval_timer(ITIMER_REAL, SIGALRM); }},
      {"itimer-prof", [] { start_interval_timer(ITIMER_PROF, SIGPROF); }},
      {"itimer-virtual", [] { start_interval_timer(ITIMER_VIRTUAL, SIGVTALRM); }},
      {"timer-wall",
       [] {
         ::signal(SIGRTMIN, [](int) { ++signals; });
         start_timer(CLOCK_REALTIME, by_signal(SIGRTMIN));
       }},
      {"timer-cpu",
       [] {
         ::signal(SIGRTMIN, [](int) { ++signals; });
         start_timer(CLOCK_THREAD_CPUTIME_ID, by_signal(SIGRTMIN));
       }},
      {"spin-3",
       [] {
         for (const long end = now() + 3 * kNap.tv_nsec; now() < end;) {
         }
       }},
      {"sleep-2", [] { sleep_naps(2); }},
      {"signals", [] { print(signals); }},
      {"pause", [] { ::pause(); }},
      {"long-poll", [] { print(::poll(nullptr, 0, 60'000)); }},
      {"alarm",
       [] {
         ::alarm(7);
         nap();
         print(::alarm(0));
       }},
      {"overrun",
       [] {
         sigset_t held;
         sigemptyset(&held);
         sigaddset(&held, SIGRTMIN);
         ::sigprocmask(SIG_BLOCK, &held, nullptr);
         timer_t timer = start_timer(CLOCK_MONOTONIC, by_signal(SIGRTMIN));
         sleep_naps(5);
         ::sigwaitinfo(&held, nullptr);
         print(::timer_getoverrun(timer));
         const timespec at_once{};
         print(::sigtimedwait(&held, nullptr, &at_once));
       }},
      {"timer-thread",
       [] {
         static sem_t done;
         ::sem_init(&done, 0, 0);
         sigevent event{};
         event.sigev_notify = SIGEV_THREAD;
         event.sigev_notify_function = [](sigval) {
           cycles();
           ::sem_post(&done);
         };
         start_timer(CLOCK_MONOTONIC, event, {{}, kNap});
         ::sem_wait(&done);
       }},
      {"timerfd",
       [] {
         const int descriptor = ::timerfd_create(CLOCK_MONOTONIC, 0);
         const itimerspec setting{kNap, after_nap(CLOCK_MONOTONIC)};
         ::timerfd_settime(descriptor, TFD_TIMER_ABSTIME, &setting, nullptr);
         print_expiries(descriptor);
         sleep_naps(3);
         print_expiries(descriptor);
         ::close(descriptor);
       }},
      {"copied-timerfd",
       [] { ::timerfd_settime(::dup(::timerfd_create(CLOCK_MONOTONIC, 0)), 0, &kEveryNap, nullptr); }},
  };
}

}  // namespace probe
