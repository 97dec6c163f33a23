// Stacks of 2, 25 and 300 frames.
#include "truth.h"  // examine puts that file here

void shallow_end(void) {
  enter(__func__);
  SPEND(600);
  leave();
}

void middle_end(void) {
  enter(__func__);
  SPEND(700);
  leave();
}

void deep_end(void) {
  enter(__func__);
  SPEND(700);
  leave();
}

void step_down(int depth) {
  enter(__func__);
  if (depth > 0) {
    step_down(depth - 1);
  } else {
    middle_end();
  }
  leave();
}

void plunge(int depth) {
  enter(__func__);
  if (depth > 0) {
    plunge(depth - 1);
  } else {
    deep_end();
  }
  leave();
}

void shallow_start(void) {
  enter(__func__);
  shallow_end();
  leave();
}

void middle_start(void) {
  enter(__func__);
  step_down(22);
  leave();
}

void deep_start(void) {
  enter(__func__);
  plunge(297);
  leave();
}

int main(void) {
  shallow_start();
  middle_start();
  deep_start();
  return write_truth();
}
