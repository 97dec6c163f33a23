#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

using namespace std::string_literals;

Findings check_named(const std::string& name, const std::string& bytes) {
  return inspect(
             name, [&] { return memory_source(bytes, name); }, output_with("{}"))
      .findings;
}

const std::string kLine = "{\"event\": \"cycles\", \"share\": 99.50}\n";

TEST_CASE("text that only begins like JSON is text") {
  CHECK(rules_of(check_named("stdout", "{\n  name: 'step',\n  duration: 2\n}\n")).empty());
  CHECK(rules_of(check_named("stdout", kLine + "done in 2 s\n")).empty());
  CHECK(rules_of(check_named("stat.json", "# started on Sat\n\n" + kLine)).empty());
  CHECK(rules_of(check_named("stat.json", kLine + kLine + kLine)).empty());
}

TEST_CASE("malformed JSON does not pass for text") {
  const auto [name, bytes] = GENERATE(table<std::string, std::string>({
      {"report.json", "{name: 'step'}"},
      {"report.json", kLine + kLine},
      {"stdout", "{\"share\": 99,50}\n"},
      {"stdout", "{\"rows\": [{\"a\": 1}\n,{\"a\": 2}\n"},
      {"stdout", "{traceEvents: []}"},
      {"stdout", "{\"traceEvents\": []}\nrest"},
      {"stat.json", "# started on Sat\n" + kLine + "{\"share\": 99,50}\n"},
      {"stdout", "{\"share\": 99,50}\n{\"share\": 99,50}\n"},
  }));
  CHECK(rules_of(check_named(name, bytes)) == "json.syntax");
}

TEST_CASE("JSON and JSON Lines are told apart by structure, wherever a word stands") {
  const std::string pad = GENERATE(std::string("a"), std::string(5000, 'a'), std::string(1'100'000, 'a'));
  const auto format_of = [](const std::string& name, const std::string& bytes) {
    return read_document(memory_source(bytes, name)).format;
  };
  const std::string record =
      R"({"pad": ")" + pad + R"(", "name": "parse traceEvents", "of": {"traceEvents": []}})" + "\n";
  CHECK(format_of("out", record + record) == "json-lines");
  CHECK(format_of("out.jsonl", record) == "json-lines");
  CHECK(format_of("out", "# " + pad + "\n" + record) == "json-lines");
  CHECK(format_of("out", "{ \"a\": 1 }\n" + record) == "json-lines");
  CHECK(format_of("out", record + "wrote traceEvents\n") == "text");
  const std::string trace = R"({"pad": ")" + pad + R"(", "traceEvents": []})" + "\n";
  CHECK(format_of("out.jsonl", trace) == "trace-events");
  CHECK(rules_of(check_named("out", trace + trace + trace)) == "json.syntax");
}

TEST_CASE("a zero byte is named with its offset") {
  const auto [bytes, rule, offset] = GENERATE(table<std::string, std::string, std::string>({
      {"{\"name\": \"a\0b\"}"s, "json.syntax", "offset 11."},
      {"[100, 200, \0 300]"s, "json.syntax", "offset 11."},
      {"{\"calls\": 1}\0\0\0"s, "json.syntax", "offset 12."},
      {"Name,Calls\nad\0d,3\n"s, "file.encoding", "offset 13."},
  }));
  const Findings findings = check_named("stdout", bytes);
  CHECK(rules_of(findings) == rule);
  CHECK_HAS(messages_of(findings), offset);
}

}  // namespace
}  // namespace tracegold::testing
