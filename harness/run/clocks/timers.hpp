// A clock read, with the timers that it makes expire.
#pragma once

#include <sys/syscall.h>

#include "run/clocks/interpose.hpp"
#include "run/clocks/timeline.hpp"

namespace tracegold::clocks {

// The arguments of the system call that sends a signal.
struct Sending {
  long call = 0;
  std::array<long, 4> words{};
  siginfo_t signal;
};

// Lets everything that is due happen, up to the next signal that this thread has to send. Returns whether there is one.
bool catch_up(Sending& sending, bool& others_have_work);

void start_timers(bool after_fork);
void forget_descriptor(int descriptor);

// A sample shows where its signal came. Without a call into libc, that is the function which the program called.
[[gnu::always_inline]] inline void send_in_place(const Sending& sending) {
  const auto& words = sending.words;
#ifdef __x86_64__
  long result = sending.call;
  asm volatile("mov %4, %%r10; syscall"
               : "+a"(result)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(words[3])
               : "rcx", "r10", "r11", "memory");
#else
  kernel(sending.call, words[0], words[1], words[2], words[3]);
#endif
}

[[gnu::always_inline]] inline std::int64_t read_clock(Clock clock, const Thread* counter = nullptr) {
  const std::int64_t reading = take_reading(clock, counter);
  bool others_have_work = false;
  for (Sending sending; catch_up(sending, others_have_work);) send_in_place(sending);
  return reading;
}

}  // namespace tracegold::clocks
