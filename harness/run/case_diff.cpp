#include "run/case_diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/files.hpp"
#include "judge/judge.hpp"
#include "run/scenario.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

struct GoldenOwner {
  Suite suite;
  std::string case_name;
};

// The innermost case whose folder under a golden/ holds the file.
std::optional<GoldenOwner> owner_of_golden(const std::string& file, const Limits& limits) {
  std::error_code absent;
  const fs::path folder = fs::absolute(file, absent).lexically_normal().parent_path();
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    const Suite suite{.root = fs::weakly_canonical(above.parent_path(), absent), .limits = limits};
    if (above.filename() != suite.goldens().filename()) continue;
    for (fs::path name = folder.lexically_relative(above); !name.empty(); name = name.parent_path()) {
      if (!fs::exists(suite.cases() / name / kCaseFile, absent)) continue;
      GoldenOwner owner{suite, name.string()};
      if (is_variant_folder(folder)) owner.suite.variant = folder.filename().string().substr(1);
      return owner;
    }
  }
  return std::nullopt;
}

// A kept folder knows the paths of the machine that wrote the file.
Artifact artifact_around(const std::string& file, const Limits& limits) {
  std::error_code absent;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file, absent).parent_path(), absent);
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (is_kept_folder(above)) return {above, read_record(above, limits)};
  }
  return {folder};
}

Output with_diff_flags(Output output, const Output& flags) {
  const auto extend = [](auto& own, const auto& more) { own.insert(own.end(), more.begin(), more.end()); };
  extend(output.leeway.masks, flags.leeway.masks);
  extend(output.leeway.keys, flags.leeway.keys);
  extend(output.leeway.tolerances, flags.leeway.tolerances);
  output.leeway.listing = flags.leeway.listing;
  if (flags.golden == GoldenKind::shape) output.golden = GoldenKind::shape;
  if (!flags.stacks.root.empty() || !flags.stacks.measures.empty()) output.stacks = flags.stacks;
  if (!flags.declaration.dialect.empty()) output.declaration.dialect = flags.declaration.dialect;
  if (flags.declaration.decimal != Declaration{}.decimal) output.declaration.decimal = flags.declaration.decimal;
  return output;
}

}  // namespace

Result diff_with_case_settings(const std::string& expected, const std::string& actual, const Output& flags,
                               const Limits& limits) {
  std::optional<GoldenOwner> owner = owner_of_golden(expected, limits);
  const bool golden_is_first = owner.has_value();
  if (!owner) owner = owner_of_golden(actual, limits);
  if (!owner) return diff_files(expected, actual, flags, limits);

  const Suite& suite = owner->suite;
  const std::string case_file = shown_path(suite.cases() / owner->case_name / kCaseFile);
  const std::string golden = fs::path(golden_is_first ? expected : actual).filename().string();
  Result result{fmt::format("{} against {}", actual, expected)};
  attempt(result.findings, case_file, [&] {
    const Case test = read_case(suite.cases() / owner->case_name, owner->case_name, limits, suite.variant);
    const auto output = std::ranges::find_if(test.outputs, [&](const Output& one) {
      return stands_for_many(one) ? is_golden_of_a_file(golden, one) : golden_name(one) == golden;
    });
    if (output == test.outputs.end()) {
      result = diff_files(expected, actual, flags, limits);
      result.notes.push_back(
          fmt::format("No output in {} has this golden, so its settings were not applied.", case_file));
      return;
    }
    Output settings = with_diff_flags(*output, flags);
    settings.leeway.rewrites =
        Scenario(suite, test, artifact_around(golden_is_first ? actual : expected, limits)).outputs().rewrites;
    result =
        diff_files(expected, actual, settings, limits, {golden_is_first, owner_of_golden(actual, limits).has_value()});
    attribute_to_case(result.findings, suite, test.name);
    result.notes.push_back(fmt::format("Compared with the settings of {} in {}.", output->name, case_file));
  });
  return result;
}

}  // namespace tracegold
