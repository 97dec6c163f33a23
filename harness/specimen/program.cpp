#include "specimen/program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace specimen {

std::vector<Span> profile_program(const std::string& program, Fault fault) {
  constexpr const char* kFile = "spans";
  constexpr size_t kBelowWorkload = 2;
  const std::filesystem::path hooks =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("libtracegold-specimen-hooks.so");
  ::setenv("LD_PRELOAD", hooks.c_str(), 1);
  ::setenv("SPECIMEN_SPANS", kFile, 1);
  const Timebase clock(Source::system, Fault::none);
  const std::int64_t began_ns = clock.now_ns("session");
  std::string name = program;
  const std::vector<char*> arguments{name.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (::posix_spawn(&child, name.c_str(), nullptr, nullptr, arguments.data(), environ) != 0 ||
      ::waitpid(child, &status, 0) < 0 || status != 0)
    throw std::runtime_error(program + " failed");

  std::vector<Span> spans;
  std::ifstream lines(kFile);
  size_t depth = 0;
  std::int64_t other_start_ns = 0;
  for (Span span; lines >> span.name >> span.thread >> depth >> span.start_ns >> other_start_ns >> span.duration_ns;) {
    span.is_operation = depth == kBelowWorkload && span.name != "nap";
    if (fault == Fault::mixed_clock && span.name == "light") span.start_ns = other_start_ns;
    if (fault == Fault::float32) span.duration_ns = static_cast<std::int64_t>(static_cast<float>(span.duration_ns));
    if (span.thread == child) span.thread = 1;
    spans.push_back(span);
  }
  std::filesystem::remove(kFile);
  spans.push_back({"session", began_ns, clock.now_ns("session") - began_ns});
  return spans;
}

}  // namespace specimen
