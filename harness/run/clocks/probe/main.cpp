// For the tests of scripted clocks: takes the steps that its arguments name, and prints a line of numbers for each.
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <map>
#include <string>

#ifdef __x86_64__
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/sem.h>
#include <sys/stat.h>
#include <sys/timex.h>
#include <threads.h>
#endif

#include "steps.hpp"

namespace {

using namespace std::chrono_literals;
using namespace probe;

char** rest;  // the arguments after the current step
char* self;

void print_cycles(int /*signal*/ = 0) { print(cycles()); }

Steps reads() {
  return {
      {"realtime", [] { print(now(CLOCK_REALTIME)); }},
      {"realtime-coarse", [] { print(now(CLOCK_REALTIME_COARSE)); }},
      {"realtime-alarm", [] { print(now(CLOCK_REALTIME_ALARM)); }},
      {"monotonic", [] { print(now()); }},
      {"monotonic-coarse", [] { print(now(CLOCK_MONOTONIC_COARSE)); }},
      {"raw", [] { print(now(CLOCK_MONOTONIC_RAW)); }},
      {"boottime", [] { print(now(CLOCK_BOOTTIME)); }},
      {"tai", [] { print(now(CLOCK_TAI)); }},
      {"process-cpu", [] { print(now(CLOCK_PROCESS_CPUTIME_ID)); }},
      {"thread-cpu", [] { print(now(CLOCK_THREAD_CPUTIME_ID)); }},
      {"cpu-by-id",
       [] {
         clockid_t id = 0;
         ::pthread_getcpuclockid(::pthread_self(), &id);
         print(now(id));
       }},
      {"time", [] { print(::time(nullptr)); }},
      {"clock", [] { print(::clock()); }},
      {"times",
       [] {
         tms used{};
         print(::times(&used));
       }},
      {"getrusage",
       [] {
         rusage used{};
         ::getrusage(RUSAGE_SELF, &used);
         print(used.ru_utime.tv_usec);
       }},
      {"gettimeofday",
       [] {
         timeval time{};
         ::gettimeofday(&time, nullptr);
         print(time.tv_sec * 1'000'000 + time.tv_usec);
       }},
      {"timespec_get",
       [] {
         timespec time{};
         ::timespec_get(&time, TIME_UTC);
         print(time.tv_sec * kSecond + time.tv_nsec);
       }},
      {"ntp_gettime",
       [] {
         ntptimeval time{};
         ::ntp_gettime(&time);
         print(time.time.tv_sec);
       }},
      {"syscall",
       [] {
         timespec time{};
         ::syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
         print(time.tv_sec * kSecond + time.tv_nsec);
       }},
      {"rdtsc", [] { print_cycles(); }},
#ifdef __x86_64__
      {"rdtscp",
       [] {
         unsigned processor = 0;
         print(static_cast<long>(__builtin_ia32_rdtscp(&processor)));
       }},
#endif
      {"mkstemp",
       [] {
         std::string name = "XXXXXX";
         print(::mkstemp(name.data()) >= 0 ? 1 : 0);
       }},
      {"spin",
       [] {
         while (now() > 0) ::sched_yield();
       }},
      {"hang", [] { ::pause(); }},
  };
}

void sleep_under_signals() {
  ::signal(SIGALRM, [](int) {});
  const itimerval often{{0, 300}, {0, 300}};
  ::setitimer(ITIMER_REAL, &often, nullptr);
  for (timespec left = kNap; ::nanosleep(&left, &left) != 0;) {
  }
  ::alarm(0);
}

// Each lasts as long as a nap.
Steps waits() {
  return {
      {"nanosleep", nap},
      {"interrupted", sleep_under_signals},
      {"usleep", [] { ::usleep(2000); }},
      {"clock_nanosleep", [] { ::clock_nanosleep(CLOCK_REALTIME, 0, &kNap, nullptr); }},
      {"poll", [] { ::poll(nullptr, 0, 2); }},
      {"ppoll", [] { ::ppoll(nullptr, 0, &kNap, nullptr); }},
      {"select",
       [] {
         timeval limit{0, 2000};
         ::select(0, nullptr, nullptr, nullptr, &limit);
       }},
      {"epoll",
       [] {
         epoll_event event{};
         ::epoll_wait(::epoll_create1(0), &event, 1, 2);
       }},
      {"absolute",
       [] {
         const timespec end = after_nap(CLOCK_MONOTONIC);
         ::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr);
       }},
      {"semaphore",
       [] {
         sem_t empty;
         ::sem_init(&empty, 0, 0);
         const timespec end = after_nap(CLOCK_REALTIME);
         ::sem_timedwait(&empty, &end);
       }},
      {"condition",
       [] {
         std::mutex mutex;
         std::unique_lock lock(mutex);
         std::condition_variable().wait_for(lock, 2ms);
       }},
      {"monotonic-condition",
       [] {
         pthread_condattr_t attributes;
         ::pthread_condattr_init(&attributes);
         ::pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
         pthread_cond_t condition;
         ::pthread_cond_init(&condition, &attributes);
         std::mutex mutex;
         const std::lock_guard lock(mutex);
         const timespec end = after_nap(CLOCK_MONOTONIC);
         ::pthread_cond_timedwait(&condition, mutex.native_handle(), &end);
       }},
      {"future",
       [] {
         std::promise<void> never;
         never.get_future().wait_for(2ms);
       }},
      {"sigtimedwait",
       [] {
         sigset_t none;
         sigemptyset(&none);
         ::sigtimedwait(&none, nullptr, &kNap);
       }},
      {"semtimedop",
       [] {
         const int set = ::semget(IPC_PRIVATE, 1, S_IRWXU);
         sembuf take{0, -1, 0};
         ::semtimedop(set, &take, 1, &kNap);
         ::semctl(set, 0, IPC_RMID);
       }},
      {"c11-condition",
       [] {
         cnd_t condition;
         mtx_t mutex;
         ::cnd_init(&condition);
         ::mtx_init(&mutex, mtx_plain);
         ::mtx_lock(&mutex);
         const timespec end = after_nap(CLOCK_REALTIME);
         ::cnd_timedwait(&condition, &mutex, &end);
       }},
      {"ready",
       [] {
         pollfd output{STDOUT_FILENO, POLLOUT, 0};
         ::poll(&output, 1, 1000);
       }},
  };
}

// In each, a child prints the cycle counter.
Steps children() {
  static std::array<char*, 3> arguments{self, const_cast<char*>("rdtsc"), nullptr};
  static std::array<char*, 1> no_variables{};
  static const std::string line = std::string("'") + self + "' rdtsc";
  return {
      {"fork",
       [] {
         if (::fork() == 0) {
           print_cycles();
           ::_exit(0);
         }
         ::wait(nullptr);
       }},
      {"vfork",
       [] {
         // NOLINTNEXTLINE(bugprone-unsafe-functions)
         if (::vfork() == 0) {
           ::execve(self, arguments.data(), no_variables.data());
           ::_exit(1);
         }
         ::wait(nullptr);
       }},
      {"posix_spawn",
       [] {
         pid_t child = 0;
         ::posix_spawnp(&child, self, nullptr, nullptr, arguments.data(), no_variables.data());
         ::wait(nullptr);
       }},
      // NOLINTBEGIN(bugprone-command-processor)
      {"system",
       [] {
         ::clearenv();
         if (std::system(line.c_str()) != 0) std::abort();
       }},
      {"popen", [] { ::pclose(::popen(line.c_str(), "w")); }},
      // NOLINTEND(bugprone-command-processor)
      {"execl", [] { ::execl(self, self, "rdtsc", "rdtsc", nullptr); }},
      {"execle", [] { ::execle(self, self, "rdtsc", "rdtsc", nullptr, no_variables.data()); }},
      {"execveat",
       [] {
         static std::array<char*, 4> twice{self, arguments[1], arguments[1], nullptr};
         ::syscall(SYS_execveat, AT_FDCWD, self, twice.data(), no_variables.data(), 0);
       }},
      {"failed-exec",
       [] {
         ::execlp("tracegold-no-such-program", "name", nullptr);
         print_cycles();
       }},
  };
}

#ifdef __x86_64__
// Runs the remaining steps as a sandbox without prctl would.
void refuse_trap() {
  std::array<sock_filter, 4> filter{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                                     {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_prctl},
                                     {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM},
                                     {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
  const sock_fprog program{filter.size(), filter.data()};
  ::prctl(PR_SET_TSC, PR_TSC_ENABLE, 0, 0, 0);
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
  rest[-1] = self;
  ::execv(self, rest - 1);
}
#endif

Steps signals() {
  return {
      {"block",
       [] {
         sigset_t all;
         sigfillset(&all);
         ::pthread_sigmask(SIG_SETMASK, &all, nullptr);
       }},
      {"in-handler",
       [] {
         struct sigaction action {};
         action.sa_handler = print_cycles;
         sigfillset(&action.sa_mask);
         ::sigaction(SIGUSR1, &action, nullptr);
         ::raise(SIGUSR1);
       }},
      {"handler", [] { ::signal(SIGSEGV, [](int) { ::_exit(7); }); }},
      {"crashing-handler", [] { ::signal(SIGSEGV, [](int) { *const_cast<volatile char*>("constant") = 0; }); }},
      {"crash", [] { *const_cast<volatile char*>("constant") = 0; }},
      {"raise", [] { ::raise(SIGSEGV); }},
#ifdef __x86_64__
      {"refuse-trap", refuse_trap},
#endif
  };
}

}  // namespace

int main(int /*count*/, char** arguments) {
  self = arguments[0];
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  Steps steps;
  for (const auto group : {reads, waits, threads, timers, children, signals}) steps.merge(group());
  for (rest = arguments + 1; *rest != nullptr;) steps.at (*rest++)();
}
