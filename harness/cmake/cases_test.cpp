#include <fmt/format.h>

#include "run/process/process.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A project with one case, which prints ${v} and ${w}. It uses the binary under test, so nothing is compiled.
void configure(const Project& project, const std::string& generator, const std::string& arguments) {
  project.write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.21)
project(use NONE)
enable_testing()
add_executable(tracegold::tracegold IMPORTED)
set_target_properties(tracegold::tracegold PROPERTIES IMPORTED_LOCATION [[{}]])
include([[{}]])
tracegold_add_cases(ROOT . {})
)",
                                              (own_executable().parent_path() / "tracegold").string(),
                                              source_path("harness/cmake/tracegold-cases.cmake").string(), arguments));
  project.add_case("echo", R"({"run": ["echo", "${v}", "and", "${w}"], "outputs": {"stdout": {}}})");
  const Ran ran = project.shell("cmake -S . -B build " + generator);
  INFO(ran.printed);
  REQUIRE(ran.status == 0);
}

TEST_CASE("ctest works under a multi-config generator, however the configuration is given", "[package]") {
  const Project project;
  configure(project,
            "-G 'Ninja Multi-Config' '-DCMAKE_CONFIGURATION_TYPES=Debug;Release' -DCMAKE_DEFAULT_BUILD_TYPE=Release",
            "VARIABLES v=$<CONFIG> w=x");
  REQUIRE(project.shell("cmake --build build --target regenerate-golden").status == 0);
  CHECK_HAS(project.read("golden/echo/stdout.txt"), "Release and x");
  for (const std::string flags : {"", "-C Release", "-C release", "-C RELEASE"}) {
    INFO(flags);
    CHECK_HAS(project.shell("ctest --test-dir build -N " + flags).printed, "#1: echo");
    CHECK_HAS(project.shell("ctest --test-dir build " + flags).printed, "0 tests failed out of 1");
  }
  CHECK_HAS(project.shell("ctest --test-dir build -C debug --output-on-failure").printed, "Debug and x");
  CHECK(project.shell("ctest --test-dir build -C Unknown -N").status == 0);
  CHECK_HAS(project.shell("ctest --test-dir build -C Unknown").printed, "tracegold-cases (Not Run)");
}

TEST_CASE("VARIANT reaches both ctest and the target that regenerates", "[package]") {
  const Project project;
  configure(project, "", "VARIANT arm VARIABLES v=x w=y");
  REQUIRE(
      project.shell("tracegold update --var v=a --var w=b && cmake --build build --target regenerate-golden").status ==
      0);
  CHECK_HAS(project.read("golden/echo/stdout.txt"), "a and b");
  CHECK_HAS(project.read("golden/echo/@arm/stdout.txt"), "x and y");
  CHECK_HAS(project.shell("ctest --test-dir build").printed, "0 tests failed out of 1");
}

TEST_CASE("a semicolon in VARIABLES or OPTIONS reaches the scenario", "[package]") {
  const std::string arguments = GENERATE(R"(VARIABLES "v=x;y" OPTIONS --var "w=a b;c")",
                                         R"(VARIABLES "v=x$<SEMICOLON>y" OPTIONS "--var=w=a b;c" "--jobs;1")");
  const Project project;
  configure(project, "", arguments);
  REQUIRE(project.shell("cmake --build build --target regenerate-golden").status == 0);
  CHECK_HAS(project.read("golden/echo/stdout.txt"), "x;y and a b;c\n");
  CHECK_HAS(project.shell("ctest --test-dir build --output-on-failure").printed, "0 tests failed out of 1");
}

}  // namespace
}  // namespace tracegold::testing
