#include <rapidjson/schema.h>

#include <set>

#include "base/text/strings.hpp"
#include "input/json/json.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Has every key once.
const std::string kWholeCase = R"x({
  "$schema": "case.schema.json", "description": "d", "run": [["a"], ["b"]], "env": {"A": "1"}, "timeout": "5s", "truth": {"file": "t", "measure": "cpu", "sampled": true, "depth": 3}, "seed": 2, "clocks": "scripted",
  "under": "suspend", "variants": {},
  "requires": [{"program": "a", "remedy": "r"}, {"probe": ["a"], "prints": "1"}],
  "off": {"idle.row": "why"}, "thresholds": {"clock_slack": "2ms", "float32_bits": 30}, "same": [["a", "b"]],
  "expect": [{"each": ["SELECT id", "FROM spans"], "holds": "id"}], "queries": {"q": "SELECT 1"},
  "outputs": {
    "a": {"golden": "exact", "mask": ["ts"], "renumber": ["id"], "mask_text": ["x"], "key": {"/ops": ["name"]}, "must_flag": ["clock.mixed", {"rule": "time.negative", "names": ["a"]}],
          "tolerance": {"us": {"absolute": "1us", "relative": 0.1, "ulps": 2}, "ts": {"ticks": 1}}, "round_trip": {"doubles": "/d", "integers": "/i"},
          "dialect": "plain", "decimal": "comma", "off": {"agree.*": "why", "link.flow": {"names": ["a"], "reason": "why"}}, "thresholds": {"void_gap": "1s"},
          "expect": [{"event": "e", "regex": true, "count": 1, "inside": "f", "args": {}, "min": "1ms", "max": "run"},
                     {"row": "r", "column": "c", "min": 1, "at_least": 1, "at_most": 2}, {"category": "c", "absent": true}],
          "roles": {"clock": "steady", "unit": "ns", "session": "s", "device_categories": ["k"], "pseudo_ops": ["gap"],
                    "tables": [{"at": "/ops", "columns": {"t": "self_time us"}, "total": "/t", "idle": "excluded", "complete": true, "row_limit": 5},
                               {"lines": "(?P<name>.+)"}]}},
    "c": {"golden": "shape", "root": "main", "measures": ["cpu"], "labels": {"thread": "*"}, "margin": "10%",
          "roles": {"measure": "cpu", "counting": "sampled", "period": "10ms", "weight_unit": "us"},
          "expect": [{"frame": "f", "regex": true, "measure": "cpu", "share": "75%", "of": "g", "ratio": 3, "to": "h", "rank": 1, "inside": "g", "calls": 2, "margin": "5%"},
                     {"stack": "f;g", "labels": {"a": "b"}, "share": "75%", "of": {"frame": "f", "stack": "f", "labels": {"a": 1}}, "min": "1ms/s"},
                     {"frame": "f", "absent": true}, {"each": "SELECT 1", "holds": "1"}, {"total": "cpu", "weight": "2s", "min": "1s", "max": "run"}]},
    "d*": {"files": 2},
    "b": {"golden": "shape", "keep": ["hits"], "ignore": ["gc"], "drop": ["import"], "line_numbers": true, "depth": 2, "arrange": "counts"}}})x";

Value parsed(const std::string& text) { return read_json(memory_source(text, ""), {.handwritten = true}).root; }

bool fits_schema(const Value& json) {
  static const rapidjson::SchemaDocument schema(
      rapidjson::Document().Parse(read_source_file("docs/case.schema.json").c_str()));
  rapidjson::SchemaValidator validator(schema);
  return rapidjson::Document().Parse(to_json(json).c_str()).Accept(validator);
}

std::string refusal_of(const Value& json) {
  return messages_of(stop_of([&] { parse_case(memory_source(to_json(json), ""), "", ""); }));
}

void for_each_path(const Value& value, const std::string& path, const std::function<void(const std::string&)>& visit) {
  visit(path);
  for (size_t i = 0; i < value.items.size(); ++i) {
    for_each_path(value.items[i], child_path(path, step_to(value, i)), visit);
  }
}

TEST_CASE("the schema and the parser agree on every wrong type and unknown key") {
  const Value whole = parsed(kWholeCase);
  REQUIRE(refusal_of(whole).empty());
  REQUIRE(fits_schema(whole));
  for_each_path(whole, "", [&](const std::string& path) {
    for (const char* wrong : {"null", "true", "[null]", R"({"unknown": null})"}) {
      Value changed = whole;
      Value& at = *follow(changed, path);
      const std::string key = at.key.str();
      (at = parsed(wrong)).key = key;
      INFO(path << " = " << wrong << "\n" << refusal_of(changed));
      CHECK(fits_schema(changed) == refusal_of(changed).empty());
    }
  });
}

// The parser lists what it knows when it meets what it does not.
TEST_CASE("the schema has the parser's lists of keys and of choices, and no others") {
  const Value whole = parsed(kWholeCase);
  const Pattern listing(R"((?:Known keys:|is not one of) ([$\w, -]+)\.)");
  std::set<std::set<std::string>> of_parser;
  for_each_path(whole, "", [&](const std::string& path) {
    Value changed = whole;
    Value& at = *follow(changed, path);
    at.text = "wrong";
    if (at.kind == Kind::object) add(at, "unknown", {});
    const std::string refusal = refusal_of(changed);
    if (const auto found = listing.groups(refusal); found && !path.starts_with("/same")) {
      std::set<std::string> words;
      for (const std::string_view word : split(found->front(), ',')) words.emplace(trim(word));
      of_parser.insert(words);
    }
  });
  const std::vector<std::string> thresholds = threshold_names();
  of_parser.emplace(thresholds.begin(), thresholds.end());

  const Value schema = parsed(read_source_file("docs/case.schema.json"));
  std::set<std::set<std::string>> of_schema;
  for_each_path(schema, "", [&](const std::string& path) {
    const Value& list = *follow(schema, path);
    std::set<std::string> words;
    for (const Value& item : list.items) words.emplace(list.key == "enum" ? item.text : item.key);

    if (list.key == "enum" || list.key == "properties") of_schema.insert(words);
  });
  CHECK(of_schema == of_parser);
}

TEST_CASE("the schema has every column role, and takes this project's own cases") {
  for (const std::string& role : declarable_roles())
    CHECK(fits_schema(parsed(edited(kWholeCase, "self_time us", role))));
  CHECK_FALSE(fits_schema(parsed(edited(kWholeCase, "self_time us", "self us"))));
  for (const std::string& name : discover_cases({source_path("")})) {
    INFO(name);
    CHECK(fits_schema(parsed(read_source_file("cases/" + name + "/case.json"))));
  }
}

}  // namespace
}  // namespace tracegold::testing
