#include "input/json/json.hpp"

#include <random>
#include <sstream>

#include "bench/training_trace.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kEvent = span("nap", "1", "2");

TEST_CASE("json.syntax names the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {R"({"ts": 12,5, "dur": 3})", "comma locale"},
      {R"({"name": "say "hi""})", "quote that is not escaped"},
      {R"({"share": nan})", "bare nan"},
      {R"({"share": -inf})", "bare nan"},
      {R"({"traceEvents": [{"ph": "X", "na)", "cut short"},
      {R"({"a": [1, 2,]})", "comma follows the last"},
      {R"({"path": "C:\Users"})", "backslash"},
      {"{\"name\": \"a\tb\"}", "control character"},
      {R"({"a": 1}{"a": 2})", "second document"},
      {std::string("{\"a\": 1}\0junk", 13), "Other bytes follow"},
  }));
  const Findings findings = check(text);
  CHECK(rules_of(findings) == "json.syntax");
  CHECK_HAS(messages_of(findings), cause);
}

TEST_CASE("a syntax error has its line and path") {
  const Findings findings = check(trace_of({kEvent, edited(kEvent, "\"nap\"", "nap")}));
  CHECK_HAS(messages_of(findings), "/traceEvents/1/name:3 ");
}

TEST_CASE("what the trace event format allows is no syntax error") {
  const std::string text =
      GENERATE("[" + kEvent + ",\n", "[" + kEvent, "[" + kEvent + ", {}]", "\xEF\xBB\xBF[" + kEvent + "]\r\n");
  CHECK(rules_of(check(text)).empty());
  CHECK(inspected(text).inspection.dialect == "trace-events");
}

TEST_CASE("every cut of a trace in the object form is a syntax error") {
  const std::string whole = trace_of({kEvent, kEvent});
  for (size_t size = 1; size < whole.size() - 1; ++size) CHECK(rules_of(check(whole.substr(0, size))) == "json.syntax");
}

TEST_CASE("json.duplicate-key fires within one object only") {
  CHECK(rules_of(check(R"({"version": 1, "id": 1, "version": 2})")) == "json.duplicate-key");
  CHECK(rules_of(check(R"({"version": 1, "inner": {"version": 2}})")).empty());
}

TEST_CASE("json.encoding fires on stray bytes and half a surrogate pair") {
  CHECK(rules_of(check("{\"name\": \"caf\xE9\"}")) == "json.encoding");
  CHECK(has_error(check(R"({"name": "\udc00"})")));
  CHECK(rules_of(check(R"({"name": "café \ud83d\ude00"})")).empty());
}

TEST_CASE("trace.malformed fires on what viewers cannot place") {
  CHECK(rules_of(check(R"({"traceEvents": {}})")) == "trace.malformed");
  CHECK(rules_of(check(trace_of({kEvent, "7"}))) == "trace.malformed");
  CHECK(rules_of(check(trace_of({kEvent, span("b", "null", "1")}))) == "trace.malformed");
  CHECK(rules_of(check(trace_of({kEvent, span("b", "\"5\"", "1")}))).empty());
}

TEST_CASE("numbers keep their text") {
  const std::string text = "[1.10E+02, 1e-400, 18446744073709551616, -0, \"1\"]";
  CHECK(to_json(read_json(memory_source(text, "")).root) == text);
}

std::string all_that_is_read(const std::string& bytes, size_t block_bytes) {
  std::string seen;
  const EventSink sink = [&](const RawEvent& event) {
    seen.append(std::to_string(event.offset))
        .append(to_json(unflatten(event.value)))
        .append(std::to_string(event.line));
  };
  const Findings stops = stop_of([&] {
    const JsonDocument document = read_json(memory_source(bytes, ""), {sink, false, block_bytes});
    seen += to_json(document.root) + messages_of(document.faults);
  });
  for (const Finding& stop : stops) seen += id_of(stop.rule) + stop.place.path + std::to_string(stop.place.line);
  return seen;
}

TEST_CASE("events that are parsed in parallel blocks are those that are parsed in sequence") {
  std::ostringstream out;
  write_training_trace(out, {});
  const std::string healthy = out.str();
  const std::vector<std::string> damage{"", "\"", "}, {\"ph\"", "\xFF", "]", "\\u0000", "\"ts\": 1,", "1e999", "\n"};
  std::mt19937_64 random(1);
  for (size_t trial = 0; trial < 3 * damage.size(); ++trial) {
    const std::string bytes = std::string(healthy).insert(healthy.find(' ', random() % (healthy.size() - 100)),
                                                          damage[trial % damage.size()]);
    const bool equal = all_that_is_read(bytes, 2000) == all_that_is_read(bytes, 1 << 20);
    INFO(trial);
    CHECK(equal);
  }
}

}  // namespace
}  // namespace tracegold::testing
