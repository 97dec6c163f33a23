// What a failure says, and that its commands work, through the real binary.
#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// The rest of the one line that has `label`.
std::string after(const std::string& printed, std::string_view label) {
  INFO(printed);
  const size_t at = printed.find(label);
  REQUIRE(at != std::string::npos);
  CHECK(printed.find(label, at + 1) == std::string::npos);
  const size_t from = at + label.size();
  return std::string(trim(std::string_view(printed).substr(from, printed.find('\n', from) - from)));
}

std::string printed_diff(const std::string& expected, const std::string& actual, const std::string& flags = "") {
  const Project project;
  project.write("a", expected);
  project.write("b", actual);
  return project.tracegold("diff a b " + flags).printed;
}

std::string spans_named(const std::vector<std::string>& names) {
  std::vector<std::string> events;
  events.reserve(names.size());
  for (const std::string& name : names) events.push_back(span(name, std::to_string(10 * events.size()), "5"));
  return trace_of(events);
}

TEST_CASE("the printed commands work from another folder, with every setting, and without the PATH") {
  const Project project;
  project.add_shell_case("demo", "echo one ${word} >a.txt; echo two ${word} >b.txt",
                         R"("outputs": {"a.txt": {}, "b.txt": {}})");
  REQUIRE(project.shell("mkdir 'my suite' away; mv cases 'my suite'; ln -s $(command -v tracegold) away/tg").status ==
          0);
  const auto away = [&](const std::string& line) { return project.shell("cd away; PATH=/usr/bin:/bin; " + line); };
  const std::string flags = " --root '../my suite' --scratch kept --no-skip --limit depth=99 --var 'word=";

  const Ran first = away("./tg run" + flags + "a b'");
  CHECK(away(after(first.printed, "Accept:")).status == 0);
  CHECK(away(after(first.printed, "Again:")).status == 0);

  const std::string unknown = away("./tg run --variant old" + flags + "c'").printed;
  CHECK(away(after(unknown, "To start it, run:")).status == 0);

  const Ran changed = away("./tg run --strict --variant old" + flags + "d'");
  const std::string again = after(changed.printed, "Again:");
  for (const char* part : {"--variant old", "--no-skip", "--strict", "--limit depth=99", "--scratch kept"})
    CHECK_HAS(again, part);
  CHECK(away(again).status == 1);
  CHECK(away("yes a | " + after(changed.printed, "one by one:")).status == 0);
  CHECK(away(again).status == 0);
  CHECK_HAS(project.read("my suite/golden/demo/a.txt"), "one a b");
}

TEST_CASE("the command for a case that may not be skipped fails again") {
  const Project project;
  project.add_case(
      "demo", R"({"requires": [{"probe": ["false"], "remedy": "None."}], "run": ["true"], "outputs": {"stdout": {}}})");
  const Ran ran = project.tracegold("run --no-skip");
  CHECK_HAS(ran.printed, "scenario.skipped");
  CHECK(project.shell(after(ran.printed, "Again:")).status == ran.status);
}

TEST_CASE("a fault says once that regenerating will not mend it, and offers nothing to accept") {
  const Project project;
  project.add_case("demo", R"({"outputs": {"a.json": {}, "b.json": {}}})");
  for (const std::string file : {"a.json", "b.json"})
    project.write("cases/demo/" + file, trace_of({span("a", "1", "-5")}));
  const std::string printed = project.tracegold("run").printed;
  CHECK(after(printed, "Regenerating the golden will") == "not mend this.");
  CHECK_FALSE(contains(printed, "Accept:"));
}

TEST_CASE("a changed last digit is not laid to what varies between runs") {
  const std::string printed = printed_diff("Name,Time (us)\nadd,31.65\n", "Name,Time (us)\nadd,31.64\n");
  CHECK_HAS(printed, "expected 31.65, got 31.64 (delta -0.01).");
  CHECK_FALSE(contains(printed, "shape"));
}

TEST_CASE("ulps are given only for doubles that are close") {
  CHECK_HAS(messages_of(diff("[3]", "[4]")), "(delta +1)");
  CHECK_HAS(messages_of(diff("[0.3]", "[0.30000000000000004]")), ", 1 ulp)");
}

TEST_CASE("differences with one cause are one finding, with the total, and --all lists each") {
  std::string before = "Name,Calls,Bytes\n";
  std::string now = before;
  for (int i = 0; i < 50; ++i) {
    before += fmt::format("op{},{},8\n", i, i);
    now += fmt::format("op{},{},{}\n", i, i + 2, i == 49 ? 9 : 8);
  }
  const std::string grouped = printed_diff(before, now);
  CHECK_HAS(grouped, "50 values of \"Calls\" changed by +2.");
  CHECK_HAS(grouped, "\"Bytes\": expected 8, got 9");
  CHECK_HAS(grouped, "There are 51 differences in all. Add --all");
  const std::string all = printed_diff(before, now, "--all");
  CHECK(std::ranges::count_if(split(all, '\n'), [](std::string_view line) { return contains(line, "error diff."); }) ==
        51);
}

TEST_CASE("changes that scatter are one finding, and do not hide a dropped row") {
  std::string before = "Name,Calls\n";
  std::string now = before;
  for (int i = 0; i < 120; ++i) {
    before += fmt::format("op{},1\n", i);
    now += fmt::format("op{},{}\n", i, 2 + i % 30);
  }
  const std::string printed = printed_diff(before + "last,1\n", now);
  CHECK_HAS(printed, "120 values of \"Calls\" changed.");
  CHECK_HAS(printed, "This row is gone: last");
}

TEST_CASE("long names are shortened around what differs") {
  const auto kernel = [](const std::string& type) { return std::string(250, 'k') + type + std::string(250, 'z'); };
  const std::string renamed =
      messages_of(diff(spans_named({"a", kernel("<float>")}), spans_named({"a", kernel("<half>")}), kByShape));
  CHECK_HAS(renamed, "k<float>z");
  CHECK_HAS(renamed, "k<half>z");
  const Findings dropped = diff(spans_named({kernel("<float>"), "a", kernel("<half>")}), spans_named({"a"}), kByShape);
  REQUIRE(rules_of(dropped) == "diff.missing diff.missing");
  CHECK_HAS(dropped[0].message, "k<float>z");
  CHECK_HAS(dropped[1].message, "k<half>z");
}

TEST_CASE("a moved event says where it was and where it is") {
  CHECK_HAS(messages_of(diff(spans_named({"a", "b", "c", "d"}), spans_named({"b", "c", "d", "a"}), kByShape)),
            "it was first, and is now number 4, after \"d\".");
  const std::string a = span("a", "0", "1");
  const std::string b = span("b", "2", "1");
  const std::string c = span("c", "4", "1");
  CHECK_HAS(messages_of(diff(trace_of({a, b, c}), trace_of({b, c, a}))),
            "\"a\" moved from position 0 (first) to 2 (after \"c\")");
}

TEST_CASE("check says how small a clock offset could show only with -v, and in JSON") {
  const Project project;
  project.write("trace.json", trace_of({span("a", "1750000000000000", "5"), span("b", "1750000000000010", "5"),
                                        span("c", "5000", "5")}));
  const std::string plain = project.tracegold("check trace.json").printed;
  CHECK_HAS(plain, "clock.mixed");
  CHECK_FALSE(contains(plain, "could show"));
  CHECK_HAS(project.tracegold("check -v trace.json").printed, "could show");
  CHECK_HAS(project.tracegold("check --format json trace.json").printed, "could show");
  project.write("table.csv", "Name,Calls,Total (ms)\nadd,2,1.5\n");
  CHECK_HAS(project.tracegold("check table.csv").printed, "assumed: ");
}

TEST_CASE("a clock finding names each track that has strays") {
  std::vector<std::string> events;
  const auto add = [&](std::string_view name, int thread, std::int64_t start, int count) {
    for (std::int64_t i = 0; i < count; ++i) {
      events.push_back(
          fmt::format(R"({{"ph":"X","name":"{}","pid":1,"tid":{},"ts":{},"dur":1}})", name, thread, start + 2 * i));
    }
  };
  add("step", 1, 1'750'000'000'000'000, 100);
  add("fetch", 2, 5'000'000'000, 70);
  add("allreduce", 3, 5'000'000'000, 5);
  CHECK_HAS(messages_of(check(trace_of(events))),
            "75 of 175 events are on another clock.\n"
            "  70 x \"fetch\"      on process 1, thread 2  55.45 years early\n"
            "   5 x \"allreduce\"  on process 1, thread 3  55.45 years early\n");
}

}  // namespace
}  // namespace tracegold::testing
