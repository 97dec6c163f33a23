/* Holds 300,000 bytes from heavy and 100,000 from light, or the other way round with REVERSE_SPLIT=1, and frees them.
 */
#include <stdlib.h>

enum { kRounds = 10 };

static void* heavy(size_t bytes) { return malloc(bytes); }

static void* light(size_t bytes) { return malloc(bytes); }

int main(void) {
  const char* reverse = getenv("REVERSE_SPLIT");
  const size_t split = reverse != NULL && reverse[0] == '1' ? 10000 : 30000;
  void* blocks[2 * kRounds];
  for (int i = 0; i < kRounds; ++i) {
    blocks[2 * i] = heavy(split);
    blocks[2 * i + 1] = light(40000 - split);
  }
  for (int i = 0; i < 2 * kRounds; ++i) free(blocks[i]);
  return 0;
}
