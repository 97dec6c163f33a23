/* Calls leaf 300 times from heavy and 100 times from light, or the other way round with REVERSE_SPLIT=1. */
#include <stdlib.h>

static volatile unsigned sink;

static void leaf(void) { sink = sink * 31 + 1; }

static void heavy(int calls) {
  while (calls-- > 0) leaf();
}

static void light(int calls) {
  while (calls-- > 0) leaf();
}

static void work(int split) {
  heavy(split);
  light(400 - split);
}

int main(void) {
  const char* reverse = getenv("REVERSE_SPLIT");
  work(reverse != NULL && reverse[0] == '1' ? 100 : 300);
  return 0;
}
