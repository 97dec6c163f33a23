#include "run/process/keeper.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>

#include "run/process/descriptor.hpp"

namespace tracegold {
namespace {

void close_between(unsigned first, unsigned last) {
  if (first > last || ::syscall(SYS_close_range, first, last, 0) == 0) return;
  rlimit open_files{};  // before Linux 5.9, one by one
  ::getrlimit(RLIMIT_NOFILE, &open_files);
  for (rlim_t number = first; number <= last && number < open_files.rlim_cur; ++number)
    ::close(static_cast<int>(number));
}

// The keeper never calls exec, and would else hold open tracegold's output, its locks and other commands' pipes.
void close_all_but(KeeperLines lines) {
  unsigned next = 0;
  for (const int kept : {std::min(lines.channel, lines.lifeline), std::max(lines.channel, lines.lifeline)}) {
    if (kept < 0) continue;
    if (kept > 0) close_between(next, static_cast<unsigned>(kept) - 1);
    next = static_cast<unsigned>(kept) + 1;
  }
  close_between(next, ~0U);
}

// Zero where no child has ended, and negative where there is no child at all. It reaps none.
pid_t ended_child() {
  siginfo_t info{};
  return ::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : -1;
}

bool has_children() { return ended_child() >= 0; }

// Only a parent may wait for a process, which is cheaper to ask than reading each one's status file.
bool is_child(pid_t id) {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// Not with opendir, which allocates.
template <class Visit>
void for_each_child(const Visit& visit) {
  const Descriptor processes(::open("/proc", O_RDONLY | O_DIRECTORY));
  alignas(dirent64) std::array<char, 8 << 10> entries;
  for (long size = 0; (size = ::syscall(SYS_getdents64, processes.get(), entries.data(), entries.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      at += entry->d_reclen;
      pid_t id = 0;
      std::from_chars(entry->d_name, entry->d_name + std::strlen(entry->d_name), id);
      if (id > 0 && is_child(id)) visit(id);
    }
  }
}

// Killing a process hands its children to the keeper, so this goes on until none is left.
template <class Wanted>
void kill_children(const Wanted& wanted) {
  for (bool found = true; found && has_children();) {
    found = false;
    for_each_child([&](pid_t child) {
      if (!wanted(child) || ::kill(child, SIGKILL) != 0) return;
      ::waitpid(child, nullptr, 0);
      found = true;
    });
  }
}

// Reaps children as they end, until `awaited` has ended, no child is left, or `line` is closed.
void watch(int line, pid_t awaited) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  const Descriptor endings(::signalfd(-1, &child_ended, SFD_NONBLOCK));
  const int longest_sleep_ms = endings.get() >= 0 ? -1 : 2;
  for (pid_t ended = 0; (ended = ended_child()) >= 0 && ended != awaited;) {
    if (ended > 0) ::waitpid(ended, nullptr, 0);
    std::array<pollfd, 2> watched{{{line, POLLIN, 0}, {endings.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), ended > 0 ? 0 : longest_sleep_ms);
    if (watched[0].revents != 0) return;
    signalfd_siginfo taken{};
    [[maybe_unused]] const ssize_t size = ::read(endings.get(), &taken, sizeof taken);
  }
}

// Returns the wait status of the leader.
int end_session(pid_t leader) {
  // Before the leader is reaped, so that its id cannot have gone to another process.
  ::kill(-leader, SIGKILL);
  ::kill(leader, SIGKILL);  // it may not have made its group yet
  int status = 0;
  ::waitpid(leader, &status, 0);
  // GNU timeout and shells with job control leave the group but stay in the session.
  kill_children([&](pid_t child) { return ::getsid(child) == leader; });
  return status;
}

void keep(pid_t command, KeeperLines lines) {
  // So that killing tracegold by name spares it. ASan's prctl() takes a lock that another thread may have held at the
  // fork.
  ::syscall(SYS_prctl, PR_SET_NAME, "scenario-keeper");
  close_all_but(lines);
  watch(lines.channel, command);
  CommandEnded ended{end_session(command)};
  const auto everyone = [](pid_t) { return true; };
  if (lines.lifeline < 0) kill_children(everyone);
  ended.keeper_stays = lines.lifeline >= 0 && has_children() ? 1 : 0;
  ::send(lines.channel, &ended, sizeof ended, MSG_NOSIGNAL);
  if (ended.keeper_stays == 0) return;
  watch(lines.lifeline, -1);
  kill_children(everyone);
}

}  // namespace

void fork_under_keeper(KeeperLines lines) {
  // With every signal blocked, none of tracegold's handlers runs here, and no call is interrupted.
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  ::signal(SIGCHLD, SIG_DFL);  // if it is ignored, exit codes are lost
  ::setsid();
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t command = ::fork();
  if (command == 0) return;
  const CommandStarted started{command, command < 0 ? errno : 0};
  ::send(lines.channel, &started, sizeof started, MSG_NOSIGNAL);
  if (command > 0) keep(command, lines);
  ::_exit(0);
}

}  // namespace tracegold
