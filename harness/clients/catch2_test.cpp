#include "testing/catch.hpp"
#include "testing/walkthrough.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("docs/tests.md works word for word with Catch2", "[package]") {
  const Project project;
  install_tracegold(project);
  const std::string page = read_source_file("docs/tests.md");
  follow_page(project, page.substr(page.find("## Catch2")), "export CMAKE_PREFIX_PATH=$PWD/prefix:$CMAKE_PREFIX_PATH");
}

constexpr const char* kMatcherTests = R"cpp(
#include <fstream>
#include <tracegold/catch2.hpp>
#if __has_include(<catch2/generators/catch_generators.hpp>)
#include <catch2/generators/catch_generators.hpp>
#endif
  using tracegold::MatchesGolden;

  std::string write(const std::string& file, const std::string& name,
                    std::chrono::nanoseconds at = tracegold::Now().system) {
    std::ofstream(file) << R"([{"ph": "X", "pid": 1, "tid": 1, "dur": 0, "name": ")" << name << R"(", "ts": )"
                        << at.count() / 1000 << "}]";
    return file;
  }

  TEST_CASE("it's $(odd), a/b*", "[good]") {
    const char* step = std::getenv("STEP");
    SECTION("one") { CHECK_THAT(write("t.json", step ? step : "load"), MatchesGolden()); }
    SECTION("two") {
      const std::vector<std::filesystem::path> both{write("a.json", "a"), write("b.json", "a")};
      CHECK_THAT(both, MatchesGolden().named("both"));
    }
  }
  TEST_CASE("late") {
    CHECK_THAT(write("t.json", "a", tracegold::Now().system + std::chrono::hours(1)),
               MatchesGolden(R"({"roles": {"clock": "system"}})"));
  }
  TEST_CASE("misspelt") { CHECK_THAT(write("t.json", "a"), !MatchesGolden(R"({"expct": []})")); }
  TEST_CASE("generated") { CHECK_THAT(write("t.json", GENERATE("a", "b")), MatchesGolden()); }
  TEST_CASE("query") {
    const char* step = std::getenv("STEP");
    CHECK_THAT(write("t.json", step ? step : "load"), MatchesGolden(R"({"golden": "none",
        "expect": [{"each": "SELECT id, name FROM spans", "holds": "name = 'load'"}]})"));
  }
  TEST_CASE("wrong sql") {
    CHECK_THAT(write("t.json", "a"), !MatchesGolden(R"({"expect": [{"each": "SELECT nme FROM spans", "holds": "1"}]})"));
  }
  TEST_CASE("twice") {
    CHECK_THAT(write("t.json", "a"), MatchesGolden());
    CHECK_THAT(write("t.json", "a"), MatchesGolden());
  }
)cpp";

TEST_CASE("the Catch2 matcher passes only what tracegold passes", "[package]") {
  const Project project;
  install_tracegold(project);
  project.write("src/my_test.cpp", kMatcherTests);
  project.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(use CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Catch2 REQUIRED)
find_package(tracegold REQUIRED)
add_executable(tests src/my_test.cpp)
set_target_properties(tests PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(tests PRIVATE -Wall -Wextra -Werror)
target_link_libraries(tests PRIVATE Catch2::Catch2WithMain tracegold::catch2)
)");
  const auto run = [&](const std::string& script, bool passes) {
    const Ran ran = project.shell(script);
    INFO(script << "\n" << ran.printed);
    CHECK((ran.status == 0) == passes);
    return ran.printed;
  };
  run("cmake -S . -B build -DCMAKE_PREFIX_PATH=$PWD/prefix && cmake --build build", true);

  CHECK_HAS(run("build/tests [good]", false), "diff.no-golden");
  run("TRACEGOLD_UPDATE=1 build/tests [good]", true);
  CHECK(project.files("src/tracegold/golden").size() == 3);
  run("build/tests [good] -c two", true);
  CHECK_HAS(run("TRACEGOLD_PROGRAM=absent build/tests [good]", false), "absent cannot be started");
  CHECK_HAS(run("TRACEGOLD_PROGRAM=true build/tests [good]", false), "true could not judge");
  CHECK_HAS(run("TRACEGOLD_UPDATE=1 build/tests late", false), "clock.mixed");
  CHECK_HAS(run("build/tests misspelt", false), "case.invalid");
  run("build/tests query", true);
  CHECK_HAS(run("STEP=save build/tests query", false), "error expect.holds");
  CHECK_HAS(run("build/tests 'wrong sql'", false), "could not judge");
  CHECK(project.files("src/tracegold/golden").size() == 3);
  CHECK_HAS(run("TRACEGOLD_UPDATE=1 build/tests twice", false), "has the same goldens");
  CHECK_HAS(run("TRACEGOLD_UPDATE=1 build/tests generated", false), "error diff.");

  // The compact reporter does not wrap lines.
  CHECK_HAS(run("STEP=save TRACEGOLD_KEEP=kept build/tests [good] -r compact | tee printed; false", false), "\"save\"");
  CHECK_FALSE(project.files("kept").empty());
  run("sed -n 's/.*Accept:  //p' printed >accept.sh; STEP=save sh accept.sh && STEP=save build/tests [good]", true);
}

}  // namespace
}  // namespace tracegold::testing
