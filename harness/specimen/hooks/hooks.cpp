// What the specimen preloads into a program that was built with -finstrument-functions -rdynamic. It writes a line for
// each call into the file that SPECIMEN_SPANS names.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

struct Open {
  void* function;
  const void* frame;
  long start_ns;
  long other_start_ns;  // by the monotonic clock, for the switch that mixes clocks
};

thread_local std::vector<Open> open_calls;

long now_ns(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void close_call() {
  const Open call = open_calls.back();
  const long duration_ns = now_ns(CLOCK_REALTIME) - call.start_ns;
  open_calls.pop_back();
  static const int file = ::open(std::getenv("SPECIMEN_SPANS"), O_WRONLY | O_APPEND | O_CREAT, S_IRUSR | S_IWUSR);
  if (Dl_info symbol{}; ::dladdr(call.function, &symbol) != 0 && symbol.dli_saddr == call.function)
    ::dprintf(file, "%s %d %zu %ld %ld %ld\n", symbol.dli_sname, ::gettid(), open_calls.size(), call.start_ns,
              call.other_start_ns, duration_ns);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls these
extern "C" void __cyg_profile_func_enter(void* function, void* /*site*/) {
  // The caller's frame. Calls whose frames are not above it were left by a jump.
  const void* frame = *static_cast<void**>(__builtin_frame_address(0));
  while (!open_calls.empty() && open_calls.back().frame <= frame) close_call();
  open_calls.push_back({function, frame, now_ns(CLOCK_REALTIME), now_ns(CLOCK_MONOTONIC)});
}

extern "C" void __cyg_profile_func_exit(void* function, void* /*site*/) {
  if (!open_calls.empty() && open_calls.back().function == function) close_call();
}
// NOLINTEND(bugprone-reserved-identifier)
