#include "case/case_truth.hpp"

#include <cmath>
#include <filesystem>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

std::optional<double> true_amount(const CaseField& record, std::string_view key) {
  const std::optional<CaseField> field = record[key];
  if (!field) return std::nullopt;
  const double amount = field->is(Kind::number) ? std::strtod(field->text_or_number().c_str(), nullptr) : -1;
  constexpr double kMostBytesOrSeconds = 1e18;
  if (std::isnan(amount) || amount < 0 || amount >= kMostBytesOrSeconds)
    field->fail("This must be a number of at least 0.");
  return amount;
}

TruthRecord truth_record(const CaseField& field) {
  field.allow({"name", "callers", "thread", "calls", "wall", "cpu", "asleep", "bytes"});
  const std::optional<CaseField> name = field["name"];
  if (!name) field.fail("A record needs the function's \"name\".");
  TruthRecord record{name->name()};
  if (const auto callers = field["callers"]) {
    record.callers.emplace();
    for (const CaseField& caller : callers->elements()) record.callers->push_back(caller.name());
  }
  if (const auto thread = field["thread"]) record.thread = thread->text();
  if (const auto calls = field["calls"]) record.calls = static_cast<double>(calls->whole_number());
  const std::optional<double> wall = true_amount(field, "wall");
  const std::optional<double> asleep = true_amount(field, "asleep");
  record.amounts = {wall, true_amount(field, "cpu"),
                    wall && asleep ? std::optional(std::max(*wall - *asleep, 0.0)) : std::nullopt,
                    true_amount(field, "bytes")};
  return record;
}

}  // namespace

TruthSettings read_truth_settings(const CaseField& field) {
  TruthSettings settings{.line = field.line()};
  if (!field.is(Kind::string)) {
    field.allow({"file", "measure", "sampled", "depth"});
    if (!field["file"]) field.fail(R"("truth" needs the "file" that the scenario writes.)");
    if (const auto measure = field["measure"])
      settings.basis = std::array{Basis::wall, Basis::cpu, Basis::bytes}.at(measure->choice({"wall", "cpu", "memory"}));
    if (const auto sampled = field["sampled"]) settings.sampled = sampled->flag();
    if (const auto depth = field["depth"]) settings.depth = depth->whole_number();
  }
  settings.file = (field.is(Kind::string) ? field : *field["file"]).name();
  const std::filesystem::path path = std::filesystem::path(settings.file).lexically_normal();
  if (path.is_absolute() || *path.begin() == "..")
    field.fail("The truth must be inside the scenario's working directory.");
  return settings;
}

Truth read_truth(const Source& source) {
  const std::string text = read_all(source);
  Truth truth;
  std::uint32_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).empty() || trim(line) == kByteOrderMark) continue;
    try {
      const JsonDocument record = read_json(memory_source(std::string(line), source.name, source.limits));
      if (!record.faults.empty()) throw Stop(record.faults.front());
      truth.push_back(truth_record(CaseField(record.root, "")));
    } catch (const Stop& stop) {
      if (stop.finding().rule == Rule::input_limit || stop.finding().rule == Rule::input_interrupted) throw;
      throw Stop(Rule::case_invalid, {stop.finding().place.path, number},
                 stop.finding().message + "\nA truth has one JSON object on each line.", source.name);
    }
  }
  if (truth.empty())
    throw Stop(Rule::case_invalid, {}, "The truth has no record, so any output would agree with it.", source.name);
  return truth;
}

}  // namespace tracegold
