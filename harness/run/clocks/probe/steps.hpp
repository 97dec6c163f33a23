// What the steps of the clock probe share.
#pragma once

#include <cstdio>
#include <ctime>
#include <map>
#include <string>

namespace probe {

using Steps = std::map<std::string, void (*)()>;

constexpr long kSecond = 1'000'000'000;
constexpr timespec kNap{0, 2'000'000};

inline void print(long number) {
  std::printf("%ld\n", number);
  std::fflush(stdout);
}

inline long now(clockid_t id = CLOCK_MONOTONIC) {
  timespec time{};
  ::clock_gettime(id, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

inline timespec after_nap(clockid_t id) {
  const long end = now(id) + kNap.tv_nsec;
  return {end / kSecond, end % kSecond};
}

inline void nap() { ::nanosleep(&kNap, nullptr); }

inline long cycles() {
#ifdef __x86_64__
  return static_cast<long>(__builtin_ia32_rdtsc());
#else
  return 0;
#endif
}

Steps threads();
Steps timers();

}  // namespace probe
