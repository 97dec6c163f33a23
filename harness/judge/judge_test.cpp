#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("case.nothing refuses a case that would check nothing") {
  const auto [file, content, empty, sound] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"a.txt", "hello\n", R"({"golden": "none"})", "{}"},
      {"a.csv", "Name,Time (ms)\nadd,3\n", R"({"golden": "none", "off": {"time.*": "x", "number.*": "x"}})",
       R"({"golden": "none"})"},
      {"a.csv", "Name,Calls\nadd,3\nmul,4\n", R"({"golden": "shape", "ignore": [".*"]})",
       R"({"golden": "shape", "ignore": ["add"]})"},
      {"a.json", R"([{"ph": "X", "name": "a", "ts": 1, "dur": 1}])", R"({"golden": "shape", "ignore": ["a"]})",
       R"({"golden": "shape", "ignore": ["b"]})"},
      {"a.json", R"({"a": nan})", R"({"golden": "none", "must_flag": ["json.syntax"], "expect": [{"event": "a"}]})",
       R"({"golden": "none", "must_flag": ["json.syntax"]})"},
  }));
  const Project project;
  project.write("cases/demo/" + file, content);
  project.add_case("demo", fmt::format(R"({{"outputs": {{"{}": {}}}}})", file, empty));
  for (const char* command : {"update", "run"}) {
    const Ran ran = project.tracegold(command);
    CHECK(ran.status == 2);
    CHECK_HAS(ran.printed, "case.nothing");
  }
  project.add_case("demo", fmt::format(R"({{"outputs": {{"{}": {}}}}})", file, sound));
  CHECK(project.shell("tracegold update && tracegold run").status == 0);
}

TEST_CASE("an audit that plants nothing is refused") {
  const Project project;
  project.add_shell_case("demo", "echo hello");
  REQUIRE(project.tracegold("update").status == 0);
  const Ran ran = project.tracegold("audit");
  CHECK(ran.status == 2);
  CHECK_HAS(ran.printed, "case.nothing");
}

TEST_CASE("an output's settings reach only the findings between outputs that it is part of") {
  const std::string settings = GENERATE(R"("off": {"agree.*": "known"})", R"("must_flag": ["agree.time"])",
                                        R"("thresholds": {"arithmetic_slack": 0.9})");
  const Project project;
  project.write("cases/demo/other.txt", "Wall (ms): 4\n");
  project.write("cases/demo/a.csv", "k,t\nadd,3.0\n");
  project.write("cases/demo/b.csv", "k,t\nadd,4.0\n");
  const auto run_with = [&](const std::string& of_bystander, const std::string& of_party) {
    const std::string roles =
        R"("golden": "none", "roles": {"tables": [{"columns": {"k": "name", "t": "total_time ms"}}]})";
    project.add_case(
        "demo",
        fmt::format(
            R"({{"outputs": {{"other.txt": {{"golden": "none", {1}}}, "a.csv": {{{0}, {2}}}, "b.csv": {{{0}}}}}}})",
            roles, of_bystander, of_party));
    return project.tracegold("run");
  };
  const Ran bystander = run_with(settings, "");
  CHECK(bystander.status == 1);
  CHECK_HAS(bystander.printed, "error agree.time");
  CHECK(run_with("", settings).status == 0);
}

}  // namespace
}  // namespace tracegold::testing
