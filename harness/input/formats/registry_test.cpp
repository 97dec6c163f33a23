#include <fmt/format.h>

#include <limits>
#include <random>
#include <set>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "golden/stored/door.hpp"
#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/gpu.hpp"
#include "testing/native_stacks.hpp"
#include "testing/outputs.hpp"
#include "testing/perfetto.hpp"
#include "testing/pprof.hpp"
#include "testing/project.hpp"
#include "testing/protobuf.hpp"

namespace tracegold::testing {
namespace {

using namespace wire;
using namespace std::string_literals;

struct Sample {
  std::string format;
  std::string bytes;
};

std::string xspace() {
  const auto entry = [](std::uint32_t map, int id, const std::string& metadata) {
    return field(map, integer(1, id) + field(2, integer(1, id) + metadata));
  };
  const std::string stats = field(4, integer(1, 1) + real(2, 1.5)) + field(4, integer(1, 2) + integer(7, 1)) +
                            field(4, integer(1, 1) + field(6, "\1\2"));
  const std::string line = integer(1, 7) + field(2, "main") + integer(3, 2000) +
                           field(4, integer(1, 5) + integer(2, 15) + integer(3, 250) + stats) +
                           field(4, integer(1, 6) + integer(3, 9) + integer(5, 3)) + integer(9, 300) + integer(10, 2) +
                           field(11, "Main");
  return field(1, integer(1, 3) + field(2, "/host:CPU") + field(3, line) +
                      entry(4, 5, field(2, "nap") + field(4, "Nap") + field(5, integer(1, 1) + integer(4, 9))) +
                      entry(4, 6, field(2, "nap") + field(3, "\1\7")) +
                      entry(5, 1, field(2, "flops") + field(3, "how many")) + entry(5, 2, field(2, "like"))) +
         field(3, "slow") + field(4, "host") + integer(9, 1);
}

std::string op_stats() {
  const std::string table = field(1, integer(1, 1) + field(2, "Host") + field(4, "relu") + real(6, 25) + real(14, 2.5) +
                                         real(21, 7) + integer(33, 64)) +
                            field(2, "key");
  return field(4, table) + field(5, table) + field(6, "CPU");
}

std::string overview_page() {
  const std::string summary = real(1, 2.5) + real(4, 3.5);
  const std::string breakdown = field(1, "GenericStepTimeBreakdown") + field(2, field(4, summary) + field(20, summary));
  return field(2, field(2, summary) + field(4, integer(1, 8)) + field(8, breakdown)) +
         field(3, real(1, 0.5) + field(4, field(1, "relu") + real(3, 1) + integer(6, 1))) + field(4, field(1, "host")) +
         field(6, integer(1, 2));
}

std::string pprof() {
  const std::string label =
      field(3, integer(1, 9) + integer(2, 10)) + field(3, integer(1, 9) + integer(3, 7) + integer(4, 2));
  return pprof_of(pprof_samples() + pprof_sample({4}, {1, 5}, label + integer(9, 3))) +
         field(3, integer(1, 1) + integer(2, 16) + integer(3, 99) + integer(4, 3) + integer(5, 11) + integer(7, 1)) +
         field(4, integer(1, 4) + integer(2, 1) + integer(3, 64) + integer(5, 1)) + field(6, "thread") +
         field(6, "worker") + field(6, "demo") + field(6, "unused") + integer(9, 5) + integer(10, 6) +
         packed(13, {10, 9}) + integer(14, 1) + integer(20, 1);
}

// No byte of these is padding or spelling.
const std::vector<Sample>& samples() {
  static const std::vector<Sample> all{
      {"json",
       R"({"ops":[{"name":"1.5","dims":[64,3],"total_us":12.75}],"cols":[{"id":"a"}],"rows":[{"c":[{"v":2,"f":"two"}]}]})"},
      {"trace-events",
       R"({"v":1,"traceEvents":[{"ph":"X","name":"nap","ts":1712195495505582.123,"dur":2,"args":{"a":[1]}},{"ph":"Q","ts":3}]})"},
      {"cpuprofile",
       R"({"nodes":[{"id":1,"callFrame":{"functionName":"f","url":"a"}}],"startTime":1,"endTime":9,"samples":[1],"timeDeltas":[4]})"},
      {"older-cpuprofile",
       R"({"head":{"functionName":"f","id":1,"hitCount":1},"startTime":1,"endTime":2,"samples":[1],"timestamps":[4]})"},
      {"heapprofile",
       R"({"head":{"callFrame":{"functionName":"f"},"selfSize":8,"id":1},"samples":[{"size":8,"nodeId":1,"ordinal":2}]})"},
      {"speedscope",
       R"({"shared":{"frames":[{"name":"f"}]},"profiles":[{"type":"sampled","unit":"none","startValue":0,"endValue":2,"samples":[[0]],"weights":[2]}]})"},
      {"jfr",
       R"({"recording":{"events":[{"type":"jdk.ExecutionSample","values":{"startTime":"2025-06-15T15:07Z"}}]}})"},
      {"firefox", R"({"meta":{"preprocessedProfileVersion":48},"threads":[]})"},
      {"gecko",
       R"({"meta":{},"threads":[{"stackTable":{"schema":{},"data":[]},"frameTable":{"schema":{},"data":[]},"samples":{"length":0}}]})"},
      {"otlp-profiles", R"({"resourceProfiles":[{"scopeProfiles":[{"profiles":[{"sample":[{"value":["3"]}]}]}]}]})"},
      {"stackprof",
       R"({"mode":"cpu","samples":2,"missed_samples":1,"frames":{"7":{"name":"f","samples":2,"total_samples":2}}})"},
      {"pyinstrument", R"({"duration":1.5,"sample_count":3,"root_frame":{"function":"f","time":1.25}})"},
      {"scalene", R"({"elapsed_time_sec":1.5,"files":{"w.py":{"percent_cpu_time":75,"lines":[]}}})"},
      {"gprof2dot",
       R"({"functions":[{"name":"f"},{"name":"g"}],"costs":[{"description":"Memory","unit":"bytes"}],"events":[{"callchain":[1,0],"cost":[8]}]})"},
      {"folded", "# mode: wall\nmain (w.py:12);heavy 1.25\nmain (w.py:12) 17\n 3\n"},
      {"otlp",
       R"({"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"a1","spanId":"b2","name":"f","startTimeUnixNano":"1750000000000000001","endTimeUnixNano":"1750000000000000009"}]}]}]})"},
      {"jaeger",
       R"({"spans":[{"traceID":"a1","spanID":"b2","operationName":"f","startTime":1750000000000001,"duration":8}]})"},
      {"zipkin", R"([{"traceId":"a1","id":"b2","name":"f","timestamp":1750000000000001,"duration":8}])"},
      {"otlp-protobuf",
       field(1, field(2, field(2, field(1, "a1") + field(2, "b2") + field(5, "f") + real(7, 1.5) + real(8, 2.5) +
                                      field(9, field(1, "n") + field(2, integer(3, 7))) + integer(40, 1))))},
      {"json-lines", "{\"name\":\"relu\",\"start_ns\":15}\n{\"name\":\"add\",\"dims\":[64]}\n"},
      {"text", "Version: 1.25\nname,dims,time_ms\n1.75,\"64,128\",2.5\nrelu,\"2,3\",17\n"},
      {"text", "Run 12 of 13\nName  Calls  Time\nrelu      3  1.5ms\nadd      12  17us\n"},
      {"text", "| Name | Calls |\n|---|---|\n| relu | 3 |\n"},
      {"golden-text", "# tracegold text 4\n> Run 12\n! Name | Calls\n| relu | 3\n"},
      {"execution-trace", kExecutionTrace},
      {"sqlite", database_of(kNsightSql)},
      {"xplane", xspace()},
      {"perfetto", pftrace::sdk_trace()},
      {"op-stats", op_stats()},
      {"pprof", pprof()},
      {"gperftools", "\0\0\0\0\3\0\0\0\0\0\0\0d\0\0\0\0\0\0\0\2\0\0\0\1\0\0\0@\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0map\n"s},
      {"callgrind", kCallgrind},
      {"perf-script", kPerfScript},
      {"pstats", tight_pstats()},
      {"massif", kMassif},
      {"dhat", kDhat},
      {"rprof", kRprof},
      {"overview-page", overview_page()},
      {"overview-page",
       field(2, real(1, 2.5)) + field(3, real(1, 7)) + field(4, integer(1, 8)) + field(7, field(1, "advice"))},
  };
  return all;
}

// One bit of a binary file; in text, a letter or digit for another.
std::string changed(std::string bytes, size_t at, bool binary, std::mt19937_64& random) {
  const auto byte = static_cast<unsigned char>(bytes[at]);
  const auto other = [&](int first, int count) {
    return static_cast<char>(
        first + (byte - first + 1 + static_cast<int>(random() % static_cast<unsigned>(count - 1))) % count);
  };
  if (binary) {
    bytes[at] = static_cast<char>(byte ^ 1U << random() % 8);
  } else if (std::isdigit(byte) != 0) {
    bytes[at] = other('0', 10);
  } else if (std::islower(byte) != 0) {
    bytes[at] = other('a', 26);
  }
  return bytes;
}

TEST_CASE("in every format, any change to a value is a difference or a refusal") {
  std::mt19937_64 random(1);
  std::set<std::string> tried;
  for (const Sample& sample : samples()) {
    const Source source = memory_source(sample.bytes, "");
    const Document document = read_document(source);
    CHECK(document.format == sample.format);
    tried.insert(sample.format);
    const Form golden = open_golden(memory_source(golden_of(sample.bytes), ""), read_form(source, {}), {}).form;
    CHECK(messages_of(compare_forms(golden, read_form(source, {}), {})).empty());
    if (sample.format == "sqlite") continue;  // most of its bytes are free space, so its own test changes its cells
    for (size_t at = sample.format == "golden-text" ? sample.bytes.find('\n') : 0; at < sample.bytes.size(); ++at) {
      for (int trial = 0; trial < (document.binary ? 3 : 1); ++trial) {
        const std::string bytes = changed(sample.bytes, at, document.binary, random);
        if (bytes == sample.bytes) continue;
        Findings findings;
        attempt(findings, "", [&] { findings = compare_forms(golden, read_form(memory_source(bytes, ""), {}), {}); });
        INFO(sample.format << " at byte " << at << ": " << printable(bytes));
        CHECK(has_error(findings));
      }
    }
  }
  for (const Format& format : formats()) {
    CHECK(tried.contains(std::string(format.name)));
    CHECK_HAS(read_source_file("docs/formats.md"), fmt::format("`{}`", format.name));
  }
}

TEST_CASE("input.unsupported names what a magic number gives away") {
  const auto [bytes, said] = GENERATE(table<std::string, std::string>({
      {database_of("CREATE TABLE notes (text)"), "an SQLite database"},
      {"PERFILE2h\0\0"s, "perf.data"},
      {"a" + std::string(256, '\0') + "ustar\0"s + "00", "a tar archive"},
      {"a" + std::string(256, '\0') + "ustar  \0"s, "a tar archive"},
      {"\1\2\3\4"s, "unknown format"},
      {field(1, field(1, "a kernel") + integer(2, 32) + "\1"), "unknown format"},
      {field(1, integer(1, 0) + field(2, field(1, "/host:CPU") + integer(2, 1))), "unknown format"},
  }));
  const Findings findings = check(bytes);
  CHECK(rules_of(findings) == "input.unsupported");
  CHECK(is_refusal(findings.at(0)));
  CHECK_HAS(messages_of(findings), said);
  CHECK(rules_of(check("gmon is the name of a file\n")).empty());
  CHECK(rules_of(check("\xE9" + std::string(255, 'm') + "mustard\n")) == "file.encoding");
}

TEST_CASE("names, versions and lists are never numbers, and measurements always are") {
  for (const char* header : {"Name", "cuda version", "dims"})
    CHECK(rules_of(diff(header + ",Calls\n1.10,3\n"s, header + ",Calls\n1.1,3\n"s)) == "diff.value");
  CHECK(rules_of(diff("op,tile\na,\"64,100\"\nb,\"2,2\"\n", "op,tile\na,\"64,1\"\nb,\"2,2\"\n")) == "diff.value");
  CHECK(rules_of(diff("n,tag\n1,1.10\n2,main\n", "n,tag\n1,1.1\n2,main\n")) == "diff.value");
  CHECK(rules_of(diff("Version: 1.10\n", "Version: 1.1\n")) == "diff.value");
  CHECK(rules_of(diff("Name,Calls\n1.10,3\n", "Name,Calls\n1.1,3\n", kByShape)) == "diff.renamed");
  CHECK(diff("Name,Score\na,1.10\n", "Name,Score\na,1.1\n").empty());
  CHECK(diff("Name;Time (ms)\na;1,10\n", "Name;Time (ms)\na;1,1\n").empty());
}

TEST_CASE("quoted blanks and lines of dots count, and padding and rules do not") {
  CHECK(rules_of(diff("name,calls\n\"a \",1\n", "name,calls\n\"a\",1\n")) == "diff.value");
  CHECK(diff("name,calls\n\" a \",1\n", "name,calls\n\" a \",1\n").empty());
  CHECK(diff("name,calls\n a ,1\n", "name,calls\na,1\n").empty());
  CHECK(rules_of(diff("a\n...\nb\n", "a\nb\n")) == "diff.missing");
  CHECK(diff("a\n-----\nb\n", "a\nb\n").empty());
}

TEST_CASE("the number rules see a protobuf's unnamed fields") {
  const auto with = [](double value) { return op_stats() + real(40, value); };
  CHECK(rules_of(check_by(Rule::number_sentinel, with(0.25))) == rules_of(check(op_stats())));
  CHECK_HAS(messages_of(check(with(std::numeric_limits<double>::max()))),
            "other fields/database/40 is 1.7976931348623157e+308. That is DBL_MAX");
  CHECK_HAS(rules_of(check(with(std::numeric_limits<double>::quiet_NaN()))), "number.non-finite");
}

TEST_CASE("trace.incomplete reports the errors of an XSpace, and not its warnings") {
  CHECK_HAS(messages_of(check(xspace() + field(2, "the tracer failed"))), "the tracer failed");
  CHECK(rules_of(check(xspace() + field(2, "the tracer failed"))) == "trace.incomplete?");
  CHECK(rules_of(check_by(Rule::clock_mixed, xspace())).empty());
}

TEST_CASE("a cpuprofile keeps its tree") {
  const std::string profile =
      R"({"nodes": [{"id": 3, "callFrame": {"functionName": "leaf"}}, {"id": 1, "callFrame": {"functionName": "main"}, "children": [2]},
      {"id": 2, "callFrame": {"functionName": "work"}, "children": [3]}], "startTime": 9000, "endTime": 19000, "samples": [3, 3, 2], "timeDeltas": [5000, -3, 9]})";
  CHECK(golden_of(profile, kByShape) ==
        "# tracegold shape 4\nsampled  measure=samples  samples=3\n  main  share=100%\n    work  share=100%  "
        "self=33.3%\n      "
        "leaf  share=66.7%\n");
  CHECK(rules_of(check_by(Rule::time_negative, profile)).empty());
  CHECK(rules_of(check(edited(profile, "-3", "-3000"))) == "time.negative");
  CHECK(rules_of(check(edited(profile, "[3]", "[3, 1]"))) == "trace.malformed");
}

TEST_CASE("no cap hides a key, a flow or a sentinel") {
  std::vector<std::string> members;
  std::vector<std::string> records;
  std::vector<std::string> flows;
  std::vector<std::string> spans;
  for (int i = 0; i < 1200; ++i) {
    const bool last = i == 1199;
    members.push_back(fmt::format(R"("op{}_ms": {})", i, last ? -5 : 1));
    records.push_back("{" + members.back() + "}");
    flows.push_back(
        fmt::format(R"({{"ph": "s", "name": "f", "id": 1, "ts": {}}}, {{"ph": "f", "name": "f", "id": 1, "ts": {}}})",
                    i * 100 + 50, i * 100 + (last ? 10 : 60)));
    spans.push_back(
        span("op", std::to_string(i * 10), "5",
             fmt::format(R"("args": {{"start_ns": {}}})", last ? "18446744073709551615" : "1750000000000000000")));
  }
  CHECK(rules_of(check("{" + join(members, ",") + "}")) == "time.negative");
  CHECK(rules_of(check("[{" + join(members, ",") + "}]")) == "time.negative");
  CHECK(rules_of(check("[" + join(records, ",") + "]")) == "time.negative");
  CHECK(rules_of(check(trace_of(flows))) == "clock.causality");
  CHECK(rules_of(check(trace_of(spans))) == "number.sentinel");
}

TEST_CASE("check.partial says when a trace has more odd numbers than are kept") {
  const auto with_keys = [](int count) {
    std::vector<std::string> keys;
    for (int i = 0; i < count; ++i) keys.push_back(fmt::format(R"("k{}": 1e1)", i));
    return trace_of({span("op", "1", "2", R"("args": {"all": {)" + join(keys, ",") + "}}")});
  };
  const auto faults = [](const std::string& bytes) { return rules_of(read_document(memory_source(bytes, "")).faults); };
  CHECK(faults(with_keys(100'001)) == "check.partial?");
  CHECK(faults(with_keys(2000)).empty());
}

}  // namespace
}  // namespace tracegold::testing
