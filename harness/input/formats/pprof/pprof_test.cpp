#include "testing/pprof.hpp"

#include "golden/form.hpp"
#include "golden/stored/door.hpp"
#include "input/formats/format.hpp"
#include "model/stacks/stacks.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

using namespace wire;

CallGraph graph_of(const std::string& bytes) { return read_document(memory_source(bytes, "")).calls.value(); }

std::string words_of(std::initializer_list<char> values, size_t width = 8) {
  std::string bytes;
  for (const char value : values) bytes.append(1, value).append(width - 1, '\0');
  return bytes;
}

TEST_CASE("pprof: stacks have their inlined calls, packed or not, gzipped or not") {
  const std::string unpacked = pprof_sample({2, 1}, {3, 30'000'000}) +
                               field(2, integer(1, 3) + integer(1, 1) + integer(2, 1) + integer(2, 10'000'000));
  for (const std::string& bytes : {pprof_of(), gzipped(pprof_of()), pprof_of(unpacked)}) {
    const Inspected result = inspected(bytes);
    CHECK(result.findings.empty());
    const StackTotals totals = totals_of(result.profile.value(), 1);
    CHECK(totals.samples == 4);
    CHECK(totals.functions.at("main").inclusive == whole_weight(40'000'000));
    CHECK(totals.functions.at("light").self == Weight{});
    CHECK(totals.functions.at("leaf").self == whole_weight(10'000'000));
    CHECK(diff(pprof_of(), bytes).empty());
  }
}

TEST_CASE("pprof: the period says how weights were counted") {
  const CallGraph cpu = graph_of(pprof_of() + integer(9, 5000) + integer(10, 7000));
  CHECK(cpu.main_measure == 1);
  CHECK(cpu.measures[1].kind.counting == Counting::sampled);
  CHECK(cpu.measures[1].kind.period == whole_weight(10'000'000));
  CHECK(cpu.wall_start == kMicrosecond * 5);
  CHECK(cpu.duration == kMicrosecond * 7);
  CHECK(graph_of(pprof_of() + integer(14, 1)).main_measure == 0);

  const std::string heap = edited(edited(pprof_of(), field(6, "nanoseconds"), field(6, "bytes")), "samples", "objects");
  CHECK(graph_of(heap).measures[0].kind.counting == Counting::sampled);
  CHECK(graph_of(edited(heap, integer(12, 10'000'000), integer(12, 1))).measures[0].kind.counting == Counting::exact);
}

TEST_CASE("pprof: a profile is recognised whichever field comes first") {
  std::string samples;
  std::string strings;
  for (int i = 0; i < 600; ++i) {
    samples += pprof_samples();
    strings += field(6, i == 0 ? "" : "name" + std::to_string(i));
  }
  CHECK(read_document(memory_source(samples + pprof_of(), "")).format == "pprof");
  CHECK(read_document(memory_source(strings + pprof_of(), "")).format == "pprof");
  for (const std::uint32_t list : {3U, 5U}) {
    std::string entries;
    for (int id = 10; id < 2000; ++id) entries += field(list, integer(1, id));
    CHECK(read_document(memory_source(entries + pprof_of(), "")).format == "pprof");
  }
  CHECK(rules_of(check(field(1, integer(1, 1) + integer(2, 2)))) == "input.unsupported");
}

TEST_CASE("pprof: sample types are read as pprof reads them") {
  const auto [spelling, unit] = GENERATE(table<std::string, Unit>({{"Nanosecond", Unit::ns},
                                                                   {"MS", Unit::ms},
                                                                   {"byte", Unit::byte},
                                                                   {"kB", Unit::kilobyte},
                                                                   {"frames", Unit::none}}));
  CHECK(graph_of(edited(pprof_of(), field(6, "nanoseconds"), field(6, spelling))).measures[1].kind.unit == unit);

  const std::string second_type = field(1, integer(1, 3) + integer(2, 4));
  CHECK(graph_of(edited(pprof_of(), second_type, field(1, integer(1, 1))) + integer(14, 1)).main_measure == 0);
  const std::string unnamed = edited(pprof_of(), field(1, integer(1, 1) + integer(2, 2)), field(1, ""));
  CHECK(graph_of(unnamed).main_measure == 1);
  CHECK(check(edited(unnamed, second_type, field(1, ""))).empty());
}

TEST_CASE("pprof: what pprof itself rejects is a finding") {
  const auto [more, rule, said] = GENERATE(table<std::string, std::string, std::string>({
      {pprof_sample({9, 1}, {1, 10'000'000}), "stack.reference", "/sample/2 names location 9"},
      {field(4, integer(1, 4) + field(4, integer(1, 9))), "stack.reference", "names function 9"},
      {field(3, integer(1, 1)) + field(4, integer(1, 4) + integer(2, 2)), "stack.reference", "names mapping 2"},
      {field(5, integer(1, 5) + integer(2, 99)), "stack.reference", "names string 99"},
      {pprof_sample({1}, {1, 10'000'000}, field(3, integer(1, 99))), "stack.reference", "names string 99"},
      {field(5, integer(1, 4)), "stack.reference", "/function/4 has the id 4"},
      {field(4, integer(3, 64)), "stack.reference", "/location/3 has the id 0"},
      {pprof_sample({1}, {1}), "stack.length", "/sample/2 has 1 value"},
      {pprof_samples().substr(0, 5), "file.malformed", "cut short"},
  }));
  const Findings findings = check(pprof_of() + more);
  CHECK(rules_of(findings) == rule);
  CHECK_HAS(messages_of(findings), said);
}

TEST_CASE("pprof: code without symbols goes by its binary") {
  const std::string unnamed = field(6, "/lib/libz.so") + field(3, integer(1, 1) + integer(5, 9)) +
                              field(4, integer(1, 4) + integer(2, 1) + integer(3, 64));
  const Inspected result = inspected(pprof_of(pprof_sample({4, 1}, {1, 10'000'000})) + unnamed);
  CHECK(result.findings.empty());
  CHECK(totals_of(result.profile.value(), 0).functions.at("[libz.so]").self == whole_weight(1));
}

TEST_CASE("pprof: a difference has negative values, but samples do not take negative time") {
  CHECK(check(pprof_of() + pprof_sample({1}, {-2, -20'000'000})).empty());
  CHECK(rules_of(check(pprof_of() + pprof_sample({1}, {2, -20'000'000}))) == "time.negative");
  CHECK(check(pprof_of() + field(6, "pprof::base") + pprof_sample({1}, {2, -5}, field(3, integer(1, 9)))).empty());
}

TEST_CASE("pprof: an exact golden names a sample by its stack, and a mask reaches into it") {
  const std::string slower = edited(pprof_of(), packed(2, {3, 30'000'000}), packed(2, {4, 40'000'000}));
  CHECK_HAS(golden_of(pprof_of()), "main;light;leaf");
  CHECK_HAS(rules_of(diff(pprof_of(), slower)), "diff.value");
  CHECK(diff(pprof_of(), slower, R"({"mask": ["value"]})").empty());
}

TEST_CASE("pprof: the exact golden keeps its samples under scripted clocks") {
  Leeway leeway;
  leeway.tick = kMicrosecond;
  CHECK_HAS(write_form({.exact = exact_form(inspected(pprof_of()).profile.value(), leeway)}), "main;light;leaf");
}

TEST_CASE("pprof, gperftools and callgrind files are refused past a limit") {
  const std::string legacy = words_of({0, 3, 0, 100, 0, 1, 2, 7, 8, 1, 1, 9, 0, 1, 0});
  const auto stop = [](const std::string& bytes, const Limits& limits) {
    return rules_of(stop_of([&] { read_document(memory_source(bytes, "", limits)); }));
  };
  for (const std::string& bytes : {pprof_of(), legacy, std::string(kCallgrind)}) {
    CHECK(stop(bytes, {}).empty());
    CHECK(stop(bytes, {.events = 1}) == "input.limit");
    CHECK(stop(bytes, {.document_bytes = 50}) == "input.limit");
    if (bytes != kCallgrind) CHECK(stop(bytes, {.depth = 1}) == "input.limit");
  }
}

TEST_CASE("gperftools: words of either width, up to a trailer") {
  for (const size_t width : {4U, 8U}) {
    const std::string stacks = words_of({0, 3, 0, 100, 0, 3, 2, 0x12, 0x70}, width);
    const Inspected result = inspected(stacks + words_of({0, 1, 0}, width) + "10-20 r-xp 0 00:00 5 /bin/demo\n");
    CHECK(result.findings.empty());
    const StackTotals totals = totals_of(result.profile.value(), 1);
    CHECK(totals.functions.at("[demo]").self == whole_weight(300));
    CHECK(totals.functions.at("<unknown>").self == Weight{});
    CHECK_HAS(messages_of(check(stacks)), "cut short");
  }
}

TEST_CASE("pprof: inlined calls and sample types cannot multiply without end") {
  // A location with two inlined calls.
  const std::string inlining =
      field(4, integer(1, 4) + field(4, integer(1, 1)) + field(4, integer(1, 2)) + field(4, integer(1, 3)));
  const auto stop = [&](const std::string& more) {
    return rules_of(stop_of([&] { read_document(memory_source(pprof_of() + inlining + more, "", {.depth = 4})); }));
  };
  CHECK(stop(pprof_sample({4, 4}, {1, 1})).empty());
  CHECK(stop(pprof_sample({4, 4, 4}, {1, 1})) == "input.limit");
  std::string types;
  for (int i = 2; i < 256; ++i) types += field(1, integer(1, 1));
  CHECK(stop(types).empty());
  CHECK(stop(types + field(1, integer(1, 1))) == "input.unsupported");
}

}  // namespace
}  // namespace tracegold::testing
