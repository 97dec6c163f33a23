#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "run/process/process.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

using namespace tracegold;
using namespace tracegold::testing;

namespace {

// The last run would change a.txt and b.txt from "old" to "new".
void fail_with_two_changes(const Project& project) {
  project.add_shell_case("demo",
                         "echo run >>${root}/runs; echo first ${WORD:-old} >a.txt; echo second ${WORD:-old} >b.txt",
                         R"("outputs": {"a.txt": {}, "b.txt": {}})");
  REQUIRE(project.tracegold("update").status == 0);
  const Ran ran = project.shell("WORD=new tracegold run");
  REQUIRE(ran.status == 1);
  CHECK_HAS(ran.printed, "tracegold review demo");
}

std::string accepted(const Project& project) {
  std::string names;
  for (const auto& [name, content] : project.files("golden/demo"))
    names += contains(content, "new") ? name.substr(0, 1) : "";
  return names;
}

// `tracegold review` with a pseudo-terminal as its controlling one.
class ReviewInTerminal {
 public:
  explicit ReviewInTerminal(const Project& project) : master_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((master_ >= 0 && ::grantpt(master_) == 0 && ::unlockpt(master_) == 0));
    std::vector<std::string> words{own_executable().parent_path() / "tracegold",
                                   "review",
                                   "--root",
                                   project.path(),
                                   "--scratch",
                                   project.path() / "tmp"};
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t files;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    ::posix_spawn_file_actions_init(&files);
    for (const int stream : {0, 1, 2})
      ::posix_spawn_file_actions_addopen(&files, stream, ::ptsname(master_), O_RDWR, 0);
    const int problem = ::posix_spawn(&child_, arguments[0], &files, &attributes, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&files);
    ::posix_spawnattr_destroy(&attributes);
    REQUIRE(problem == 0);
  }
  ReviewInTerminal(const ReviewInTerminal&) = delete;
  ReviewInTerminal& operator=(const ReviewInTerminal&) = delete;
  ~ReviewInTerminal() {
    if (child_ > 0 && ::kill(child_, SIGKILL) == 0) ::waitpid(child_, nullptr, 0);
    ::close(master_);
  }

  // What it printed from here to that text.
  std::string read_to(std::string_view text) const {
    constexpr int kPatienceMs = 60'000;
    std::string printed;
    pollfd watched{master_, POLLIN, 0};
    for (char byte = 0; !printed.ends_with(text); printed += byte) {
      if (::poll(&watched, 1, kPatienceMs) != 1 || ::read(master_, &byte, 1) != 1) FAIL(printed);
    }
    return printed;
  }

  void type(std::string_view keys) const { REQUIRE(::write(master_, keys.data(), keys.size()) > 0); }

  [[nodiscard]] bool echoes_lines() const {
    termios settings{};
    REQUIRE(::tcgetattr(master_, &settings) == 0);
    return (settings.c_lflag & ICANON) != 0 && (settings.c_lflag & ECHO) != 0;
  }

  int exit_status() {
    int status = 0;
    ::waitpid(std::exchange(child_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  int master_;
  pid_t child_ = 0;
};

}  // namespace

TEST_CASE("review takes single keys in a terminal, and leaves it as it was") {
  const auto [keys, taken, status] = GENERATE(table<std::string, std::string, int>({
      {"a", "ab", 0},
      {"s", "a", 0},
      {"q", "a", 0},
      {"\x04", "a", 0},
      {"\x03", "a", 2},
  }));
  const Project project;
  fail_with_two_changes(project);
  ReviewInTerminal terminal(project);
  const std::string first = terminal.read_to("[q]uit? ");
  CHECK_HAS(first, "- > first old");
  CHECK_HAS(first, "+ > first new");
  CHECK_FALSE(terminal.echoes_lines());
  terminal.type("\na");
  CHECK_HAS(terminal.read_to("[q]uit? "), "+ > second new");
  terminal.type(keys);
  terminal.read_to(" left");
  CHECK(terminal.exit_status() == status);
  CHECK(terminal.echoes_lines());
  CHECK(accepted(project) == taken);
  CHECK(project.read("runs") == "run\nrun\n");
}

TEST_CASE("review takes lines from a pipe, and accepts nothing after their end") {
  const auto [answers, taken] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"a\\n", "a"},
      {"skip\\r\\nAccept", "b"},
      {"abort\\n\\ns\\na\\n", "b"},
      {"q\\na\\na\\n", ""},
  }));
  const Project project;
  fail_with_two_changes(project);
  CHECK(project.shell("printf '" + answers + "' | tracegold review").status == 0);
  CHECK(accepted(project) == taken);
  CHECK(project.shell("yes a | tracegold review && WORD=new tracegold run").status == 0);
}

TEST_CASE("review does not offer what a later run, update or edit has overtaken") {
  const auto [since, taken] = GENERATE(table<std::string, std::string>({
      {"tracegold run", ""},
      {"WORD=other tracegold update", ""},
      {"WORD=other tracegold run", ""},
      {"sed -i s/old/other/ golden/demo/a.txt", "b"},
      {"tracegold update --dry-run", "ab"},
  }));
  const Project project;
  fail_with_two_changes(project);
  project.shell(since);
  CHECK(project.shell("yes a | tracegold review").status == 0);
  CHECK(accepted(project) == taken);
}

TEST_CASE("review passes over what another project kept") {
  const Project project;
  fail_with_two_changes(project);
  CHECK_HAS(project.shell("mkdir twin; cp -r cases golden twin; yes a | tracegold review --root twin").printed,
            "Nothing to review");
}

TEST_CASE("review says why it does not offer a faulty output") {
  const Project project;
  project.add_shell_case("demo", "tracegold-specimen --scripted --fault idle-row top", R"("outputs": {"top.txt": {}})");
  const Ran ran = project.shell("tracegold run --scratch out >/dev/null; yes a | tracegold review --scratch out");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "error idle.row");
  CHECK_HAS(ran.printed, "1 case not offered");
  CHECK_FALSE(project.has("golden"));
}

TEST_CASE("review shows a long golden in parts, and its text cannot act on the terminal") {
  const Project project;
  project.add_case("recorded", R"({"outputs": {"log.txt": {}}})");
  project.shell(R"({ printf 'bell \302\233 ##[x]\n'; seq -f 'line%g' 150; } >cases/recorded/log.txt)");
  const std::string cut = project.shell("echo s | tracegold review").printed;
  CHECK_HAS(cut, "+ > bell");
  CHECK_FALSE(contains(cut, "\x9B"));
  CHECK_FALSE(contains(cut, "##["));
  CHECK_FALSE(contains(cut, "line150"));
  CHECK_HAS(project.shell("printf 'm\\na\\n' | tracegold review").printed, "+ > line150");
  CHECK(project.tracegold("run").status == 0);
}
