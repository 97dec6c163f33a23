// A child process works, and then its parent.
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"  // examine puts that file here

void in_child(void) {
  enter(__func__)->thread = "child process";
  SPEND(1000);
  leave();
}

void in_parent(void) {
  enter(__func__);
  SPEND(1000);
  leave();
}

int main(void) {
  const pid_t child = fork();
  if (child == 0) {
    in_child();
    _exit(write_truth());
  }
  while (child > 0 && waitpid(child, NULL, 0) < 0) {
  }
  in_parent();
  return write_truth();
}
