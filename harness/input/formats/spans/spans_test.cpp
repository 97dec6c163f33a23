// OTLP, Jaeger, Zipkin and JSON Lines, from their bytes to findings and shapes.
#include <fmt/format.h>

#include <bit>

#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"
#include "testing/protobuf.hpp"

namespace tracegold::testing {
namespace {

// The ids here are short, to be read. This gives them the leading zeros that OTLP asks for.
std::string with_whole_ids(std::string bytes) {
  for (const char* id : {"a1", "b2"})
    bytes = replace_all(bytes, fmt::format(R"(d":"{}")", id), fmt::format(R"(d":"{:0>32}")", id));
  for (const char* id : {"01", "02", "03", "99"})
    bytes = replace_all(bytes, fmt::format(R"(d":"{}")", id), fmt::format(R"(d":"{:0>16}")", id));
  return bytes;
}

std::string rules_in(const std::string& otlp, const std::string& settings = "{}") {
  return rules_of(check(with_whole_ids(otlp), settings));
}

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

TEST_CASE("a header does not hide the events below it, and a stray line among exports is not passed over in silence") {
  const std::string events = span("a", "10", "50") + "\n" + span("b", "40", "50") + "\n";
  for (const char* header : {R"({"version": 1})", R"({"tool": "t", "flags": ["x"]})"})
    CHECK(rules_of(check(header + ("\n" + events))) == "trace.malformed span.overlap");
  for (const char* stray : {"42", R"({"error": "dropped 500 spans"})"})
    CHECK(rules_in(fmt::format("{}\n{}\n", kOtlp, stray)) == "check.partial?");
  CHECK(rules_in(kOtlp + "\n{\"resourceLogs\": []}\n").empty());
}

TEST_CASE("spans and JSON Lines are streamed, so they may be larger than what is held whole") {
  std::vector<std::string> spans;
  std::string events;
  for (int i = 1; i <= 3000; ++i) {
    spans.push_back(otlp_span(fmt::format("op{}", i), fmt::format("{:016x}", i), "", 100, i == 2990 ? 99 : 200));
    events += span(fmt::format("op{}", i), std::to_string(i * 10), i == 2990 ? "-5" : "5",
                   R"("cat": "of some length or other")") +
              "\r\n";
  }
  std::string exports;
  for (auto at = spans.begin(); at != spans.end(); at += 100) exports += otlp_of({at, at + 100}) + "\n";
  const auto [name, bytes, place] = GENERATE_REF(table<std::string, std::string, std::string>(
      {{"a.json", otlp_of(spans), "a.json:1  /resourceSpans/0/scopeSpans/0/spans/2989"},
       {"a.jsonl", exports, "a.jsonl:30  /29/resourceSpans/0/scopeSpans/0/spans/89"},
       {"a.jsonl", events, "a.jsonl:2990  /2989"}}));
  const Project project;
  project.write(name, with_whole_ids(bytes));
  const std::string printed = project.tracegold("check --limit document-bytes=100K " + name).printed;
  CHECK_HAS(printed, "error time.negative  " + place);
  CHECK_HAS(printed, "\"op2990\"");
}

TEST_CASE("streamed spans have the shape and the faults of those that are held") {
  const Project project;
  // The resource may come after its spans.
  project.write("cases/a/a.json",
                with_whole_ids(fmt::format(
                    R"({{"resourceSpans":[{{"scopeSpans":[{{"spans":[{},{},{}]}}],)"
                    R"("resource":{{"attributes":[{{"key":"service.name","value":{{"stringValue":"shop"}}}}]}}}}]}})",
                    kFetch, kStore, kRequest)));
  project.add_case("a", R"({"outputs": {"a.json": {"golden": "shape"}}})");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK_HAS(project.read("golden/a/a.json.shape"), "fetch [shop]");
  CHECK(project.tracegold("diff golden/a/a.json.shape cases/a/a.json").status == 0);
  project.write("nan.json", with_whole_ids(edited(kOtlp, R"("kind":2)", R"("kind":2,"weight":NaN)")));
  CHECK_HAS(project.tracegold("check nan.json").printed, "number.non-finite");
  project.write("other.json", R"({"scopeSpans": [{"spans": [{"name": "a", "time_ms": -5}]}]})");
  CHECK_HAS(project.tracegold("check other.json").printed, "time.negative");
}

TEST_CASE("each fault of a span with ids has its rule") {
  CHECK(rules_of(check_by(Rule::link_parent, with_whole_ids(kOtlp))).empty());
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
      {R"("parentSpanId":"")", R"("parentSpanId":"0000000000000000")", "link.parent?"},
      {R"("parentSpanId":"")", R"("parentSpanId":"AAAAAAAAAAA=")", "link.parent?"},
      {R"("parentSpanId":"")", R"("parentSpanId":null,"links":null,"status":null,"later":[1])", ""},
      {R"("spanId":"03")", R"("spanId":"12345")", "trace.malformed?"},
      {R"("spanId":"03")", R"("spanId":"000000000000000g")", "trace.malformed?"},
      {R"("spanId":"03")", R"("spanId":"00000000000000AB")", ""},
      {R"("kind":2)", R"("kind":2,"droppedEventsCount":4)", "trace.incomplete?"},
      {R"("name":"woke")", R"("name":"woke","dropped_attributes_count":"1")", "trace.incomplete?"},
      {R"("kind":2)", R"("kind":2,"droppedEventsCount":0,"droppedLinksCount":null)", ""},
      {"1750000000150000000", "1750007200150000000", "clock.mixed?"},
      {"1750000000150000000", "1750000000161000000", ""},
      {"1750000000120000000", "1750000000020000000", "clock.causality?"},
      {R"(1750000000120000000","endTimeUnixNano":"1750000000300000000)", R"(7000","endTimeUnixNano":"9000)",
       "clock.mixed"},
  }));
  INFO(to);
  CHECK(rules_in(edited(kOtlp, from, to)) == rules);
}

TEST_CASE("unrelated traces may be days apart, but all count from 1970") {
  const std::string earlier = replace_all(replace_all(kRequest, "a1", "b2"), "17500", "17490");
  CHECK(rules_of(check_by(Rule::clock_mixed, with_whole_ids(otlp_of({kRequest, kFetch, earlier})))).empty());
  CHECK(rules_in(replace_all(kOtlp, "1750000", "5"), kByShape) == "clock.mixed?");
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
        edited(kOtlp, R"({"intValue")", R"({"later":"x","intValue")"),
        edited(kOtlp, R"({"intValue")", R"({"stringValue":null,"intValue")"), "{\"resourceProfiles\":[]}\n" + kOtlp,
        "{}\n" + kOtlp, edited(kOtlp, "scopeSpans", "instrumentationLibrarySpans"),
        edited(kOtlp, R"("kind":2)", R"("kind":"SPAN_KIND_SERVER")"), replace_all(kOtlp, "\"01\"", "\"q+/Aq+/Aq+A=\""),
        edited(kOtlp, "\"1750000000120000000\"", "1750000000105000000"), R"({"result":)" + kOtlp + "}",
        otlp_of({kStore}) + "\r\n\r\n{\"resourceLogs\":[]}\n" + otlp_of({kRequest, kFetch})}) {
    INFO(bytes);
    CHECK(rules_in(bytes).empty());
    CHECK(golden_of(bytes, kByShape).starts_with(shape));
  }
  CHECK(has_error(diff(kOtlp, edited(kOtlp, R"("03","parentSpanId":"01")", R"("03","parentSpanId":"02")"), kByShape)));
  CHECK(diff(kOtlp, edited(kOtlp, "\"7\"", "\"8\""), R"({"golden": "shape", "mask": ["shard"]})").empty());
}

TEST_CASE("inside follows the parents of spans, not their times") {
  CHECK(rules_in(kOtlp, R"({"expect": [{"event": "store", "inside": "request", "min": "180ms"}]})").empty());
  CHECK(rules_in(kOtlp, R"({"expect": [{"event": "woke", "inside": "store"}]})") == "expect.inside");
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

TEST_CASE("an answer or an export without spans is empty") {
  for (const char* bytes :
       {R"({"data":[],"total":0,"limit":0,"offset":0,"errors":null})",
        R"({"data":null,"total":0,"limit":0,"offset":0,"errors":[{"code":404}]})", R"({"resourceSpans":null})"})
    CHECK(rules_of(check(bytes)) == "trace.empty");
  CHECK(read_document(memory_source(R"({"data":[],"total":0})", "")).format == "json");
  CHECK(check(edited(kJaeger, R"("references":null)", R"("parentSpanID":"0")")).empty());
}

const std::string kZipkin = R"([
{"traceId":"00000000000000a1","id":"0000000000000001","name":"get","kind":"CLIENT","timestamp":1750000000100000,"duration":900,"localEndpoint":{"serviceName":"shop"}},
{"traceId":"00000000000000a1","id":"0000000000000002","parentId":"0000000000000001","name":"query","timestamp":1750000000100200,"duration":30,"localEndpoint":{"serviceName":"db"}},
{"traceId":"00000000000000a1","id":"0000000000000001","name":"serve","kind":"SERVER","shared":true,"timestamp":1750000000100100,"duration":700,"localEndpoint":{"serviceName":"db"}},
{"traceId":"00000000000000a1","id":"0000000000000002","tags":{"rows":"4"},"annotations":[{"timestamp":1750000000100210,"value":"woke"}]}])";

TEST_CASE("Zipkin's shared ids and parts of spans make one tree") {
  for (const std::string& bytes : {kZipkin, "[" + kZipkin + "]", edited(kZipkin, R"("shared":true,)", ""),
                                   replace_all(kZipkin.substr(2, kZipkin.size() - 3), ",\n", "\n")}) {
    INFO(bytes);
    CHECK(messages_of(check_by(Rule::link_duplicate_id, bytes)).empty());
    CHECK(golden_of(bytes, kByShape) == R"(# tracegold shape 4
track spans
  get [shop]  (kind)="client"
    serve [db]  (kind)="server"
      query [db]  rows="4"
        woke [db]  (phase)=i
)");
  }
  const std::string logged = R"([{"traceId":"a1","id":"b2","timestamp":1750000000100000,"level":"info"}])";
  CHECK(read_document(memory_source(logged, "")).format == "json");
}

TEST_CASE("each fault of a Zipkin span has its rule") {
  const auto [from, to, rules] = GENERATE(table<std::string, std::string, std::string>({
      {R"("duration":30)", R"("duration":-30)", "time.negative"},
      {R"("duration":30)", R"("duration":"long")", "trace.malformed span.unclosed?"},
      {R"("timestamp":1750000000100100,)", "", "span.unclosed?"},
      {"1750000000100000", "7000", "clock.mixed"},
      {R"("name":"get")", R"("name":"get","parentId":"0000000000000000")", "link.parent?"},
      {R"("parentId":"0000000000000001")", R"("parentId":"1")", "trace.malformed?"},
      {R"({"rows":"4"})", "[]", "trace.malformed"},
      {"]}]", "]},7]", "trace.malformed"},
  }));
  INFO(to);
  CHECK(rules_of(check(edited(kZipkin, from, to))) == rules);
}

std::string protobuf_span(const std::string& name, char id, char parent, std::int64_t start,
                          const std::string& more = "") {
  using namespace wire;
  const auto time = [](std::uint32_t number, std::int64_t ms) {
    return real(number, std::bit_cast<double>(1'750'000'000'000'000'000 + ms * 1'000'000));
  };
  return field(2, field(1, std::string(16, 'a')) + field(2, std::string(8, id)) +
                      field(4, std::string(parent == 0 ? 0 : 8, parent)) + field(5, name) + time(7, start) +
                      time(8, 200) + more);
}

std::string protobuf_of(const std::string& spans, const std::string& service = "shop") {
  using namespace wire;
  return field(1, field(1, field(1, field(1, "service.name") + field(2, field(1, service)))) + field(2, spans));
}

std::string with_length(const std::string& request) {
  return std::string{0, 0, static_cast<char>(request.size() >> 8), static_cast<char>(request.size())} + request;
}

TEST_CASE("OTLP's protobuf has one shape, however its exports are framed") {
  using namespace wire;
  const std::string root = protobuf_span("request", 1, 0, 100, integer(6, 2) + integer(99, 1));
  const std::string child = protobuf_span("fetch", 2, 1, 110, field(9, field(1, "shard") + field(2, integer(3, -7))));
  const std::string first = protobuf_of(root);
  const std::string second = protobuf_of(child);
  const std::string logs = protobuf_of(field(2, real(1, 1.5) + field(5, field(1, "a line"))));
  for (const std::string& bytes : {protobuf_of(child + root), first + second, with_length(first) + with_length(second),
                                   with_length(logs) + with_length(first) + with_length("") + with_length(second),
                                   with_length(gzipped(first)) + with_length(gzipped(second)),
                                   field(1, first).substr(1) + field(1, second).substr(1),
                                   protobuf_of("", std::string(9000, 'x')).append(first).append(second)}) {
    CHECK(messages_of(check_by(Rule::link_parent, bytes)).empty());
    CHECK(golden_of(bytes, kByShape) ==
          "# tracegold shape 4\ntrack spans\n  request [shop]  (kind)=\"server\"\n    fetch [shop]  shard=-7\n");
    CHECK(rules_of(check(bytes.substr(0, bytes.size() - 3))) == "file.malformed");
    CHECK(rules_of(stop_of([&] { read_document(memory_source(bytes, "", {.events = 1})); })) == "input.limit");
    CHECK(rules_of(stop_of([&] { read_document(memory_source(bytes, "", {.depth = 3})); })) == "input.limit");
  }
  CHECK(rules_of(check(protobuf_of(protobuf_span("late", 1, 0, 300)))) == "time.negative");
  CHECK(rules_of(check(protobuf_of(protobuf_span("full", 1, 0, 100, integer(12, 5))))) == "trace.incomplete?");
  CHECK(rules_of(check(logs)) == "input.unsupported");
}

TEST_CASE("a case that took spans for plain JSON keeps working") {
  for (const char* settings :
       {R"({"expect": [{"row": "fetch", "count": 1}]})", R"({"dialect": "plain"})",
        R"({"golden": "shape", "keep": ["startTimeUnixNano"]})",
        R"({"roles": {"tables": [{"at": "/resourceSpans/0/scopeSpans/0/spans", "columns": {"kind": "count"}}]}})"}) {
    INFO(settings);
    CHECK(messages_of(check(with_whole_ids(kOtlp), settings)).empty());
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
  for (const std::string& bytes : {kOtlp, kJaeger, kZipkin, lines}) {
    for (const Limits& limits : {Limits{.events = 2}, Limits{.document_bytes = 100}, Limits{.depth = 3}})
      CHECK(rules_of(stop_of([&] { read_document(memory_source(bytes, "", limits)); })) == "input.limit");
  }
}

TEST_CASE("audit plants its faults in spans with ids") {
  const Project project;
  project.write("cases/a/otlp.json", kOtlp);
  project.write("cases/a/jaeger.json", kJaeger);
  project.write("cases/a/zipkin.json", kZipkin);
  project.write("cases/a/otlp.binpb",
                with_length(protobuf_of(protobuf_span("a", 1, 0, 100) + protobuf_span("b", 2, 1, 110))));
  project.add_case(
      "a",
      R"({"outputs": {"otlp.json": {}, "jaeger.json": {}, "zipkin.json": {}, "otlp.binpb": {}}, "off": {"agree.*": "two runs"}})");
  REQUIRE(project.tracegold("update").status == 0);
  const Ran exact = project.tracegold("audit -v");
  CHECK(exact.status == 0);
  CHECK_HAS(exact.printed, "otlp.json: caught a lost parent");
  CHECK_HAS(exact.printed, "zipkin.json: caught a lost parent");
  CHECK_HAS(exact.printed, "otlp.binpb: caught a lost parent");
  CHECK_HAS(exact.printed, "jaeger.json: caught a doubled event");
  project.add_case("a", R"({"outputs": {"otlp.json": {"golden": "none"}}})");
  CHECK_HAS(project.tracegold("audit").printed, "would not notice a lost parent");
}

}  // namespace
}  // namespace tracegold::testing
