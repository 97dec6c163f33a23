#include "case/case.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Case parsed(const std::string& text) { return parse_case(memory_source(text, ""), "", "test"); }

TEST_CASE("a case file may have comments, trailing commas, a byte-order mark and CRLF") {
  const Case test = parsed(
      "\xEF\xBB\xBF{\r\n// why\r\n\"run\": [[\"a\"], [\"b\", \"c\",],], /* how */ \"timeout\": \"2min\", \"outputs\": "
      "{\"x\": {},},}");
  CHECK(test.commands == std::vector<Arguments>{{"a"}, {"b", "c"}});
  CHECK(spell(test.timeout) == "2 min");
}

TEST_CASE("a case that would check less than it seems to is invalid, with the line and the nearest valid thing") {
  const auto [text, said] = GENERATE(table<std::string, std::string>({
      {"{\n\"ouputs\": {}}", "/ouputs:2 The key \"ouputs\" is not known here. Did you mean \"outputs\"?"},
      {R"({"run": ["x"]})", "at least one entry in \"outputs\""},
      {R"({"run": "x --y", "outputs": {"a": {}}})", "No shell reads it"},
      {R"({"timeout": 60, "outputs": {"a": {}}})", "a time with its unit"},
      {R"({"outputs": {"a": {}, "a": {}}})", "written twice"},
      {R"({"outputs": {"a": {"golden": "shap"}}})", "Did you mean \"shape\"?"},
      {R"({"outputs": {"a": {"must_flag": ["clock.mix"]}}})", "Did you mean \"clock.mixed\"?"},
      {R"({"outputs": {"a": {"off": {"idle.row": ""}}}})", "Give the reason"},
      {R"({"outputs": {"a": {"off": {"diff.value": "noisy"}}}})", "would check nothing"},
      {R"({"outputs": {"a": {"golden": "none", "mask": ["ts"]}}})", "compared with nothing"},
      {R"({"outputs": {"a": {"golden": "shape", "tolerance": {"ts": {"ulps": 1}}}}})", "exact goldens only"},
      {R"({"outputs": {"a": {"mask_text": ["("]}}})", "not a regular expression"},
      {R"({"outputs": {"a": {"expect": [{"event": "e", "min": 20}]}}})", "needs its unit"},
      {R"({"outputs": {"../a": {}}})", "inside the working directory"},
      {R"({"outputs": {"/etc/a": {}}})", "inside the working directory"},
      {R"({"outputs": {"a/b": {}, "a_b": {}}})", "would share the golden"},
      {R"({"outputs": {"a": {}}, "same": [["a", "b"]]})", "\"b\" is not one of a"},
  }));
  const Findings findings = stop_of([&text = text] { parsed(text); });
  CHECK(rules_of(findings) == "case.invalid");
  CHECK_HAS(messages_of(findings), said);
}

TEST_CASE("a rule that is switched off with a reason is quiet, and no other") {
  const std::string trace = trace_of({span("a", "1", "-1"), span("b", "9", "NaN")});
  CHECK(rules_of(check(trace, R"({"off": {"time.negative": "known"}})")) == "number.non-finite");
}

TEST_CASE("** in a glob stands for folders, and * never crosses one") {
  CHECK(matches_glob("**/trace*.json", "trace.json"));
  CHECK(matches_glob("**/trace*.json", "x/y/trace_1.json"));
  CHECK(matches_glob("./log/**", "log/a/b.txt"));
  CHECK(matches_glob("**.json", "a/b.json"));
  CHECK(matches_glob("a/**/b/*.pb", "a/b/b/c.pb"));
  CHECK_FALSE(matches_glob("**/trace*.json", "x/trace_old/notes.json"));
  CHECK_FALSE(matches_glob("a/**/b?c", "a/x/b/c"));
  CHECK_FALSE(matches_glob("log/**", "log"));
  CHECK_FALSE(matches_glob("*.json", "a/b.json"));
}

}  // namespace
}  // namespace tracegold::testing
