// Work between short sleeps, and a wait for a descriptor.
#include <poll.h>

#include "truth.h"  // examine puts that file here

// A sampler's signals cut a sleep short.
MEASURING void sleep_for(long milliseconds) {
  struct timespec left = {0, milliseconds * 1000000};
  while (nanosleep(&left, &left) != 0) {
  }
  has_slept();
}

void busy(void) {
  enter(__func__);
  SPEND(90);
  leave();
}

void dozing(void) {
  enter(__func__);
  sleep_for(60);
  leave();
}

void polling(void) {
  enter(__func__);
  while (seconds_on(CLOCK_MONOTONIC) - current->wall < 0.8) poll(NULL, 0, 200);
  has_slept();
  leave();
}

void afterwards(void) {
  enter(__func__);
  SPEND(500);
  leave();
}

void workload(void) {
  enter(__func__);
  for (int i = 0; i < 10; ++i) {
    busy();
    dozing();
  }
  polling();
  afterwards();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
