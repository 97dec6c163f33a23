#include "golden/store/golden_draft.hpp"

#include <fmt/format.h>

#include "authoring/audit/audit.hpp"
#include "base/findings/interruption.hpp"
#include "base/text/strings.hpp"
#include "input/json/json.hpp"
#include "run/run_case.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Larger than a golden that is held in memory, and than the limit.
constexpr size_t kManyEvents = 1500;
const std::string kSmallLimit = " --limit document-bytes=100K";

// With its keys in a golden's order.
std::string padded_events(size_t count, std::string_view last_name) {
  std::string events;
  for (size_t i = 0; i < count; ++i) {
    events += fmt::format(R"({}{{"name": "{}", "cat": "{}", "dur": 1, "ph": "X", "pid": 1, "tid": 1, "ts": {}}})",
                          i == 0 ? "" : ",\n", i + 1 == count ? last_name : "a/b", std::string(150, 'c'), 10 * i);
  }
  return events;
}

void add_copying_case(const Project& project, const std::string& settings = R"("golden": "exact")") {
  project.add_shell_case("big", "sed s,HERE,$PWD, ${root}/given.json >t.json",
                         fmt::format(R"("outputs": {{"t.json": {{{}}}}})", settings));
}

void give_trace(const Project& project, std::string_view last_name) {
  project.write("given.json", "[" + padded_events(kManyEvents, last_name) + "]");
}

}  // namespace

TEST_CASE("draft: a streamed golden is laid out as a whole tree is") {
  const std::string unusual =
      fmt::format(R"(, {{}}, {{"a": [1, "\"\u00e9\n"]}}, {{"a": {{"b": "{}", "c": 1}}}})", std::string(120, 'x'));
  for (const size_t count : {1, 197, 198, 300}) {
    const std::string list = "[" + padded_events(count, "z") + unusual + "]";
    for (const std::string& json :
         {list, R"({"a": 1, "traceEvents": )" + list + R"(, "z": [2]})", R"({"ph": 1, "traceEvents": )" + list + "}"}) {
      const Source source = memory_source(json, "t.json");
      CHECK(write_form(read_form(source, {})) == to_indented_json(read_json(source).root));
    }
  }
}

TEST_CASE("draft: a golden past the limit for documents is written, kept, shown and accepted") {
  const Project project;
  add_copying_case(project);
  give_trace(project, "HERE/first");
  CHECK_HAS(project.tracegold("update --dry-run" + kSmallLimit).printed, "... and 1483 more.");
  CHECK_HAS(project.tracegold("update" + kSmallLimit).printed, "added golden/big/t.json");
  CHECK_FALSE(contains(project.read("golden/big/t.json"), project.path().string()));
  const Ran again = project.tracegold("update" + kSmallLimit);
  CHECK(again.status == 0);
  CHECK_FALSE(contains(again.printed, "golden/big"));
  CHECK(project.tracegold("run" + kSmallLimit).status == 0);
  CHECK(project.files("tmp").empty());

  give_trace(project, "HERE/second");
  CHECK(project.tracegold("run" + kSmallLimit).status == 1);
  const Ran reviewed = project.shell("echo accept | tracegold review" + kSmallLimit);
  CHECK_HAS(reviewed.printed, "@ line 1499");
  CHECK_HAS(reviewed.printed, "1 golden accepted");
  CHECK(project.shell("cmp tmp/*/tracegold-kept/golden/big/t.json golden/big/t.json").status == 0);
  CHECK(project.tracegold("run" + kSmallLimit).status == 0);

  add_copying_case(project, R"("mask": ["dur"])");
  CHECK_HAS(project.tracegold("update" + kSmallLimit).printed, "changed golden/big/t.json");
  CHECK_FALSE(contains(project.tracegold("update" + kSmallLimit).printed, "golden/big"));
}

// The case file is a pipe that ends only after the signal, so the signal always comes before the output is read.
TEST_CASE("draft: an interrupt ends the reading, and leaves no verdict, golden or scratch folder") {
  const Project project;
  give_trace(project, "z");
  project.add_case("big", R"({"outputs": {"t.json": {"golden": "exact"}}})");
  project.shell("cp given.json cases/big/t.json; tracegold update");
  const std::string golden = project.read("golden/big/t.json");
  give_trace(project, "other");
  project.shell("cp given.json cases/big/t.json");
  const Suite suite{project.path(), project.path() / "tmp"};
  for (const std::string verb : {"run", "update", "audit"}) {
    watch_for_interrupts([] { return true; });
    const Result result = verb == "run"     ? run_case(suite, "big")
                          : verb == "audit" ? audit_case(suite, "big")
                                            : update_case(suite, "big", false);
    watch_for_interrupts(nullptr);
    CHECK(rules_of(result.findings) == "input.interrupted");
    CHECK(project.files("golden") == std::map<std::string, std::string>{{"big/t.json", golden}});
    CHECK(project.files("tmp").empty());
  }
}

}  // namespace tracegold::testing
