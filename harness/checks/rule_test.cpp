#include "checks/rule.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>
#include <sstream>

#include "base/text/strings.hpp"
#include "bench/training_trace.hpp"
#include "input/json/json.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string healthy_trace(std::uint64_t seed) {
  std::ostringstream out;
  write_training_trace(out, {1, seed});
  return out.str();
}

Time time_in(const Value& event, const char* key) { return parse_time(member(event, key).text, Unit::us).value(); }
void set_time(Value& event, const char* key, Time time) { find(event, key)->text = spell_in(time, Unit::us); }

struct Fault {
  std::string rule;
  std::string event;  // the name, or the start of it
  std::function<void(Value&)> plant;
};

const std::vector<Fault> kFaults{
    {"clock.mixed",
     "aten::", [](Value& event) { set_time(event, "ts", time_in(event, "ts") + kSecond * 1'727'743'122); }},
    {"clock.mixed", "cudaLaunch", [](Value& event) { set_time(event, "ts", time_in(event, "ts") / 1000); }},
    {"clock.mixed", "void", [](Value& event) { set_time(event, "ts", time_in(event, "ts") * 1000); }},
    {"clock.mixed", "aten::", [](Value& event) { set_time(event, "ts", time_in(event, "ts") - kMillisecond * 50); }},
    {"clock.causality", "ampere", [](Value& event) { set_time(event, "ts", time_in(event, "ts") - kMillisecond * 3); }},
    {"clock.causality", "void", [](Value& event) { set_time(event, "dur", kMillisecond * 20); }},
    {"time.negative", "", [](Value& event) { set_time(event, "dur", Time{} - kNanosecond); }},
    {"number.sentinel", "", [](Value& event) { find(event, "dur")->text = "18446744073709551.615"; }},
    {"number.non-finite", "", [](Value& event) { find(event, "dur")->text = "NaN"; }},
    {"span.overlap", "aten::addmm",
     [](Value& event) { set_time(event, "dur", time_in(event, "dur") + kNanosecond * 1500); }},
    {"span.unclosed", "aten::", [](Value& event) { find(event, "ph")->text = "B"; }},
    {"json.duplicate-key", "", [](Value& event) { add(event, "tid", make_number("1")); }},
    {"json.encoding",
     "aten::", [](Value& event) { find(event, "name")->text = member(event, "name").text.str() + "<stray>"; }},
};

TEST_CASE("each trace fault is found wherever it is planted") {
  const std::uint64_t seed = GENERATE(range(1U, 9U));
  std::mt19937_64 random(seed);
  const Value healthy = read_json(memory_source(healthy_trace(seed), "")).root;
  for (const Fault& fault : kFaults) {
    Value trace = healthy;
    std::vector<Value>& events = find(trace, "traceEvents")->items;
    size_t index = 0;
    do {
      index = random() % events.size();
    } while (find(events[index], "dur") == nullptr || !member(events[index], "name").text.starts_with(fault.event));
    fault.plant(events[index]);

    const Findings findings = check(replace_all(to_json(trace), "<stray>", "\xE9"));
    INFO(fault.rule << " at " << index << " under seed " << seed << "\n" << messages_of(findings));
    CHECK(std::ranges::any_of(findings, [&](const Finding& finding) {
      return id_of(finding.rule) == fault.rule && finding.severity == Severity::error &&
             (finding.place.path + "/").starts_with(fmt::format("/traceEvents/{}/", index));
    }));
  }
}

TEST_CASE("generated healthy traces give no finding") {
  const std::uint64_t seed = GENERATE(range(100U, 130U));
  const Inspected trace = inspected(healthy_trace(seed));
  CHECK(messages_of(trace.findings).empty());
  CHECK(trace.inspection.coverage.at("clock.causality") == 240);
}

// Rounded to any number of decimals, and perhaps cut to its top rows.
std::string healthy_table(std::mt19937_64& random) {
  std::vector<std::vector<double>> operations(2 + random() % 12);
  const auto sum = [](const std::vector<double>& calls) { return std::accumulate(calls.begin(), calls.end(), 0.0); };
  double total = 0;
  for (std::vector<double>& calls : operations) {
    const double size = std::pow(10.0, static_cast<double>(random() % 7) - 3);
    calls.resize(1 + random() % 40);
    for (double& call : calls) call = size * static_cast<double>(1 + random() % 1'000'000) / 1000;
    total += sum(calls);
  }
  std::ranges::sort(operations, std::greater{}, sum);
  operations.resize(1 + random() % operations.size());

  const auto decimals = static_cast<int>(random() % 7);
  std::string table = "Name,Calls,Total (ms),Avg (ms),Min (ms),Max (ms),Share (%),Cumulative (%)\n";
  double running = 0;
  for (const std::vector<double>& calls : operations) {
    table += fmt::format("op{},{}", table.size(), calls.size());
    running += sum(calls);
    for (const double cell : {sum(calls), sum(calls) / static_cast<double>(calls.size()), std::ranges::min(calls),
                              std::ranges::max(calls), 100 * sum(calls) / total, 100 * running / total}) {
      table += fmt::format(",{:.{}f}", cell, decimals);
    }
    table += "\n";
  }
  return table;
}

TEST_CASE("generated healthy tables give no finding") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::string text = healthy_table(random);
    const Inspected table = inspected(text);
    INFO(text << messages_of(table.findings));
    REQUIRE(table.findings.empty());
    REQUIRE(table.inspection.coverage.contains("table.arithmetic"));
  }
}

TEST_CASE("a fault in every event is one short finding") {
  const Findings findings = check(replace_all(healthy_trace(1), "\"dur\": ", "\"dur\": -"));
  CHECK_HAS(messages_of(findings), "483 of 483 durations are below zero");
  CHECK(messages_of(findings).size() < 2000);
}

}  // namespace
}  // namespace tracegold::testing
