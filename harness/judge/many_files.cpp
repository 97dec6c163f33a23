#include "judge/many_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/variant.hpp"
#include "golden/stored/authorship.hpp"
#include "judge/file_order.hpp"

namespace tracegold {
namespace {

[[noreturn]] void refuse_file_count(const Output& output, const std::vector<std::string>& matching,
                                    const Scenario& scenario) {
  constexpr size_t kLongestList = 1000;
  const std::vector<std::string> listed = matching.empty() ? scenario.files() : matching;
  Finding finding = error_stated_at(
      output.line, Rule::scenario_no_output,
      fmt::format("This matches {}, but \"files\" asks for {}.\n{}", counted(matching.size(), "file"), output.files,
                  listed.empty() ? "There is no file at all."
                                 : fmt::format("{}: {}.", matching.empty() ? "The files are" : "It matches",
                                               abridge(join(listed, ", "), kLongestList))));
  finding.file = output.name;
  throw Stop(std::move(finding));
}

void refuse_shared_goldens(const std::vector<Output>& outputs) {
  std::set<std::string> goldens;
  for (const Output& output : outputs) {
    const std::string golden = golden_name(output);
    if (golden.empty() || goldens.insert(lower_case(golden)).second) continue;
    throw Stop(error_stated_at(output.line, Rule::case_invalid,
                               fmt::format("Two outputs would share the golden {}. Rename one.", in_quotes(golden))));
  }
}

}  // namespace

size_t read_file_count(const CaseField& files, const Output& output) {
  const std::uint64_t count = files.whole_number();
  if (count == 0) files.fail("A glob has to match at least one file.");
  if (output.name.find_first_of("*?[") == std::string::npos)
    files.fail(R"("files" goes with a glob, such as "traces/*.json".)");
  return count;
}

std::vector<std::string> files_matching(const std::string& glob, const Scenario& scenario) {
  std::vector<std::string> files = scenario.files();
  std::erase_if(files, [&](const std::string& file) { return !matches_glob(glob, file); });
  return files;
}

Case with_each_file(Case test, const Scenario& scenario) {
  if (std::ranges::none_of(test.outputs, stands_for_many)) return test;
  std::vector<size_t> positions;
  for (const Output& output : std::exchange(test.outputs, {})) {
    positions.push_back(test.outputs.size());
    if (!stands_for_many(output)) {
      test.outputs.push_back(output);
      continue;
    }
    const std::vector<std::string> matching = files_matching(output.name, scenario);
    if (matching.size() != output.files) refuse_file_count(output, matching, scenario);
    std::vector<FileOrigin> origins;
    origins.reserve(matching.size());
    for (const std::string& file : matching) origins.push_back(origin_of(scenario.open_output(file)));
    for (LabelledFile& file : label_files(origins)) {
      Output& one = test.outputs.emplace_back(output);
      one.glob = output.name;
      one.name = std::move(file.name);
      one.label = std::move(file.label);
    }
  }
  for (Case::Same& same : test.same) same = {positions[same.first], positions[same.second]};
  refuse_shared_goldens(test.outputs);
  return test;
}

Findings inspect_like_with_like(const std::vector<Output>& outputs, std::vector<Inspected>& inspected) {
  std::map<std::pair<size_t, std::string>, std::vector<size_t>> groups;
  for (size_t i = 0; i < outputs.size(); ++i) {
    groups[{outputs[i].files, outputs[i].label}].push_back(i);
    if (outputs[i].label.empty()) continue;
    inspected[i].inspection.assumptions.push_back(
        fmt::format("This is file {0} of {1}. It has to agree only with file {0} of another glob.", outputs[i].label,
                    in_quotes(outputs[i].glob)));
  }
  Findings findings;
  for (const auto& group : groups) {
    std::vector<Inspected> alike;
    std::vector<Thresholds> thresholds;
    for (const size_t i : group.second) {
      alike.push_back(std::move(inspected[i]));
      thresholds.push_back(outputs[i].thresholds);
    }
    append(findings, inspect_together(alike, thresholds, false));
    for (size_t i = 0; i < alike.size(); ++i) inspected[group.second[i]] = std::move(alike[i]);
  }
  return findings;
}

void share_pins(const std::vector<Output>& outputs, std::vector<Inspected>& inspected) {
  std::map<std::pair<std::string, std::string>, size_t> misses;  // by glob and pin
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (const Finding& finding : inspected[i].findings) {
      if (finding.rule == Rule::expect_must_flag) ++misses[{outputs[i].glob, finding.key}];
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::erase_if(inspected[i].findings, [&](const Finding& finding) {
      return finding.rule == Rule::expect_must_flag && misses[{outputs[i].glob, finding.key}] < outputs[i].files;
    });
  }
}

bool is_golden_of_a_file(std::string_view golden, const Output& output) {
  if (output.files == 0) return false;
  Output one = output;
  if (stands_for_many(output)) one.glob = output.name;
  one.label = golden.substr(0, golden.find('.'));
  return is_file_label(one.label) && golden_name(one) == golden;
}

std::vector<Golden> goldens_of_lost_files(const Suite& suite, const Case& test) {
  std::set<std::string> lost;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(suite.goldens() / test.name / variant_folder(suite), absent)) {
    const std::string name = entry.path().filename().string();
    const auto could_own = [&](const Output& output) { return is_golden_of_a_file(name, output); };
    const auto owns = [&](const Output& output) { return golden_name(output) == name; };
    if (std::ranges::any_of(test.outputs, could_own) && std::ranges::none_of(test.outputs, owns) &&
        written_by_tracegold(entry, suite.limits))
      lost.insert(name);
  }
  std::vector<Golden> removals;
  removals.reserve(lost.size());
  for (const std::string& name : lost) removals.push_back({.name = variant_folder(suite) + name, .removed = true});
  return removals;
}

}  // namespace tracegold
