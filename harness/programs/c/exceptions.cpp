// A C++ exception that unwinds several frames, with work before, during and after.
#include "truth.h"  // examine puts that file here

struct Measured {
  __attribute__((no_instrument_function)) explicit Measured(const char* name) { enter(name); }
  __attribute__((no_instrument_function)) ~Measured() { leave(); }
};

void thrower() {
  const Measured call(__func__);
  SPEND(250);
  throw 1;
}

void cleanup() {
  const Measured call(__func__);
  SPEND(200);
}

void recover() {
  const Measured call(__func__);
  SPEND(200);
}

void afterwards() {
  const Measured call(__func__);
  SPEND(600);
}

void passing() {
  const Measured call(__func__);
  thrower();
}

void guarding() {
  const Measured call(__func__);
  try {
    passing();
  } catch (...) {
    cleanup();
    throw;
  }
}

void workload() {
  const Measured call(__func__);
  for (int i = 0; i < 2; ++i) {
    try {
      guarding();
    } catch (int) {
      recover();
    }
  }
  afterwards();
}

int main() {
  workload();
  return write_truth();
}
