#include "cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "base/findings/catalogue.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "cli/report_files.hpp"
#include "input/dialects/dialect.hpp"
#include "run/kept/carried_case.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view flag) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    wrong_usage(fmt::format("{} takes NAME=VALUE, not {}.", flag, in_quotes(text)));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::optional<Decimal> tolerance_from(const std::string& text, std::string_view flag, Unit allowed) {
  if (text.empty()) return std::nullopt;
  const auto amount = parse_amount(text);
  if (!amount || amount->number.negative || (amount->unit != Unit::none && amount->unit != allowed)) {
    wrong_usage(fmt::format("{} takes a number that is not negative, not {}.", flag, in_quotes(text)));
  }
  if (allowed == Unit::percent && amount->unit == Unit::none && to_double(amount->number) >= 1)
    wrong_usage(fmt::format("{0} {1} would allow {1} times the value. For a percentage, write {1}%.", flag, text));
  return in_base_unit(*amount);
}

// temp_directory_path throws where the variable is empty or its folder is missing, though no folder may be needed.
std::string temporary_folder() {
  for (const char* variable : {"TMPDIR", "TMP", "TEMP", "TEMPDIR"}) {
    if (std::string folder = environment(variable); !folder.empty()) return folder;
  }
  return "/tmp";
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void wrong_usage(const std::string& message) { throw Stop(Rule::usage_invalid, {}, message); }

Limits limits_from(const Options& options) {
  Limits limits;
  for (const std::string& assignment : options.limits) set_limit(limits, assignment);
  return limits;
}

Variables variables_from(const Options& options) {
  Variables variables;
  for (const std::string& assignment : options.variables) {
    if (const size_t equals = assignment.find('='); equals != std::string::npos)
      variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return variables;
}

void require_case_name(const std::string& name) {
  if (!is_case_name(name))
    wrong_usage(fmt::format("{} is not a path under cases/, such as pytorch/schedule.", in_quotes(name)));
}

void require_timeout(const Options& options) {
  if (!options.timeout.empty() && parse_duration(options.timeout).value_or(Time{}) <= Time{})
    wrong_usage("--timeout takes a time with its unit, such as 90s or 5min.");
}

Suite suite_from(const Options& options) {
  Suite suite{find_root(options.root),
              std::filesystem::absolute(options.scratch.empty() ? temporary_folder() : options.scratch)};
  if (const auto folder =
          options.command == "list" ? std::filesystem::path() : suite_folder_around(suite.scratch, options);
      !folder.empty())
    wrong_usage(
        fmt::format("Scratch folders will not be made in {}/, which is for cases and their goldens. Name another "
                    "folder with --scratch.",
                    shown_path(folder)));
  suite.limits = limits_from(options);
  suite.changed_limits = options.limits;
  suite.strict = options.strict;
  suite.all_differences = options.all;
  suite.no_skip = options.no_skip;
  suite.variant = options.variant;
  if (options.from) suite.carried = find_carried_cases(suite, *options.from);
  if (options.prune && !suite.carried.empty())
    wrong_usage(
        "--prune cannot tell which goldens your own tests still use. Use pytest --tracegold-prune, or judge --living.");
  for (const std::string& assignment : options.variables) {
    const std::string name = split_assignment(assignment, "--var").first;
    if (name == "case" || name == "root" || name == "scratch")
      wrong_usage(fmt::format("${{{}}} is set by tracegold.", name));
  }
  suite.variables = variables_from(options);
  check_variant(suite, options.command == "update" || options.command == "review" || options.update);
  return suite;
}

Output output_from(const Options& options) {
  Output output{.golden = options.shape ? GoldenKind::shape : GoldenKind::exact};
  output.stacks = {.root = options.frame, .measures = options.measures, .lines = options.line_numbers};
  for (const std::string& assignment : options.labels) {
    const auto [key, value] = split_assignment(assignment, "--label");
    output.stacks.labels.push_back({key, value});
  }
  output.stacks.exact = !options.shape && output.stacks.asks_for_tree();
  if (output.stacks.exact) output.golden = GoldenKind::shape;
  if (!options.dialect.empty()) output.declaration.dialect = dialect_named(options.dialect).name;
  if (!options.decimal.empty())
    output.declaration.decimal = options.decimal == "comma" ? DecimalMark::comma : DecimalMark::point;
  try {
    for (const std::string& rule : options.off) output.off.merge(select_rules(rule, can_switch_off));
    for (const std::string& assignment : options.thresholds) {
      const auto [name, value] = split_assignment(assignment, "--set");
      set_threshold(output.thresholds, name, value);
    }
    for (const std::string& name : options.ignored) add_ignored(output.leeway, {Statement(name), Pattern(name)});
    for (const std::string& name : options.dropped) output.leeway.dropped.push_back({Statement(name), Pattern(name)});
  } catch (const std::invalid_argument& problem) {
    wrong_usage(problem.what());
  }
  output.leeway.listing = options.all ? Listing::all : Listing::grouped;
  output.leeway.line_numbers = options.line_numbers;
  for (const std::string& mask : options.masks) output.leeway.masks.emplace_back(mask);
  if (!options.keys.empty())
    output.leeway.keys.push_back({Statement(join(options.keys, ", ")), std::nullopt, options.keys});
  const Tolerance tolerance{tolerance_from(options.absolute, "--absolute", Unit::none),
                            tolerance_from(options.relative, "--relative", Unit::percent), options.ulps};
  if (tolerance.absolute || tolerance.relative || tolerance.ulps)
    output.leeway.tolerances.push_back({Selector("/**"), tolerance});
  return output;
}

std::vector<std::string> cases_from(const Options& options, const Suite& suite) {
  std::vector<std::string> names = select_cases(suite, options.words);
  if (options.shard.empty()) return names;
  const auto parts = Pattern(R"(^([1-9]\d{0,5})/([1-9]\d{0,5})$)").groups(options.shard);
  const size_t shard = parts ? std::stoul(std::string((*parts)[0])) : 1;
  const size_t shards = parts ? std::stoul(std::string((*parts)[1])) : 0;
  if (shard > shards)
    wrong_usage(fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not {}.", in_quotes(options.shard)));
  // Dealt like cards, so that a folder of slow cases is spread over all machines.
  std::vector<std::string> own;
  for (size_t i = shard - 1; i < names.size(); i += shards) own.push_back(names[i]);
  if (own.empty())
    wrong_usage(
        fmt::format("Shard {} is empty: the selection has only {}.", options.shard, counted(names.size(), "case")));
  return own;
}

}  // namespace tracegold
