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
#include "run/clocks/timers.hpp"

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

bool is_word(const char* text, const char* word) {
  for (; *word != '\0' && *word == *text; ++word) ++text;
  return *word == *text;
}

// `tracegold judge`, started by a test under the script, reads the log and must leave no trace in it.
bool is_judge(int count, char** arguments) {
  if (count < 2 || !is_word(arguments[1], "judge")) return false;
  const char* name = arguments[0];
  for (const char* at = name; *at != '\0'; ++at) {
    if (*at == '/') name = at + 1;
  }
  return is_word(name, "tracegold");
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
  if (path == nullptr || is_judge(count, arguments)) return;
  state = map_state(path);
  if (state == nullptr) refuse_to_run();
  ++state->loads;
  start_process();
  start_timers(false);
  ::pthread_atfork(nullptr, nullptr, [] {
    start_process();
    start_timers(true);
  });
  if (!start_trap()) report(Breach::no_trap, count > 0 ? arguments[0] : "");
}

}  // namespace
}  // namespace tracegold::clocks
