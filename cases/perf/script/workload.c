/* Spends three quarters of a second of CPU time in heavy and a quarter in light, or the reverse with REVERSE_SPLIT=1.
 */
#include <stdlib.h>
#include <time.h>

static volatile unsigned sink;

static void heavy(int steps) {
  while (steps-- > 0) sink = sink * 31 + 1;
}

static void light(int steps) {
  while (steps-- > 0) sink = sink * 31 + 1;
}

int main(void) {
  const char* reverse = getenv("REVERSE_SPLIT");
  const int split = reverse != NULL && reverse[0] == '1' ? 1 : 3;
  while (clock() < CLOCKS_PER_SEC) {
    const int steps = 200000 + rand() % 400000;
    heavy(split * steps);
    light((4 - split) * steps);
  }
  return 0;
}
