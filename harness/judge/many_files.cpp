#include "judge/many_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "judge/file_order.hpp"

namespace tracegold {
namespace {

[[noreturn]] void refuse_file_count(const Output& output, const std::vector<std::string>& matching,
                                    const RunOutputs& run) {
  constexpr size_t kLongestList = 1000;
  const std::vector<std::string> listed = matching.empty() ? run.matching("**") : matching;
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

std::vector<Output> each_file(const std::vector<Output>& written, const RunOutputs& run) {
  std::vector<Output> outputs;
  for (Output output : written) {
    output.leeway.rewrites = run.rewrites;
    if (!stands_for_many(output)) {
      outputs.push_back(std::move(output));
      continue;
    }
    const std::vector<std::string> matching = run.matching(output.name);
    if (matching.size() != output.files) refuse_file_count(output, matching, run);
    std::vector<FileOrigin> origins;
    origins.reserve(matching.size());
    for (const std::string& file : matching) origins.push_back(origin_of(run.open(file)));
    for (LabelledFile& file : label_files(origins)) {
      Output& one = outputs.emplace_back(output);
      one.glob = output.name;
      one.name = std::move(file.name);
      one.label = std::move(file.label);
    }
  }
  refuse_shared_goldens(outputs);
  return outputs;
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

}  // namespace tracegold
