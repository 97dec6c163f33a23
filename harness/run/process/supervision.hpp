// Interrupts, and the daemons that scenarios leave behind.
#pragma once

#include <sys/types.h>

namespace tracegold {

// While one exists, Ctrl-C and SIGTERM end the running commands rather than this process, and a daemon that one
// command starts can serve the next. When it goes, so do the daemons.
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

// A pipe that ends when the Supervision goes or this process dies; negative without a Supervision.
int lifeline_descriptor();

// For a keeper that stays with its daemons until the lifeline ends. The Supervision then waits for it.
void wait_for_later(pid_t keeper);

// Waits for a child to end, and returns its wait status.
int reap(pid_t child);

}  // namespace tracegold
