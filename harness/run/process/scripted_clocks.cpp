#include "run/process/scripted_clocks.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <system_error>

#include "run/clocks/programs.hpp"
#include "run/clocks/shared_state.hpp"
#include "run/process/conductor.hpp"
#include "run/process/descriptor.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;
using clocks::Breach;
using clocks::SharedState;

static_assert(clocks::kClockCount == kClocks);

[[noreturn]] void fail(const std::string& what) { throw std::system_error(errno, std::generic_category(), what); }

// Beside the program in a build tree, and in a folder of its own once installed.
fs::path find_library() {
  const fs::path folder = own_executable().parent_path();
  const fs::path installed = (folder / TRACEGOLD_CLOCKS_FOLDER / TRACEGOLD_CLOCKS_FILE).lexically_normal();
  std::error_code ignored;
  return fs::exists(folder / TRACEGOLD_CLOCKS_FILE, ignored) ? folder / TRACEGOLD_CLOCKS_FILE : installed;
}

// By this name other processes open a file of this one. They inherit nothing, and nothing is left to remove.
std::string path_of(const Descriptor& file) { return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get()); }

void store(clocks::Path& place, const std::string& text) { place[text.copy(place.data(), place.size() - 1)] = '\0'; }

std::string value_for(const Command& command, const std::string& name) {
  if (const auto own = command.environment.find(name); own != command.environment.end()) return own->second;
  const char* inherited = std::getenv(name.c_str());
  return inherited != nullptr ? inherited : "";
}

void prepend(Command& command, const std::string& name, const std::string& item) {
  const std::string rest = value_for(command, name);
  command.environment[name] = rest.empty() ? item : item + ":" + rest;
}

constexpr std::string_view kSamplerRemedy = "Leave the clocks real, and let the golden hold shares.";

std::string explain(Breach breach, const std::string& program) {
  const auto passes_by = [&](std::string_view reason, std::string_view remedy) {
    return fmt::format(
        "\"{}\" {}, so its clocks cannot be scripted.\n{} If it is a helper whose times reach no output, put "
        "\"{}\": \"{}\" in the case's \"env\".",
        program, reason, remedy, clocks::kHelpersVariable, fs::path(program).filename().string());
  };
  switch (breach) {
    case Breach::none:
      break;
    case Breach::static_program:
      return passes_by("is linked statically and loads no library", "Link it dynamically, or leave the clocks real.");
    case Breach::go_program:
      return passes_by("is a Go program and reads the time without libc", "Leave the clocks real.");
    case Breach::foreign_program:
      return passes_by("is built for another word size than tracegold", "Build it alike, or leave the clocks real.");
    case Breach::privileged_program:
      return passes_by("is set-user-ID and ignores LD_PRELOAD", "Run the profiler without it.");
    case Breach::too_many_threads:
    case Breach::too_many_timers:
      return fmt::format("\"{}\" has more {} at one time than can be scripted.\nUse fewer, or leave the clocks real.",
                         program, breach == Breach::too_many_threads ? "threads" : "timers");
    case Breach::foreign_timer:
      return fmt::format(
          "\"{}\" uses a timerfd that it inherited or copied, or times a thread or process that has never read a "
          "clock. "
          "Such a timer cannot be scripted.\nLeave the clocks real.",
          program);
    case Breach::sampling_thread:
      return passes_by("samples from a thread of its own, which no timer of the script drives", kSamplerRemedy);
    case Breach::sampling_process:
      return passes_by("samples another process from outside, at moments that the script does not set", kSamplerRemedy);
    case Breach::sampling_kernel:
      return passes_by("has the kernel take its samples, by real time", kSamplerRemedy);
    case Breach::no_trap:
      return fmt::format(
          "The kernel refused to trap the cycle counter for \"{}\", so rdtsc cannot be scripted.\nAllow "
          "prctl(PR_SET_TSC) in the sandbox, run outside the emulator, or leave the clocks real.",
          program);
  }
  return "";
}

// A scenario that hangs has stopped reading, and one that polls sleeps between its reads.
bool is_spinning(const SharedState& shared, std::chrono::nanoseconds since_read, std::chrono::nanoseconds timeout) {
  constexpr std::uint64_t kFewestReads = 100;
  const auto recently = timeout / 4;  // a share of the limit, since a busy machine may hold a spinning process up

  return shared.reads_since_sleep >= kFewestReads && since_read < recently;
}

// Threads log side by side.
template <class Entry, class Ring, class Convert>
std::vector<Entry> in_order(const Ring& ring, Convert convert) {
  const std::uint64_t count = ring.count;
  const std::uint64_t kept = std::min<std::uint64_t>(count, ring.entries.size());
  std::vector<Entry> entries;
  entries.reserve(kept);
  for (std::uint64_t i = count - kept; i < count; ++i)
    entries.push_back(convert(ring.entries[i % ring.entries.size()]));
  if (!std::ranges::is_sorted(entries, {}, &Entry::at_ns)) std::ranges::stable_sort(entries, {}, &Entry::at_ns);
  return entries;
}

ClockLog log_in(const SharedState& shared) {
  ClockLog log{.elapsed_ns = shared.now_ns};
  for (size_t i = 0; i < kClocks; ++i) log.reads[i] = {shared.reads[i][0], shared.reads[i][1]};
  log.readings = in_order<ClockLog::Reading>(shared.readings, [](const SharedState::Reading& reading) {
    return ClockLog::Reading{reading.at_ns, static_cast<ClockId>(static_cast<size_t>(reading.clock) % kClocks)};
  });
  log.sleeps = in_order<ClockLog::Sleep>(shared.sleeps, [](const SharedState::Sleep& sleep) {
    return ClockLog::Sleep{sleep.at_ns, sleep.length_ns};
  });
  // A worker may have counted on alone.
  if (!log.readings.empty()) log.elapsed_ns = std::max(log.elapsed_ns, log.readings.back().at_ns);
  log.expiries = shared.expiries;
  log.reads_without_tick = shared.reads_without_tick;
  log.has_overtaken = shared.has_overtaken;
  log.has_free_sampler = shared.breach >= Breach::sampling_thread;
  if (const clocks::Path& program = shared.breaching_program; shared.breach != Breach::none)
    log.breach = explain(shared.breach, std::string(program.begin(), std::ranges::find(program, '\0')));
  return log;
}

struct Unmap {
  void operator()(SharedState* shared) const { ::munmap(shared, sizeof *shared); }
};

}  // namespace

struct ScriptedClocks::State {
  Descriptor library;
  Descriptor memory;
  std::unique_ptr<SharedState, Unmap> shared;
  std::string breach;  // one that the library cannot see
  std::optional<Conductor> conductor;
};

ScriptedClocks::ScriptedClocks(const ClockScript& script) : state_(std::make_unique<State>()) {
  const std::string library = find_library();
  state_->library.reset(::open(library.c_str(), O_RDONLY | O_CLOEXEC));
  if (state_->library.get() < 0) fail("Scripted clocks need " + library);
  state_->memory.reset(::memfd_create("tracegold-clocks", MFD_CLOEXEC));
  const int memory = state_->memory.get();
  void* address = memory < 0 || ::ftruncate(memory, sizeof(SharedState)) != 0
                      ? MAP_FAILED
                      : ::mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
  if (address == MAP_FAILED) fail("Scripted clocks need shared memory");
  state_->shared.reset(static_cast<SharedState*>(address));

  SharedState& shared = *state_->shared;
  shared.layout = SharedState::kLayout;
  shared.tick_ns = kTickNs;
  shared.epochs_ns = script.epochs_ns;
  shared.jump_at_ns = script.jump ? script.jump->at_ns : std::numeric_limits<std::int64_t>::max();
  if (script.jump) shared.jump_by_ns = script.jump->by_ns;
  // LD_PRELOAD has no way to quote these.
  store(shared.library, library.find_first_of(" :$") == std::string::npos ? library : path_of(state_->library));
  store(shared.state_path, path_of(state_->memory));
  shared.next_deadline_ns = clocks::kNeverNs;
  state_->conductor.emplace(shared);
}

ScriptedClocks::~ScriptedClocks() = default;

Outcome ScriptedClocks::run(Command command) {
  SharedState& shared = *state_->shared;
  const std::string helpers = value_for(command, clocks::kHelpersVariable);
  store(shared.helpers, helpers);
  command.environment[clocks::kStateVariable] = shared.state_path.data();
  prepend(command, "LD_PRELOAD", shared.library.data());
  for (const char* variable : clocks::kSanitizerVariables) prepend(command, variable, clocks::kSanitizerOptions);

  command.kept_by = [&](int keeper) { state_->conductor->add_keeper(keeper); };

  const std::string& name = command.arguments.front();
  const fs::path program = find_program(name, command.directory, command.environment).value_or("");
  const Breach obstacle = clocks::obstacle_in(program.c_str(), helpers);
  const std::uint64_t loads = shared.loads;
  Outcome outcome = run_command(command);

  if (!state_->breach.empty() || outcome.ending == Outcome::Ending::not_started ||
      outcome.ending == Outcome::Ending::interrupted)
    return outcome;
  if (obstacle != Breach::none) {
    state_->breach = explain(obstacle, name);
  } else if (outcome.ending == Outcome::Ending::timed_out &&
             is_spinning(shared, state_->conductor->since_last_read(), command.timeout)) {
    state_->breach = fmt::format(
        "\"{}\" was still reading the clock at its time limit, {} times since it last slept. It probably spins until "
        "some time has passed, and a scripted clock moves only {} ns with each read.\nRepeat the work a fixed number "
        "of times, or sleep. If it is only slow, give the case a longer limit, such as \"timeout\": \"5min\".",
        name, shared.reads_since_sleep.load(), kTickNs);
  } else if (outcome.ending == Outcome::Ending::exited && outcome.code == 0 && shared.loads == loads &&
             !clocks::is_harmless(program.native(), helpers)) {
    state_->breach = fmt::format(
        "\"{}\" did not load {}, so its clocks were real.\nIts loader has to be glibc's, and obey LD_PRELOAD. "
        "Otherwise leave the clocks real.",
        name, TRACEGOLD_CLOCKS_FILE);
  }
  return outcome;
}

ClockLog ScriptedClocks::log() const {
  ClockLog log = log_in(*state_->shared);
  if (log.breach.empty()) log.breach = state_->breach;
  return log;
}

std::optional<ClockLog> log_of_enclosing_script() {
  const char* path = std::getenv(clocks::kStateVariable);
  if (path == nullptr) return std::nullopt;
  const Descriptor file(::open(path, O_RDONLY | O_CLOEXEC));
  const bool fits = ::lseek(file.get(), 0, SEEK_END) == static_cast<off_t>(sizeof(SharedState));
  void* address = fits ? ::mmap(nullptr, sizeof(SharedState), PROT_READ, MAP_SHARED, file.get(), 0) : MAP_FAILED;
  if (address == MAP_FAILED) fail(fmt::format("The clock script that {} names cannot be read", clocks::kStateVariable));
  return log_in(*std::unique_ptr<SharedState, Unmap>(static_cast<SharedState*>(address)));
}

}  // namespace tracegold
