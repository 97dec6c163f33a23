// A function that calls itself, and two that call each other.
#include "truth.h"  // examine puts that file here

void at_the_bottom(void) {
  enter(__func__);
  SPEND(100);
  leave();
}

void on_the_way(void) {
  enter(__func__);
  SPEND(200);
  leave();
}

void branching(int depth) {
  enter(__func__);
  if (depth == 0) at_the_bottom();
  for (int i = 0; depth > 0 && i < 2; ++i) branching(depth - 1);
  leave();
}

void pong(int depth);

void ping(int depth) {
  enter(__func__);
  pong(depth);
  leave();
}

void pong(int depth) {
  enter(__func__);
  on_the_way();
  if (depth > 0) ping(depth - 1);
  leave();
}

void afterwards(void) {
  enter(__func__);
  SPEND(500);
  leave();
}

void workload(void) {
  enter(__func__);
  branching(3);
  ping(2);
  afterwards();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
