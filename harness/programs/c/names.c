// Names beyond ASCII, beyond 16 bits, and longer than most buffers.
#include "truth.h"  // examine puts that file here

void ordinary(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void umlaut_größe(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void kanji_函数(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void astral_𠮷(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void lengthy_012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789(void) {
  enter(__func__);
  SPEND(400);
  leave();
}

void workload(void) {
  enter(__func__);
  ordinary();
  umlaut_größe();
  kanji_函数();
  astral_𠮷();
  lengthy_012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789();
  leave();
}

int main(void) {
  workload();
  return write_truth();
}
