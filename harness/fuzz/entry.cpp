// libFuzzer's entry point. scripts/fuzz names the target in the environment.
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  static const char* const target = std::getenv("TRACEGOLD_FUZZ_TARGET");
  tracegold::fuzz(target != nullptr ? target : "", {reinterpret_cast<const char*>(data), size});
  return 0;
}
