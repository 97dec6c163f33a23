#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

using Faults = std::tuple<std::string, std::string, std::string>;  // an edit, and the rules that it fires

std::string labels_of(const std::string& bytes) {
  std::string text;
  for (const auto& labels : graph_of(bytes).label_sets) {
    for (const StackLabel& label : labels) text += fmt::format("{}={};", label.key, label.value);
  }
  return text;
}

Trace trace_in(const std::string& bytes) { return read_document(memory_source(bytes, "")).trace.value(); }

std::string java_sample(std::string_view type, std::string_view method, std::string_view more = "") {
  return fmt::format(R"({{"type": "{}", "values": {{"startTime": "2025-06-15T17:06:40.5+02:00", {}
    "sampledThread": {{"javaName": "pool-1", "osThreadId": 7}}, "stackTrace": {{"truncated": false, "frames": [
      {{"method": {{"type": {{"name": "shop\/Cart"}}, "name": "{}"}}, "lineNumber": 12}},
      {{"method": {{"type": {{"name": "Main$$Lambda$14+0x0000000800c01000.123"}}, "name": "run"}}, "lineNumber": -1}}]}}}}}})",
                     type, more, method);
}

const std::string kPause =
    R"({"type": "jdk.GCPhasePause", "values": {"startTime": "2025-06-15T15:07Z", "duration": "PT1M0.25S", "gcId": 3}})";
const std::string kJfr =
    R"({"recording": {"events": [)" + java_sample("jdk.ObjectAllocationSample", "grow", R"("weight": 4096,)") + "," +
    java_sample("jdk.ExecutionSample", "add") + "," + java_sample("jdk.ExecutionSample", "add") + "," + kPause + "]}}";

TEST_CASE("JFR's events become stacks and a trace") {
  CHECK(weights_of(kJfr) == "Main$$Lambda.run 0/2 shop.Cart.add 2/2 shop.Cart.grow 0/0");
  CHECK(weights_of(kJfr, 1) == "Main$$Lambda.run 0/4096 shop.Cart.add 0/0 shop.Cart.grow 4096/4096");
  const std::string hidden = edited(java_sample("jdk.ExecutionSample", "add"), R"("run")", R"("run", "hidden": true)");
  CHECK(weights_of(R"({"recording": {"events": [)" + hidden + "]}}") == "shop.Cart.add 1/1");
  CHECK(labels_of(kJfr) == "thread=pool-1;");
  CHECK(graph_of(kJfr).functions.at(1).source_line == 12);
  const Trace trace = trace_in(kJfr);
  CHECK(trace.events[0].start() == kSecond * 1'750'000'000 + kMillisecond * 500);
  CHECK(trace.events[3].start() == kSecond * 1'750'000'020);
  CHECK(trace.events[3].duration() == kMillisecond * 60'250);
  CHECK(messages_of(check_by(Rule::time_negative, kJfr)).empty());
  CHECK(messages_of(check(R"({"recording": {"events": [)" + kPause + "]}}")).empty());
  CHECK(rules_of(check(R"({"recording": {"events": []}})")) == "trace.empty");

  const auto [from, to, rules] = GENERATE(values<Faults>({
      {"PT1M0.25S", "PT-0.25S", "time.negative"},
      {"PT1M0.25S", "a minute", "trace.malformed"},
      {"2025-06-15T15:07Z", "2025-13-15T15:07Z", "trace.malformed"},
      {"2025-06-15T15:07Z", "1970-01-01T00:07Z", "clock.mixed"},
      {"4096", "-4096", "time.negative"},
      {"jdk.GCPhasePause", "jdk.DataLoss", "trace.incomplete?"},
  }));
  CHECK(rules_of(check(edited(kJfr, from, to))) == rules);
}

const std::string kMeta =
    R"("meta": {"preprocessedProfileVersion": 48, "categories": [{"name": "Other"}], "sampleUnits": {"threadCPUDelta": "µs"}})";
const std::string kFirefox = "{" + kMeta + R"(, "threads": [{"name": "worker", "pid": "1", "tid": 2,
  "stringArray": ["main", "work", "0x1f", "libc.so.6", "load"],
  "resourceTable": {"length": 1, "name": [3]},
  "funcTable": {"length": 3, "name": [0, 1, 2], "resource": [-1, -1, 0], "fileName": [null, null, null]},
  "frameTable": {"length": 3, "func": [0, 1, 2], "line": [null, 8, null]},
  "stackTable": {"length": 3, "prefix": [null, 0, 1], "frame": [0, 1, 2]},
  "samples": {"length": 4, "stack": [1, 2, 1, null], "time": [10, 11, 14, 15], "weight": [1, 3, 1, 1], "threadCPUDelta": [7, 900, 800, 0]},
  "markers": {"length": 4, "name": [4, 4, 4, 4], "phase": [1, 2, 3, 2], "startTime": [10, 11, null, 14], "endTime": [12, null, 13.5, null], "category": [0, 0, 0, 0]}}]})";

TEST_CASE("each version of a Firefox profile gives the same stacks") {
  const std::string shared = "{" + kMeta + R"(, "shared": {"stringArray": ["main", "work", "0x1f", "libc.so.6"],
    "resourceTable": {"length": 1, "name": [3]}, "sources": {"length": 0, "filename": []},
    "funcTable": {"length": 3, "name": [0, 1, 2], "flags": [0, 0, 4], "resource": [0, 0, 0], "source": [0, 0, 0]},
    "frameTable": {"length": 3, "func": [0, 1, 2], "flags": [0, 16, 0], "line": [5, 8, 5]},
    "stackTable": {"length": 3, "prefixOffset": [0, 1, 1], "frame": [0, 1, 2]}},
    "threads": [{"name": "worker", "samples": {"length": 3, "stack": [1, 2, 1], "timeDeltas": [10, 1, 3], "weight": [1, 3, 1]}}]})";
  const std::string gecko = R"x({"meta": {"version": 24}, "threads": [{"name": "worker",
    "stringTable": ["main", "work (app.js:8:2)", "[libc.so.6]"],
    "frameTable": {"schema": {"location": 0, "line": 1}, "data": [[0], [1, 8], [2]]},
    "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1], [1, 2]]},
    "samples": {"schema": {"stack": 0, "time": 1}, "data": [[1, 10], [2, 11], [1, 14], [2, 15], [2, 16]]}}]})x";
  for (const std::string& bytes : {kFirefox, shared, gecko}) {
    CHECK(weights_of(bytes) == "[libc.so.6] 3/3 main 0/5 work 2/5");
    CHECK(labels_of(bytes) == "thread=worker;");
    CHECK(graph_of(bytes).functions.at(0).source_line == 0);
    CHECK(graph_of(bytes).functions.at(1).source_line == 8);
    CHECK(trace_in(bytes).events[2].start() == kMillisecond * 14);
    CHECK(messages_of(check_by(Rule::time_negative, bytes)).empty());
  }
  CHECK(weights_of(kFirefox, 1) == "[libc.so.6] 900/900 main 0/1700 work 800/1700");
  CHECK(trace_in(kFirefox).events[5].duration() == kMicrosecond * 2500);
}

TEST_CASE("each fault in a Firefox profile is one finding") {
  const auto [from, to, rules] = GENERATE(values<Faults>({
      {"[1, 2, 1, null]", "[1, 3, 1, null]", "stack.reference"},
      {"[1, 2, 1, null]", "[1, 2, 1]", "stack.length"},
      {"[null, 0, 1]", "[null, 2, 1]", "stack.cycle"},
      {"[4, 4, 4, 4]", "[4, 5, 4, 4]", "stack.reference"},
      {"[10, 11, 14, 15]", "[10, 11, 4, 15]", "time.negative"},
      {"[12, null", "[9, null", "time.negative"},
      {"[12, null", "[null, null", "trace.malformed"},
      {"[1, 3, 1, 1]", "[1, -3, 1, 1]", "time.negative"},
      {"\"funcTable\"", "\"functions\"", "trace.malformed"},
  }));
  CHECK(rules_of(check(edited(kFirefox, from, to))) == rules);
  CHECK(check(edited(kFirefox, "[1, 2, 1, null]", "[1, 3, 1, null]")).at(0).place.path == "/threads/0/samples/stack/1");
}

const std::string kOtlp = R"({"resourceProfiles": [{"scopeProfiles": [{"profiles": [{
    "sampleType": {"typeStrindex": 3}, "timeUnixNano": "1750000000000000000", "durationNano": "1000000000",
    "samples": [{"stackIndex": 1, "values": ["2", "1"], "attributeIndices": [1]}, {"stackIndex": 2, "timestampsUnixNano": ["1750000000500000000"]}]}]}]}],
  "dictionary": {"stringTable": ["", "main", "work", "samples", "thread.name"],
    "functionTable": [{}, {"nameStrindex": 1}, {"nameStrindex": 2}],
    "locationTable": [{}, {"lines": [{"functionIndex": 1}]}, {"lines": [{"functionIndex": 2, "line": "8"}, {"functionIndex": 1}]}],
    "stackTable": [{}, {"locationIndices": [2]}, {"locationIndices": [1]}],
    "attributeTable": [{}, {"keyStrindex": 4, "value": {"stringValue": "worker"}}]}})";

TEST_CASE("each version of OTLP's profiles gives the same stacks") {
  const std::string older = R"({"resource_profiles": [{"scope_profiles": [{"profiles": [{
    "sample_type": [{"type_strindex": 3}, {"type_strindex": 4, "unit_strindex": 5}], "location_indices": [1, 0],
    "sample": [{"locations_length": 2, "value": [3, 30], "attribute_indices": [0]}, {"locations_start_index": 1, "locations_length": 1, "value": [1, 10]}],
    "string_table": ["", "main", "work", "samples", "cpu", "nanoseconds"],
    "function_table": [{"name_strindex": 1}, {"name_strindex": 2}], "location_table": [{"line": [{}]}, {"line": [{"function_index": 1}]}],
    "attribute_table": [{"key": "thread.name", "value": {"string_value": "worker"}}]}]}]}]})";
  for (const std::string& bytes : {kOtlp, older}) {
    CHECK(weights_of(bytes) == "main 1/4 work 3/3");
    CHECK(labels_of(bytes) == "thread.name=worker;thread=worker;");
    CHECK(messages_of(check(bytes)).empty());
  }
  CHECK(weights_of("[" + kOtlp + "," + older + "]") == "main 2/8 work 6/6");
  CHECK(graph_of(older).measures.at(1).kind.unit == Unit::ns);
  CHECK(rules_of(check(edited(older, "[3, 30]", "[3]"))) == "stack.length");
  CHECK(rules_of(check(edited(older, R"("locations_length": 1)", R"("locations_length": 2)"))) == "stack.reference");
  CHECK(rules_of(check(R"({"resourceProfiles": []})")) == "trace.empty");

  const auto [from, to, rules] = GENERATE(values<Faults>({
      {R"("stackIndex": 2)", R"("stackIndex": 3)", "stack.reference"},
      {R"(["", "main")", R"(["x", "main")", "stack.reference"},
      {R"(["2", "1"])", "[]", "stack.length"},
      {R"(["2", "1"])", R"(["2", "1"], "timestampsUnixNano": ["1750000000500000000"])", "stack.length?"},
      {"1750000000500000000", "500000000", "clock.mixed?"},
      {"1750000000500000000", "1750000001500000000", ""},
  }));
  CHECK(rules_of(check(edited(kOtlp, from, to))) == rules);
}

const std::string kStackprof = R"({"version": 1.2, "mode": "wall", "samples": 40, "missed_samples": 0, "frames": {
  "7": {"name": "main", "total_samples": 40, "samples": 10, "edges": {"8": 30}}, "8": {"name": "work", "total_samples": 30, "samples": 30}},
  "raw": [2, 7, 8, 30, 1, 7, 10]})";

TEST_CASE("stackprof's results become stacks, or calls where they have none") {
  const std::string calls = edited(kStackprof, "[2, 7, 8, 30, 1, 7, 10]", "[]");
  CHECK(weights_of(kStackprof) == "main 10/40 work 30/30");
  CHECK(golden_of(calls, kByShape) == golden_of(kStackprof, kByShape));
  CHECK(messages_of(check_by(Rule::stack_inclusive, calls)).empty());
  CHECK(rules_of(check(edited(calls, R"({"8": 30})", R"({"8": 39})"))) == "stack.inclusive");
  CHECK(rules_of(check(edited(calls, R"({"8": 30})", R"({"9": 30})"))) == "stack.reference");

  const auto [from, to, rules] = GENERATE(values<Faults>({
      {R"("samples": 40)", R"("samples": 39)", "stack.total"},
      {R"("samples": 40)", R"("samples": 41)", ""},
      {R"("samples": 40)", R"("samples": 80)", "stack.total?"},
      {"8, 30, 1", "8, 29, 1", "stack.total"},
      {"1, 7, 10]", "1, 7]", "stack.length"},
      {"1, 7, 10]", "1, 6, 10]", "stack.reference"},
      {"10]", R"(10], "raw_timestamp_deltas": [1000])", "stack.length"},
      {R"("total_samples": 30)", R"("total_samples": 29)", "stack.inclusive"},
  }));
  CHECK(rules_of(check(edited(kStackprof, from, to))) == rules);
}

TEST_CASE("pyinstrument's report and session become times") {
  const std::string report =
      R"({"duration": 1.0, "sample_count": 9, "root_frame": {"function": "main", "time": 0.900000, "children": [
    {"function": "work", "time": 0.600000}, {"function": "[self]", "time": 0.200000}]}})";
  const std::string session = R"({"duration": 1.0, "sample_count": 2, "frame_records": [
    [["MainThread\u0000<thread>\u00001", "main\u0000w.py\u00003\u0001l4", "work\u0000w.py\u00007"], 0.6], [["main\u0000w.py\u00003"], 0.3]]})";
  for (const std::string& bytes : {report, session}) {
    CHECK(weights_of(bytes) == "main 0.3/0.9 work 0.6/0.6");
    CHECK(messages_of(check_by(Rule::stack_session, bytes)).empty());
    CHECK(rules_of(check(edited(bytes, "1.0", "0.1"))) == "stack.session");
  }
  CHECK(messages_of(check_together({report, edited(session, "0.6]", "0.6000004]")})).empty());
  CHECK_FALSE(check_together({report, edited(session, "0.6]", "0.65]")}).empty());
  // A microsecond is more than a millionth of these, and the report rounds to that.
  const auto brief = [](const std::string& bytes) {
    return replace_all(replace_all(bytes, ": 0.", ": 0.00"), "], 0.", "], 0.00");
  };
  CHECK(messages_of(check_together({brief(report), edited(brief(session), "0.006]", "0.0060004]")})).empty());
  CHECK(messages_of(check_together({brief(report), edited(brief(session), "0.003]", "0.0029996]")})).empty());
  CHECK_FALSE(check_together({brief(report), edited(brief(session), "0.006]", "0.00601]")}).empty());
  CHECK(rules_of(check(edited(report, "0.200000", "0.300001"))).empty());
  CHECK(rules_of(check(edited(report, "0.200000", "0.400000"))) == "stack.inclusive");
  CHECK(rules_of(check(edited(report, "0.200000", "-0.200000"))) == "time.negative");
  CHECK(rules_of(check(R"({"duration": 0.0, "sample_count": 0, "root_frame": null})")) == "trace.empty");
}

TEST_CASE("Scalene's shares become times") {
  const std::string report = R"({"elapsed_time_sec": 2, "files": {"w.py": {"percent_cpu_time": 100, "lines": [
    {"lineno": 2, "n_cpu_percent_python": 60, "n_cpu_percent_c": 15, "n_sys_percent": -1e-15},
    {"lineno": 4, "n_cpu_percent_python": 25, "n_cpu_percent_c": 0, "n_sys_percent": 0}], "functions": [
    {"line": "work", "lineno": 1, "n_cpu_percent_python": 60.0, "n_cpu_percent_c": 15, "n_sys_percent": 0}]}}})";
  CHECK(weights_of(report) == "<module> 0.5/0.5 work 1.5/1.5");
  CHECK(weights_of(report, 2) == "<module> 0/0 work 0.3/0.3");
  const auto [from, to, rules] = GENERATE(values<Faults>({
      {": 25", ": 26", ""},
      {": 25", ": 45", "stack.total"},
      {"60.0", "160.0", "stack.total"},
      {": 25", ": -25", "time.negative"},
      {": 25", ": null", "trace.malformed"},
  }));
  CHECK(rules_of(check(edited(report, from, to))) == rules);
}

}  // namespace
}  // namespace tracegold::testing
