// Boost only launches. Its waiting functions sleep out their timeouts, crash under threads and lose exit codes, so
// waiting is done here, with poll on a socket to the command's keeper.
#include "run/process/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <sstream>

#include "run/process/descriptor.hpp"
#include "run/process/launch.hpp"
#include "run/process/supervision.hpp"

namespace tracegold {
namespace {

using Clock = std::chrono::steady_clock;
using Ending = Outcome::Ending;

constexpr size_t kTailBytes = 16 << 10;

// One of the child's output streams.
struct Capture {
  explicit Capture(size_t limit) : limit(limit) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return;
    reading.reset(ends[0]);
    writing.reset(ends[1]);
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }

  // Takes what is there, but not without end: the deadline has to be looked at.
  void drain() {
    constexpr int kMostReads = 32;
    std::array<char, 64 << 10> buffer;
    for (int i = 0; i < kMostReads && reading.get() >= 0 && !overflowed(); ++i) {
      const ssize_t size = ::read(reading.get(), buffer.data(), buffer.size());
      if (size == 0) reading.reset();
      if (size <= 0) break;
      text.append(buffer.data(), static_cast<size_t>(size));
      if (limit == 0 && text.size() > kTailBytes) text.erase(0, text.size() - kTailBytes);
    }
  }

  [[nodiscard]] bool overflowed() const { return limit > 0 && text.size() > limit; }

  size_t limit;
  Descriptor reading;
  Descriptor writing;
  std::string text;
};

// False where the keeper has gone without sending it.
template <class Message>
bool receive(int channel, Message& message) {
  ssize_t size = 0;
  while ((size = ::recv(channel, &message, sizeof message, 0)) < 0 && errno == EINTR) {
  }
  return size == static_cast<ssize_t>(sizeof message);
}

// The command's exit ends the wait, not the end of its output, which a grandchild can hold open.
Ending wait_for(int channel, Clock::time_point deadline, Capture& output, Capture& errors) {
  constexpr std::chrono::milliseconds kLongestSleep(60'000);
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto sleep = std::clamp(left, std::chrono::milliseconds::zero(), kLongestSleep);
    std::array<pollfd, 4> watched{{{channel, POLLIN, 0},
                                   {output.reading.get(), POLLIN, 0},
                                   {errors.reading.get(), POLLIN, 0},
                                   {interrupt_descriptor(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), static_cast<int>(sleep.count()));
    output.drain();
    errors.drain();
    if (watched[0].revents != 0) return Ending::exited;
    if (was_interrupted()) return Ending::interrupted;
    if (left.count() <= 0) return Ending::timed_out;
    if (output.overflowed()) return Ending::too_much_output;
  }
}

// Has the keeper kill what is left of the command's session, and returns the command's wait status.
int end_command(int channel, pid_t keeper, pid_t command) {
  ::shutdown(channel, SHUT_WR);
  ::kill(keeper, SIGCONT);  // a scenario may have stopped its parent
  CommandEnded ended;
  if (!receive(channel, ended)) {
    // The keeper was killed, and the command with it. Only the command's group can still be found.
    if (command > 0) ::kill(-command, SIGKILL);
    ended.wait_status = W_EXITCODE(0, SIGKILL);
  }
  if (ended.keeper_stays != 0) {
    wait_for_later(keeper);
  } else {
    reap(keeper);
  }
  return ended.wait_status;
}

Outcome not_started(std::string reason) { return {.ending = Ending::not_started, .reason = std::move(reason)}; }

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name, const std::filesystem::path& directory,
                                                  const Environment& environment) {
  std::error_code ignored;
  if (name.find('/') != std::string::npos) {
    if (std::filesystem::exists(directory / name, ignored)) return directory / name;
    return std::nullopt;
  }
  const char* inherited = std::getenv("PATH");
  const auto own = environment.find("PATH");
  std::istringstream folders(
      own != environment.end() ? own->second : std::string(inherited != nullptr ? inherited : "/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path candidate = directory / folder / name;
    if (::access(candidate.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(candidate, ignored))
      return candidate;
  }
  return std::nullopt;
}

Outcome run_command(const Command& command) {
  if (was_interrupted()) return {Ending::interrupted};
  const auto program = find_program(command.arguments.front(), command.directory, command.environment);
  if (!program)
    return not_started(command.arguments.front().find('/') == std::string::npos ? "it is not on the PATH"
                                                                                : "there is no such file");
  Capture output(command.output_limit);
  Capture errors(0);
  const Descriptor input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (output.writing.get() < 0 || errors.writing.get() < 0 || input.get() < 0) return not_started(std::strerror(errno));

  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return not_started(std::strerror(errno));
  const Descriptor channel(ends[0]);
  Descriptor keepers_end(ends[1]);

  const Clock::time_point deadline = Clock::now() + command.timeout;
  std::error_code problem;
  const pid_t keeper = launch(*program, command, {input.get(), output.writing.get(), errors.writing.get()},
                              {keepers_end.get(), lifeline_descriptor()}, problem);
  if (problem)
    return not_started(problem == std::errc::no_such_file_or_directory ? "its interpreter does not exist"
                                                                       : problem.message());
  if (command.kept_by) command.kept_by(keeper);
  output.writing.reset();
  errors.writing.reset();
  keepers_end.reset();
  CommandStarted started;
  if (receive(channel.get(), started) && started.error != 0) {
    reap(keeper);
    return not_started(std::strerror(started.error));
  }

  Outcome outcome{wait_for(channel.get(), deadline, output, errors)};
  const int status = end_command(channel.get(), keeper, started.id);
  output.drain();
  errors.drain();
  if (outcome.ending == Ending::exited && output.overflowed()) outcome.ending = Ending::too_much_output;
  if (outcome.ending == Ending::exited && WIFSIGNALED(status)) outcome.ending = Ending::signalled;
  outcome.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome.reason = ::strsignal(outcome.code);
  outcome.output = std::move(output.text);
  outcome.error_tail = std::move(errors.text);
  return outcome;
}

std::filesystem::path own_executable() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace tracegold
