#include "fuzz/targets.hpp"

#include <cstdlib>
#include <utility>

#include "base/numbers/equality.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "golden/comparison.hpp"
#include "input/json/json.hpp"
#include "judge/inspection.hpp"
#include "report/reporters.hpp"

namespace tracegold {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

void report_all(Findings findings) {
  const Report report{"check", {{"input", std::move(findings)}}};
  for (const std::string& text :
       {json_report(report), html_report(report), junit_report(report), github_annotations(report, "")}) {
    require(find_invalid_utf8(text) == std::string::npos && !contains(text, "\x1B"), "a report is plain UTF-8");
  }
}

// Everything that a case does with an output. Else `update` could write a golden that `run` then rejects.
void exercise(const std::string& bytes, const std::string& name, const Output& output = {.golden = GoldenKind::shape}) {
  const Inspected inspected = inspect(name, [&] { return memory_source(bytes, name); }, output, {RunWindow{}});
  report_all(inspected.findings);
  if (!inspected.profile || !faults_of(*inspected.profile).empty()) return;
  for (const GoldenKind kind : {GoldenKind::shape, GoldenKind::exact}) {
    Output settings = output;
    settings.golden = kind;
    Findings stops;
    attempt(stops, "", [&] {
      const Form form = read_form(memory_source(bytes, name), settings);
      const Findings differences = prove_golden(memory_source(write_form(form, Owner::a_case), ""), form, settings);
      if (!differences.empty()) throw std::logic_error("an output equals its own golden: " + differences[0].message);
    });
  }
}

// Small blocks send even a short trace through the parallel reader.
void compare_trace_readers(const std::string& bytes) {
  // How many events come before damage shows depends on how far a reader looks ahead.
  if (Findings damage; !attempt(damage, "", [&] { verify_compression(memory_source(bytes, "")); })) return;
  const auto read_with = [&](size_t block_bytes) {
    std::string seen;
    Findings findings;
    const EventSink sink = [&](const RawEvent& event) {
      seen.append(to_json(unflatten(event.value))).append(std::to_string(event.line));
    };
    attempt(findings, "", [&] { findings = read_json(memory_source(bytes, ""), {sink, false, block_bytes}).faults; });
    for (const Finding& finding : findings) seen.append(id_of(finding.rule)).append(finding.place.path);
    return seen;
  };
  require(read_with(200) == read_with(1 << 20), "both readers of events see the same");
}

void fuzz_number(const std::string& bytes) {
  const std::vector<std::string_view> texts = split(bytes, ' ');
  const auto first = parse_amount(texts.front());
  const auto second = parse_amount(texts.back());
  require(parse_time(texts.front(), Unit::us).has_value() == parse_decimal(texts.front()).has_value(),
          "every decimal is a time");
  if (!first || !second) return;
  const Decimal& a = first->number;
  const Decimal& b = second->number;
  if (first->unit == Unit::none)
    require(parse_time(texts.front(), Unit::us).value_or(to_time(a, Unit::us)) == to_time(a, Unit::us),
            "both ways to a time agree");
  require(same_number(a, b) == same_number(b, a), "equality is symmetric");
  require(compare(a, b) != 0 || same_number(a, b), "equal values are the same number");
  require(!same_number(a, b) || to_double(a) == to_double(b), "the same number is the same double");
  // A delta has as many digits as its exponents are apart, so the readers refuse larger ones.
  const auto is_within_limit = [](const Decimal& number) {
    return std::cmp_less_equal(std::abs(number.last_place), Limits{}.exponent);
  };
  if (is_within_limit(a) && is_within_limit(b))
    require(subtract(a, b).digits.empty() == (compare(a, b) == 0), "only equal values have no delta");
  if (const auto again = parse_decimal(to_string(a))) require(compare(*again, a) == 0, "a spelling keeps the value");
}

void fuzz_case(const std::string& bytes) {
  Findings findings;
  attempt(findings, "", [&] {
    for (const Output& output : parse_case(memory_source(bytes, ""), "", "").outputs) {
      require(!contains(golden_name(output), "/") && !golden_name(output).starts_with('.'),
              "a golden stays in its folder");
      exercise(R"([{"ph": "X", "name": "nap", "cat": "op", "ts": 1, "dur": 2, "args": {"step": 1}}])", "", output);
      exercise("Name  Calls  Total (us)\nnap   3      60.5\n\nSession (us): 70\n", "", output);
      exercise(R"({"total_us": 3, "ops": [{"name": "nap", "calls": 1, "self_us": 2.5}]})", "", output);
    }
  });
  report_all(findings);
}

}  // namespace

void fuzz(std::string_view target, const std::string& bytes) {
  if (target == "table") return exercise(bytes, "table.txt");
  if (target == "folded") return exercise(bytes, "stacks.folded");
  if (target == "speedscope" || target == "v8" || target == "samplers") return exercise(bytes, "profile.json");
  if (target == "csv") return exercise(bytes, "table.csv");
  if (target == "protobuf") return exercise(bytes, "profile.pb");
  if (target == "pprof") return exercise(bytes, "cpu.pprof");
  if (target == "callgrind") return exercise(bytes, "callgrind.out");
  if (target == "perf-script" || target == "pstats" || target == "massif" || target == "dhat" || target == "rprof")
    return exercise(bytes, "profile.out");
  if (target == "perfetto") return exercise(bytes, "trace.pftrace");
  if (target == "otlp" || target == "jaeger" || target == "zipkin") return exercise(bytes, "spans.json");
  if (target == "otlp-protobuf") return exercise(bytes, "spans.binpb");
  if (target == "json-lines") return exercise(bytes, "records.jsonl");
  if (target == "sqlite") return exercise(bytes, "trace.sqlite");
  if (target == "execution-trace") return exercise(bytes, "operators.json");
  if (target == "number") return fuzz_number(bytes);
  if (target == "case") return fuzz_case(bytes);
  require(target == "trace", "the target exists");
  exercise(bytes, "trace.json");
  compare_trace_readers(bytes);
}

}  // namespace tracegold
