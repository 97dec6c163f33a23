#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

std::string file_of(const std::string& profiles) {
  return R"({"shared": {"frames": [{"name": "main", "line": 1}, {"name": "work"}, {"name": "main", "line": 2}]}, "profiles": [)" +
         profiles + "]}";
}

const std::string kThread =
    R"({"type": "sampled", "name": "t", "unit": "seconds", "startValue": 0, "endValue": 0.04, "samples": [[0, 1], [2, 1], [0], []], "weights": [0.01, 0.01, 0.01, 0.01]})";
const std::string kSampled = file_of(kThread);
const std::string kEvented = file_of(
    R"({"type": "evented", "name": "t", "unit": "milliseconds", "startValue": 10, "endValue": 20, "events": [{"type": "O", "frame": 0, "at": 10},
    {"type": "O", "frame": 1, "at": 11.5}, {"type": "C", "frame": 1, "at": 18}, {"type": "C", "frame": 0, "at": 20}]})");

TEST_CASE("speedscope's samples and events become weights") {
  CHECK(weights_of(kSampled) == "main 0.01/0.03 work 0.02/0.02");
  CHECK(weights_of(file_of(kThread + "," + kThread)) == "main 0.02/0.06 work 0.04/0.04");
  CHECK(weights_of(file_of(kThread + "," + edited(kThread, "seconds", "bytes")), 1) == "main 0.01/0.03 work 0.02/0.02");
  CHECK(weights_of(kEvented) == "main 3.5/10 work 6.5/6.5");
  CHECK(graph_of(kEvented).measures[0].kind.counting == Counting::timed);
  CHECK(totals_of(*inspected(kSampled).profile, 0).samples == 4);
  CHECK_FALSE(graph_of(edited(kSampled, "[0.01,", "[0.005,")).counts_samples);
  for (const std::string& bytes : {kSampled, kEvented})
    CHECK(messages_of(check_by(Rule::stack_session, bytes)).empty());
}

TEST_CASE("speedscope's active profile gives the main measure") {
  const std::string file = file_of(kThread + "," + kThread + "," + edited(kThread, "seconds", "bytes"));
  CHECK(graph_of(edited(file, R"("shared")", R"("activeProfileIndex": 2, "shared")")).main_measure == 1);
  CHECK(graph_of(edited(file, R"("shared")", R"("activeProfileIndex": 1, "shared")")).main_measure == 0);
}

TEST_CASE("each fault in a speedscope file is one finding") {
  const auto [bytes, rules] = GENERATE(table<std::string, std::string>({
      {edited(kSampled, "[2, 1]", "[3, 1]"), "stack.reference"},
      {edited(kSampled, "[2, 1]", "[-1, 1]"), "stack.reference"},
      {edited(kSampled, "[0.01,", "["), "stack.length"},
      {edited(kSampled, "[0.01,", "[-0.01,"), "time.negative"},
      {edited(kSampled, "[0.01,", "[NaN,"), "number.non-finite"},
      {edited(kSampled, "[0.01,", "[18446744073.709551615,"), "number.sentinel"},
      {edited(kSampled, "[0.01,", "[null,"), "trace.malformed"},
      {edited(kSampled, "[0.01,", "[10,"), "stack.session"},
      {edited(kSampled, "seconds", "ticks"), "trace.malformed"},
      {edited(kSampled, "0.04", "-0.04"), "stack.order"},
      {file_of(kThread + "," + edited(kThread, "0.04", "0.02")), "stack.session"},
      {file_of(""), "trace.empty"},
      {edited(kEvented, R"("O", "frame": 1)", R"("O", "frame": 7)"), "stack.reference"},
      {edited(kEvented, R"("C", "frame": 1)", R"("C", "frame": 2)"), "stack.order"},
      {edited(kEvented, R"(, {"type": "C", "frame": 0, "at": 20})", ""), "stack.order"},
      {edited(kEvented, "18", "11"), "stack.order"},
      {edited(kEvented, R"("at": 20)", R"("at": 20000)"), "stack.session"},
      {edited(kEvented, R"("at": 20)", R"("at": 20.1)"), ""},
      {edited(kEvented, "18", "1e100"), "number.sentinel"},
      // The end is the number of profiles, as rbspy writes it.
      {edited(edited(kSampled, "0.04", "1.0"), "[0.01,", "[10,"), ""},
  }));
  INFO(bytes);
  CHECK(rules_of(check(bytes)) == rules);
}

TEST_CASE("a call graph inside JSON is refused past a limit") {
  const auto refusal = [](Limits limits) {
    return rules_of(stop_of(
        [&] { read_document(memory_source(edited(kSampled, "[0]", "[0, 0, 0, 0, 0, 0, 0, 0]"), "", limits)); }));
  };
  CHECK(refusal({.depth = 7}) == "input.limit");
  CHECK(refusal({.events = 9}) == "input.limit");
  CHECK(refusal({.depth = 8, .events = 12}).empty());
}

TEST_CASE("a case that treats a file of stacks as plain JSON keeps working") {
  CHECK(rules_of(check(kSampled, R"({"expect": [{"row": "work", "count": 1}]})")).empty());
  CHECK(rules_of(check(kSampled, R"({"expect": [{"row": "work", "count": 2}]})")) == "expect.count");
  CHECK(rules_of(check(kEvented, R"({"roles": {"tables": [{"at": "/profiles/0/events", "columns": {"at": "time"}}]}})"))
            .empty());
  CHECK_FALSE(inspected(kSampled, R"({"dialect": "plain"})").profile->document->calls);
}

}  // namespace
}  // namespace tracegold::testing
