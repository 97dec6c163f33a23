#include <filesystem>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

void copy_format(int format, const Project& project) {
  std::filesystem::copy(source_path("harness/golden/stored/format" + std::to_string(format)), project.path(),
                        std::filesystem::copy_options::recursive);
}

void rename_relu(const Project& project) {
  for (const auto& [name, content] : project.files("cases"))
    project.write("cases/" + name, replace_all(content, "relu", "gelu"));
}

TEST_CASE("goldens of format 1 pass where they can be translated, and open whole where not") {
  const Project project;
  copy_format(1, project);
  const Ran old = project.tracegold("run");
  CHECK_HAS(old.printed,
            "13 goldens are of an earlier format. An update would rewrite and strengthen them.\n11 passed, 2 failed");
  // That format took the samples of a .cpuprofile for events, and "64,100" in quotes for a decimal.
  for (const std::string name : {"cpuprofile-shape", "csv-exact"}) {
    const Ran ran = project.tracegold("run " + name);
    CHECK(ran.status == 1);
    CHECK_HAS(ran.printed, "regenerating mends the golden");
  }
  CHECK(project.tracegold("diff golden/xplane-exact/run.xplane.pb.json cases/xplane-exact/run.xplane.pb --mask tid")
            .status == 0);
  CHECK(project.tracegold("diff --shape golden/trace-tree/trace.json.shape cases/trace-tree/trace.json").status == 0);
  CHECK_HAS(project.tracegold("audit trace-tree").printed, "caught a renamed event (golden)");

  CHECK_HAS(project.tracegold("update").printed, "13 passed, 0 failed; 13 goldens changed");
  const Ran renewed = project.tracegold("run");
  CHECK(renewed.status == 0);
  CHECK_FALSE(contains(renewed.printed, "earlier format"));
  CHECK_HAS(project.read("golden/trace-tree/trace.json.shape"), "other events\n  sample");
  CHECK_HAS(project.read("golden/op-stats-exact/stats.pb.json"), "\"measured_flop_rate\": 2.5");
}

TEST_CASE("goldens of format 1 still see a change") {
  const Project project;
  copy_format(1, project);
  rename_relu(project);
  const Ran ran = project.tracegold("run");
  CHECK_HAS(ran.printed, "0 passed, 13 failed\n");
  CHECK_HAS(ran.printed, "regenerating mends the golden");
}

TEST_CASE("goldens of format 3 pass, still see a change, and can be rewritten") {
  const Project project;
  copy_format(3, project);
  CHECK_HAS(project.tracegold("run").printed, "32 passed, 0 failed");
  rename_relu(project);
  CHECK_HAS(project.tracegold("run").printed, "0 passed, 32 failed\n");
  CHECK(project.tracegold("update").status == 0);
  CHECK_HAS(project.tracegold("run").printed, "32 passed, 0 failed");
}

TEST_CASE("a variant's goldens of format 3 pass, and still see a change") {
  const Project project;
  copy_format(3, project);
  CHECK(project.tracegold("run --variant next variant").status == 0);
  rename_relu(project);
  const Ran ran = project.tracegold("run --variant next variant");
  CHECK(ran.status == 1);
  CHECK_HAS(ran.printed, "golden/variant/@next/table.txt.shape");
  CHECK_HAS(ran.printed, "golden/variant/names.query");
}

TEST_CASE("a golden of format 3 holds of a profile whose samples are counted in another way today") {
  const Project project;
  project.add_case("demo", R"({"outputs": {"s.json": {"golden": "shape"}}})");
  const auto run_with = [&](const std::string& weights) {
    project.write(
        "cases/demo/s.json",
        R"({"$schema": "https://www.speedscope.app/file-format-schema.json", "shared": {"frames": [{"name": "a"}, {"name": "b"}]},
        "profiles": [{"type": "sampled", "name": "t", "unit": "none", "startValue": 0, "endValue": 4, "samples": [[0], [1]], "weights": )" +
            weights + "}]}");
    return project.tracegold("run").status;
  };
  REQUIRE(run_with("[3, 1]") == 1);
  REQUIRE(
      project.shell(R"(tracegold update && sed -i -E 's/shape 4/shape 3/; s/samples=[0-9]+/samples=10/' golden/demo/*)")
          .status == 0);
  CHECK(run_with("[3, 1]") == 0);
  CHECK(run_with("[1, 3]") != 0);
}

TEST_CASE("a golden of format 3 holds of a thread that is no longer taken for a device") {
  const Project project;
  project.add_case("demo", R"({"outputs": {"t.json": {"golden": "shape"}}})");
  project.write("cases/demo/t.json", R"([{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "Renderer"}},
      {"ph": "M", "name": "process_name", "pid": 2, "args": {"name": "Browser"}},
      {"ph": "M", "name": "thread_name", "pid": 1, "tid": 3, "args": {"name": "GpuMemoryThread"}},
      {"ph": "M", "name": "thread_name", "pid": 2, "tid": 4, "args": {"name": "CrBrowserMain"}},
      {"ph": "X", "name": "a", "cat": "toplevel", "pid": 1, "tid": 3, "ts": 1, "dur": 2},
      {"ph": "X", "name": "b", "cat": "toplevel", "pid": 2, "tid": 4, "ts": 1, "dur": 2},
      {"ph": "X", "name": "c", "pid": 1, "tid": 5, "ts": 1, "dur": 2}])");
  project.write("golden/demo/t.json.shape", R"(# tracegold shape 3
processes
  process Browser
    track CrBrowserMain
  process Renderer
    track N
    track Renderer GpuMemoryThread
track Browser CrBrowserMain
  b [toplevel]
track Renderer GpuMemoryThread
  a [toplevel]
track Renderer N
  c
)");
  CHECK(project.tracegold("run").status == 0);
  CHECK(project.shell("sed -i s/GpuMemory/Compositor/ cases/demo/t.json; tracegold run").status == 1);
}

TEST_CASE("the stamp in JSON is no part of the output, and an output may have such a key itself") {
  const std::string json = GENERATE(R"({"a": 1})", R"([{"a": 1}, {"a": 2}])", R"([{}, 1])", "[1, 2]",
                                    R"({"tracegold": 1})", R"([{"ph": "X", "name": "a", "ts": 1, "dur": 1}])");
  const Project project;
  project.write("cases/demo/r.json", json);
  project.add_case("demo", R"({"outputs": {"r.json": {}}})");
  REQUIRE(project.shell("tracegold update && cp golden/demo/r.json copy.json").status == 0);
  CHECK(project.tracegold("run").printed == "PASS demo\n1 passed, 0 failed\n");
  CHECK(project.tracegold("diff copy.json cases/demo/r.json").status == 0);
  CHECK(project.tracegold("diff cases/demo/r.json copy.json").status == 0);
  CHECK(project.tracegold("diff --shape copy.json cases/demo/r.json").status == 0);
  CHECK(project.shell("sed -i s/1/7/ cases/demo/r.json; tracegold run").status == 1);
}

TEST_CASE("a golden of a later release is named, and the output is still checked") {
  const Project project;
  project.add_shell_case("demo", R"(printf 'name,time_ms\nrelu,-3\n')");
  project.write("golden/demo/stdout.txt", "# tracegold text 99\n");
  const Ran ran = project.tracegold("run");
  CHECK_HAS(ran.printed, "golden.unreadable  golden/demo/stdout.txt");
  CHECK_HAS(ran.printed, "time.negative");
}

TEST_CASE("what update writes, the next run accepts") {
  const auto [line, settings] = GENERATE(table<std::string, std::string>({
      {R"(printf '{"%s/a.py": 1}' "$PWD")", "{}"},
      {R"(printf 'Name,%s/a\nadd,1\n' "$PWD")", "{}"},
      {R"(echo '{"traceEvents": [{"ph": "i", "ts": 1, "name": "'$$'"}, {"ph": "i", "ts": 2}]}')",
       R"({"mask": ["/traceEvents/0"]})"},
      {R"(echo '[{"ph": "i", "ts": 1, "name": "'$$'"}, {"ph": "i", "ts": 2}]')", R"({"mask": ["/0"]})"},
  }));
  const Project project;
  project.add_shell_case("demo", line, R"("outputs": {"stdout": )" + settings + "}");
  const Ran ran = project.shell("tracegold update && tracegold run");
  INFO(ran.printed);
  CHECK(ran.status == 0);
}

TEST_CASE("update writes no golden that the next run would reject") {
  const auto [line, settings] = GENERATE(table<std::string, std::string>({
      {R"(echo "log at $PWD.log")", "{}"},
      // Masked once more, as a golden is, the text has a second match.
      {"echo a1 b2; echo c b3", R"x({"mask_text": ["^. (b.)", "(a1)"]})x"},
  }));
  const Project project;
  project.add_shell_case("demo", line, R"("outputs": {"stdout": )" + settings + "}");
  CHECK(project.tracegold("update").status == 2);
  CHECK(project.files("golden").empty());
}

TEST_CASE("a golden that is not what was committed is named for what it is") {
  const auto [output, golden] =
      GENERATE(table<std::string, std::string>({{R"("a.txt": {})", "a.txt"},
                                                {R"("a.txt": {"golden": "shape"})", "a.txt.shape"},
                                                {R"("a.json": {})", "a.json"}}));
  const Project project;
  project.add_shell_case("demo", R"(echo ok >a.txt; echo '{"a": 1}' >a.json)", "\"outputs\": {" + output + "}");
  REQUIRE(project.tracegold("update").status == 0);
  const std::string path = "golden/demo/" + golden;
  const std::string sound = project.read(path);
  const auto run_with = [&](const std::string& content) {
    project.write(path, content);
    return project.tracegold("run");
  };
  CHECK(run_with("\r\n" + sound).status == 0);
  CHECK_HAS(run_with("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n").printed, "git-lfs pointer");
  CHECK_HAS(run_with("<<<<<<< HEAD\n" + sound).printed, "merge conflict");
  CHECK(run_with(sound + ">>>>>>> theirs\n").status == 2);
}

}  // namespace
}  // namespace tracegold::testing
