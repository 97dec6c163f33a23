// Sleeps, and waits for descriptors, which are sleeps when they run out.
#include <alloca.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <threads.h>

#include <cstring>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"
#include "run/clocks/wait.hpp"

using namespace tracegold::clocks;

namespace {

// `wait` takes a limit and a mask of signals, and returns the number of descriptors that are ready. Signals are held
// between its turns, or one could be handled there and interrupt nothing.
template <class Waiter>
int wait_for_descriptors(const timespec* limit, const sigset_t* mask, const Waiter& wait) {
  if (state == nullptr || !is_valid(limit) || to_ns(*limit) == 0) return wait(limit, TrapMask(mask).get());
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const TrapMask during(mask != nullptr ? mask : &before);
  const int ready = wait_for(
      limit, [&](const timespec* turn) { return wait(turn, during.get()); }, 0);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return ready;
}

int in_milliseconds(const timespec* limit) {
  return limit == nullptr ? -1 : static_cast<int>((to_ns(*limit) + kMillisecond - 1) / kMillisecond);
}

int sleep_for(const timespec* length, timespec* left) {
  const int error = ::clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

}  // namespace

EXPORTED int clock_nanosleep(clockid_t id, int flags, const timespec* time, timespec* left) {
  const std::optional<Clock> clock = clock_of(id);
  if (state == nullptr || !clock || !is_valid(time) || id == CLOCK_THREAD_CPUTIME_ID)
    return NEXT(clock_nanosleep)(id, flags, time, left);
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  const Thread* counter = counts_cpu(*clock) ? counter_of(id) : nullptr;
  const std::int64_t end_ns = to_ns(*time) + (absolute ? 0 : shown_on(*clock, counter));
  // CPU time passes no faster than the script's, so a sleep on it is tried again for what is left.
  do {
    Wait wait(counts_cpu(*clock) || absolute ? end_ns - shown_on(*clock, counter) : to_ns(*time));
    if (wait.sleep()) continue;
    if (!absolute && left != nullptr) *left = to_timespec(wait.left_ns());
    return EINTR;
  } while (counts_cpu(*clock) && shown_on(*clock, counter) < end_ns);
  return 0;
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

EXPORTED int ppoll(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* mask) {
  return wait_for_descriptors(limit, mask, [&](const timespec* turn, const sigset_t* during) {
    return NEXT(ppoll)(watched, count, turn, during);
  });
}

EXPORTED int poll(pollfd* watched, nfds_t count, int milliseconds) {
  if (state == nullptr || milliseconds <= 0) return NEXT(poll)(watched, count, milliseconds);
  const timespec limit = to_timespec(milliseconds * kMillisecond);
  return ::ppoll(watched, count, &limit, nullptr);
}

// What poll and ppoll become under _FORTIFY_SOURCE.
EXPORTED int __poll_chk(pollfd* watched, nfds_t count, int milliseconds, size_t size) {
  if (size / sizeof *watched < count) return NEXT(__poll_chk)(watched, count, milliseconds, size);
  return ::poll(watched, count, milliseconds);
}

EXPORTED int __ppoll_chk(pollfd* watched, nfds_t count, const timespec* limit, const sigset_t* mask, size_t size) {
  if (size / sizeof *watched < count) return NEXT(__ppoll_chk)(watched, count, limit, mask, size);
  return ::ppoll(watched, count, limit, mask);
}

EXPORTED int pselect(int count, fd_set* reading, fd_set* writing, fd_set* failing, const timespec* limit,
                     const sigset_t* mask) {
  // A turn that runs out empties the sets. They may be longer than an fd_set.
  const std::array<fd_set*, 3> sets{reading, writing, failing};
  const size_t size =
      count > 0 && limit != nullptr ? static_cast<size_t>(count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask) : 0;
  auto* given = static_cast<char*>(alloca(sets.size() * size + 1));
  for (size_t i = 0; i < sets.size(); ++i) {
    if (sets[i] != nullptr) std::memcpy(given + i * size, sets[i], size);
  }
  return wait_for_descriptors(limit, mask, [&](const timespec* turn, const sigset_t* during) {
    for (size_t i = 0; i < sets.size(); ++i) {
      if (sets[i] != nullptr) std::memcpy(sets[i], given + i * size, size);
    }
    return NEXT(pselect)(count, reading, writing, failing, turn, during);
  });
}

EXPORTED int select(int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* limit) {
  if (state == nullptr || limit == nullptr || limit->tv_sec < 0 || limit->tv_usec < 0)
    return NEXT(select)(count, reading, writing, failing, limit);
  const timespec length = to_timespec(to_ns({limit->tv_sec, limit->tv_usec * kMicrosecond}));
  const std::int64_t deadline_ns = state->now_ns + to_ns(length);
  const int ready = ::pselect(count, reading, writing, failing, &length, nullptr);
  const timespec left = to_timespec(std::max<std::int64_t>(deadline_ns - state->now_ns, 0));
  *limit = {left.tv_sec, left.tv_nsec / kMicrosecond};
  return ready;
}

EXPORTED int epoll_pwait(int set, epoll_event* events, int most, int milliseconds, const sigset_t* mask) {
  const timespec limit = to_timespec(milliseconds * kMillisecond);
  return wait_for_descriptors(milliseconds < 0 ? nullptr : &limit, mask,
                              [&](const timespec* turn, const sigset_t* during) {
                                return NEXT(epoll_pwait)(set, events, most, in_milliseconds(turn), during);
                              });
}

EXPORTED int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
  return ::epoll_pwait(set, events, most, milliseconds, nullptr);
}

#if __GLIBC_PREREQ(2, 35)
EXPORTED int epoll_pwait2(int set, epoll_event* events, int most, const timespec* limit, const sigset_t* mask) {
  return wait_for_descriptors(limit, mask, [&](const timespec* turn, const sigset_t* during) {
    return NEXT(epoll_pwait2)(set, events, most, turn, during);
  });
}
#endif

EXPORTED int sigtimedwait(const sigset_t* wanted, siginfo_t* signal, const timespec* limit) {
  constexpr int kRanOut = -2;  // a signal's number may equal any error's
  const auto turn = [&](const timespec* real) {
    const int result = NEXT(sigtimedwait)(wanted, signal, real);
    return result == -1 && errno == EAGAIN ? kRanOut : result;
  };
  return std::max(wait_for(limit, turn, kRanOut), -1);
}

EXPORTED int semtimedop(int set, sembuf* operations, size_t count, const timespec* limit) noexcept {
  const auto turn = [&](const timespec* real) { return NEXT(semtimedop)(set, operations, count, real); };
  // Such an operation fails with the error that a limit gives.
  const bool never_waits =
      std::any_of(operations, operations + count, [](const sembuf& one) { return (one.sem_flg & IPC_NOWAIT) != 0; });
  return never_waits ? turn(limit) : wait_for(limit, turn, EAGAIN);
}
