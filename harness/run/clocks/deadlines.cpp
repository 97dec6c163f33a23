// Waits with an absolute deadline. The program took it from a scripted clock, and the kernel knows only real ones.
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>

#include "run/clocks/interpose.hpp"
#include "run/clocks/wait.hpp"

using namespace tracegold::clocks;

namespace {

// glibc has no call for this. Since 2.25 it keeps the clock in this bit.
clockid_t clock_id_of(pthread_cond_t* condition) {
  constexpr unsigned kMonotonic = 2;
  const unsigned flags = __atomic_load_n(&condition->__data.__wrefs, __ATOMIC_RELAXED);
  return (flags & kMonotonic) != 0 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

// For a function whose last parameter is the deadline.
template <class Function, class... Arguments>
auto call_until(clockid_t id, const timespec* deadline, Function function, Arguments... arguments) {
  return wait_until(id, deadline, [&](const timespec* real) { return function(arguments..., real); });
}

}  // namespace

EXPORTED int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  return call_until(clock_id_of(condition), deadline, NEXT_OF_VERSION(pthread_cond_timedwait, kConditionVersion),
                    condition, mutex);
}

EXPORTED int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id,
                                    const timespec* deadline) {
  return call_until(id, deadline, NEXT(pthread_cond_clockwait), condition, mutex, id);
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
  return call_until(CLOCK_REALTIME, deadline, NEXT(mq_timedreceive), queue, message, size, priority);
}
