// Counts a process's workers.
#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"
#include "run/clocks/timeline.hpp"

using namespace tracegold::clocks;

namespace {

struct Task {
  void* (*function)(void*);
  void* argument;
};

// Its destructor runs however a thread ends.
pthread_key_t worker_key;
pthread_once_t worker_key_made = PTHREAD_ONCE_INIT;

void end_worker(void* /*value*/) { end_thread(); }

void* run_worker(void* allocated) {
  const Task task = *static_cast<Task*>(allocated);
  unblock_trap();
  std::free(allocated);
  ::pthread_setspecific(worker_key, &worker_key);
  return task.function(task.argument);
}

}  // namespace

EXPORTED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                            void* argument) noexcept {
  if (state == nullptr) return NEXT(pthread_create)(thread, attributes, function, argument);
  ::pthread_once(&worker_key_made, [] { ::pthread_key_create(&worker_key, end_worker); });
  auto* task = static_cast<Task*>(std::malloc(sizeof(Task)));
  if (task == nullptr) return EAGAIN;
  *task = {function, argument};
  count_workers(1);
  const int error = NEXT(pthread_create)(thread, attributes, run_worker, task);
  if (error != 0) {
    count_workers(-1);
    std::free(task);
  }

  return error;
}
