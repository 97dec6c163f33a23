#include "testing/outputs.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "base/text/strings.hpp"
#include "golden/stored/door.hpp"
#include "judge/policy.hpp"

namespace tracegold::testing {

std::string span(std::string_view name, std::string_view start, std::string_view duration, std::string_view more) {
  return fmt::format(R"({{"ph": "X", "name": {}, "pid": 1, {}"ts": {}, "dur": {}{}{}}})", json_string(name),
                     contains(more, "\"tid\"") ? "" : "\"tid\": 1, ", start, duration, more.empty() ? "" : ", ", more);
}

std::string trace_of(const std::vector<std::string>& events) {
  return fmt::format("{{\"traceEvents\": [\n{}\n]}}\n", join(events, ",\n"));
}

std::string kineto_trace_of(const std::vector<std::string>& events) {
  return R"({"schemaVersion": 1, "deviceProperties": [], )" + trace_of(events).substr(1);
}

Output output_with(const std::string& settings) {
  const std::string text = fmt::format(R"({{"run": ["true"], "outputs": {{"output": {}}}}})", settings);
  return parse_case(memory_source(text, std::string(kCaseFile)), "", "test").outputs.at(0);
}

Inspected inspected(const std::string& bytes, const std::string& settings, const std::optional<RunWindow>& run) {
  const Output output = output_with(settings);
  const auto open = [&] { return memory_source(bytes, "output"); };
  Inspected result = inspect("output", open, output, {.window = run, .seed = 1});
  switch_off(output, {&result, 1}, result.findings);
  return result;
}

Findings check(const std::string& bytes, const std::string& settings, const std::optional<RunWindow>& run) {
  return inspected(bytes, settings, run).findings;
}

Findings check_by(Rule rule, const std::string& bytes, const std::string& settings,
                  const std::optional<RunWindow>& run) {
  Inspected output = inspected(bytes, settings, run);
  if (!output.inspection.coverage.contains(id_of(rule))) throw std::logic_error(id_of(rule) + " looked at nothing");
  return std::move(output.findings);
}

Findings check_together(const std::vector<std::string>& outputs) {
  std::vector<Inspected> all;
  Findings findings;
  for (const std::string& bytes : outputs) {
    all.push_back(inspect(fmt::format("output{}", all.size()), [&] { return memory_source(bytes, "output"); }, {}));
    append(findings, all.back().findings);
  }
  append(findings, inspect_together(all, std::vector<Thresholds>(all.size()), true));
  return findings;
}

std::string golden_of(const std::string& bytes, const std::string& settings) {
  return write_form(read_form(memory_source(bytes, "output"), output_with(settings)));
}

Findings diff(const std::string& expected, const std::string& actual, const std::string& settings) {
  const Output output = output_with(settings);
  const Form form = read_form(memory_source(actual, "output"), output);
  return compare_forms(open_golden(memory_source(golden_of(expected, settings), "golden"), form, output).form, form,
                       output.leeway);
}

std::string rules_of(const Findings& findings) {
  std::vector<std::string> ids;
  for (const Finding& finding : findings)
    ids.push_back(id_of(finding.rule) + (finding.severity == Severity::warning ? "?" : ""));
  return join(ids, " ");
}

std::string messages_of(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += fmt::format("{}:{} {}\n", finding.place.path, finding.place.line, finding.message);
  return text;
}

Findings stop_of(const std::function<void()>& work) {
  Findings findings;
  attempt(findings, "", work);
  return findings;
}

std::string edited(const std::string& text, std::string_view from, std::string_view to) {
  if (!contains(text, from)) throw std::logic_error(fmt::format("the text has no {}", from));
  return std::string(text).replace(text.find(from), from.size(), to);
}

std::string gzipped(const std::string& bytes) {
  constexpr int kGzipHeader = 16;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipHeader, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace tracegold::testing
