// Joins the run as the process starts.
//
// The library is linked to be initialised first, so that no other library's constructor sees a real clock. That is
// before libc has set `environ` and before a sanitizer can serve the functions that it stands in for.
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

#include <string_view>

#include "run/clocks/cycle_trap.hpp"
#include "run/clocks/interpose.hpp"
#include "run/clocks/timeline.hpp"

namespace tracegold::clocks {
namespace {

const char* state_path_in(char** environment) {
  for (; *environment != nullptr; ++environment) {
    const char* entry = *environment;
    const char* name = kStateVariable;
    for (; *name != '\0' && *name == *entry; ++name) ++entry;
    if (*name == '\0' && *entry == '=') return entry + 1;
  }
  return nullptr;
}

SharedState* map_state(const char* path) {
  const long file = kernel(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  long address = -1;
  if (kernel(SYS_lseek, file, 0L, SEEK_END) == static_cast<long>(sizeof(SharedState)))
    address = kernel(SYS_mmap, nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0L);
  kernel(SYS_close, file);
  if (address == -1) return nullptr;
  auto* mapped = reinterpret_cast<SharedState*>(address);  // NOLINT(performance-no-int-to-ptr)
  return mapped->layout == SharedState::kLayout ? mapped : nullptr;
}

// Without the state there is no way to report a breach, and going on with real clocks could pass unnoticed.
void refuse_to_run() {
  constexpr std::string_view kMessage =
      "tracegold: this process cannot open the clock script that TRACEGOLD_CLOCKS names. It has to run as the same "
      "user as tracegold, and see it in /proc.\n";
  constexpr int kCannotRun = 126;
  kernel(SYS_write, STDERR_FILENO, kMessage.data(), kMessage.size());
  kernel(SYS_exit_group, kCannotRun);
}

__attribute__((constructor)) void join_run(int count, char** arguments, char** environment) {
  const char* path = state_path_in(environment);
  if (path == nullptr) return;
  state = map_state(path);
  if (state == nullptr) refuse_to_run();
  ++state->loads;
  ::pthread_atfork(nullptr, nullptr, restart_after_fork);
  if (!start_trap()) report(Breach::no_trap, count > 0 ? arguments[0] : "");
}

}  // namespace
}  // namespace tracegold::clocks
