// rdtsc is an instruction, so no library can stand in for it. The kernel can make it raise SIGSEGV, and the handler
// then answers from the script. That needs the handler to stay in place and the signal to stay unblocked.
#pragma once

#include <csignal>

namespace tracegold::clocks {

// False where the kernel refuses. On other processors than x86-64 there is no trap, and this does nothing.
bool start_trap();
bool has_trap();

void unblock_trap();

// Keeps what the program wants done with a real SIGSEGV, in place of the kernel.
void exchange_crash_action(const struct sigaction* wanted, struct sigaction* previous);

// A new program inherits the trap, and its loader reads the counter before any handler can exist.
class TrapPause {
 public:
  TrapPause();
  TrapPause(const TrapPause&) = delete;
  TrapPause& operator=(const TrapPause&) = delete;
  ~TrapPause();
};

// A set of signals to block, without the trap's.
class TrapMask {
 public:
  explicit TrapMask(const sigset_t* wanted);
  [[nodiscard]] const sigset_t* get() const { return given_ ? &mask_ : nullptr; }

 private:
  bool given_;
  sigset_t mask_{};
};

}  // namespace tracegold::clocks
