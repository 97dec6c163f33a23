#include "run/process/scripted_clocks.hpp"

#include <fmt/format.h>

#include <csignal>
#include <sstream>

#include "base/text/quoting.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

using namespace std::chrono_literals;
using Ending = Outcome::Ending;
using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t kNapNs = 2'000'000;  // each of the probe's waits

std::string built(const std::string& name) { return shell_word((own_executable().parent_path() / name).string()); }
std::string probe(const std::string& steps) { return built("tracegold-clock-probe") + " " + steps; }

std::int64_t at(ClockId clock, std::int64_t ticks) {
  return kScriptedEpochsNs[static_cast<size_t>(clock)] + ticks * kTickNs;
}

struct Scripted {
  Outcome outcome;
  ClockLog log;
  Numbers printed;
};

Scripted run(Command command, const ClockScript& script = {}) {
  ScriptedClocks clocks(script);
  command.output_limit = 1000;
  Scripted ran{clocks.run(command), clocks.log()};
  std::istringstream lines(ran.outcome.output);
  for (std::int64_t number = 0; lines >> number;) ran.printed.push_back(number);
  UNSCOPED_INFO(ran.outcome.error_tail);
  return ran;
}

Scripted shell(const std::string& line, const ClockScript& script = {}, std::chrono::milliseconds timeout = 30s) {
  const Project project;
  return run({{"sh", "-c", line}, project.path(), {}, timeout}, script);
}

Scripted steps(const std::string& names, const ClockScript& script = {}) {
  return shell("exec " + probe(names), script);
}

// A program that does nothing, and that is built here so that it needs no toolchain but the C++ compiler's.
void compile(const Project& project, const std::string& flags, const std::string& source = "int main() {}") {
  project.write("program.cpp", source);
  const Ran compiled = project.shell("c++ program.cpp -o program " + flags);
  INFO(compiled.printed);
  REQUIRE(compiled.status == 0);
}

TEST_CASE("scripted clocks: every way to read a clock gives its epoch and a tick") {
  const auto [step, clock, unit] = GENERATE(table<std::string, ClockId, std::int64_t>({
      {"realtime", ClockId::realtime, 1},
      {"realtime-coarse", ClockId::realtime, 1},
      {"realtime-alarm", ClockId::realtime, 1},
      {"timespec_get", ClockId::realtime, 1},
      {"gettimeofday", ClockId::realtime, 1000},
      {"time", ClockId::realtime, 1'000'000'000},
      {"ntp_gettime", ClockId::realtime, 1'000'000'000},
      {"monotonic", ClockId::monotonic, 1},
      {"monotonic-coarse", ClockId::monotonic, 1},
      {"syscall", ClockId::monotonic, 1},
      {"times", ClockId::monotonic, 10'000'000},
      {"raw", ClockId::monotonic_raw, 1},
      {"boottime", ClockId::boottime, 1},
      {"tai", ClockId::tai, 1},
      {"process-cpu", ClockId::process_cpu, 1},
      {"clock", ClockId::process_cpu, 1000},
      {"getrusage", ClockId::process_cpu, 1000},
      {"thread-cpu", ClockId::thread_cpu, 1},
      {"cpu-by-id", ClockId::thread_cpu, 1},
  }));
  INFO(step);
  const Scripted ran = steps(step + " " + step);
  CHECK(ran.printed == Numbers{at(clock, 1) / unit, at(clock, 2) / unit});
  CHECK(ran.log.reads[static_cast<size_t>(clock)] == std::array<std::uint64_t, 2>{2, 0});
  CHECK(ran.log.readings.back().clock == clock);
  CHECK(ran.log.readings.back().at_ns == ran.log.elapsed_ns);
  CHECK(ran.log.breach.empty());
}

TEST_CASE("scripted clocks: a sleep, or a wait that runs out, takes exactly its length and no CPU time") {
  const std::string step = GENERATE("nanosleep", "interrupted", "usleep", "clock_nanosleep", "poll", "ppoll", "select",
                                    "epoll", "absolute", "semaphore", "condition", "monotonic-condition", "future",
                                    "sigtimedwait", "semtimedop", "c11-condition");
  INFO(step);
  const Scripted ran = steps(step + " process-cpu");
  const auto ticks = static_cast<std::int64_t>(ran.log.readings.size());
  CHECK(ran.log.elapsed_ns == kNapNs + ticks * kTickNs);
  CHECK(ran.printed == Numbers{ticks * kTickNs});
  std::int64_t slept = 0;
  for (const ClockLog::Sleep& sleep : ran.log.sleeps) slept += sleep.length_ns;
  CHECK(slept == kNapNs);
}

TEST_CASE("scripted clocks: a wait that is answered takes no time of its own, whatever the epochs") {
  CHECK(steps("ready monotonic").printed == Numbers{at(ClockId::monotonic, 1)});
  const Scripted ran = steps("answered", {.epochs_ns = {}});
  CHECK(ran.printed == Numbers{1});
  CHECK(ran.log.elapsed_ns < 2 * kNapNs);
}

TEST_CASE("scripted clocks: a jump moves only its clocks, also in the middle of a sleep") {
  constexpr std::int64_t kBack = -1'000'000'000;
  const Scripted ran = steps("realtime nanosleep realtime monotonic semaphore", {.jump = {{kNapNs / 2, {kBack}}}});
  CHECK(ran.printed == Numbers{at(ClockId::realtime, 1), at(ClockId::realtime, 2) + kNapNs + kBack,
                               at(ClockId::monotonic, 3) + kNapNs});
  CHECK(ran.log.reads[0] == std::array<std::uint64_t, 2>{1, 2});
  CHECK(ran.log.elapsed_ns == 2 * kNapNs + 4 * kTickNs);
}

TEST_CASE("scripted clocks: time goes on from one command to the next") {
  ScriptedClocks clocks({});
  const Command command{{"sh", "-c", probe("monotonic nanosleep")}, "/", {}, 30s, 100};
  clocks.run(command);
  CHECK(clocks.run(command).output == fmt::format("{}\n", at(ClockId::monotonic, 2) + kNapNs));
}

TEST_CASE("scripted clocks: a worker's spans have lengths, and its time passes on when it ends") {
  CHECK(steps("worker monotonic").printed == Numbers{kNapNs + kTickNs, at(ClockId::monotonic, 3) + kNapNs});
  CHECK(steps("pool monotonic").printed == Numbers{kNapNs, at(ClockId::monotonic, 1) + kNapNs});
}

TEST_CASE("scripted clocks: a worker of a pool that spins on the clock gets through, and the others see that time") {
  const Scripted ran = steps("pool-spin monotonic");
  CHECK(ran.printed == Numbers{at(ClockId::monotonic, kNapNs / kTickNs + 2)});
  CHECK(ran.log.reads_without_tick > 0);
}

TEST_CASE("scripted clocks: a thread that polls in the background wakes by the script's time alone") {
  const Scripted ran = steps("background monotonic");
  CHECK(ran.printed == Numbers{0, 3, at(ClockId::monotonic, 2) + 7'000'000});
  CHECK_FALSE(ran.log.has_overtaken);
}

TEST_CASE("scripted clocks: time does not go back, however one thread wakes another") {
  const std::string way = GENERATE("pipe", "barrier", "signal", "memory");
  INFO(way);
  const Scripted ran = steps("wake-by-" + way);
  CHECK(ran.printed == Numbers{kTickNs});
  CHECK(ran.log.has_overtaken == (way == "memory"));
}

TEST_CASE("scripted clocks: a thread's CPU clock is the same for every reader, and the process's is the sum") {
  CHECK(steps("others-cpu").printed == Numbers{5 * kTickNs, 7 * kTickNs});
}

TEST_CASE("scripted clocks: no signal of a condition variable is lost") {
  CHECK(steps("many-signals").printed == Numbers{1});
}

TEST_CASE("scripted timers: one on a wall clock fires in spins and sleeps, and one on a CPU clock only in spins") {
  const auto [timer, after_sleep] = GENERATE(table<std::string, std::int64_t>(
      {{"itimer-real", 5}, {"timer-wall", 5}, {"itimer-prof", 3}, {"itimer-virtual", 3}, {"timer-cpu", 3}}));
  INFO(timer);
  CHECK(steps(timer + " signals spin-3 signals sleep-2 signals").printed == Numbers{0, 3, after_sleep});
}

TEST_CASE("scripted timers: one ends a wait at its deadline, also a wait that has no limit") {
  CHECK(steps("itimer-real pause monotonic").printed == Numbers{at(ClockId::monotonic, 1) + kNapNs});
  CHECK(steps("itimer-real long-poll monotonic").printed == Numbers{-1, at(ClockId::monotonic, 1) + kNapNs});
  CHECK(steps("timer-thread monotonic").printed == Numbers{at(ClockId::monotonic, 1) + kNapNs});
}

TEST_CASE("scripted timers: what is left, what was missed and what is unread are counted as the kernel does") {
  CHECK(steps("alarm").printed == Numbers{7});
  CHECK(steps("overrun").printed == Numbers{4, -1});
  CHECK(steps("timerfd").printed == Numbers{1, 3});
  CHECK_HAS(steps("copied-timerfd").log.breach, "timerfd that it inherited or copied");
}

TEST_CASE("scripted timers: one that its process left behind stops nothing") {
  CHECK(shell(probe("itimer-real") + "; " + probe("spin-3 sleep-2 signals")).printed == Numbers{0});
}

TEST_CASE("scripted clocks: a library that was preloaded stays so") {
  const std::string line = "grep -c libresolv /proc/self/maps; " + probe("monotonic");
  for (const Scripted& ran : {run({{"sh", "-c", line}, "/", {{"LD_PRELOAD", "libresolv.so.2"}}, 30s}),
                              shell("export LD_PRELOAD=libresolv.so.2; " + line)}) {
    REQUIRE(ran.printed.size() == 2);
    CHECK(ran.printed[0] > 0);
    CHECK(ran.printed[1] == at(ClockId::monotonic, 1));
  }
}

TEST_CASE("scripted clocks: the library works from a path with blanks, and is missed where it is not") {
  const Project project;
  project.add_shell_case("date", "date +%s.%N", R"("clocks": "scripted", "outputs": {"stdout": {}})");
  const Ran missed = project.shell("mkdir 'a b'; cp " + built("tracegold") + " 'a b'; 'a b/tracegold' update");
  CHECK(missed.status == 2);
  CHECK_HAS(missed.printed, "libtracegold-clocks.so");
  CHECK(project.shell("cp " + built("libtracegold-clocks.so") + " 'a b'; 'a b/tracegold' update").status == 0);
  CHECK_HAS(project.read("golden/date/stdout.txt"), "1750000000.000001009");
}

TEST_CASE("scripted clocks: the library needs only libc") {
  CHECK(Project()
            .shell("readelf -d " + built("libtracegold-clocks.so") + " | grep -cE 'NEEDED.*(c\\+\\+|san|gcc)'")
            .printed == "0\n");
}

TEST_CASE("scripted clocks: a static or Go program is a breach, unless it is named as a helper") {
  const Project project;
  const bool go = GENERATE(false, true);
  if (go) {
    compile(
        project, "",
        R"(asm(".pushsection .note.go.buildid, \"a\", %note\n.long 4, 0, 4\n.ascii \"Go\\0\\0\"\n.popsection"); int main() {})");
  } else {
    compile(project, "-static");
  }
  project.shell("echo \"#!$PWD/program\" >script; chmod +x script");
  using Words = std::vector<std::string>;
  for (const Words& words : {Words{"./program"}, Words{"./script"}, Words{"sh", "-c", "./program; date"},
                             Words{"env", "PATH=/bin:.", "program"}}) {
    INFO(words.back());
    const Scripted ran = run({words, project.path(), {}, 30s});
    CHECK(ran.outcome.code == 0);
    CHECK_HAS(ran.log.breach, go ? "is a Go program" : "is linked statically");
    CHECK_HAS(ran.log.breach, "TRACEGOLD_UNSCRIPTED");
    if (words[0] != "./script")
      CHECK(run({words, project.path(), {{"TRACEGOLD_UNSCRIPTED", "other:program"}}, 30s}).log.breach.empty());
  }
  CHECK(shell("/sbin/ldconfig -p >/dev/null").log.breach.empty());
}

TEST_CASE("scripted clocks: a program that never loads the library is a breach") {
  const Project project;
  // A loader that only exits.
  project.write("loader.cpp", "#include <unistd.h>\nextern \"C\" void _start() { _exit(0); }");
  REQUIRE(project.shell("c++ -static-pie -fPIE -nostartfiles loader.cpp -o loader").status == 0);
  compile(project, "-Wl,--dynamic-linker=./loader");
  CHECK_HAS(run({{"./program"}, project.path(), {}, 30s}).log.breach, "did not load libtracegold-clocks.so");
}

TEST_CASE("scripted clocks: a process that cannot reach the script does not run on real clocks") {
  const Outcome outcome = shell("TRACEGOLD_CLOCKS=/dev/null date").outcome;
  CHECK(outcome.code == 126);
  CHECK_HAS(outcome.error_tail, "cannot open the clock script");
}

TEST_CASE("scripted clocks: a spin on the clock is told from a hang") {
  CHECK_HAS(shell(probe("spin"), {}, 1500ms).log.breach, "spins until");
  const Scripted hung = shell(probe("monotonic hang"), {}, 300ms);
  CHECK(hung.outcome.ending == Ending::timed_out);
  CHECK(hung.log.breach.empty());
}

#ifdef __x86_64__

TEST_CASE("scripted clocks: the cycle counter follows the script, and libc's own reads take no tick") {
  CHECK(steps("worker-rdtsc rdtsc").printed == Numbers{at(ClockId::cycles, 0), at(ClockId::cycles, 1)});
  CHECK(steps("rdtsc mkstemp rdtscp").printed == Numbers{at(ClockId::cycles, 1), 1, at(ClockId::cycles, 2)});
}

TEST_CASE("scripted clocks: a child has the same clocks, however it is started") {
  const Numbers expected{at(ClockId::cycles, 1), at(ClockId::cycles, 2), at(ClockId::cycles, 3)};
  for (const char* step :
       {"fork", "vfork", "posix_spawn", "system", "popen", "execl", "execle", "execveat", "failed-exec"}) {
    INFO(step);
    CHECK(steps(fmt::format("rdtsc {} rdtsc", step)).printed == expected);
  }
  CHECK(shell(fmt::format("{0}; env -i {0}; ({0}) | cat", probe("rdtsc"))).printed == expected);
}

TEST_CASE("scripted clocks: neither a mask nor a program's own handler takes the trap") {
  CHECK(steps("block handler rdtsc").printed == Numbers{at(ClockId::cycles, 1)});
  CHECK(steps("in-handler").printed == Numbers{at(ClockId::cycles, 1)});
}

TEST_CASE("scripted clocks: a real crash is still a crash") {
  for (const char* crash : {"rdtsc crash", "rdtsc raise", "crashing-handler crash"}) {
    INFO(crash);
    const Outcome outcome = steps(crash).outcome;
    CHECK(outcome.ending == Ending::signalled);
    CHECK(outcome.code == SIGSEGV);
  }
  CHECK(steps("handler rdtsc crash").outcome.code == 7);
}

TEST_CASE("scripted clocks: a program built with ASan has the times of a plain one") {
  const Project project;
  compile(project, "-fsanitize=address", R"(extern "C" int printf(const char*, ...);
      int main() { delete[] new char[5000]; printf("%llu", __builtin_ia32_rdtsc()); })");
  CHECK(run({{"./program"}, project.path(), {}, 30s}).printed == Numbers{at(ClockId::cycles, 1)});
  CHECK(run({{"env", "-i", "./program"}, project.path(), {}, 30s}).printed == Numbers{at(ClockId::cycles, 1)});
}

TEST_CASE("scripted clocks: a kernel that refuses the trap is a breach") {
  CHECK_HAS(steps("refuse-trap monotonic").log.breach, "refused to trap the cycle counter");
}

#endif

}  // namespace
}  // namespace tracegold::testing
