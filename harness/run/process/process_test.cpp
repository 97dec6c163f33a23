#include "run/process/process.hpp"

#include <csignal>

#include "run/process/supervision.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

using namespace std::chrono_literals;
using Ending = Outcome::Ending;

Outcome shell(const std::string& line, std::chrono::milliseconds timeout = 30s, size_t limit = 1000) {
  return run_command({{"sh", "-c", line}, "/", {{"GIVEN", "a b"}}, timeout, limit});
}

TEST_CASE("an exit status and a signal of the same number are told apart") {
  CHECK(shell("exit 9").ending == Ending::exited);
  CHECK(shell("exit 9").code == 9);
  CHECK(shell("kill -9 $$").ending == Ending::signalled);
  CHECK(shell("kill -9 $$").code == 9);
}

TEST_CASE("a command gets its arguments, folder and environment as they are, and empty input") {
  CHECK(shell("pwd; echo \"$GIVEN\"; cat").output == "/\na b\n");
  CHECK(run_command({{"printf", "[%s]", "", "\"a\" $b"}, "/", {}, 30s, 100}).output == "[][\"a\" $b]");
}

TEST_CASE("a command that cannot start says why") {
  CHECK(run_command({{"tracegold-no-such-program"}, "/", {}, 30s}).reason == "it is not on the PATH");
  CHECK(run_command({{"/dev/null"}, "/", {}, 30s}).ending == Ending::not_started);
}

TEST_CASE("endless output is cut off, and only the end of standard error is kept") {
  CHECK(shell("yes").ending == Ending::too_much_output);
  const Outcome noisy = shell("seq 100000 >&2");
  CHECK(noisy.error_tail.ends_with("\n100000\n"));
  CHECK(noisy.error_tail.size() < 20'000);
}

TEST_CASE("no process outlives its command") {
  const Supervision supervision;
  const auto [line, ending] = GENERATE(table<std::string, Ending>({
      {"sleep 100 & echo $!", Ending::exited},
      {"timeout 100 sleep 100 & echo $!", Ending::exited},
      {"trap '' TERM; sleep 100 & echo $!; wait", Ending::timed_out},
  }));
  const Outcome outcome = shell(line, ending == Ending::timed_out ? 1s : 30s);
  CHECK(outcome.ending == ending);
  CHECK(::kill(std::stoi(outcome.output), 0) != 0);
}

}  // namespace
}  // namespace tracegold::testing
