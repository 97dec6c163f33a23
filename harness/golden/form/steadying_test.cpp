#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "golden/stored/door.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Output scripted_output(const std::string& settings) {
  const std::string text =
      fmt::format(R"({{"run": ["true"], "clocks": "scripted", "outputs": {{"output": {}}}}})", settings);
  return parse_case(memory_source(text, ""), "", "test").outputs.at(0);
}

Form form_of_run(const std::string& bytes, const std::string& settings) {
  return form_of(inspected(bytes).profile.value(), scripted_output(settings), {});
}

Findings diff_runs(const std::string& expected, const std::string& actual, const std::string& settings = "{}") {
  const Output output = scripted_output(settings);
  const Form form = form_of_run(actual, settings);
  const Source golden = memory_source(write_form(form_of_run(expected, settings)), "");
  return compare_forms(open_golden(golden, form, output).form, form, output.leeway);
}

// Three calls inside a step, of which the second takes `more_ns` longer.
std::string run_of(int process, int worker, std::int64_t more_ns = 0) {
  const auto event = [&](const char* name, int thread, std::int64_t start, std::int64_t duration) {
    return fmt::format(
        R"({{"ph": "X", "name": "{}", "pid": {}, "tid": {}, "ts": {}, "dur": {}, "args": {{"addr": {}, "job": {}}}}})",
        name, process, thread, spell_in(kNanosecond * (5'000'000 + start), Unit::us),
        spell_in(kNanosecond * duration, Unit::us), process * 64, process + (start > 2000 ? 1 : 0));
  };
  return trace_of(
      {fmt::format(R"({{"ph": "M", "name": "thread_name", "pid": {0}, "tid": {0}, "args": {{"name": "thread {0}"}}}})",
                   process),
       event("step", process, 0, 20'180 + more_ns), event("load", process, 1009, 1009),
       event("nap", process, 3027, 5045 + more_ns), event("store", worker, 9081 + more_ns, 1009),
       event("flush", process, 11'099 + more_ns, 1009)});
}

const std::string kJobs = R"({"renumber": ["job"]})";

TEST_CASE("under scripted clocks, a golden has every time and no id's value") {
  const std::string golden = write_form(form_of_run(run_of(700, 701), kJobs));
  CHECK_HAS(golden, R"("args": {"name": "thread #1"})");
  CHECK_HAS(
      golden,
      R"({"name": "store", "dur": 1.009, "ph": "X", "pid": "#1", "tid": "#2", "ts": "+6.054", "args": {"addr": "*", "job": "#2"}})");
  CHECK(messages_of(diff_runs(run_of(700, 701), run_of(9, 31'000), kJobs)).empty());
  CHECK_FALSE(diff_runs(run_of(700, 701), run_of(9, 31'000)).empty());
  // Which events share an id still counts.
  CHECK(rules_of(diff_runs(run_of(700, 701), run_of(9, 9), kJobs)) == "diff.value");
  CHECK(rules_of(diff_runs(run_of(700, 701), edited(run_of(700, 701), "\"job\": 701", "\"job\": 700"), kJobs)) ==
        "diff.value");
  CHECK(rules_of(diff_runs(run_of(700, 701), edited(run_of(700, 701), "5001.009", "5001.01"))) == "diff.value");
  CHECK(rules_of(form_of_run(run_of(700, 701), R"({"renumber": ["jobs"]})").misfits) == "case.selector");
}

TEST_CASE("under scripted clocks, a golden keeps the line of a Python frame") {
  const std::string run = edited(run_of(700, 701), "\"store\"", "\"model.py(12): store\"");
  CHECK_HAS(write_form(form_of_run(run, kJobs)), "model.py(12): store");
}

TEST_CASE("one more read of a clock is one finding, and a tolerance in ticks allows it") {
  const Findings read = diff_runs(run_of(7, 8), run_of(7, 8, 1009));
  CHECK(rules_of(read) == "diff.value");
  CHECK_HAS(messages_of(read), "3 numbers changed.");
  CHECK_HAS(messages_of(read),
            "One cause: 1 tick more (1.009 us), as when a clock is read more often. The shortest span that changed is "
            "at /traceEvents/3/dur.");
  CHECK_HAS(messages_of(diff_runs(run_of(7, 8), run_of(7, 8, 1000))), "1 us more, which is no whole number of ticks");
  CHECK_FALSE(
      contains(messages_of(diff_runs(run_of(7, 8), edited(run_of(7, 8, 1009), "21.189", "21.7"))), "One cause"));

  const std::string lenient = R"({"tolerance": {"ts": {"ticks": 1}, "dur": {"ticks": 1}}})";
  CHECK(messages_of(diff_runs(run_of(7, 8), run_of(7, 8, 1009), lenient)).empty());
  CHECK(rules_of(diff_runs(run_of(7, 8), run_of(7, 8, 1010), lenient)) == "diff.value");
  CHECK(rules_of(stop_of([&] { output_with(lenient); })) == "case.invalid");
}

}  // namespace
}  // namespace tracegold::testing
