// A longjmp out of two frames.
#include <setjmp.h>

#include "truth.h"  // examine puts that file here

static jmp_buf back;

void jumper(void) {
  enter(__func__);
  SPEND(1000);
  leave();
  leave();  // for its caller
  longjmp(back, 1);
}

void passing(void) {
  enter(__func__);
  jumper();
}

void afterwards(void) {
  enter(__func__);
  SPEND(1000);
  leave();
}

void workload(void) {
  enter(__func__);
  if (setjmp(back) == 0) passing();
  afterwards();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
