// Interrupts, and the processes that scenarios leave behind.
#pragma once

#include <sys/types.h>

namespace tracegold {

// While one exists, Ctrl-C and SIGTERM end the running commands rather than this process, and orphans become this
// process's children. When it goes, it kills those that are left, which catches daemons too.
class Supervision {
 public:
  Supervision();
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision();
};

bool was_interrupted();

// Readable from the moment of an interrupt; negative without a Supervision.
int interrupt_descriptor();

// Kills every process of a session, and returns the wait status of its leader.
int end_session(pid_t leader);

}  // namespace tracegold
