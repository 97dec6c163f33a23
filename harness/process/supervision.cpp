#include "process/supervision.hpp"

#include <dirent.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <vector>

namespace tracegold {
namespace {

// SIGPIPE comes when the report's reader has gone, as in `tracegold run | head`.
constexpr std::array<int, 4> kInterrupts{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<bool> interrupted = false;
std::atomic<int> interrupt_event = -1;

void on_interrupt(int /*signal*/) {
  const int saved = errno;
  interrupted = true;
  ::eventfd_write(interrupt_event, 1);
  errno = saved;
}

// Only a parent may wait for a process, which is cheaper to ask than reading each one's status file.
std::vector<pid_t> adopted_children() {
  std::vector<pid_t> children;
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(::opendir("/proc"), ::closedir);
  for (const dirent* entry = nullptr; processes && (entry = ::readdir(processes.get())) != nullptr;) {
    const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    siginfo_t info{};
    if (id > 0 && ::waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) == 0)
      children.push_back(id);
  }
  return children;
}

int reap(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

// Killing a process hands its children to this one, so this goes on until none is left.
template <class Wanted>
void kill_adopted(const Wanted& wanted) {
  for (bool found = true; found;) {
    found = false;
    for (const pid_t child : adopted_children()) {
      if (!wanted(child) || ::kill(child, SIGKILL) != 0) continue;
      reap(child);
      found = true;
    }
  }
}

}  // namespace

Supervision::Supervision() {
  interrupt_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, exit codes are lost
  for (const int signal : kInterrupts) {
    if (std::signal(signal, on_interrupt) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);  // under nohup
  }
}

Supervision::~Supervision() {
  kill_adopted([](pid_t) { return true; });
  for (const int signal : kInterrupts) std::signal(signal, SIG_DFL);
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  ::close(interrupt_event.exchange(-1));
  interrupted = false;
}

bool was_interrupted() { return interrupted; }
int interrupt_descriptor() { return interrupt_event; }

int end_session(pid_t leader) {
  // The leader is reaped last, so that its id cannot go to another process while it is used here.
  ::kill(-leader, SIGKILL);
  siginfo_t info{};
  while (::waitid(P_PID, static_cast<id_t>(leader), &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  // GNU timeout and shells with job control leave the group but stay in the session.
  kill_adopted([&](pid_t child) { return child != leader && ::getsid(child) == leader; });
  return reap(leader);
}

}  // namespace tracegold
