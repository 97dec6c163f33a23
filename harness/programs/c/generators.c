// A coroutine on a stack of its own, by swapcontext.
#include <ucontext.h>

#include "truth.h"  // examine puts that file here

static ucontext_t outside, inside;
static char stack[1 << 20];

void produce(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void consume(void) {
  enter(__func__);
  SPEND(250);
  leave();
}

static void coroutine(void) {
  for (int i = 0; i < 3; ++i) {
    produce();
    swapcontext(&inside, &outside);
  }
}

int main(void) {
  getcontext(&inside);
  inside.uc_stack.ss_sp = stack;
  inside.uc_stack.ss_size = sizeof stack;
  inside.uc_link = &outside;
  makecontext(&inside, coroutine, 0);
  for (int i = 0; i < 3; ++i) {
    swapcontext(&outside, &inside);
    consume();
  }
  swapcontext(&outside, &inside);
  return write_truth();
}
