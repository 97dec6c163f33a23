// syscall(), through which Abseil, libstdc++ and others read clocks and wait on futexes.
#include <linux/futex.h>
#include <sys/time.h>
#include <sys/timerfd.h>

#include <csignal>
#include <cstdarg>

#include "run/clocks/interpose.hpp"
#include "run/clocks/samplers.hpp"
#include "run/clocks/timers.hpp"
#include "run/clocks/wait.hpp"

#if !__GLIBC_PREREQ(2, 34)
extern "C" int execveat(int, const char*, char* const*, char* const*, int) noexcept;
#endif

using namespace tracegold::clocks;

namespace {

struct Arguments {
  std::array<long, 6> words{};

  [[nodiscard]] int number(size_t index) const { return static_cast<int>(words[index]); }
  template <class Pointee>
  [[nodiscard]] Pointee* pointer(size_t index) const {
    return reinterpret_cast<Pointee*>(words[index]);  // NOLINT(performance-no-int-to-ptr)
  }
};

long futex(const Arguments& given) {
  const auto call = [&](const timespec* time) {
    return kernel(SYS_futex, given.words[0], given.words[1], given.words[2], time, given.words[4], given.words[5]);
  };
  const int operation = given.number(1) & FUTEX_CMD_MASK;
  const auto* time = given.pointer<const timespec>(3);
  if (operation == FUTEX_WAIT_BITSET)
    return wait_until((given.number(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC, time, call);
  if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) give_up_floor();
  return operation == FUTEX_WAIT ? wait_for(time, call, ETIMEDOUT) : call(time);
}

// The kernel's id of a timer is an int.
long create_timer(const Arguments& given) {
  timer_t made = nullptr;
  if (::timer_create(given.number(0), given.pointer<sigevent>(1), &made) != 0) return -1;
  *given.pointer<int>(2) = static_cast<int>(reinterpret_cast<std::intptr_t>(made));
  return 0;
}

timer_t timer_in(const Arguments& given) { return given.pointer<void>(0); }

long as_system_call(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

// Empty for a call that is no concern of the script.
std::optional<long> scripted(long number, const Arguments& given) {
  switch (number) {
    case SYS_clock_gettime:
      if (given.words[1] == 0) return std::nullopt;
      return ::clock_gettime(given.number(0), given.pointer<timespec>(1));
    case SYS_gettimeofday:
      if (given.words[0] == 0) return std::nullopt;
      return ::gettimeofday(given.pointer<timeval>(0), given.pointer<void>(1));
#ifdef SYS_time
    case SYS_time:
      return ::time(given.pointer<time_t>(0));
#endif
    case SYS_nanosleep:
      return ::nanosleep(given.pointer<timespec>(0), given.pointer<timespec>(1));
    case SYS_clock_nanosleep:
      return as_system_call(
          ::clock_nanosleep(given.number(0), given.number(1), given.pointer<timespec>(2), given.pointer<timespec>(3)));
    case SYS_futex:
      return futex(given);
    case SYS_execve:
      if (given.words[0] == 0 || given.words[1] == 0) return std::nullopt;
      return ::execve(given.pointer<char>(0), given.pointer<char*>(1), given.pointer<char*>(2));
    case SYS_execveat:
      if (given.words[1] == 0 || given.words[2] == 0) return std::nullopt;
      return ::execveat(given.number(0), given.pointer<char>(1), given.pointer<char*>(2), given.pointer<char*>(3),
                        given.number(4));
    case SYS_setitimer:
      return ::setitimer(given.number(0), given.pointer<itimerval>(1), given.pointer<itimerval>(2));
    case SYS_getitimer:
      return ::getitimer(given.number(0), given.pointer<itimerval>(1));
    case SYS_timer_create:
      return create_timer(given);
    case SYS_timer_settime:
      return ::timer_settime(timer_in(given), given.number(1), given.pointer<itimerspec>(2),
                             given.pointer<itimerspec>(3));
    case SYS_timer_gettime:
      return ::timer_gettime(timer_in(given), given.pointer<itimerspec>(1));
    case SYS_timer_getoverrun:
      return ::timer_getoverrun(timer_in(given));
    case SYS_timer_delete:
      return ::timer_delete(timer_in(given));
    case SYS_timerfd_create:
      return ::timerfd_create(given.number(0), given.number(1));
    case SYS_timerfd_settime:
      return ::timerfd_settime(given.number(0), given.number(1), given.pointer<itimerspec>(2),
                               given.pointer<itimerspec>(3));
    case SYS_timerfd_gettime:
      return ::timerfd_gettime(given.number(0), given.pointer<itimerspec>(1));
    case SYS_close:
      forget_descriptor(given.number(0));
      return std::nullopt;
    default:
      notice_sampler(number, given.words);
      return std::nullopt;
  }
}

}  // namespace

// Like libc's, it takes six arguments however many were given.
EXPORTED long syscall(long number, ...) noexcept {
  Arguments given;
  va_list list;
  va_start(list, number);
  for (long& word : given.words) word = va_arg(list, long);
  va_end(list);
  if (const std::optional<long> result = state != nullptr ? scripted(number, given) : std::nullopt) return *result;
  const auto& words = given.words;
  return kernel(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
