// Waits with an absolute deadline. The program took it from a scripted clock, and the kernel knows only real ones.
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "run/clocks/interpose.hpp"
#include "run/clocks/wait.hpp"

using namespace tracegold::clocks;

namespace {

// libc does not say which clock a condition variable has, but the deadline does, since decades lie between the two.
clockid_t clock_of_deadline(const timespec* deadline) {
  const std::int64_t halfway_ns = shown_on(Clock::realtime) / 2 + shown_on(Clock::monotonic) / 2;
  return is_valid(deadline) && to_ns(*deadline) < halfway_ns ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

// For a function whose last parameter is the deadline.
template <class Function, class... Arguments>
auto call_until(clockid_t id, const timespec* deadline, Function function, Arguments... arguments) {
  return wait_until(id, deadline, [&](const timespec* real) { return function(arguments..., real); });
}

}  // namespace

EXPORTED int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  if (state == nullptr) return NEXT_OF_VERSION(pthread_cond_timedwait, kConditionVersion)(condition, mutex, deadline);
  return ::pthread_cond_clockwait(condition, mutex, clock_of_deadline(deadline), deadline);
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id,
                                    const timespec* deadline) {
  const auto wait = [&](const timespec* real) { return NEXT(pthread_cond_clockwait)(condition, mutex, id, real); };
  return wait_until(id, deadline, wait, ETIMEDOUT, condition);
}

EXPORTED int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  note_signal(condition);
  return NEXT_OF_VERSION(pthread_cond_signal, kConditionVersion)(condition);
}

EXPORTED int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  note_signal(condition);
  return NEXT_OF_VERSION(pthread_cond_broadcast, kConditionVersion)(condition);
}

EXPORTED int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  const auto wait = [&](const timespec* real) { return NEXT(cnd_timedwait)(condition, mutex, real); };
  return wait_until(CLOCK_REALTIME, deadline, wait, thrd_timedout, condition);
}

EXPORTED int cnd_signal(cnd_t* condition) {
  note_signal(condition);
  return NEXT(cnd_signal)(condition);
}

EXPORTED int cnd_broadcast(cnd_t* condition) {
  note_signal(condition);
  return NEXT(cnd_broadcast)(condition);
}

EXPORTED int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return wait_until(
      CLOCK_REALTIME, deadline, [&](const timespec* real) { return NEXT(mtx_timedlock)(mutex, real); }, thrd_timedout);
}

EXPORTED int sem_post(sem_t* semaphore) noexcept {
  give_up_floor();
  return NEXT(sem_post)(semaphore);
}

EXPORTED int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return call_until(CLOCK_REALTIME, deadline, NEXT(sem_timedwait), semaphore);
}

EXPORTED int sem_clockwait(sem_t* semaphore, clockid_t id, const timespec* deadline) {
  return call_until(id, deadline, NEXT(sem_clockwait), semaphore, id);
}

EXPORTED int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) noexcept {
  return call_until(CLOCK_REALTIME, deadline, NEXT(pthread_mutex_timedlock), mutex);
}

EXPORTED int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t id, const timespec* deadline) noexcept {
  return call_until(id, deadline, NEXT(pthread_mutex_clocklock), mutex, id);
}

EXPORTED int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  return call_until(CLOCK_REALTIME, deadline, NEXT(pthread_rwlock_timedrdlock), lock);
}

EXPORTED int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  return call_until(CLOCK_REALTIME, deadline, NEXT(pthread_rwlock_timedwrlock), lock);
}

EXPORTED int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t id, const timespec* deadline) noexcept {
  return call_until(id, deadline, NEXT(pthread_rwlock_clockrdlock), lock, id);
}

EXPORTED int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t id, const timespec* deadline) noexcept {
  return call_until(id, deadline, NEXT(pthread_rwlock_clockwrlock), lock, id);
}

EXPORTED int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* deadline) {
  return call_until(CLOCK_REALTIME, deadline, NEXT(pthread_timedjoin_np), thread, result);
}

EXPORTED int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t id, const timespec* deadline) {
  return call_until(id, deadline, NEXT(pthread_clockjoin_np), thread, result, id);
}

EXPORTED int mq_timedsend(mqd_t queue, const char* message, size_t size, unsigned priority, const timespec* deadline) {
  return call_until(CLOCK_REALTIME, deadline, NEXT(mq_timedsend), queue, message, size, priority);
}

EXPORTED ssize_t mq_timedreceive(mqd_t queue, char* message, size_t size, unsigned* priority,
                                 const timespec* deadline) {
  constexpr int kRanOut = -2;  // a message's size may equal any error's number
  const auto wait = [&](const timespec* real) {
    const ssize_t result = NEXT(mq_timedreceive)(queue, message, size, priority, real);
    return result == -1 && errno == ETIMEDOUT ? kRanOut : result;
  };
  return std::max<ssize_t>(wait_until(CLOCK_REALTIME, deadline, wait, kRanOut), -1);
}
