// OTLP, Jaeger and JSON Lines, from their bytes to findings and shapes.
#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// Times are milliseconds into a second of 2025.
std::string otlp_span(std::string_view name, std::string_view id, std::string_view parent, int start, int end,
                      std::string_view more = "") {
  return fmt::format(R"({{"traceId":"a1","spanId":"{}","parentSpanId":"{}","name":"{}",)"
                     R"("startTimeUnixNano":"1750000000{:03}000000","endTimeUnixNano":"1750000000{:03}000000"{}}})",
                     id, parent, name, start, end, more);
}

std::string otlp_of(const std::vector<std::string>& spans, std::string_view service = "shop") {
  return fmt::format(R"({{"resourceSpans":[{{"resource":{{"attributes":[{{"key":"service.name","value":)"
                     R"({{"stringValue":"{}"}}}}]}},"scopeSpans":[{{"spans":[{}]}}]}}]}})",
                     service, join(spans, ","));
}

const std::string kRequest = otlp_span("request", "01", "", 100, 200, R"(,"kind":2)");
const std::string kFetch = otlp_span("fetch", "02", "01", 110, 160,
                                     R"(,"attributes":[{"key":"shard","value":{"intValue":"7"}}],)"
                                     R"("events":[{"name":"woke","timeUnixNano":"1750000000150000000"}])");
// It crosses its sibling and outlives its parent.
const std::string kStore = otlp_span("store", "03", "01", 120, 300, R"(,"links":[{"traceId":"a1","spanId":"02"}])");
const std::string kOtlp = otlp_of({kFetch, kStore, kRequest});

const std::string kJaeger =
    R"({"data":[{"traceID":"a1","processes":{"p1":{"serviceName":"shop"},"p2":{"serviceName":"db"}},"spans":[
{"traceID":"a1","spanID":"1","operationName":"request","references":null,"startTime":1750000000100000,"duration":900,"processID":"p1"},
{"traceID":"a1","spanID":"2","operationName":"query","references":[{"refType":"CHILD_OF","traceID":"a1","spanID":"0001"}],
 "startTime":1750000000000000,"duration":20,"processID":"p2","tags":[{"key":"rows","type":"int64","value":4}],
 "logs":[{"timestamp":1750000000000015,"fields":[{"key":"event","value":"woke"}]}]}]}]})";

TEST_CASE("each fault of a span with ids has its rule") {
  CHECK(rules_of(check_by(Rule::link_parent, kOtlp)).empty());
  const auto [from, to, rules] = GENERATE(table<std::string, std::string, std::string>({
      {"1750000000300000000", "1750000000119999999", "time.negative"},
      {"1750000000300000000", "0", "span.unclosed"},
      {"1750000000120000000", "soon", "trace.malformed"},
      {R"("spanId":"03")", R"("spanId":"0000")", "trace.malformed"},
      {R"("spanId":"03")", R"("spanId":"02")", "link.duplicate-id"},
      {R"("a1","spanId":"03","parentSpanId":"01")", R"("b2","spanId":"02")", ""},
      {kStore, kStore + "," + kStore, "link.duplicate-id?"},
      {R"("parentSpanId":"")", R"("parentSpanId":"03")", "link.parent clock.causality?"},
      {R"("parentSpanId":"")", R"("parentSpanId":"99")", "link.parent?"},
      {R"("parentSpanId":"")", R"("parentSpanId":"99","flags":769)", ""},
      {"1750000000150000000", "1750007200150000000", "clock.mixed?"},
      {"1750000000150000000", "1750000000161000000", ""},
      {"1750000000120000000", "1750000000020000000", "clock.causality?"},
      {R"(1750000000120000000","endTimeUnixNano":"1750000000300000000)", R"(7000","endTimeUnixNano":"9000)",
       "clock.mixed"},
  }));
  INFO(to);
  CHECK(rules_of(check(edited(kOtlp, from, to))) == rules);
}

TEST_CASE("unrelated traces may be days apart, but all count from 1970") {
  const std::string earlier = replace_all(replace_all(kRequest, "a1", "b2"), "17500", "17490");
  CHECK(rules_of(check_by(Rule::clock_mixed, otlp_of({kRequest, kFetch, earlier}))).empty());
  CHECK(rules_of(check(replace_all(kOtlp, "1750000", "5"), kByShape)) == "clock.mixed?");
  CHECK(rules_of(check(otlp_of({}))) == "trace.empty");
}

TEST_CASE("every spelling of OTLP has one shape, whatever the ids and the order of siblings") {
  const std::string shape = R"(# tracegold shape 4
flows
  (links)
    store -> fetch
track spans
  request [shop]  (kind)="server"
    fetch [shop]  shard=7
      woke [shop]  (phase)=i
    store [shop]
)";
  std::string snake = kOtlp;
  for (const auto& [from, to] :
       {std::pair{"Id", "_id"}, {"Span", "_span"}, {"TimeUnixNano", "_time_unix_nano"}, {"UnixNano", "_unix_nano"}})
    snake = replace_all(snake, from, to);
  for (const std::string& bytes :
       {kOtlp, snake, edited(kOtlp, "resourceSpans", "batches"),
        edited(kOtlp, "scopeSpans", "instrumentationLibrarySpans"),
        edited(kOtlp, R"("kind":2)", R"("kind":"SPAN_KIND_SERVER")"), replace_all(kOtlp, "\"01\"", "\"q+/A=\""),
        edited(kOtlp, "\"1750000000120000000\"", "1750000000105000000"), R"({"result":)" + kOtlp + "}",
        otlp_of({kStore}) + "\r\n\r\n{\"resourceLogs\":[]}\n" + otlp_of({kRequest, kFetch})}) {
    INFO(bytes);
    CHECK(rules_of(check(bytes)).empty());
    CHECK(golden_of(bytes, kByShape) == shape);
  }
  CHECK(has_error(diff(kOtlp, edited(kOtlp, R"("03","parentSpanId":"01")", R"("03","parentSpanId":"02")"), kByShape)));
  CHECK(diff(kOtlp, edited(kOtlp, "\"7\"", "\"8\""), R"({"golden": "shape", "mask": ["shard"]})").empty());
}

TEST_CASE("inside follows the parents of spans, not their times") {
  CHECK(rules_of(check(kOtlp, R"({"expect": [{"event": "store", "inside": "request", "min": "180ms"}]})")).empty());
  CHECK(rules_of(check(kOtlp, R"({"expect": [{"event": "woke", "inside": "store"}]})")) == "expect.inside");
  CHECK(rules_of(check(kJaeger, R"({"expect": [{"category": "db", "inside": "request", "count": 2}]})")).empty());
}

TEST_CASE("Jaeger's spans nest across services, whose clocks may differ") {
  CHECK(rules_of(check(kJaeger)).empty());
  CHECK(golden_of(kJaeger, kByShape) ==
        "# tracegold shape 4\ntrack spans\n  request [shop]\n    query [db]  rows=4\n      woke [db]  (phase)=i\n");
  CHECK(rules_of(check(edited(kJaeger, "\"duration\":900", "\"duration\":-900"))) == "time.negative");
  CHECK(rules_of(check(edited(kJaeger, "\"duration\":900", "\"duration\":18446744073709551611"))) == "number.sentinel");
  CHECK(rules_of(check(edited(kJaeger, "\"processID\":\"p1\"", "\"processID\":\"p3\""))) == "trace.malformed");
  CHECK(rules_of(check(edited(kJaeger, "\"0001\"", "\"0002\""))) == "link.parent");
}

TEST_CASE("a case that took spans for plain JSON keeps working") {
  for (const char* settings :
       {R"({"expect": [{"row": "fetch", "count": 1}]})", R"({"dialect": "plain"})",
        R"({"golden": "shape", "keep": ["startTimeUnixNano"]})",
        R"({"roles": {"tables": [{"at": "/resourceSpans/0/scopeSpans/0/spans", "columns": {"kind": "count"}}]}})"}) {
    INFO(settings);
    CHECK(messages_of(check(kOtlp, settings)).empty());
  }
}

TEST_CASE("JSON Lines hold trace events or records, and a bad line is named") {
  const std::string events = span("a", "0", "10") + "\n" + span("b", "5", "2") + "\n";
  CHECK(rules_of(check_by(Rule::span_overlap, events)).empty());
  CHECK(rules_of(check(events + span("c", "8", "9"))) == "span.overlap");
  CHECK(has_error(diff(events, edited(events, "\"b\"", "\"c\""), R"({"golden": "shape", "dialect": "plain"})")));
  CHECK(check(events, R"({"dialect": "plain"})").empty());
  const std::string record = "{\"name\": \"a\", \"start_ns\": 100, \"end_ns\": 250}\n";
  CHECK(rules_of(check_by(Rule::time_negative, record + record)).empty());
  const Findings backwards = check(record + "\n" + edited(record, "250", "50"));
  CHECK(rules_of(backwards) == "time.negative");
  CHECK(backwards.at(0).place.line == 3);
  for (const char* bad : {"{\"name\": \"a\", \"start_ns\": 1", "{\"a\": 1}, {\"a\": 2}", "{\"a\": 1,5}"}) {
    const Findings findings = check(fmt::format("{0}{0}{1}\n{0}", record, bad));
    CHECK(rules_of(findings) == "json.syntax");
    CHECK(findings.at(0).place.line == 3);
  }
}

TEST_CASE("one document in a file that is named as JSON Lines is called that") {
  const auto said = [](const std::string& bytes) {
    return messages_of(stop_of([&] { read_document(memory_source(bytes, "spans.jsonl")); }));
  };
  CHECK_HAS(said("[\n{\"a\": 1}\n]\n"), "one JSON document over several lines");
  CHECK_HAS(said("{\"a\": 1}\n{\"a\":\n"), "cut short");
}

TEST_CASE("spans past the limits are refused") {
  const std::string lines = kOtlp + "\n" + kOtlp;
  for (const std::string& bytes : {kOtlp, kJaeger, lines}) {
    for (const Limits& limits : {Limits{.events = 2}, Limits{.document_bytes = 100}, Limits{.depth = 3}})
      CHECK(rules_of(stop_of([&] { read_document(memory_source(bytes, "", limits)); })) == "input.limit");
  }
}

TEST_CASE("audit plants its faults in spans with ids") {
  const Project project;
  project.write("cases/a/otlp.json", kOtlp);
  project.write("cases/a/jaeger.json", kJaeger);
  project.add_case("a", R"({"outputs": {"otlp.json": {}, "jaeger.json": {}}, "off": {"agree.*": "two runs"}})");
  REQUIRE(project.tracegold("update").status == 0);
  const Ran exact = project.tracegold("audit -v");
  CHECK(exact.status == 0);
  CHECK_HAS(exact.printed, "otlp.json: caught a lost parent");
  CHECK_HAS(exact.printed, "jaeger.json: caught a doubled event");
  project.add_case("a", R"({"outputs": {"otlp.json": {"golden": "none"}}})");
  CHECK_HAS(project.tracegold("audit").printed, "would not notice a lost parent");
}

}  // namespace
}  // namespace tracegold::testing
