// Half of the time is spent in a signal handler.
#include <signal.h>

#include "truth.h"  // examine puts that file here

void on_signal(int number) {
  enter(__func__)->has_known_callers = 0;
  (void)number;
  SPEND(1000);
  leave();
}

void afterwards(void) {
  enter(__func__);
  SPEND(1000);
  leave();
}

int main(void) {
  signal(SIGUSR1, on_signal);
  raise(SIGUSR1);
  afterwards();
  return write_truth();
}
