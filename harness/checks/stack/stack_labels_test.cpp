// Labels, threads, lines and counts of samples, from a file to its expectations, goldens, queries and rules.
#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "model/stacks/sample_count.hpp"
#include "testing/catch.hpp"
#include "testing/pprof.hpp"
#include "testing/project.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

using wire::field;
using wire::integer;

// These follow the nine strings of pprof_of().
enum : std::uint8_t { kTenant = 9, kGold, kFree, kThreadName, kWorker, kThreadId };

std::string label(int key, int value) { return field(3, integer(1, key) + integer(2, value)); }

// 4 s: heavy has 3, of which gold has 2.4. The worker has heavy's free 0.6, and thread 7 has light.
std::string labelled(int first = kGold, int second = kFree) {
  std::string bytes =
      pprof_of(pprof_sample({2, 1}, {240, 2'400'000'000}, label(kTenant, first)) +
               pprof_sample({2, 1}, {60, 600'000'000}, label(kTenant, second) + label(kThreadName, kWorker)) +
               pprof_sample({3, 1}, {100, 1'000'000'000}, field(3, integer(1, kThreadId) + integer(3, 7))));
  for (const char* text : {"tenant", "gold", "free", "thread name", "worker", "thread id"}) bytes += field(6, text);
  return bytes + integer(10, 4'000'000'000);
}

Findings expecting(const std::string& bytes, std::string_view expectation) {
  return check(bytes, fmt::format(R"({{"golden": "none", "expect": [{}]}})", expectation));
}

// The one value that a query gives.
std::string answer_to(const std::string& sql, const std::string& bytes) {
  const Project project;
  project.write("profile", bytes);
  const std::string printed = project.tracegold(fmt::format(R"(query --format csv "{}" profile)", sql)).printed;
  return std::string(trim(std::string_view(printed).substr(printed.find('\n') + 1)));
}

std::string speedscope_of(std::string_view samples, std::string_view weights, std::string_view frame = "work") {
  return fmt::format(
      R"({{"shared": {{"frames": [{{"name": "main", "line": 4}}, {{"name": "{}", "line": 9}}]}}, "profiles": [{{"type": "sampled",
      "name": "Thread 12 \"pool\"", "unit": "seconds", "startValue": 0, "endValue": 0, "samples": {}, "weights": {}}}]}})",
      frame, samples, weights);
}

// Of objects and bytes, allocated and in use.
std::string heap_of(const std::string& samples, std::int64_t period = 1) {
  const auto pair = [](std::uint32_t number, int first, int second) {
    return field(number, integer(1, first) + integer(2, second));
  };
  std::string bytes =
      pair(1, 1, 2) + pair(1, 3, 4) + pair(1, 5, 2) + pair(1, 6, 4) + pair(11, 3, 4) + integer(12, period);
  for (int id = 1; id <= 3; ++id) bytes += field(4, integer(1, id) + pair(4, id, 1)) + pair(5, id, 6 + id);
  for (const char* text : {"", "alloc_objects", "count", "alloc_space", "bytes", "inuse_objects", "inuse_space", "main",
                           "keep", "drop", "pprof::base"})
    bytes += field(6, text);
  return bytes + samples;
}

TEST_CASE("an expectation chooses samples by label, thread and whole stack") {
  const auto [expectation, rules] = GENERATE(table<std::string, std::string>({
      {R"({"labels": {"tenant": "gold"}, "share": "60%"})", ""},
      {R"({"labels": {"tenant": "free"}, "share": "60%"})", "expect.share"},
      {R"({"labels": {"tenant": "*"}, "share": "75%"})", ""},
      {R"({"labels": {"tenant": "gold"}, "share": "80%", "of": "heavy"})", ""},
      {R"({"frame": "heavy", "share": "100%", "of": {"labels": {"thread": "worker"}}})", "case.samples"},
      {R"({"frame": "heavy", "share": "100%", "of": {"labels": {"tenant": "gold"}}})", ""},
      {R"({"labels": {"tenant": "gold"}, "ratio": 4, "to": {"labels": {"tenant": "free"}}})", ""},
      {R"({"labels": {"thread": 7}, "frame": "light"})", ""},
      {R"({"labels": {"thread": "w.*"}, "regex": true, "min": "0.6s", "max": "0.6s"})", ""},
      {R"({"labels": {"thread": "worker", "tenant": "gold"}, "absent": true})", ""},
      {R"({"labels": {"thread": "worker"}, "frame": "light"})", "expect.count"},
      {R"({"stack": "main;heavy", "share": "75%"})", ""},
      {R"({"stack": "main;light"})", "expect.count"},
      {R"({"stack": ".*;light;.*", "regex": true, "share": "25%"})", ""},
      {R"({"frame": "heavy", "weight": "750ms/s"})", ""},
      {R"({"frame": "heavy", "weight": "250ms/s"})", "expect.bounds"},
      {R"({"total": "samples", "min": "100/s", "max": "100/s"})", ""},
      {R"({"total": "samples", "min": "101/s"})", "expect.bounds"},
  }));
  INFO(expectation);
  CHECK(rules_of(expecting(labelled(), expectation)) == rules);
}

TEST_CASE("a choice that cannot hold says what there is") {
  CHECK_HAS(messages_of(expecting(labelled(), R"({"labels": {"tenant": "iron"}})")), R"("free", "gold")");
  CHECK_HAS(messages_of(expecting(labelled(), R"({"stack": "heavy"})")), R"(The heaviest is "main;heavy")");
  CHECK(rules_of(expecting(kCallgrind, R"({"stack": "main;fib"})")) == "case.selector");
  CHECK(rules_of(expecting("a;b 300\na;c 100\n", R"({"frame": "b", "min": "1/s"})")) == "case.selector");
}

TEST_CASE("threads are labels in folded stacks, Austin's samples and speedscope's profiles") {
  const auto [bytes, thread] = GENERATE(table<std::string, std::string>({
      {"process 3:\"w\";thread (0x7F): pool;main;work 2\nprocess 3:\"w\";thread (0x80);main;work 5\n", "pool"},
      {"thread (12);main;work 2\nmain;work 5\n", "12"},
      {"[pool 1 tid=4];main;work 2\n[pool 1 tid=4];main 1\n[other tid=5];main;work 5\n", "pool 1"},
      {"# austin: 3.7.0\nP7;T0:8;w.py:work:9 104\nP7;T0:7;w.py:work:9 99\nP7;T0:8;w.py:work:9 101\n# duration: 900\n",
       "8"},
      {speedscope_of("[[0, 1], [0, 1], [0]]", "[0.01, 0.01, 0.01]"), "pool"},
  }));
  INFO(bytes);
  const std::string query = fmt::format(
      "SELECT sum(labels.self) FROM labels JOIN stacks USING (id, measure) "
      "WHERE key = 'thread' AND value = '{}' AND name = 'work' AND measure = 'samples'",
      thread);
  CHECK(answer_to(query, bytes) == "2");
  const std::string expectation = fmt::format(
      R"({{"frame": "work", "labels": {{"thread": "{}"}}, "measure": "samples", "min": 2, "max": 2}})", thread);
  CHECK(messages_of(expecting(bytes, expectation)).empty());
}

TEST_CASE("a query gets implied samples only where it tells measures apart, and one row for all lines of a frame") {
  const std::string bytes = speedscope_of("[[0], [1]]", "[0.5, 0.5]", "main");
  CHECK(answer_to("SELECT self FROM stacks", bytes) == "1");
  CHECK(answer_to("SELECT self FROM stacks WHERE measure = 'samples'", bytes) == "2");
}

TEST_CASE("a golden holds labels only where its case asks") {
  const std::string apart = R"({"golden": "shape", "labels": {"tenant": "*"}})";
  const std::string swapped = labelled(kFree, kGold);
  CHECK(diff(labelled(), swapped, kByShape).empty());
  CHECK_HAS(rules_of(diff(labelled(), swapped, apart)), "diff.share");
  CHECK_HAS(golden_of(labelled(), apart), "  [no tenant]  share=25%\n    main  share=25%\n");
  CHECK_HAS(golden_of(labelled(), R"({"golden": "shape", "root": "heavy", "labels": {"tenant": "*"}})"),
            "  heavy  share=100%\n    [tenant: free]  share=20%\n");
  const std::string gold = golden_of(labelled(), R"({"golden": "shape", "labels": {"tenant": "gold"}})");
  CHECK_HAS(gold, "samples=240\n  main  share=100%\n    heavy  share=100%\n");
  CHECK_HAS(golden_of(labelled(), R"({"labels": {"thread": "worker"}, "measures": ["samples"]})"), "heavy  samples=60");
}

TEST_CASE("line_numbers keeps the lines of stacks") {
  const auto [bytes, frame] = GENERATE(table<std::string, std::string>({
      {labelled(), "heavy:20"},
      {"main (w.py:3);work (w.py:8) 200\nmain (w.py:4) 100\n", "work:8"},
      {speedscope_of("[[0, 1]]", "[1]"), "work:9"},
  }));
  CHECK_HAS(golden_of(bytes, R"({"golden": "shape", "line_numbers": true, "root": "main"})"), frame + "  share=");
  CHECK_FALSE(contains(golden_of(bytes, kByShape), frame));
}

TEST_CASE("samples are counted from a heap profile's period, and from a list of samples") {
  const auto samples = [](const std::string& bytes, size_t measure = 0) {
    return count_samples(inspected(bytes).profile.value(), measure).samples;
  };
  // Small objects are sampled once in each period, and large ones always.
  const std::string heap = heap_of(
      pprof_sample({2, 1}, {3'000'000, 300'000'000, 0, 0}) + pprof_sample({3, 1}, {5, 500'000'000, 2, 200'000'000}),
      1'000'000);
  CHECK(samples(heap, 0) == 305);
  CHECK(samples(heap, 1) == 305);
  CHECK(samples(heap, 3) == 2);
  CHECK(samples(speedscope_of("[[0], [0, 1], [0], [0]]", "[0, 0.0051, 0.0049, 0.005]")) == 4);
  CHECK(samples(speedscope_of("[[0], [0, 1], [0]]", "[0.01, 0.3, 0.09]")) == 40);
}

TEST_CASE("stack.allocation: nothing is allocated below zero, or held without being allocated") {
  const std::string healthy = pprof_sample({2, 1}, {4, 400, 4, 400});
  const auto with = [&](std::initializer_list<std::int64_t> values, const std::string& more = "") {
    return rules_of(check_by(Rule::stack_allocation, heap_of(healthy + pprof_sample({3, 1}, values) + more)));
  };
  CHECK(with({2, 200, 0, 0}).empty());
  CHECK(with({2, 200, -1, -100}).empty());
  CHECK(with({-2, -200, 0, 0}) == "stack.allocation");
  CHECK(with({2, 200, 2, 201}) == "stack.allocation");
  CHECK(with({2, 200, 3, 200}) == "stack.allocation");
  CHECK(with({2, 200, 3, 300}, integer(10, 60'000'000'000)) == "stack.allocation?");
  CHECK(with({-2, -200, 0, 0}, pprof_sample({3}, {-1, -9, 0, 0}) + pprof_sample({2}, {-1, -9, 0, 0})) ==
        "stack.allocation?");
  CHECK(check(heap_of(healthy + pprof_sample({3}, {-2, -200, 0, 0}, label(10, 1)))).empty());
}

TEST_CASE("stack.period: times that are worked out from counts all follow from them") {
  const auto with = [](std::int64_t heavy, std::int64_t light) {
    return rules_of(check(pprof_of(pprof_sample({2, 1}, {30, heavy}) + pprof_sample({3, 1}, {10, light}))));
  };
  CHECK(check_by(Rule::stack_period, pprof_of()).empty());
  CHECK(with(300'000'000, 110'000'000) == "stack.period");
  CHECK(with(300'000'000, 100'000'001) == "stack.period");
  CHECK(with(100'000'000, 300'000'000) == "stack.period");
  CHECK(with(300'412'007, 99'610'332).empty());
}

TEST_CASE("stack.name: a frame has a name") {
  const auto [bytes, rules] = GENERATE(table<std::string, std::string>({
      {"main;work 3\nmain 1\nmain;;leaf 2\n", "stack.name?"},
      {"main;work 3\nmain 1\nmain; (w.py:3) 2\n", "stack.name?"},
      {"main;work; 3\nmain;rest; 3\nmain;leaf;  3\n 2\n", ""},
      {"# austin: 3.7.0\nP7;T0:7;w.py:main:9;w.py::3 104\n# duration: 900\n", "stack.name"},
      {"# austin: 3.7.0\nP7;T0:7;w.py:main:9;:INVALID: 104\n# duration: 900\n", ""},
      {speedscope_of("[[0, 1]]", "[1]", ""), "stack.name?"},
      {speedscope_of("[[0], []]", "[1, 1]", ""), ""},
      {edited(pprof_of(), field(6, "heavy"), field(6, "")), "stack.name?"},
  }));
  INFO(bytes);
  CHECK(rules_of(check(bytes)) == rules);
}

}  // namespace
}  // namespace tracegold::testing
