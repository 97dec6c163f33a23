// The functions that read a clock.
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/timex.h>

#include "run/clocks/interpose.hpp"
#include "run/clocks/timeline.hpp"
#include "run/clocks/timers.hpp"

using namespace tracegold::clocks;

namespace {

timeval to_timeval(std::int64_t ns) {
  const timespec time = to_timespec(ns);
  return {time.tv_sec, time.tv_nsec / kMicrosecond};
}

}  // namespace

EXPORTED int clock_gettime(clockid_t id, timespec* time) noexcept {
  const std::optional<Clock> clock = clock_of(id);
  if (state == nullptr || !clock) return static_cast<int>(kernel(SYS_clock_gettime, id, time));
  const Thread* counter = id < 0 ? counter_of(id) : nullptr;
  if (id < 0 && counter == nullptr) return -1;
  *time = to_timespec(read_clock(*clock, counter));
  return 0;
}

// The coarse clocks' resolution depends on how the kernel was built.
EXPORTED int clock_getres(clockid_t id, timespec* resolution) noexcept {
  if (state == nullptr || !clock_of(id) || (id < 0 && counter_of(id) == nullptr))
    return static_cast<int>(kernel(SYS_clock_getres, id, resolution));
  if (resolution != nullptr) *resolution = {0, 1};
  return 0;
}

// Under another name, since libc's header denies that the time can be null, and the kernel allows it.
EXPORTED int time_of_day(timeval* time, struct timezone* zone) noexcept __asm__("gettimeofday");
EXPORTED int time_of_day(timeval* time, struct timezone* zone) noexcept {
  if (state == nullptr) return static_cast<int>(kernel(SYS_gettimeofday, time, zone));
  if (time != nullptr) *time = to_timeval(read_clock(Clock::realtime));
  if (zone != nullptr) *zone = {};
  return 0;
}

EXPORTED time_t time(time_t* result) noexcept {
  if (state == nullptr) return NEXT(time)(result);
  const time_t seconds = to_timespec(read_clock(Clock::realtime)).tv_sec;
  if (result != nullptr) *result = seconds;
  return seconds;
}

EXPORTED int timespec_get(timespec* time, int base) noexcept {
  if (state == nullptr || base != TIME_UTC) return NEXT(timespec_get)(time, base);
  *time = to_timespec(read_clock(Clock::realtime));
  return base;
}

// Under another name, since libc's header deprecates it.
EXPORTED int coarse_time(timeb* time) __asm__("ftime");
EXPORTED int coarse_time(timeb* time) {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  *time = {now.tv_sec, static_cast<unsigned short>(now.tv_nsec / kMillisecond), 0, 0};
  return 0;
}

EXPORTED int clock_adjtime(clockid_t id, timex* status) noexcept {
  const auto result = static_cast<int>(kernel(SYS_clock_adjtime, id, status));
  if (state == nullptr || result < 0 || id != CLOCK_REALTIME) return result;
  const timespec now = to_timespec(read_clock(Clock::realtime));
  status->time = {now.tv_sec, now.tv_nsec / ((status->status & STA_NANO) != 0 ? 1 : kMicrosecond)};
  return result;
}

EXPORTED int adjtimex(timex* status) noexcept { return ::clock_adjtime(CLOCK_REALTIME, status); }
EXPORTED int ntp_adjtime(timex* status) noexcept { return ::clock_adjtime(CLOCK_REALTIME, status); }

// libc's header makes ntp_gettime call this.
EXPORTED int ntp_gettimex(ntptimeval* time) noexcept {
  timex status{};
  const int result = ::clock_adjtime(CLOCK_REALTIME, &status);
  *time = {status.time, status.maxerror, status.esterror, status.tai};
  return result;
}

EXPORTED clock_t clock() noexcept {
  return state == nullptr ? NEXT(clock)() : read_clock(Clock::process_cpu) / (kSecond / CLOCKS_PER_SEC);
}

// Here and in getrusage, all CPU time is the user's, and children have used none.
EXPORTED clock_t times(tms* used) noexcept {
  if (state == nullptr) return NEXT(times)(used);
  const std::int64_t unit = kSecond / ::sysconf(_SC_CLK_TCK);
  if (used != nullptr) *used = {read_clock(Clock::process_cpu) / unit, 0, 0, 0};
  return read_clock(Clock::monotonic) / unit;
}

EXPORTED int getrusage(int who, rusage* used) noexcept {
  const auto result = static_cast<int>(kernel(SYS_getrusage, who, used));
  if (state == nullptr || result != 0) return result;
  used->ru_stime = used->ru_utime = {};
  if (who != RUSAGE_CHILDREN)
    used->ru_utime = to_timeval(read_clock(who == RUSAGE_THREAD ? Clock::thread_cpu : Clock::process_cpu));
  return 0;
}
