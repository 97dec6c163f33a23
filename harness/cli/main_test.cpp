#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

void add_files(const Project& project) {
  project.write("good.json", trace_of({span("nap", "10", "5")}));
  project.write("later.json", trace_of({span("nap", "20", "5")}));
  project.write("bad.json", trace_of({span("nap", "10", "-5")}));
  project.write("notes.txt", "nothing to see\n");
}

TEST_CASE("the exit status says who is at fault") {
  const Project project;
  add_files(project);
  const std::vector<std::pair<std::string, int>> statuses{{"check good.json", 0},
                                                          {"check good.json bad.json", 1},
                                                          {"check bad.json --off time.negative", 0},
                                                          {"check absent.json", 2},
                                                          {"check tmp", 2},
                                                          {"check --off time.negativ bad.json", 2},
                                                          {"check --set slack=1 good.json", 2},
                                                          {"check --dialect x good.json", 2},
                                                          {"check --same-run good.json", 2},
                                                          {"diff good.json good.json", 0},
                                                          {"diff good.json later.json", 1},
                                                          {"diff --shape good.json later.json", 0},
                                                          {"diff --mask ts good.json later.json", 0},
                                                          {"diff --mask tz good.json good.json", 2},
                                                          {"diff --absolute 10 good.json later.json", 0},
                                                          {"diff --absolute 9 good.json later.json", 1},
                                                          {"diff good.json notes.txt", 1},
                                                          {"diff good.json", 2},
                                                          {"explain clock.mixed", 0},
                                                          {"explain clock.mix", 2},
                                                          {"chek", 2},
                                                          {"", 2},
                                                          {"--help", 0},
                                                          {"check good.json --html /dev/null/page.html", 2}};
  for (const auto& [arguments, status] : statuses) {
    const Ran ran = project.tracegold(arguments);
    INFO(arguments << "\n" << ran.printed);
    CHECK(ran.status == status);
  }
}

TEST_CASE("the JSON report has its fixed keys, also for a usage error") {
  const Project project;
  add_files(project);
  const Value report = project.json_report("diff good.json later.json");
  CHECK(member(report, "version").text == "1");
  const Value& finding = member(report, "findings").items.at(0);
  std::string fields;
  for (const char* key : {"rule", "severity", "file", "location", "expected", "actual"})
    fields += member(finding, key).text.str() + " ";
  CHECK(fields == "diff.value error later.json /traceEvents/0/ts 10 20 ");
  CHECK(follow(project.json_report("check --unknown"), "/findings/0/rule")->text == "usage.invalid");

  project.add_shell_case("demo", "false");
  const Value run = project.json_report("run");
  CHECK(follow(run, "/findings/0/case")->text == "demo");
  CHECK(follow(run, "/cases/0/status")->text == "failed");
}

TEST_CASE("check says what it recognised and looked at, and says so where that is nothing") {
  const Project project;
  add_files(project);
  CHECK_HAS(project.tracegold("check good.json").printed, "dialect trace-events");
  CHECK_HAS(project.tracegold("check good.json").printed, "time.negative 1");
  CHECK_FALSE(contains(project.tracegold("check good.json").printed, "check.nothing"));
  CHECK_HAS(project.tracegold("check notes.txt").printed, "error check.nothing");
}

TEST_CASE("what show prints is a golden for diff") {
  const Project project;
  add_files(project);
  CHECK(project.shell("tracegold show --shape good.json >golden; tracegold diff --shape golden later.json").status ==
        0);
  CHECK(project.shell("tracegold show good.json | tracegold diff /dev/stdin good.json").status == 0);
}

TEST_CASE("reports are written beside the text") {
  const Project project;
  add_files(project);
  CHECK_HAS(project.tracegold("check bad.json --junit out/junit.xml --html out/page.html --github").printed,
            "::error file=bad.json,line=2,");
  CHECK_HAS(project.read("out/junit.xml"), "time.negative");
  CHECK_HAS(project.read("out/page.html"), "time.negative");
}

TEST_CASE("check says UNCHECKED where nothing of substance was understood") {
  const Project project;
  project.write("moments.json", R"({"start_time": 5, "end_time": 9})");
  project.write("sparse.json", R"({"duration_ms": 5, "cells": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]})");
  project.write("report.csv", "Name,Total (ms)\nadd,2.5\n");
  for (const std::string file : {"moments.json", "sparse.json"}) {
    const Ran ran = project.tracegold("check " + file);
    CHECK(ran.status == 2);
    CHECK_HAS(ran.printed, "UNCHECKED " + file);
  }
  CHECK_HAS(project.tracegold("check --strict report.csv").printed, "PASS report.csv");
  CHECK_HAS(project.tracegold("check report.csv sparse.json").printed, "1 passed, 0 failed, 1 unchecked");
}

TEST_CASE("a strict run fails a case for a warning, unless it is pinned") {
  const Project project;
  project.write("cases/demo/a.csv", "Name,Total (ms)\nadd,2.5\nmul,1.5\nsub,1.2.5\n");
  project.add_case("demo", R"({"outputs": {"a.csv": {"golden": "none"}}})");
  CHECK(project.tracegold("run").status == 0);
  CHECK(project.tracegold("run --strict").status == 1);
  project.add_case("demo", R"({"outputs": {"a.csv": {"golden": "none", "must_flag": ["number.unreadable"]}}})");
  CHECK(project.tracegold("run --strict").status == 0);
}

}  // namespace
}  // namespace tracegold::testing
