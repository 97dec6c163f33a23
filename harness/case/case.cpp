#include "case/case.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case_output.hpp"
#include "case/case_queries.hpp"
#include "case/case_truth.hpp"
#include "case/case_variants.hpp"
#include "input/io/decompressor.hpp"
#include "input/json/json.hpp"
#include "run/process/clock_script.hpp"

namespace tracegold {
namespace {

constexpr Time kLongestTimeout = kDay * 365;  // so that a deadline fits 64 bits of nanoseconds

Arguments read_command(const CaseField& field) {
  if (field.is(Kind::string))
    field.fail(R"(A command is a list of arguments, such as ["python3", "scenario.py"]. No shell reads it.)");
  Arguments arguments = field.texts();
  if (arguments.empty() || arguments[0].empty()) field.fail("A command needs at least its program.");
  return arguments;
}

std::vector<Arguments> read_commands(const CaseField& run) {
  if (!run.is(Kind::array) || run.elements().empty() || !run.elements()[0].is(Kind::array)) return {read_command(run)};
  std::vector<Arguments> commands;
  for (const CaseField& command : run.elements()) commands.push_back(read_command(command));
  return commands;
}

Requirement read_requirement(const CaseField& field) {
  field.allow({"program", "probe", "prints", "remedy"});
  if (field["program"].has_value() == field["probe"].has_value())
    field.fail("A requirement needs either \"program\" or \"probe\".");
  if (field["prints"] && !field["probe"]) field.fail("\"prints\" goes with \"probe\".");
  Requirement requirement{.line = field.line()};
  if (const auto program = field["program"]) requirement.program = program->name();
  if (const auto probe = field["probe"]) requirement.probe = read_command(*probe);
  if (const auto prints = field["prints"]) requirement.prints = prints->pattern();
  if (const auto remedy = field["remedy"]) requirement.remedy = remedy->text();
  return requirement;
}

Case::Same read_same(const CaseField& field, const std::vector<Output>& outputs) {
  std::vector<std::string> names;
  names.reserve(outputs.size());
  for (const Output& output : outputs) names.push_back(output.name);
  const std::vector<CaseField> pair = field.is(Kind::array) ? field.elements() : std::vector<CaseField>{};
  if (pair.size() != 2) field.fail(R"("same" is a list of pairs of outputs, such as [["before.txt", "after.txt"]].)");
  const Output& first = outputs[pair[0].choice(names)];
  const Output& second = outputs[pair[1].choice(names)];
  if (&first == &second) field.fail("An output is always equal to itself.");
  if (first.files > 0 || second.files > 0)
    field.fail(R"("same" compares two files, so neither output can have "files".)");
  return {first.name, second.name};
}

void read_outputs(const CaseField& root, Case& parsed) {
  Output defaults;
  read_rule_settings(root, defaults);
  if (parsed.scripted) defaults.leeway.tick = kNanosecond * kTickNs;
  std::set<std::string> goldens;
  for (const CaseField& field : root.members_of("outputs")) {
    const std::string golden =
        lower_case(golden_name(parsed.outputs.emplace_back(read_output(field, defaults, !parsed.commands.empty()))));
    if (!golden.empty() && !goldens.insert(golden).second)
      field.fail(fmt::format("Two outputs would share the golden {}. Rename one.", in_quotes(golden)));
  }
  if (parsed.outputs.empty())
    root.fail(
        R"(A case needs at least one entry in "outputs", such as {"trace.json": {}}. Without one it checks nothing.)");
  for (const CaseField& pair : root.elements_of("same")) parsed.same.push_back(read_same(pair, parsed.outputs));
  for (size_t i = 0; i < parsed.outputs.size(); ++i) {
    const bool compared = parsed.outputs[i].golden != GoldenKind::none ||
                          std::ranges::count(parsed.same, parsed.outputs[i].name, &Case::Same::first) > 0;
    if (compared || is_empty(parsed.outputs[i].leeway)) continue;
    root.members_of("outputs")[i].fail("This output has masks, tolerances or keys, but is compared with nothing.");
  }
}

Value read_case_json(const Source& source) {
  try {
    JsonDocument document = read_json(source, {.handwritten = true});
    if (!document.faults.empty()) throw Stop(document.faults.front());
    return std::move(document.root);
  } catch (const Stop& stop) {
    if (is_refusal(stop.finding())) throw;
    throw Stop(Rule::case_invalid, stop.finding().place, stop.finding().message);
  }
}

Case case_from(const Value& json, const std::filesystem::path& folder, const std::string& name) {
  const CaseField root(json, "");
  root.allow({"$schema", "description", "run", "env", "clocks", "under", "timeout", "requires", "outputs", "same",
              "seed", "off", "thresholds", "variants", "expect", "queries", "truth"});
  if (const auto schema = root["$schema"]) (void)schema->text();  // for editors
  Case parsed{name, folder};
  if (const auto description = root["description"]) parsed.description = description->text();
  if (const auto run = root["run"]) {
    parsed.commands = read_commands(*run);
    parsed.run_line = run->line();
  }
  for (const CaseField& variable : root.members_of("env")) {
    if (variable.key().empty() || contains(variable.key(), "="))
      variable.fail("This is not the name of an environment variable.");
    parsed.environment[variable.key()] = variable.text();
  }
  if (const auto timeout = root["timeout"]) parsed.timeout = std::min(timeout->duration(), kLongestTimeout);
  if (const auto clocks = root["clocks"]) {
    parsed.scripted = clocks->choice({"real", "scripted"}) == 1;
    if (parsed.scripted && parsed.commands.empty()) clocks->fail("A case without \"run\" has no clocks to script.");
  }
  if (const auto under = root["under"]) {
    parsed.under = static_cast<Condition>(under->choice(condition_names()));
    if (parsed.commands.empty()) under->fail("A case without \"run\" cannot be put under a condition.");
  }
  if (const auto seed = root["seed"]) parsed.seed = seed->whole_number();
  for (const CaseField& requirement : root.elements_of("requires"))
    parsed.requirements.push_back(read_requirement(requirement));
  if (const auto truth = root["truth"]) parsed.truth = read_truth_settings(*truth);
  read_outputs(root, parsed);
  read_case_queries(root, parsed);
  return parsed;
}

}  // namespace

Case parse_case(const Source& source, const std::filesystem::path& folder, const std::string& name,
                const std::string& variant) {
  const Value json = read_case_json(source);
  Case chosen = case_from(json, folder, name);
  // All are read, so that a mistake shows on the machine where it is made.
  for (const auto& [other, patched] : cases_of_variants(json)) {
    Case parsed = case_from(patched, folder, name);
    if (other == variant) chosen = std::move(parsed);
  }
  return chosen;
}

Case read_case(const std::filesystem::path& folder, const std::string& name, const Limits& limits,
               const std::string& variant) {
  return parse_case(open_stored_file(folder / kCaseFile, limits), folder, name, variant);
}

bool matches_glob(const std::string& glob, const std::string& file) {
  const std::string_view pattern = std::string_view(glob).substr(glob.starts_with("./") ? 2 : 0);
  const std::vector<std::string_view> parts = split(file, '/');
  // For each number of the file's parts, whether the steps so far can match that many.
  std::vector<bool> reached(parts.size() + 1);
  reached[0] = !file.empty();
  const auto any_folders = [&] {
    for (size_t i = 1; i < parts.size(); ++i) reached[i] = reached[i] || reached[i - 1];
  };
  const std::vector<std::string_view> steps = split(pattern, '/');
  for (const std::string_view& step : steps) {
    if (step.starts_with("**")) any_folders();
    if (step == "**" && &step != &steps.back()) continue;
    for (size_t i = parts.size(); i > 0; --i) {
      reached[i] = reached[i - 1] && ::fnmatch(std::string(step).c_str(), std::string(parts[i - 1]).c_str(),
                                               contains(pattern, "**") ? 0 : FNM_PERIOD) == 0;
    }
    reached[0] = false;
  }
  return reached.back();
}

std::string golden_name(const Output& output) {
  if (output.golden == GoldenKind::none) return "";
  std::string name = output.glob.empty() ? output.name : output.glob;
  if (name.starts_with("./")) name.erase(0, 2);
  // No folder, no dot file, and nothing that Windows forbids in a checkout.
  static const Pattern unsafe(R"([*?\[\]/\\:<>|"]+|^\.)");
  unsafe.replace(name, "_");
  if (!output.label.empty()) name = fmt::format("{}.{}", output.label, name.substr(name.starts_with("_.") ? 2 : 0));
  name.resize(without_compression_suffix(name).size());
  if (output.golden == GoldenKind::shape) return name + ".shape";
  if (name.ends_with(".pb")) return name + ".json";
  return name.ends_with(".json") || name.ends_with(".txt") ? name : name + ".txt";
}

bool is_golden_of_a_file(std::string_view golden, const Output& output) {
  static const Pattern label(R"(\d+|rank\d+(?:-\d+)?)");
  const Output one{
      .golden = output.golden, .glob = output.name, .label = std::string(golden.substr(0, golden.find('.')))};
  return stands_for_many(output) && label.matches_all_of(one.label) && golden_name(one) == golden;
}

}  // namespace tracegold
