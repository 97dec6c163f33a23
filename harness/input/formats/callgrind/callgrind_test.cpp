#include "base/text/strings.hpp"
#include "model/stacks/stacks.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/pprof.hpp"

namespace tracegold::testing {
namespace {

const std::string kYappi =
    "creator: yappi\nevents: Ticks\nfn=(0) main /my src/w.py:1\nfn=(1) nap /my src/w.py:5\n"
    "fn=(0)\n1 20\ncfn=(1)\ncalls=1 0\n0 5000\nfn=(1)\n5 18";

TEST_CASE("callgrind: the line after a call is inclusive, and a recursion counts once") {
  const std::string file = kCallgrind;
  for (const std::string& bytes :
       {file, "\xEF\xBB\xBF" + replace_all(file, "\n", "\r\n"), replace_all(file, "\n", " \n\n"), gzipped(file),
        edited(file, "# callgrind format\n", "")}) {
    const Inspected result = inspected(bytes);
    CHECK(result.findings.empty());
    const StackTotals totals = totals_of(result.profile.value(), 0);
    CHECK(totals.functions.size() == 2);
    CHECK(totals.functions.at("main").self == whole_weight(15));
    CHECK(totals.functions.at("main").inclusive == whole_weight(75));
    CHECK(totals.functions.at("fib").inclusive == whole_weight(60));
    CHECK(result.profile->roles.stacks.measures[0].counting == Counting::exact);
  }
}

TEST_CASE("callgrind: faults are named") {
  const auto [from, to, rules] = GENERATE(table<std::string, std::string, std::string>({
      {"totals: 75 9", "totals: 75 10", "stack.total"},
      {"summary: 75", "summary: 74", "stack.total?"},
      {"summary: 75", "summary: 80", ""},
      {"totals: 75 9\n", "", "file.malformed"},
      {"+2 -3 40\n", "", "file.malformed"},
      {"0x10 3 15 2", "0x10 3 15 two", "file.malformed"},
      {"0x10 3 15 2", "0x10 3 15 2 1", "stack.length"},
      {"cfi=(1)", "cfi=(7)", "stack.reference"},
      {"fi=(2)", "fi=(1)", "stack.reference"},
      {"fn=(1) main\n", "", "stack.reference"},
      {"+4 * 60", "+4 * 61", "stack.inclusive"},
      {"+4 * 60", "+4 * 18446744073709551615", "number.sentinel"},
  }));
  INFO(from << " -> " << to);
  CHECK(rules_of(check(edited(kCallgrind, from, to))) == rules);
}

TEST_CASE("callgrind: a call may include what the summary has beyond the costs") {
  const std::string file = edited(kCallgrind, "summary: 75", "summary: 77");
  CHECK(check_by(Rule::stack_inclusive, edited(file, "+4 * 60", "+4 * 62")).empty());
  CHECK(rules_of(check(edited(file, "+4 * 60", "+4 * 63"))) == "stack.inclusive");
}

TEST_CASE("callgrind: parts add up, each with its own events") {
  const std::string file = std::string(kCallgrind) + "part: 2\npositions: line\nevents: Dr\nfn=(1)\n3 4\ntotals: 4\n";
  CHECK(check_by(Rule::stack_total, file).empty());
  CHECK(totals_of(inspected(file).profile.value(), 1).total == whole_weight(13));
  CHECK(rules_of(check(edited(file, "totals: 4", "totals: 5"))) == "stack.total");
}

TEST_CASE("callgrind: cachegrind's last summary is its total") {
  const std::string file = "desc: I1 cache: 32 B\ncmd: ./w\nevents: Ir\nfl=w.c\nfn=main\n3 15\nsummary: 15\n";
  CHECK(check_by(Rule::stack_total, file).empty());
  CHECK(rules_of(check(edited(file, "summary: 15", "summary: 16"))) == "stack.total");
  CHECK(rules_of(check(edited(file, "summary: 15\n", ""))) == "file.malformed");
}

TEST_CASE("callgrind: each part has a header of its own, in any order") {
  const std::string first = "# callgrind format\npositions: instr line\nevents: Ir\nfn=(1) a\n0x1 2 30\n";
  for (const char* next : {"summary: 4\npart: 2\nsummary: 4\nevents: Ir\n", "thread: 2\ntotals: 4\nevents: Ir\n",
                           "==== NEW ====\nversion: 1\nevents: Ir\n"}) {
    const Inspected result = inspected(edited(first + next + "fn=(1) b\n7 4\n", "30", "4"));
    CHECK(messages_of(result.findings).empty());
    CHECK(totals_of(result.profile.value(), 0).functions.at("b").self == whole_weight(4));
  }
  CHECK(rules_of(check(first + "jcnd=1/x +2 3\n")) == "file.malformed");
  CHECK(check(first + "jcnd=1/2 +2 3\n* *\njcnd=2 1 +2 3\n").empty());
}

TEST_CASE("callgrind: a header may be of any length") {
  const std::string body = "events: Ir Dr\nfl=w.c\nfn=main\n3 15 .\nsummary: 16 0\n";
  CHECK(rules_of(check("cmd: ./w " + std::string(9000, 'x') + "\n" + body)) == "stack.total");
  CHECK(rules_of(check(replace_all(std::string(900, '#'), "#", "# a note\n") + "cmd: w\n" + body)) == "stack.total");
  CHECK_FALSE(inspected("name: party\nevents: many\nguests: 12\n").profile.value().document->calls);
}

TEST_CASE("callgrind: only a difference has negative costs") {
  for (const char* costs : {"0 -7\nsummary: -7\n", "0 -7\nfn=b\n0 9\nsummary: 2\n"}) {
    const std::string file = std::string("cmd: a; b\nevents: Ir\nfl=w.c\nfn=a\n") + costs;
    CHECK(check_by(Rule::stack_total, "desc: Files compared: a; b\n" + file).empty());
    CHECK(rules_of(check(file)) == "time.negative");
  }
}

TEST_CASE("callgrind: a summary without signal handlers does not accuse the last calls") {
  const std::string file = edited(kCallgrind, "summary: 75", "summary: 70");
  CHECK(rules_of(check(edited(file, "+4 * 60", "+4 * 62"))) == "stack.total?");
  CHECK(rules_of(check(edited(file, "+4 * 60", "+4 * 65"))) == "stack.total?");
  CHECK(rules_of(check(edited(file, "+4 * 60", "+4 * 600"))) == "stack.total? stack.inclusive");
}

TEST_CASE("callgrind: a function is named without its callers") {
  const auto [written, name] = GENERATE(table<std::string, std::string>({
      {"leaf'work'main", "leaf"},
      {"fib'2'fib", "fib"},
      {"(2) (1)'(1)", "main"},
      {"A::operator<'main", "A::operator<"},
      {"Parser<'a>::next(&'a str)'main", "Parser<'a>::next(&'a str)"},
      {"go'", "go'"},
  }));
  const Inspected result = inspected("events: Ir\nfn=(1) main\n1 1\nfn=" + written + "\n1 1\n");
  CHECK(result.profile.value().roles.stacks.names.at(1) == name);
}

TEST_CASE("callgrind: yappi leaves out built-in functions, and gives every other its costs") {
  const Inspected result = inspected(kYappi);
  CHECK(result.findings.empty());
  CHECK(result.profile.value().roles.stacks.names == std::vector<std::string>{"main", "nap"});
  CHECK(result.profile->roles.stacks.measures[0].unit == Unit::us);
  CHECK_HAS(messages_of(check(edited(kYappi, "fn=(1)\n5 18", ""))), "cut short");
}

}  // namespace
}  // namespace tracegold::testing
