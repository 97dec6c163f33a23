// What a kept folder says of its run, so that its outputs can be judged elsewhere as they were where it ran.
// Nothing in it is a hidden file, since CI services leave those out of an artifact.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/findings/finding.hpp"
#include "golden/store/golden_change.hpp"
#include "model/limits.hpp"
#include "model/run_window.hpp"
#include "suite/local_values.hpp"

namespace tracegold {

// In a kept folder, beside the outputs.
constexpr std::string_view kRecordFolder = "tracegold-kept";

struct RunRecord {
  std::string case_name;
  std::string root;
  Time kept_at;
  std::string scratch_name;
  std::string condition;            // empty for an undisturbed run
  std::optional<RunWindow> window;  // absent where the scenario did not finish
  Findings findings;              // that the outputs cannot show: why it did not finish, or what the condition changed
  std::vector<LocalValue> paths;  // and the secrets that the outputs hold
  std::vector<std::string> streams;  // "stdout" and "stderr", where tracegold wrote that file and not the scenario
  std::string error_tail;
  std::string variant;                  // that it ran as, if any
  std::optional<GoldenPrints> goldens;  // of the case's, when the run failed
};

// A folder of outputs that stands in for a run. Without a record, nothing is known of the run.
struct Artifact {
  std::filesystem::path folder;
  std::optional<RunRecord> record;
};

bool is_kept_folder(const std::filesystem::path& folder);

// Both throw Stop. A record is untrusted input: none of its paths is ever opened.
void write_record(const std::filesystem::path& folder, const RunRecord& record);
RunRecord read_record(const std::filesystem::path& folder, const Limits& limits);

// Throws Stop where a link leads out of the folder, which could copy any file of this machine into a golden.
void require_inside(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace tracegold
