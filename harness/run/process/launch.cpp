#include "run/process/launch.hpp"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/version.hpp>
#include <csignal>
#include <mutex>
#include <utility>

#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif

namespace tracegold {
namespace {

// Boost's own start_dir ignores a missing folder, and its pipes leak into other threads' children.
struct ChildSetup : bp::extend::handler {
  std::array<int, 3> streams{};
  KeeperLines lines;
  const char* directory = nullptr;
  char** arguments = nullptr;
  char** environment = nullptr;
  pid_t* forked = nullptr;

  template <class Executor>
  void on_setup(Executor& executor) const {
    executor.env = environment;
  }

  template <class Executor>
  void on_error(Executor& executor, const std::error_code& /*problem*/) const {
    *forked = executor.pid;
  }

  // Between fork and exec, so only calls that are safe in a signal handler.
  template <class Executor>
  void on_exec_setup(Executor& executor) const {
    constexpr int kCannotRun = 126;
    constexpr unsigned kCloseOnExec = 4;
    executor.cmd_line = arguments;  // exactly as given, with no quoting of Boost's
    fork_under_keeper(lines);
    if (::setsid() < 0 || ::chdir(directory) != 0) ::_exit(kCannotRun);
    for (int target = 0; target < 3; ++target) {
      if (::dup2(streams[static_cast<size_t>(target)], target) < 0) ::_exit(kCannotRun);
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // for when the keeper itself is killed outright
    // Marks rather than closes, so that Boost can still report a failed exec. Before Linux 5.11 it does nothing.
    ::syscall(SYS_close_range, 3, ~0U, kCloseOnExec);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) ::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
  }
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

pid_t launch(const std::filesystem::path& program, const Command& command, std::array<int, 3> streams,
             KeeperLines lines, std::error_code& problem) {
  Environment changed = command.environment;
  changed.emplace("PWD", command.directory);
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!changed.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changed) variables.push_back(std::string(name).append("=").append(value));
  std::vector<std::string> arguments = command.arguments;
  std::vector<char*> argument_pointers = pointers_to(arguments);
  std::vector<char*> variable_pointers = pointers_to(variables);

  pid_t forked = -1;
  ChildSetup setup;
  setup.streams = streams;
  setup.lines = lines;
  setup.directory = command.directory.c_str();
  setup.arguments = argument_pointers.data();
  setup.environment = variable_pointers.data();
  setup.forked = &forked;
  // Boost's error pipe is made before it is marked, and a child of another thread that inherits it would hold it open.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  bp::child child(bp::exe = program.string(), setup, problem);
  const pid_t id = child.id();
  child.detach();
  if (problem && forked > 0) ::waitpid(forked, nullptr, 0);
  return id;
}

}  // namespace tracegold
