#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "run/process/process.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"
#include "testing/walkthrough.hpp"

namespace tracegold::testing {
namespace {

Ran pack(const Project& project, const std::string& generator) {
  const std::filesystem::path config = own_executable().parent_path() / "CPackConfig.cmake";
  return project.shell(fmt::format("cpack -G {} --config {} -B package", generator, shell_word(config.string())));
}

// The program has to find the library that scripts clocks.
void check_scripted_clocks(const Project& project, const std::string& program) {
  project.write("scripted/cases/date/case.json",
                R"({"clocks": "scripted", "run": ["date", "+%s.%N"], "outputs": {"stdout": {}}})");
  const Ran ran = project.shell(program + " update --root scripted");
  INFO(ran.printed);
  REQUIRE(ran.status == 0);
  CHECK_HAS(project.read("scripted/golden/date/stdout.txt"), "1750000000.000001009");
}

TEST_CASE("docs/first-hour.md works word for word from the tarball", "[package]") {
  const Project project;
  REQUIRE(pack(project, "TGZ").status == 0);
  REQUIRE(project.shell("mkdir prefix; tar -xf package/*.tar.gz -C prefix --strip-components=1").status == 0);

  follow_page(project, read_source_file("docs/first-hour.md"),
              "PATH=$PWD/prefix/bin:$PATH; [ ! -d my-profiler ] || cd my-profiler");
  CHECK_HAS(project.read("my-profiler/build/CMakeCache.txt"), "prefix/share/cmake/tracegold");
  check_scripted_clocks(project, "prefix/bin/tracegold");
}

TEST_CASE("an installed tracegold scripts clocks, also once it has been moved", "[package]") {
  const Project project;
  const std::string build = shell_word(own_executable().parent_path().string());
  REQUIRE(project.shell(fmt::format("cmake --install {} --prefix $PWD/prefix && mv prefix 'a b'", build)).status == 0);
  check_scripted_clocks(project, "'a b/bin/tracegold'");
}

TEST_CASE("a project that fetches tracegold needs no Catch2, and gets its cases as tests", "[package]") {
  const Project project;
  const std::vector<Block> blocks = blocks_of(read_source_file("docs/ci.md"));
  project.write("use/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(use CXX)
enable_testing()
)" + std::ranges::find(blocks, "cmake", &Block::language)->text +
                                          R"(
tracegold_add_cases(ROOT . PREFIX profiler/ LABELS golden VARIABLES "word=a b")
)");
  project.write("use/cases/echo/case.json", R"({"run": ["echo", "${word}"], "outputs": {"stdout": {}}})");

  // A build type without flags compiles quickest, and clang takes little more than half the time of g++.
  const Ran built = project.shell(fmt::format(R"(set -e; mkdir origin; cp -r {0}/CMakeLists.txt {0}/harness origin
      git -C origin init -qb main; git -C origin add .; git -C origin -c user.name=test -c user.email=test@localhost commit -qm all
      if command -v clang++-14; then export CXX=clang++-14; fi
      cmake -S use -B build -DTRACEGOLD_URL=file://$PWD/origin -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON -DCMAKE_BUILD_TYPE=Plain
      cmake --build build --parallel $(nproc); cmake --build build --target regenerate-golden)",
                                              shell_word(source_path("").string())));
  INFO(built.printed);
  REQUIRE(built.status == 0);
  CHECK(project.read("use/golden/echo/stdout.txt") == "# tracegold text 4\n> a b\n");
  CHECK(project.shell("find build -name 'tracegold-tests*' -o -name 'tracegold-specimen*'").printed.empty());
  check_scripted_clocks(project, "build/_deps/tracegold-build/tracegold");

  project.write("use/cases/added later/case.json", R"({"requires": [{"program": "absent"}], "outputs": {"x": {}}})");
  const Ran tested = project.shell("ctest --test-dir build -L golden");
  CHECK_HAS(tested.printed, "0 tests failed out of 2");
  CHECK_HAS(tested.printed, "profiler/added later (Skipped)");
}

TEST_CASE("clang gets precompiled headers only at their own level of optimisation", "[package]") {
  const Project project;
  if (skips_without(project, "command -v clang++-14", "Install clang-14.")) return;
  REQUIRE(
      project.shell("CXX=clang++-14 cmake -B build -DTRACEGOLD_TESTS=OFF -S " + shell_word(source_path("").string()))
          .status == 0);
  const std::string with_headers = project.shell("grep -e -include-pch build/compile_commands.json").printed;
  CHECK_HAS(with_headers, " -O2 ");
  CHECK_FALSE(contains(with_headers, " -O1 "));
  CHECK_FALSE(contains(with_headers, " -Og "));
}

TEST_CASE("the .deb has a program that runs, and depends on its libraries", "[deb]") {
  const Project project;
  REQUIRE(pack(project, "DEB").status == 0);
  const std::string depends = project.shell("dpkg-deb --field package/*.deb Depends").printed;
  for (const char* library : {"libc6", "libstdc++6", "libre2-", "libfmt", "libpugixml", "libcsv3", "libisal2",
                              "libzstd1", "liblz4-1", "libsqlite3-0"})
    CHECK_HAS(depends, library);
  CHECK(project
            .shell(
                "dpkg-deb -x package/*.deb . && usr/bin/tracegold --version && ls usr/share/tracegold/case.schema.json")
            .status == 0);
  CHECK(project.has("usr/include/tracegold/catch2.hpp"));
  CHECK(project.has("usr/lib/python3/dist-packages/pytest_tracegold/plugin.py"));
  check_scripted_clocks(project, "usr/bin/tracegold");
}

}  // namespace
}  // namespace tracegold::testing
