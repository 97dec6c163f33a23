#include "run/process/supervision.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <vector>

namespace tracegold {
namespace {

// SIGPIPE comes when the report's reader has gone, as in `tracegold run | head`.
constexpr std::array<int, 4> kInterrupts{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<bool> interrupted = false;
std::atomic<int> interrupt_event = -1;

std::array<int, 2> lifeline{-1, -1};
std::mutex keepers_mutex;
std::vector<pid_t> staying_keepers;

void on_interrupt(int /*signal*/) {
  const int saved = errno;
  interrupted = true;
  ::eventfd_write(interrupt_event, 1);
  errno = saved;
}

}  // namespace

Supervision::Supervision() {
  interrupt_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (::pipe2(lifeline.data(), O_CLOEXEC) != 0) lifeline = {-1, -1};
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, a keeper cannot be waited for
  for (const int signal : kInterrupts) {
    if (std::signal(signal, on_interrupt) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);  // under nohup
  }
}

Supervision::~Supervision() {
  for (const int end : lifeline) ::close(end);
  lifeline = {-1, -1};
  for (const pid_t keeper : staying_keepers) reap(keeper);
  staying_keepers.clear();
  for (const int signal : kInterrupts) std::signal(signal, SIG_DFL);
  ::close(interrupt_event.exchange(-1));
  interrupted = false;
}

bool was_interrupted() { return interrupted; }
int interrupt_descriptor() { return interrupt_event; }
int lifeline_descriptor() { return lifeline[0]; }

void wait_for_later(pid_t keeper) {
  const std::lock_guard lock(keepers_mutex);
  staying_keepers.push_back(keeper);
}

int reap(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace tracegold
