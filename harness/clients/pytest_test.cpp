#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "testing/catch.hpp"
#include "testing/walkthrough.hpp"

namespace tracegold::testing {
namespace {

constexpr const char* kRecorder = R"py(
import json, os, tempfile, time

def record(name="load", shift=0):
    handle, path = tempfile.mkstemp(".json")
    with open(handle, "w") as file:
        json.dump([{"ph": "X", "pid": 1, "tid": 1, "name": os.environ.get("STEP", name), "dur": 0,
                    "ts": time.time_ns() // 1000 + shift}], file)
    return path

ON_SYSTEM_CLOCK = {"roles": {"clock": "system"}}
)py";

constexpr const char* kSharedFixture = R"py(
import time, pytest
from recorder import record

@pytest.fixture(scope="module")
def shared():
    path = record()
    time.sleep(0.3)
    return path
)py";

constexpr const char* kFixtureTests = R"py(
import os, time, pytest
from recorder import *

@pytest.mark.parametrize("name", ["a/b", "a b", "A b", ".."])
def test_named(tracegold, name):
    tracegold(record(name), expect=[{"event": ".*", "regex": True, "count": 1, "max": "run"}])

class TestOne:
    def test_calls(self, tracegold, tmp_path):
        os.chdir(tmp_path)
        tracegold(record("first"))
        tracegold(record("second"))
        tracegold(record("third"), name="third")

class TestTwo:
    def test_calls(self, tracegold):
        tracegold(record("other"))

@pytest.mark.parametrize("turn", [1, 2])
def test_shared(tracegold, shared, turn):
    tracegold(shared, **ON_SYSTEM_CLOCK, golden="none", thresholds={"clock_slack": "20ms"})
)py";

constexpr const char* kFaultyTests = R"py(
from recorder import *

def test_early(tracegold):
    tracegold(record(shift=-3600 * 10**6), **ON_SYSTEM_CLOCK)

def test_misspelt(tracegold):
    tracegold(record(), expct=[])

def test_unwritten(tracegold):
    tracegold("absent.json")

def test_nothing(tracegold):
    tracegold()
)py";

constexpr const char* kQueryTests = R"py(
from recorder import *

IS_LOAD = [{"each": ["SELECT id, name", "FROM spans"], "holds": "name = 'load'"}]

def test_true(tracegold):
    tracegold(record(), golden="none", expect=IS_LOAD)

def test_false(tracegold):
    tracegold(record("save"), golden="none", expect=IS_LOAD)

def test_wrong_sql(tracegold):
    tracegold(record(), golden="none", expect=[{"each": "SELECT nme FROM spans", "holds": "1"}])

def test_of_two_files(tracegold):
    both = {"each": "SELECT count(DISTINCT output) AS outputs FROM spans", "holds": "outputs = 2"}
    tracegold(record(), record(), golden="none", case={"expect": [both]})
)py";

constexpr const char* kClassTests = R"py(
import unittest
from pytest_tracegold import assert_profile
from recorder import *

class Template:
    def test_two(self):
        assert_profile(self, record("first"))
        assert_profile(self, record("second"))

TestCPU = type("TestCPU", (Template, unittest.TestCase), {"__module__": "unittest"})

if __name__ == "__main__":
    unittest.main()
)py";

// Debian's Python is the one that its python3-pytest is for.
bool skips_without_pytest(const Project& project) {
  return skips_without(project, "/usr/bin/python3 -c 'import setuptools, wheel, pip, pytest'",
                       "Run scripts/install-packages live.");
}

std::string run_python(const Project& project, const std::string& script, bool passes) {
  const Ran ran = project.shell(
      "export PYTHONPATH=$PWD/prefix/lib/python3/dist-packages; pytest() { /usr/bin/python3 -m pytest -q \"$@\"; }\n" +
      script);
  INFO(script << "\n" << ran.printed);
  CHECK((ran.status == 0) == passes);
  return ran.printed;
}

void set_up(const Project& project) {
  install_tracegold(project);
  project.write("tests/recorder.py", kRecorder);
  project.write("tests/conftest.py", kSharedFixture);
  project.write("tests/test_good.py", kFixtureTests);
}

TEST_CASE("the pytest fixture gives each call its own golden, and says how to accept a change", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  CHECK_HAS(run_python(project, "pytest tests --tracegold-update", true),
            "added tests/tracegold/golden/test_good/TestOne/test_calls/2/output.json.shape");
  const auto goldens = project.files("tests/tracegold");
  CHECK(goldens.size() == 8);
  CHECK_HAS(run_python(project, "pytest tests", true), "8 passed");

  CHECK_HAS(run_python(project, "STEP=save pytest tests -k named >printed || cat printed", true), "4 failed");
  CHECK(project.files("tests/tracegold") == goldens);
  run_python(project, "export STEP=save; eval \"$(sed -n 's/^E.*Accept:  //p' printed)\"; pytest tests -k named", true);
}

TEST_CASE("the pytest fixture passes neither a fault nor what was not judged", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  project.write("tests/test_bad.py", kFaultyTests);
  const std::string printed = run_python(project, "pytest tests/test_bad.py --tracegold-update", false);
  for (const char* part : {"4 failed", "error clock.mixed", "Did you mean \"expect\"?", "absent.json"})
    CHECK_HAS(printed, part);
  CHECK_FALSE(contains(printed, "Accept:"));
  CHECK_FALSE(project.has("tests/tracegold"));
  CHECK_HAS(run_python(project, "pytest tests -k TestTwo --tracegold-program absent", false),
            "absent cannot be started");
  CHECK_HAS(run_python(project, "TRACEGOLD_PROGRAM=true pytest tests -k TestTwo", false), "true could not judge");
}

TEST_CASE("the pytest fixture takes queries as expectations", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  project.write("tests/test_query.py", kQueryTests);
  CHECK_HAS(run_python(project, "pytest tests/test_query.py -k 'true or two_files'", true), "2 passed");
  const std::string untrue = run_python(project, "pytest tests/test_query.py -k false --tracegold-update", false);
  for (const char* part : {"ProfileMismatch", "error expect.holds", R"(name="save")"}) CHECK_HAS(untrue, part);
  const std::string wrong = run_python(project, "pytest tests/test_query.py -k wrong_sql", false);
  for (const char* part : {"TracegoldError", R"(Did you mean "name"?)"}) CHECK_HAS(wrong, part);
}

TEST_CASE("a pytest test on scripted clocks has exact times, whichever tests run with it", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  project.write("tests/test_nap.py", R"py(
import json, os, time

def test_before():
    time.sleep(0.01)

def test_nap(tracegold, tmp_path):
    start = time.monotonic_ns()
    time.sleep(float(os.environ.get("NAP", "0.002")))
    span = {"ph": "X", "pid": 1, "tid": 1, "name": "nap", "ts": start / 1000, "dur": (time.monotonic_ns() - start) / 1000}
    (tmp_path / "trace.json").write_text(json.dumps([span]))
    tracegold(tmp_path / "trace.json", clocks="scripted")
)py");
  run_python(project, "pytest tests/test_nap.py --tracegold-update", true);
  CHECK_HAS(project.read("tests/tracegold/golden/test_nap/test_nap/output.json"), R"("dur": 2002.018)");
  run_python(project, "pytest tests/test_nap.py -k 'not before'", true);
  const std::string slower = run_python(project, "NAP=0.002001 pytest tests/test_nap.py", false);
  for (const char* part : {"ProfileMismatch", "error diff.value", "1 failed, 1 passed"}) CHECK_HAS(slower, part);
  CHECK_HAS(project.tracegold(R"(judge --root . --name a --keys '{"clocks": "scripted"}' tests/test_nap.py)").printed,
            "tracegold script -- COMMAND");
}

TEST_CASE("the pytest fixture takes text and plain objects, and knows a fixture that was asked for by name",
          "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  project.write("tests/test_given.py", R"py(
import os, time, pytest
from recorder import *

def test_values(tracegold):
    tracegold("Name,Calls\nmm,%s\n" % os.environ.get("CALLS", 3))
    tracegold([{"ph": "X", "pid": 1, "tid": 1, "name": "mm", "ts": 5, "dur": 20, "args": {"n": 2}}], timed=False, expect=[{"event": "mm", "args": {"n": 2}}])

@pytest.mark.parametrize("turn", [1, 2])
def test_by_name(tracegold, request, turn):
    tracegold(request.getfixturevalue("shared"), **ON_SYSTEM_CLOCK, golden="none", thresholds={"clock_slack": "20ms"})
)py");
  CHECK_HAS(run_python(project, "pytest tests/test_given.py --tracegold-update", true), "3 passed");
  CHECK_HAS(run_python(project, "CALLS=4 pytest tests/test_given.py", false), "error diff.value");
}

TEST_CASE("a unittest class has the same goldens under unittest and pytest, with the plugin from pip", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  project.write("tests/recorder.py", kRecorder);
  project.write("tests/test_class.py", kClassTests);
  run_python(project,
             fmt::format("cp -r {} plugin && /usr/bin/python3 -m pip install --no-build-isolation --no-deps --no-index "
                         "--target $PYTHONPATH ./plugin",
                         shell_word(source_path("harness/clients/pytest").string())),
             true);
  CHECK(project.has("prefix/lib/python3/dist-packages/pytest_tracegold/py.typed"));
  CHECK_HAS(run_python(project, "/usr/bin/python3 tests/test_class.py", false), "tests/test_class.py TestCPU.test_two");
  run_python(project, "TRACEGOLD_UPDATE=1 /usr/bin/python3 tests/test_class.py", true);
  CHECK_HAS(project.read("tests/tracegold/golden/test_class/TestCPU/test_two/2/output.json.shape"), "second");
  CHECK_HAS(run_python(project, "pytest tests", true), "1 passed");
  CHECK_HAS(run_python(project, "STEP=save pytest tests", false),
            "pytest tests/test_class.py::TestCPU::test_two --tracegold-update");
}

TEST_CASE("docs/tests.md works word for word with PyTorch", "[package]") {
  const Project project;
  const std::string python = shell_word(source_path("scripts/profiler-python").string());
  if (skips_without(project,
                    fmt::format("{0} pytorch -c 'import pytest' && {0} pytorch-2.6 -c 'import pytest'", python),
                    "Run scripts/install-profilers pytorch pytorch-2.6."))
    return;
  // Environments of its own, which see PyTorch, so that pip changes no other.
  const Ran prepared = project.shell(fmt::format(R"(set -e
      {0} pytorch -m venv --system-site-packages --without-pip venv
      {0} pytorch-2.6 -m venv --system-site-packages --without-pip venv-2.6
      mkdir -p tracegold/harness; cp -r {1} tracegold/harness
      venv-2.6/bin/python -m pip install --no-build-isolation --no-index ./tracegold/harness/clients/pytest)",
                                                 python, shell_word(source_path("harness/clients").string())));
  INFO(prepared.printed);
  REQUIRE(prepared.status == 0);
  const std::string page = read_source_file("docs/tests.md");
  follow_page(project, page.substr(0, page.find("## Catch2")), "export PATH=$PWD/venv/bin:$PATH PIP_NO_INDEX=1");
}

TEST_CASE("pytest lists and prunes the goldens of a renamed test and of a removed file", "[package]") {
  const Project project;
  if (skips_without_pytest(project)) return;
  set_up(project);
  project.write("tests/test_gone.py", kClassTests);
  project.write("tests/test_other.py", kClassTests);
  run_python(
      project,
      "pytest tests --tracegold-update && rm tests/test_gone.py && sed -i s/TestTwo/TestSecond/ tests/test_good.py",
      true);
  const size_t before = project.files("tests/tracegold").size();
  const std::string collect = "pytest tests/test_good.py --collect-only -k shared ";
  CHECK_HAS(run_python(project, collect + "--tracegold-orphans", true),
            "would be removed tests/tracegold/golden/test_good/TestTwo/");
  run_python(project, "pytest tests/test_good.py::TestOne --tracegold-prune", false);
  CHECK(project.files("tests/tracegold").size() == before);
  run_python(project, collect + "--tracegold-prune", true);
  CHECK(project.files("tests/tracegold").size() == before - 3);
  CHECK(project.has("tests/tracegold/golden/test_other"));
}

}  // namespace
}  // namespace tracegold::testing
