// Sleeps, and waits for descriptors, which are sleeps when they run out.
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"
#include "run/clocks/wait.hpp"

using namespace tracegold::clocks;

namespace {

// `wait` returns the number of descriptors that are ready.
template <class Waiter>
int wait_for_descriptors(std::int64_t limit_ns, Waiter wait) {
  if (state == nullptr || limit_ns <= 0) return wait();
  const Wait timed = Wait::lasting(limit_ns);
  const int ready = wait();
  timed.end(ready == 0, ready < 0 && errno == EINTR);
  return ready;
}

std::int64_t limit_of(const timespec* limit) { return is_valid(limit) ? to_ns(*limit) : 0; }

int sleep_for(const timespec* length, timespec* left) {
  const int error = ::clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

}  // namespace

EXPORTED int clock_nanosleep(clockid_t id, int flags, const timespec* time, timespec* left) {
  const std::optional<Clock> clock = clock_of(id);
  if (state == nullptr || !clock || !is_valid(time) || *clock == Clock::thread_cpu)
    return NEXT(clock_nanosleep)(id, flags, time, left);
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  const Wait wait = absolute ? Wait::until(*clock, *time) : Wait::lasting(to_ns(*time));
  const timespec length = to_timespec(wait.length_ns());
  const int error = NEXT(clock_nanosleep)(id, 0, &length, nullptr);
  const std::int64_t left_ns = wait.end(error == 0, error == EINTR);
  if (error == EINTR && !absolute && left != nullptr) *left = to_timespec(left_ns);
  return error;
}

EXPORTED int nanosleep(const timespec* length, timespec* left) { return sleep_for(length, left); }

EXPORTED int usleep(useconds_t microseconds) {
  const timespec length = to_timespec(microseconds * kMicrosecond);
  return sleep_for(&length, nullptr);
}

EXPORTED unsigned sleep(unsigned seconds) {
  timespec length{seconds, 0};
  return sleep_for(&length, &length) == 0 ? 0 : static_cast<unsigned>(length.tv_sec);
}

EXPORTED int thrd_sleep(const timespec* length, timespec* left) {
  const int error = ::clock_nanosleep(CLOCK_REALTIME, 0, length, left);
  if (error == 0) return 0;
  return error == EINTR ? -1 : -2;
}

EXPORTED int poll(pollfd* watched, nfds_t count, int milliseconds) {
  return wait_for_descriptors(milliseconds * kMillisecond, [&] { return NEXT(poll)(watched, count, milliseconds); });
}

EXPORTED int ppoll(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* mask) {
  return wait_for_descriptors(limit_of(limit),
                              [&] { return NEXT(ppoll)(watched, count, limit, TrapMask(mask).get()); });
}

// What poll and ppoll become under _FORTIFY_SOURCE.
EXPORTED int __poll_chk(pollfd* watched, nfds_t count, int milliseconds, size_t size) {
  return wait_for_descriptors(milliseconds * kMillisecond,
                              [&] { return NEXT(__poll_chk)(watched, count, milliseconds, size); });
}

EXPORTED int __ppoll_chk(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* mask, size_t size) {
  return wait_for_descriptors(limit_of(limit),
                              [&] { return NEXT(__ppoll_chk)(watched, count, limit, TrapMask(mask).get(), size); });
}

EXPORTED int select(int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* limit) {
  const std::int64_t limit_ns = limit == nullptr ? 0 : to_ns({limit->tv_sec, limit->tv_usec * kMicrosecond});
  return wait_for_descriptors(limit_ns, [&] { return NEXT(select)(count, reading, writing, failing, limit); });
}

EXPORTED int pselect(int count, fd_set* reading, fd_set* writing, fd_set* failing, const timespec* limit,
                     const sigset_t* mask) {
  return wait_for_descriptors(
      limit_of(limit), [&] { return NEXT(pselect)(count, reading, writing, failing, limit, TrapMask(mask).get()); });
}

EXPORTED int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
  return wait_for_descriptors(milliseconds * kMillisecond,
                              [&] { return NEXT(epoll_wait)(set, events, most, milliseconds); });
}

EXPORTED int epoll_pwait(int set, epoll_event* events, int most, int milliseconds, const sigset_t* mask) {
  return wait_for_descriptors(milliseconds * kMillisecond,
                              [&] { return NEXT(epoll_pwait)(set, events, most, milliseconds, TrapMask(mask).get()); });
}

#if __GLIBC_PREREQ(2, 35)
EXPORTED int epoll_pwait2(int set, epoll_event* events, int most, const timespec* limit, const sigset_t* mask) {
  return wait_for_descriptors(limit_of(limit),
                              [&] { return NEXT(epoll_pwait2)(set, events, most, limit, TrapMask(mask).get()); });
}
#endif
