#include "testing/perfetto.hpp"

#include <zlib.h>

#include <limits>

#include "input/formats/format.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

using namespace pftrace;
using pftrace::begin;
using pftrace::end;

std::string nap() { return threads() + begin(100'000, "nap") + end(200'000); }
std::string by_service() { return packet(field(69, integer(2, 1))); }
std::string instant(std::int64_t time, const std::string& more = "", const std::string& outer = "") {
  return event(time, integer(9, 3) + integer(11, kThread) + more, outer);
}

std::string compressed(const std::string& packets) {
  uLongf size = compressBound(packets.size());
  std::string bytes(size, '\0');
  compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(packets.data()),
           packets.size());
  return field(1, field(50, bytes.substr(0, size)));
}

// The start of each event, in nanoseconds.
std::vector<std::int64_t> starts_in(const std::string& bytes) {
  const Document document = read_document(memory_source(bytes, ""));
  std::vector<std::int64_t> starts;
  for (const Event& event : document.trace->events) {
    if (event.timed) starts.push_back(static_cast<std::int64_t>(event.start().ps / kNanosecond.ps));
  }
  return starts;
}

TEST_CASE("Perfetto: interned names, defaults, clocks and counters are resolved") {
  CHECK(rules_of(check_by(Rule::clock_causality, sdk_trace())).empty());
  CHECK(starts_in(sdk_trace()) == std::vector<std::int64_t>{12'010'400, 12'015'400, 12'030'400, 12'031'400});
  const std::string shape = golden_of(sdk_trace(), kByShape);
  CHECK_HAS(shape, "track main\n  nap [app]  how=\"deep\"");
  CHECK_HAS(shape, "nap -> woken");
  const std::string exact = golden_of(sdk_trace());
  for (const char* part : {R"("step": 3)", R"("dims": [1.5, true])", R"("old": {"k": "v"})", R"x("heap (bytes)": 64)x",
                           R"x("thread_time (ns)": 74000)x", R"("1001": 3)"})
    CHECK_HAS(exact, part);
}

TEST_CASE("Perfetto: gzip and compressed packets change nothing") {
  const std::string golden = golden_of(sdk_trace() + instant(3));
  CHECK(golden_of(gzipped(sdk_trace() + instant(3))) == golden);
  CHECK(golden_of(compressed(sdk_trace()) + compressed(instant(3))) == golden);
  CHECK(golden_of(compressed(sdk_trace()) + instant(3)) == golden);
}

TEST_CASE("Perfetto: a mask on a time or an argument leaves no copy of it in the record") {
  const auto with = [](int number) {
    return threads() + instant(number, field(4, field(10, "n") + integer(4, number)));
  };
  CHECK_HAS(golden_of(with(-3)), R"("n": -3)");
  CHECK(rules_of(diff(with(1), with(2))) == "diff.value diff.value");
  CHECK(diff(with(1), with(2), R"({"mask": ["ts", "n"]})").empty());
}

TEST_CASE("Perfetto: records can be fetched in any order") {
  const Document document = read_document(memory_source(compressed(sdk_trace()), ""));
  std::vector<std::pair<std::uint64_t, std::string>> records;
  document.records->replay(
      [&](const RawEvent& record) { records.emplace_back(record.offset, to_json(unflatten(record.value))); });
  CHECK(records.size() == document.trace->events.size());
  for (auto record = records.rbegin(); record != records.rend(); ++record)
    CHECK(to_json(document.records->fetch(record->first, 0)) == record->second);
}

TEST_CASE("Perfetto: a time is converted by the latest snapshot, wherever that stands") {
  const auto snapshot = [](int boot, int real) { return packet(field(6, reading(6, boot) + reading(1, real))); };
  const std::string on_realtime = integer(58, 1);
  const std::string events = nap() + instant(900, "", on_realtime) + instant(5100, "", on_realtime);
  CHECK(starts_in(events + snapshot(100, 1000) + snapshot(300, 5000)) ==
        std::vector<std::int64_t>{100'000, 200'000, 0, 400});
  CHECK(rules_of(check(events)) == "clock.mixed");
  CHECK_HAS(messages_of(check(events)), "is on REALTIME");
  CHECK(rules_of(check(threads() + instant(900, "", on_realtime))).empty());
  // Another sequence's clock of the same number is not this one.
  CHECK(rules_of(check(packet(field(6, reading(6, 1) + reading(64, 1)), 2) + nap() +
                       instant(5, "", integer(58, 64)))) == "clock.mixed");
}

TEST_CASE("Perfetto: the snapshots say which clock of the run the trace is on") {
  const auto during = [](Time steady) { return RunWindow{{kDay, kDay + kSecond}, {steady, steady + kSecond}}; };
  const std::string trace = packet(field(6, reading(6, 0) + reading(3, 50'000'000'000))) + nap();
  CHECK(rules_of(check(trace, "{}", during(kSecond * 50))).empty());
  CHECK(rules_of(check(trace, "{}", during(Time{}))) == "clock.mixed");
}

TEST_CASE("Perfetto: each planted fault is found, and its healthy twin is quiet") {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const auto flow = [](std::int64_t to) {
    return begin(500'000, "post", fixed(47, 7)) + end(510'000) + begin(to, "run", fixed(48, 7), 3) + end(to + 9, 3);
  };
  const auto counter = [](const std::string& descriptor, const std::string& value) {
    return track(8, field(2, "c") + descriptor) + event(150'000, integer(9, 4) + integer(11, 8) + value);
  };
  const std::string of_time = field(8, integer(3, 1));
  const std::string of_thread = field(8, integer(1, 1));
  const std::string name = packet(integer(13, 1) + field(12, interned(2, 1, "mark")));
  const std::string child = track(7, integer(5, 1)) + begin(300'000, "load", "", 7);
  const auto [rules, faulty, healthy] = GENERATE_REF(table<std::string, std::string, std::string>({
      {"clock.mixed", instant(1'750'000'000'000'000'000), instant(300'000)},
      {"time.negative", begin(400'000, "a") + end(300'000), end(400'000) + begin(300'000, "a")},
      {"time.negative?", begin(300'000, "a") + begin(500'000, "b") + end(400'000) + end(600'000),
       begin(300'000, "a") + end(600'000) + begin(400'000, "b") + end(500'000)},
      {"span.overlap?", begin(150'000, "a") + end(300'000), begin(150'000, "a", "", 3) + end(300'000, 3)},
      {"span.unclosed", begin(300'000, "a"), by_service() + begin(300'000, "a")},
      {"span.unclosed?", by_service() + begin(50'000, "nap"), by_service() + end(50'000)},
      {"span.unclosed?", child, child + end(400'000, 7)},
      {"clock.causality", flow(300'000), flow(600'000)},
      {"trace.malformed", name + instant(5, integer(10, 2)), name + instant(5, integer(10, 1))},
      {"trace.malformed", name + packet(integer(13, 1)) + instant(5, integer(10, 1)),
       name + packet(integer(13, 1), 2) + instant(5, integer(10, 1))},
      {"trace.malformed", begin(5, "a", "", 7) + end(6, 7), begin(5, "a", "", 7) + end(6, 7) + track(7, "")},
      {"trace.malformed", packet(field(11, integer(9, 3))), event(5, integer(9, 3))},
      {"trace.malformed", counter("", integer(30, 1)), counter(field(8, ""), integer(30, -1))},
      {"trace.malformed", instant(5, integer(12, 1)), counter(of_time, real(44, 1.5))},
      {"time.negative", counter(of_thread, integer(30, -5)), counter(of_thread, integer(30, 0))},
      {"time.negative?", counter(of_time, integer(30, -5)), counter(field(8, integer(3, 3)), integer(30, -5))},
      {"number.sentinel", counter(of_time, integer(30, kMost)), instant(5, field(4, field(10, "id") + integer(3, -1)))},
      {"number.non-finite", counter(of_time, real(44, std::numeric_limits<double>::infinity())),
       instant(5, field(4, field(10, "loss") + real(5, std::numeric_limits<double>::quiet_NaN())))},
      {"trace.incomplete?", packet(integer(42, 1)), packet(integer(42, 1), 2)},
      {"trace.incomplete?", packet(field(35, field(1, integer(3, 2)))), packet(field(35, field(1, integer(2, 2))))},
      {"trace.incomplete?", instant(5, "", integer(13, 2)), instant(5, "", integer(13, 3))},
      {"check.partial?", packet(field(1, integer(1, 0))), packet(field(45, integer(8, 2)))},
      {"check.partial?", instant(5, "", integer(98, 4)), instant(5, "", integer(98, 0))},
  }));
  CAPTURE(rules, messages_of(check(nap() + faulty)), messages_of(check(nap() + healthy)));
  CHECK(rules_of(check(nap() + faulty)) == rules);
  CHECK(rules_of(check(nap() + healthy)).empty());
}

TEST_CASE("Perfetto: what its importer would drop is found, and its healthy twin is quiet") {
  const std::string cleared = packet(integer(13, 1));
  const auto with = [&](std::uint32_t table) { return cleared + packet(field(12, interned(table, 4, ""))); };
  const auto legacy = [](char phase, int on, const std::string& more) {
    return event(5, integer(11, on) + field(6, integer(2, phase) + more));
  };
  const auto mark_on = [](int on) { return event(5, integer(9, 3) + integer(11, on)); };
  const auto extras = [](int count) {
    std::string fields;
    for (int i = 0; i < count; ++i) fields += integer(31, 8) + integer(12, i);
    return track(8, field(8, "")) + instant(5, fields);
  };
  const auto at = [](int real) {
    return packet(field(6, reading(6, 0) + reading(1, 1000))) + instant(real, "", integer(58, 1));
  };
  const std::string names = field(12, interned(2, 1, "a"));
  const std::string mark = integer(8, 5) + field(11, integer(9, 3) + integer(11, kThread));
  const auto [rules, faulty, healthy] = GENERATE_REF(table<std::string, std::string, std::string>({
      {"trace.malformed", event(5, integer(11, kThread)), legacy('R', kThread, "")},
      {"trace.malformed", event(5, integer(9, 0) + field(6, integer(6, 1))), instant(5, field(6, integer(6, 1)))},
      {"trace.malformed?", event(5, integer(9, 77)), instant(5)},
      {"trace.malformed", field(1, mark), packet(mark)},
      {"trace.malformed", at(900), at(1000)},
      {"trace.malformed", track(7, integer(5, 99)) + mark_on(7), track(7, integer(5, 99)) + mark_on(7) + track(99, "")},
      {"trace.malformed", track(7, integer(5, 8)) + track(8, integer(5, 7)) + mark_on(7), track(7, integer(5, 99))},
      {"trace.malformed?", by_service() + track(7, integer(5, 99)) + mark_on(7), by_service()},
      {"trace.malformed", track(8, field(8, "")) + mark_on(8), track(8, "") + mark_on(8)},
      {"trace.malformed", track(8, field(8, "")) + begin(5, "a", "", 8) + end(6, 8), track(8, field(8, ""))},
      {"trace.malformed", packet(field(60, field(2, "lane"))), track(0, field(2, "lane"))},
      {"trace.malformed", track(7, field(4, integer(2, 9))), track(7, field(4, integer(1, 40) + integer(2, 9)))},
      {"trace.malformed", track(7, field(3, field(6, "app"))), track(7, field(3, integer(1, 9)))},
      {"trace.malformed?", track(7, "") + track(7, integer(5, 1)),
       track(7, "") + track(7, field(2, "lane")) + threads()},
      {"trace.malformed", legacy('n', kThread, ""), legacy('n', kThread, integer(6, 1))},
      {"trace.malformed", legacy('i', 1, ""), legacy('i', 1, integer(14, 2))},
      {"trace.malformed", extras(9), extras(8)},
      {"trace.malformed", packet(field(6, reading(6, 1) + reading(3, 1, integer(3, 1)))),
       packet(field(6, reading(6, 1) + reading(64, 1, integer(3, 1))))},
      {"trace.incomplete?", instant(5, integer(10, 1), names), cleared + instant(5, integer(10, 1), names)},
      {"trace.incomplete?", packet(names) + instant(5, integer(10, 1)), packet(names + integer(41, 1))},
      {"trace.incomplete?", legacy('X', 0, integer(3, 1)), cleared + threads() + legacy('X', 0, integer(3, 1))},
      {"trace.malformed?", with(7) + instant(5, integer(34, 4)), with(4) + instant(5, integer(34, 4))},
      {"trace.malformed?", with(4) + instant(5, integer(56, 4)), with(7) + instant(5, integer(56, 4))},
      {"trace.malformed?", instant(5, field(21, integer(2, 4))), with(20) + instant(5, field(21, integer(2, 4)))},
      {"link.flow?", instant(5, fixed(48, 1)) + instant(6, fixed(48, 2)), instant(5, fixed(48, 1))},
  }));
  CAPTURE(rules, messages_of(check(nap() + faulty)), messages_of(check(nap() + healthy)));
  CHECK(rules_of(check(nap() + faulty)) == rules);
  CHECK(rules_of(check(nap() + healthy)).empty());
}

TEST_CASE("Perfetto: a clock that is not built in needs a snapshot, also where it is the only one") {
  for (const int clock : {64, 200})
    CHECK(rules_of(check(threads() + instant(5, "", integer(58, clock)))) == "clock.mixed");
}

TEST_CASE("Perfetto: an offset of less than a clock's unit applies") {
  const auto snapshot = [](int unit) {
    return packet(field(6, reading(64, 5, integer(4, unit)) + reading(6, 5 * unit + 7)));
  };
  CHECK(starts_in(snapshot(1000) + threads() + instant(6, "", integer(58, 64))) == std::vector<std::int64_t>{6007});
  CHECK(starts_in(snapshot(10) + threads() + instant(4, "", integer(58, 64))) == std::vector<std::int64_t>{47});
}

TEST_CASE("Perfetto: slices nest by their times") {
  const std::string inner = R"({"expect": [{"event": "inner", "min": "10ns", "max": "10ns"}]})";
  CHECK(rules_of(check(threads() + begin(10, "outer") + begin(20, "inner") + end(90) + end(30), inner)).empty());
  CHECK(rules_of(check(threads() + begin(20, "inner") + begin(10, "outer") + end(30) + end(90), inner)).empty());
  CHECK(rules_of(check(threads() + begin(30, "next") + end(90) + begin(20, "inner") + end(30), inner)).empty());
}

TEST_CASE("Perfetto: track 0 is the sequence's thread to a legacy event, and a second uuid is a second thread") {
  const auto writer = [](int sequence, int tid, const std::string& fields) {
    return packet(integer(13, 1) + field(60, integer(1, sequence) + field(4, integer(1, 7) + integer(2, tid))),
                  sequence) +
           packet(integer(8, sequence * 10'000) + field(11, fields), sequence);
  };
  const auto tids_in = [](const std::string& bytes) {
    const Document document = read_document(memory_source(bytes, ""));
    std::string tids;
    for (const Event& event : document.trace->events)
      tids += event.timed ? document.trace->tracks[event.track].tid + ";" : "";
    return tids;
  };
  const std::string legacy = integer(11, 0) + field(6, integer(2, 'X') + integer(3, 30));
  CHECK(tids_in(writer(1, 8, legacy) + writer(2, 9, legacy)) == "8;9;");
  CHECK(tids_in(writer(1, 8, legacy) + writer(2, 8, legacy)) == "8;8 #2;");
  CHECK(rules_of(check(writer(1, 8, legacy) + writer(2, 8, legacy))).empty());
  CHECK(tids_in(writer(1, 8, integer(9, 3) + integer(11, 0)) + writer(2, 8, integer(9, 3))) == "#0;8 #2;");
}

TEST_CASE("Perfetto: extra counter values are readings of their tracks") {
  const Project project;
  project.write("sdk", sdk_trace());
  project.write("reals",
                threads() + track(8, field(2, "load") + field(8, "")) + instant(5, integer(45, 8) + real(46, 0.5)));
  const std::string query = "query --format csv 'SELECT name, value FROM counters' ";
  CHECK_HAS(project.tracegold(query + "sdk").printed, "thread_time,70000\nheap,64\nthread_time,74000\n");
  CHECK_HAS(project.tracegold(query + "reals").printed, "load,0.5\n");
}

TEST_CASE("Perfetto: a timestamp of -1 is a sentinel") {
  CHECK_HAS(rules_of(check(nap() + instant(-1))), "number.sentinel");
}

TEST_CASE("Perfetto: a track that the recording cut is still paired by time") {
  const std::string trace = by_service() + threads() + end(400) + begin(300, "a") + begin(500, "open");
  CHECK(rules_of(check(trace, R"({"expect": [{"event": "a", "min": "100ns", "max": "100ns"}]})")).empty());
}

TEST_CASE("Perfetto: an ended flow sets its id free") {
  const auto hop = [](std::int64_t at) { return instant(at, fixed(47, 7)) + instant(at + 50'000, fixed(48, 7)); };
  CHECK(read_document(memory_source(threads() + hop(900'000) + hop(0), "")).trace->span_flows.size() == 2);
  CHECK(rules_of(check(threads() + hop(900'000) + hop(0))).empty());
}

TEST_CASE("Perfetto: legacy events count from their thread's descriptor, and keep their phases") {
  const auto legacy = [](int delta, char phase, const std::string& more) {
    return packet(field(11, integer(1, delta) + field(23, "a") + field(6, integer(2, phase) + more)));
  };
  const auto trace = [&](int duration, int id) {
    return packet(integer(13, 1) + field(44, integer(1, 4) + integer(2, 5) + integer(6, 100))) +
           legacy(1, 'X', integer(3, duration)) + legacy(2, 'b', integer(6, 1)) + legacy(3, 'e', integer(6, id));
  };
  CHECK(starts_in(trace(9, 1)) == std::vector<std::int64_t>{101'000, 103'000, 106'000});
  CHECK(rules_of(check(trace(9, 1))).empty());
  CHECK(rules_of(check(trace(-9, 1))) == "time.negative");
  CHECK(rules_of(check(trace(9, 2))) == "span.unclosed?");
}

TEST_CASE("Perfetto: damage is given with its offset") {
  const std::string whole = compressed(end(5));
  const std::string damage = GENERATE_REF(end(5).substr(0, 1), end(5).substr(0, 5), field(2, "x"), event(5, "\x0F"),
                                          whole.substr(0, whole.size() - 1) + "?", compressed(whole),
                                          compressed(end(5).substr(0, 5)), field(1, field(50, "\x78\x9C")));
  const Findings findings = check(nap() + damage);
  REQUIRE(rules_of(findings) == "file.malformed");
  CHECK(findings[0].place.path == "byte " + std::to_string(nap().size()));
}

TEST_CASE("Perfetto: input past a limit is refused") {
  const auto outcome = [](const std::string& bytes, const Limits& limits) {
    return rules_of(stop_of([&] { read_document(memory_source(bytes, "", limits)); }));
  };
  const std::string large = packet(field(36, std::string(50'000, 'x')));
  std::string deep;
  for (int i = 0; i < 30; ++i) deep = field(12, deep);
  CHECK(outcome(nap(), {.events = 4}) == "input.limit");
  CHECK(outcome(nap(), {.events = 5}).empty());
  CHECK(outcome(nap() + large, {.document_bytes = 40'000}) == "input.limit");
  CHECK(outcome(compressed(large), {.document_bytes = 40'000}) == "input.limit");
  CHECK(outcome(compressed(large) + compressed(large), {.trace_bytes = 90'000}) == "input.limit");
  CHECK(outcome(large + large + compressed(large), {.document_bytes = 60'000}).empty());
  CHECK(outcome(threads() + instant(5, field(4, deep)), {.depth = 20}) == "input.limit");
}

TEST_CASE("Perfetto: new writes a case for a trace, and audit credits no rule with what it did not see") {
  const Project project;
  const auto trace = [](int shift) {
    return threads() + begin(500'000 + shift, "post", fixed(47, 7)) + end(510'000) +
           begin(600'000, "run", fixed(48, 7), 3) + end(700'000, 3);
  };
  project.write("trace", trace(0));
  const std::string copy = "cp " + (project.path() / "trace").string() + " out.pftrace";
  CHECK_HAS(project.tracegold("new copied -- " + copy).printed, "out.pftrace (perfetto)");
  CHECK(project.tracegold("run copied").status == 0);
  CHECK_HAS(project.tracegold("audit copied").printed, "caught a lost event (golden)");
  project.write("trace", trace(1));
  CHECK_HAS(project.tracegold("run copied").printed, "diff.value");
}

TEST_CASE("Perfetto: other protobufs that start with a repeated field 1 are not taken") {
  const std::string pprof = field(1, integer(1, 1) + integer(2, 2)) + field(6, "") + integer(10, 5);
  const std::string xspace = field(1, field(2, "/host:CPU") + field(3, integer(10, 2)));
  const auto perfetto = std::ranges::find(formats(), "perfetto", &Format::name);
  for (const std::string& bytes : {pprof, xspace, std::string("\nP\1 and then text")})
    CHECK(perfetto->recognise({memory_source(bytes, ""), "", bytes, bytes, true}) == Confidence::none);
  CHECK(rules_of(check(threads())) == "trace.empty");
}

}  // namespace
}  // namespace tracegold::testing
