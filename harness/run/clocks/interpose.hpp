// How this library stands in for a function of libc, and reaches the one that it hides.
#pragma once

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#define EXPORTED extern "C" __attribute__((visibility("default")))

// Any other model of thread-local storage may allocate, which a signal handler must not.
#define PER_THREAD __attribute__((tls_model("initial-exec"))) constinit thread_local

// The hidden function. It is looked up at its first use, as programs may call before any constructor has run.
#define NEXT_OF_VERSION(name, version)                                                          \
  ([] {                                                                                         \
    static std::atomic<void*> found;                                                            \
    return reinterpret_cast<decltype(&::name)>(tracegold::clocks::next(found, #name, version)); \
  }())
#define NEXT(name) NEXT_OF_VERSION(name, nullptr)

namespace tracegold::clocks {

// Without it, some releases of glibc give the functions of a condition variable with an older layout.
constexpr const char* kConditionVersion = "GLIBC_2.3.2";

inline void* next(std::atomic<void*>& found, const char* name, const char* version) {
  void* function = found.load(std::memory_order_relaxed);
  if (function != nullptr) return function;
  if (version != nullptr) function = ::dlvsym(RTLD_NEXT, name, version);
  if (function == nullptr) function = ::dlsym(RTLD_NEXT, name);
  found.store(function, std::memory_order_relaxed);
  return function;
}

// A clock read leaves errno as it was.
class KeptErrno {
 public:
  KeptErrno() = default;
  KeptErrno(const KeptErrno&) = delete;
  KeptErrno& operator=(const KeptErrno&) = delete;
  ~KeptErrno() { errno = before_; }

 private:
  int before_ = errno;
};

inline auto real_syscall() { return NEXT(syscall); }

// Passes by sanitizers, which may not have started yet, and the vDSO, which reads the trapped cycle counter.
template <class... Arguments>
long kernel(long number, Arguments... arguments) {
  return real_syscall()(number, arguments...);
}

}  // namespace tracegold::clocks
