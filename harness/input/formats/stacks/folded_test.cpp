#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

const std::string kStacks = "main 1\nmain;heavy 30\nmain;light 10\nmain;heavy 6\n";
const std::string kAustin =
    "# austin: 3.7.0\n# interval: 5000\n# mode: wall\n\nP7;T0:7 5100\nP7;T0:7;/w.py:<module>:9;/w.py:Job.run:4 5200\n"
    "P7;T0:7;/w.py:<module>:9;/w.py:Job.run:5 9000\nP7;T0:8;C:\\t.py:wait:2 5050\n\n# duration: 20000\n";

std::string format_of(const std::string& bytes, const std::string& name = "") {
  return read_document(memory_source(bytes, name)).format;
}

TEST_CASE("folded stacks are read however they are written") {
  const auto [bytes, weights] = GENERATE(table<std::string, std::string>({
      {kStacks, "heavy 36/36 light 10/10 main 1/47"},
      {"\xEF\xBB\xBF" + replace_all(kStacks, "\n", " \r\n\r\n"), "heavy 36/36 light 10/10 main 1/47"},
      {replace_all(kStacks, "\n", "\r"), "heavy 36/36 light 10/10 main 1/47"},
      {gzipped(kStacks), "heavy 36/36 light 10/10 main 1/47"},
      {"# made by hand\n 4\na;b\t2", "a 0/2 b 2/2"},
      {"a;b; 2\na;bc; 1\na; 4\n", "a 4/7 b 2/2 bc 1/1"},
      {"a;b 0.1\na;b 0.2\na 1e1\n", "a 10/10.3 b 0.3/0.3"},
      {"my app;int f(int, char) 2\nmy app;worker 3 5\n", "int f(int, char) 2/2 my app 0/7 worker 3 5/5"},
      {"f;f;f 2\nf;g;f 1\n", "f 3/3 g 0/1"},
      {"[unknown];read_[k] 2\n", "[unknown] 0/2 read 2/2"},
  }));
  INFO(bytes);
  CHECK(messages_of(check_by(Rule::time_negative, bytes)).empty());
  CHECK(weights_of(bytes) == weights);
}

TEST_CASE("folded stacks are recognised past long and single frames") {
  std::string singles;
  for (int i = 0; i < 600; ++i) singles += fmt::format("start{} 1\n", i);
  CHECK(format_of(singles + kStacks) == "folded");
  CHECK(format_of("main;" + std::string(100'000, 'x') + " 1\n" + kStacks) == "folded");
  CHECK(format_of(singles) == "text");
  CHECK(format_of(singles, "run.folded") == "folded");
}

TEST_CASE("tables and logs are not taken for folded stacks") {
  const std::string bytes =
      GENERATE(as<std::string>{}, "Name;Calls;Time\nrelu;3;12\nadd;4;7\n", "Kind;Name\ncpu;layer 1\ncpu;layer 2\n",
               "relu; 3; 12\nrelu; 4; 7\n", "Name      Calls\na;b          3\na;c          4\n",
               "step done; loss 0.5\nstep done; loss 0.4\n",
               "2024-01-05 10:00:01 open;read took 3\n2024-01-05 10:00:01 open;write took 4\n",
               "first it loads;then it waits 3\n", "op=add;shape=2 4\nop=add;shape=3 5\n",
               "@ cycles [35 samples]\n\n20.86%  [7]     copy @ /boot/kernel\n 100.0%  [7]      write\n");
  INFO(bytes);
  CHECK(format_of(bytes) == "text");
  CHECK(format_of("java 12 [001] 5.25: 1 cycles:\n\t7f01 Lfoo;::run+0x12 (/tmp/perf-1.map)\n\t7f02 main 3\n") !=
        "folded");
}

TEST_CASE("a line of folded stacks that cannot be read is a finding") {
  const auto [from, to, rules] = GENERATE(table<std::string, std::string, std::string>({
      {" 10", "", "trace.malformed"},
      {" 10", " 1,5", "trace.malformed"},
      {" 10", " ten", "trace.malformed"},
      {"main 1", "main;idle", "trace.malformed"},
      {"avy 6\n", "a", "trace.malformed"},
      {"light", "l\xE9ger", "file.encoding"},
      {" 10", " -10", "time.negative"},
      {" 10", " nan", "number.non-finite"},
      {" 10", " 18446744073709551615", "number.sentinel"},
      {" 10", " -9223372036854775808", "number.sentinel"},
      {" 10", " 4294967295", "number.sentinel"},
      {" 10", " 4294967294", ""},
  }));
  INFO(to);
  CHECK(rules_of(check(edited(kStacks, from, to))) == rules);
  CHECK(rules_of(check("a;b 0\na;c 0\n")) == "trace.empty");
}

TEST_CASE("a difference of folded stacks has two measures") {
  const std::string both = "main;heavy 30 0\nmain;light 10 12\n";
  CHECK(weights_of(both, 0) == "heavy 30/30 light 10/10 main 0/40");
  CHECK(weights_of(both, 1) == "heavy 0/0 light 12/12 main 0/12");
  CHECK(graph_of(both).main_measure == 1);
}

TEST_CASE("folded weights are numbers of samples only where they can be") {
  CHECK(totals_of(*inspected(kStacks).profile, 0).samples == 47);
  CHECK_FALSE(graph_of("a;b 1.5\na;c 2\n").counts_samples);
  CHECK_FALSE(graph_of("a;b 250000\na;c 500000\n").counts_samples);
}

TEST_CASE("Austin's header gives the unit, the period and the session") {
  CHECK(messages_of(check_by(Rule::stack_session, kAustin)).empty());
  CHECK(weights_of(kAustin) == "<module> 0/14200 Job.run 14200/14200 wait 5050/5050");
  const CallGraph graph = graph_of(kAustin);
  CHECK(graph.measures[0].kind.period == whole_weight(5000));
  CHECK(graph.threads.size() == 2);
  CHECK(totals_of(*inspected(kAustin).profile, 0).samples == 4);
  CHECK(rules_of(check(edited(kAustin, "9000", "9000000"))) == "stack.session");
  CHECK(rules_of(check(edited(kAustin, "# duration: 20000\n", ""))) == "trace.incomplete?");
  CHECK(rules_of(check(edited(kAustin, "20000", "-20000"))) == "time.negative");
  CHECK(rules_of(check(edited(edited(kAustin, "wall", "memory"), "9000", "-9000"))).empty());
  CHECK(weights_of("# austin: 3.7.0\n# mode: full\nP1;T0:1;a.py:f:1 100,0,-64\n# duration: 200\n", 1) == "f -64/-64");
}

TEST_CASE("folded stacks past a limit are refused") {
  const auto refusal = [](Limits limits, bool typed = true) {
    return rules_of(stop_of([&] { read_document(memory_source(kStacks, "", limits), {.typed = typed}); }));
  };
  CHECK(refusal({.depth = 1}) == "input.limit");
  CHECK(refusal({.depth = 2, .events = 4}).empty());
  CHECK(refusal({.events = 3}) == "input.limit");
  CHECK(refusal({.number_length = 1}) == "input.limit");
  CHECK(refusal({.trace_bytes = 20}) == "input.limit");
  CHECK(refusal({.document_bytes = 20}, false) == "input.limit");
  CHECK(refusal({.document_bytes = 20}).empty());
}

TEST_CASE("the text of large folded stacks is held only for an exact golden") {
  std::string bytes;
  for (int i = 0; i < 300; ++i) bytes += fmt::format("main;{}{} 1\n", std::string(4000, 'f'), i);
  const Inspected streamed = inspected(bytes, R"({"golden": "none"})");
  CHECK(streamed.profile->document->text.lines.empty());
  CHECK(totals_of(*streamed.profile, 0).total == whole_weight(300));
  CHECK(inspected(bytes).profile->document->text.lines.size() == 300);
}

TEST_CASE("a second Austin header cannot add a measure") {
  const std::string full = "# austin: 3.7.0\n# mode: full\nP1;T0:1;a.py:f:1 100,0,-64\n# duration: 900000\n";
  CHECK(rules_of(check(kAustin + full)) == "trace.malformed");
  CHECK(weights_of(full + full, 1) == "f -128/-128");
}

}  // namespace
}  // namespace tracegold::testing
