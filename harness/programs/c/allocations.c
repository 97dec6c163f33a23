// Each way to allocate. All blocks stay alive.
#include "truth.h"  // examine puts that file here

void by_malloc(void) {
  enter(__func__);
  for (int i = 0; i < 100; ++i) keep(malloc(kBlockBytes));
  leave();
}

void by_calloc(void) {
  enter(__func__);
  for (int i = 0; i < 200; ++i) keep(calloc(kBlockBytes / 100, 100));
  leave();
}

void by_aligned_alloc(void) {
  enter(__func__);
  for (int i = 0; i < 300; ++i) keep(aligned_alloc(32, kBlockBytes));
  leave();
}

void by_posix_memalign(void) {
  enter(__func__);
  void* block = NULL;
  for (int i = 0; i < 400 && posix_memalign(&block, 64, kBlockBytes) == 0; ++i) keep(block);
  leave();
}

void workload(void) {
  enter(__func__);
  by_malloc();
  by_calloc();
  by_aligned_alloc();
  by_posix_memalign();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
