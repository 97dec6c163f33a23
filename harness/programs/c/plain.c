// Two busy functions, a nap, and a brief function that only a tracer sees.
#include "truth.h"  // examine puts that file here

// A sampler's signals cut a sleep short.
MEASURING void sleep_for(long milliseconds) {
  struct timespec left = {0, milliseconds * 1000000};
  while (nanosleep(&left, &left) != 0) {
  }
  has_slept();
}

void heavy(void) {
  enter(__func__);
  SPEND(350);
  leave();
}

void light(void) {
  enter(__func__);
  for (int i = 0; i < 150; ++i) keep(malloc(kBlockBytes));
  SPEND(150);
  leave();
}

void nap(void) {
  enter(__func__);
  sleep_for(800);
  leave();
}

void brief(void) {
  enter(__func__);

  leave();
}

void workload(void) {
  enter(__func__);
  for (int i = 0; i < 3; ++i) {
    heavy();
    light();
  }
  nap();
  for (int i = 0; i < 200; ++i) brief();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
