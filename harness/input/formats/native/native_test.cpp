#include <limits>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/native_stacks.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

std::string format_of(const std::string& bytes) { return inspected(bytes).profile.value().document->format; }

std::string measures_of(const std::string& bytes) {
  const CallGraph graph = graph_of(bytes);
  std::vector<std::string> names;
  for (const CallGraph::Measure& measure : graph.measures)
    names.push_back(measure.name + (names.size() == graph.main_measure ? "*" : ""));
  return join(names, " ");
}

std::string first_labels_of(const std::string& bytes) {
  const CallGraph graph = graph_of(bytes);
  std::vector<std::string> labels;
  for (const StackLabel& label : graph.label_sets.at(0)) labels.push_back(label.key + "=" + label.value);
  return join(labels, ",");
}

std::string up_to(const std::string& text, const std::string& end) {
  return text.substr(0, text.rfind(end) + end.size());
}

TEST_CASE("perf script gives samples, periods and labels") {
  CHECK(weights_of(kPerfScript) == "heavy 2/2 light 1/1 main 0/3");
  CHECK(weights_of(kPerfScript, 1) == "heavy 4000000/4000000 light 2000000/2000000 main 0/6000000");
  CHECK(measures_of(kPerfScript) == "samples cpu*");
  CHECK(first_labels_of(kPerfScript) == "thread=worker,pid=7,tid=8,cpu=1,event=cpu-clock:u");
  CHECK(check_by(Rule::stack_session, kPerfScript).empty());
}

TEST_CASE("perf script is read with any choice of fields") {
  const auto [line, labels] = GENERATE(table<std::string, std::string>({
      {"     Web 2 Content 12816  41.415625:    2004008 cycles:ppp:      562b1c2bd142 f+0x19 (/a (deleted))",
       "thread=Web 2 Content,tid=12816,event=cycles:ppp"},
      {"              dd 12816 [003] U      41.415625123:      401142 f (/a)", "thread=dd,tid=12816,cpu=3"},
      {"           :-1    -1/-1    [000] 2026-01-02 03:04:05.123456 41.415625: cycles:  ffffffff81000010 f ([kernel])",
       "thread=:-1,pid=-1,tid=-1,cpu=0,event=cycles"},
      {"12816    2004008      562b1c2bd142 f", "thread=12816,tid=12816"},
      {"         1 page-faults:u:     7f4be572bb70 data+0x8 (/b)     562b1c2bd142 f (/a)", "event=page-faults:u"},
      {"w 9 41.415625: sched:sched_switch: prev_comm=w ==> next_pid=0\n\t            1152 f\n",
       "thread=w,tid=9,event=sched:sched_switch"},
      {"java 19983 cycles:\nffffffff8103d0ca f ([kernel.kallsyms])\n", "thread=java,tid=19983,event=cycles"},
      {"w 12816 \n\t            1ab7 f (/a)\n", "thread=w,tid=12816"},
      {"w 9 41.415625: cycles:\n            1152 f (/a)\n", "thread=w,tid=9,event=cycles"},
  }));
  const std::string bytes = line + "\n" + line + "\n";
  INFO(bytes);
  CHECK(weights_of(bytes) == "f 2/2");
  CHECK(first_labels_of(bytes) == labels);
  CHECK(messages_of(check(bytes)).empty());
}

TEST_CASE("perf script without a line for each sample keeps the samples apart") {
  const std::string two = "\n\t           1ab70 f\n\n\n\t           1b7ad g\n\t           1ab78 main\n\n";
  CHECK(weights_of(two) == "f 1/1 g 1/1 main 0/1");
  CHECK(has_error(diff(two, edited(two, "\n\n\n", "\n"))));
}

TEST_CASE("perf's frames lose their offsets and keep their brackets and lines") {
  const std::string bytes =
      "w 9 1.000000: cycles: \n"
      "\t            1152 std::function<void (int)>::operator()+0x19 (/a)\n  w.cpp:4\n"
      "\t            1153 run+0x1 (inlined)\n  a[1153]\n"
      "\t    7fa4b39f24f8 [unknown] (/tmp/perf-4771.map)\n"
      "\tffffffffad14d115 [unknown] ([kernel.kallsyms])\n\n";
  CHECK(weights_of(bytes) == "[kernel.kallsyms] 0/1 [perf.map] 0/1 run 0/1 std::function<void (int)>::operator() 1/1");
  CHECK(weights_of(edited(bytes, "(/a)", "(/a(")) == weights_of(bytes));
  CHECK(graph_of(bytes).functions.back().source_line == 4);
}

TEST_CASE("each event of perf is a measure, and the first sample does not choose the main one") {
  const std::string fault = "w 9 1.000000:          3 page-faults:u: \n\t            1152 touch (/a)\n\n";
  CHECK(measures_of(fault + kPerfScript) == "samples page-faults cpu*");
  CHECK(measures_of(kPerfScript + fault) == "samples cpu* page-faults");
  CHECK_HAS(weights_of(fault + kPerfScript, 1), "touch 3/3");
  CHECK_FALSE(graph_of(fault + kPerfScript).counts_samples);
}

TEST_CASE("perf's headers and other records are no samples") {
  const std::string header = "# ========\n# cmdline : " + std::string(9000, 'x') + "\n#\n";
  const std::string record = "w 7/8 [001] 12.000000: PERF_RECORD_COMM exec: w:7/8\nPERF_RECORD_FINISHED_ROUND\n";
  for (const std::string& above : {header, record, std::string("the sum is 12\n")}) {
    CHECK(weights_of(above + kPerfScript) == weights_of(kPerfScript));
    CHECK(check(above + kPerfScript).empty());
  }
  CHECK(rules_of(check(kPerfScript + "w 7/8 [001] 12.100000: PERF_RECORD_LOST lost 12\n")) == "trace.incomplete?");
}

TEST_CASE("damage to perf script is a finding") {
  CHECK(rules_of(check(up_to(kPerfScript, "main+0x95 (/de"))) == "trace.malformed");
  CHECK(rules_of(check(up_to(kPerfScript, "1254 ma"))) == "trace.malformed");
  CHECK(rules_of(check(up_to(kPerfScript, "12.004100:    200"))) == "trace.malformed");
  CHECK(rules_of(check(up_to(kPerfScript, "(/demo/w)"))) == "trace.incomplete?");
  CHECK(rules_of(check(edited(kPerfScript, "12.002100", "12,002100"))) == "trace.malformed");
  CHECK(rules_of(check(edited(kPerfScript, "1195 light", "light"))) == "trace.malformed");
  CHECK(rules_of(check(edited(kPerfScript, "2000000", "18446744073709551615"))) == "number.sentinel");
  std::string crowded;
  for (int i = 10; i < 40; ++i)
    crowded += fmt::format("w 9 [001] 1.0{}000:  900000000 cpu-clock:     401142 f (/a)\n", i);
  CHECK(rules_of(check(crowded)) == "stack.session");
}

TEST_CASE("other texts with times or addresses are not perf script") {
  CHECK(format_of("    bash-1234  [001] d... 12.000100: sched_switch: prev_comm=bash\n") == "text");
  CHECK(format_of("0000000000401142 T main\n0000000000401150 T work\n") == "text");
  CHECK(format_of("            12345 calls\n            54321 bytes\n") == "text");
}

TEST_CASE("pstats gives times and calls, in any order of its functions") {
  using marshal::function, marshal::real, marshal::tuple, marshal::whole;
  CHECK(weights_of(pstats_of()) == "heavy 0.5/0.5 main 0.375/0.875");
  CHECK(graph_of(pstats_of()).calls.at(0).count == 3);
  const auto entry = [](const std::string& name) {
    return function(name) + tuple({whole(1), whole(1), real(1), real(1), "{0"});
  };
  CHECK(diff("{" + entry("a") + entry("b") + "0", "{" + entry("b") + entry("a") + "0").empty());
  CHECK(rules_of(check("{" + entry("a") + entry("a") + "0")) == "stack.reference");
  CHECK(rules_of(check("\xFB\x30")) == "trace.empty");
}

TEST_CASE("pstats is read as profile, pyinstrument and Python 2 write it") {
  using marshal::real, marshal::tuple, marshal::whole;
  using namespace std::string_literals;
  CHECK(weights_of(pstats_of(whole(2))) == "heavy 0.5/0.5 main 0.375/0.875");
  CHECK(check(pstats_of(tuple({whole(-1), whole(-1), real(0.5), real(0.5)}))).empty());
  const std::string old =
      "{(\3\0\0\0t\1\0\0\0fi\1\0\0\0R\0\0\0\0(\5\0\0\0I\2\0\0\0\0\0\0\0l\1\0\0\0\2\0f\3"s + "0.5f\0011{00";
  CHECK(weights_of(old) == "f 0.5/0.5");
}

TEST_CASE("pstats may have code for a name, in the layout of any release") {
  using marshal::text, marshal::tuple;
  const std::string counts(20, '\0');
  const std::string line(4, '\1');
  const std::string start = "c" + counts + text("de") + tuple({"N", "."}) + tuple({}) + tuple({});
  const std::string older = start + tuple({}) + tuple({}) + text("w.py") + text("<module>") + line + text("");
  const std::string newer =
      start + text("") + text("w.py") + text("<module>") + text("<module>") + line + text("") + text("");
  for (const std::string& code : {older, newer})
    CHECK_HAS(weights_of(edited(pstats_of(), text("heavy"), code)), "<code object <module>> 0.5/0.5");
}

TEST_CASE("damage to pstats is a finding") {
  using marshal::real, marshal::tuple, marshal::whole;
  const std::string whole_file = pstats_of();
  for (size_t size = 3; size < whole_file.size(); ++size)
    CHECK(rules_of(check(whole_file.substr(0, size))) == "file.malformed");
  CHECK(rules_of(check(whole_file + "0")) == "file.malformed");
  CHECK(rules_of(check(pstats_of(marshal::reference(9)))) == "file.malformed");
  CHECK(rules_of(check(pstats_of(marshal::referable(tuple({marshal::reference(1)}))))) == "file.malformed");
  CHECK(rules_of(check(pstats_of(whole(4)))) == "stack.total");
  CHECK(rules_of(check(pstats_of(whole(-2)))) == "number.sentinel");
  CHECK(rules_of(check(pstats_of(tuple({whole(3), whole(3), real(0.6), real(0.6)})))) == "stack.inclusive");
  CHECK(rules_of(check(edited(whole_file, real(0.375), real(-0.375)))) == "time.negative");
  CHECK(rules_of(check(edited(whole_file, real(0.875), real(std::numeric_limits<double>::quiet_NaN())))) ==
        "number.non-finite");
}

TEST_CASE("massif gives the stacks of its peak, or else of its largest tree") {
  const std::string peak = "(below threshold) 5/5 heavy 300/300 light 100/100 main 0/400";
  CHECK(weights_of(kMassif) == peak);
  CHECK(weights_of(edited(kMassif, "=peak", "=detailed")) == peak);
  CHECK(weights_of(edited(kMassif, "./m", "./m " + std::string(9000, 'x') + "\nmore")) == peak);
  CHECK(check_by(Rule::stack_total, kMassif).empty());
  CHECK(check(edited(kMassif, "n0: 300", "n0: 200")).empty());
  const std::string report = edited(edited(kMassif, "405 (heap", "405 totB : ("), "30 (heap", "30 totBk : (");
  CHECK(measures_of(report) == "totB* totBk");
  CHECK(weights_of(report, 1) == "(below threshold) 0/0 heavy 30/30 light 0/0 main 0/0");
}

TEST_CASE("damage to any snapshot of massif is a finding") {
  CHECK(rules_of(check(edited(kMassif, "mem_heap_B=30", "mem_heap_B=31"))) == "stack.total");
  CHECK(rules_of(check(edited(kMassif, "n0: 100", "n0: 101"))) == "stack.total");
  CHECK(rules_of(check(edited(kMassif, "n0: 5 ", "n0: 4 "))) == "stack.total");
  CHECK(rules_of(check(edited(kMassif, "time=20", "time=9"))) == "time.negative");
  CHECK(rules_of(check(edited(kMassif, "extra_B=8", "extra_B=18446744073709551608"))) == "number.sentinel");
  CHECK(rules_of(check(edited(kMassif, "n3:", "n4:"))) == "file.malformed");
  CHECK_HAS(messages_of(check(up_to(kMassif, "etc.\n"))), "cut short");
  CHECK_HAS(messages_of(check(up_to(kMassif, "time=20\n"))), "cut short");
}

TEST_CASE("DHAT gives what was allocated, held at the peak and left at the end") {
  CHECK(measures_of(kDhat) == "alloc_space* alloc_objects peak_space peak_objects inuse_space inuse_objects");
  CHECK(weights_of(kDhat) == "heavy 300/300 light 100/100 main 0/400");
  CHECK(weights_of(kDhat, 4) == "heavy 100/100 light 0/0 main 0/100");
  CHECK(measures_of(edited(kDhat, R"("heap","bklt":true)", R"("ad-hoc","bsu":"units","bklt":false)")) ==
        "units* blocks");
  CHECK_HAS(weights_of(edited(kDhat, "heavy (m.c:4)", "<A as B>::f(int) (src/a (1).rs:4:17)")),
            "<A as B>::f(int) 300/300");
  CHECK(rules_of(check(edited(kDhat, "[1,3,4]", "[1,3,5]"))) == "stack.reference");
  CHECK(rules_of(check(edited(kDhat, R"("mbk":2)", R"("mbk":4)"))) == "stack.total");
  CHECK(rules_of(check(edited(kDhat, R"("eb":0,)", ""))) == "trace.malformed");
  CHECK(rules_of(check(edited(kDhat, R"("tl":40)", R"("tl":18446744073709551615)"))) == "number.sentinel");
}

TEST_CASE("Rprof gives time, memory and lines, also of runs that are appended") {
  CHECK(measures_of(kRprof) == "samples cpu* memory duplications");
  CHECK(weights_of(kRprof, 1) == "<GC> 5000/5000 heavy 5000/10000 light 5000/5000 main 0/15000");
  CHECK(weights_of(kRprof, 2) == "<GC> 136/136 heavy 0/136 light 800/800 main 0/936");
  CHECK(graph_of(kRprof).functions.at(1).source_line == 2);
  const std::string twice = kRprof + "sample.interval=20000\n\"odd \"name\" \"main\" \n";
  CHECK_HAS(weights_of(twice, 1), "main 0/35000 odd \"name 20000/20000");
  CHECK(check(twice).empty());
}

TEST_CASE("a text of stacks may have any line ends, and a byte-order mark") {
  for (const std::string& text : {kPerfScript, kMassif, kRprof}) {
    for (const char* end : {"\r\n", "\r", "\n\n"}) {
      const std::string other = "\xEF\xBB\xBF" + replace_all(text, "\n", end);
      CHECK(weights_of(other) == weights_of(text));
      CHECK(check(other).empty());
      CHECK(diff(text, other).empty());
    }
  }
}

TEST_CASE("damage to Rprof is a finding") {
  CHECK(rules_of(check(up_to(kRprof, "\"ma"))) == "trace.malformed");
  CHECK(rules_of(check(edited(kRprof, ":50:", ":-50:"))) == "trace.malformed");
  CHECK(rules_of(check(edited(kRprof, "=5000", "=0"))) == "file.malformed");
  CHECK(rules_of(check("sample.interval=5000\n")) == "trace.empty");
}

}  // namespace
}  // namespace tracegold::testing
