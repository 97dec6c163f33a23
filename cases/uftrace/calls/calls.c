#include <time.h>

static void nap(void) {
  const struct timespec time = {0, 5000000};
  nanosleep(&time, NULL);
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int step(void) {
  nap();
  return fibonacci(3);
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < 3; ++i) sum += step();
  return sum == 6 ? 0 : 1;
}
