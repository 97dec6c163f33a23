#include "authoring/new/output_search.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/load.hpp"
#include "judge/file_order.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

// Dates, process ids and counters in a file's name become stars.
std::string generalise(std::string name) {
  static const Pattern varying(R"(\d[\d_.:T-]*\d|\d)");
  varying.replace(name, "*");
  return name;
}

// A name with a date or a time of day may hold for some runs and change in the next second.
const Pattern& dated() {
  static const Pattern date(R"(\d{4}[-_]?\d\d[-_]?\d\d|(?:^|\D)(?:[01]\d|2[0-3])[-_:.h]?[0-5]\d(?:\D|$))");
  return date;
}

bool is_profile(const Scenario& scenario, const std::string& name) {
  Findings findings;
  bool useful = false;
  attempt(findings, name, [&] {
    const Profile profile = load_profile(scenario.open_output(name), {});
    useful = profile.document->calls ||
             (profile.document->tree && (name != kStandardOutput || !profile.document->tree->items.empty())) ||
             !tables_with(profile, {}).empty();
  });
  // Malformed JSON is the profiler's fault, which has to be reported rather than passed over.
  return useful || std::ranges::any_of(findings, [&](const Finding& finding) {
           return finding.rule == Rule::json_syntax || finding.rule == Rule::trace_malformed ||
                  finding.rule == Rule::number_sentinel || finding.rule == Rule::file_malformed;
         });
}

// Text that is no table, such as a call tree, will do where there is nothing else. A banner or a log will not: its
// numbers are a version or the stamps of its lines.
bool is_printed_profile(std::string_view text) {
  static const Pattern measures(R"(\d(?:\.\d+)? ?(?:[nuµm]?s\b|%|[kKMG]i?B\b)|(?:^|\s)\d+(?:\.\d+)?(?:\s|$))");
  static const Pattern logged(
      R"((?i)^\s*(?:\[[^\]]*\]\s*){2}|^\W*(?:info|warn(?:ing)?|debug|note)\b|\b(?:version|build|recording|wrote|written|writing)\b)");
  return std::ranges::any_of(split(text, '\n'),
                             [](std::string_view line) { return measures.found_in(line) && !logged.found_in(line); });
}

// How many files a glob matches, if that is several and the same in every run. Otherwise zero.
size_t steady_count(const std::deque<Scenario>& runs, const std::string& glob) {
  const size_t count = runs[0].files_matching(glob).size();
  const auto agrees = [&](const Scenario& run) { return run.files_matching(glob).size() == count; };
  return count > 1 && std::ranges::all_of(runs, agrees) ? count : 0;
}

// tensorboard_trace_handler starts a name with the host's, which would hold for these runs and on no other machine.
std::string without_host(std::string file) {
  static const Pattern host_and_stamp(R"(([^/]*\.\d{10,})\.pt\.trace\.json)");
  host_and_stamp.replace(file, "*");
  return file;
}

bool is_in_every_run(const std::deque<Scenario>& runs, const std::string& name) {
  Findings ignored;
  return std::ranges::all_of(
      runs, [&](const Scenario& run) { return attempt(ignored, "", [&] { (void)run.open_output(name); }); });
}

}  // namespace

std::string lasting_name(const std::deque<Scenario>& runs, const std::string& file) {
  std::string glob = generalise(without_host(file));
  // As outputs of their own, the files of two ranks would have to agree.
  const bool is_of_rank = rank_in_name(file) && steady_count(runs, glob) > 0;
  std::string name = is_in_every_run(runs, file) && !dated().found_in(file) && !is_of_rank ? file : glob;
  if (name == glob && !is_of_rank && is_in_every_run(runs, file) && !is_in_every_run(runs, glob)) name = file;
  // XProf names the folder after the time, and the file after the host.
  if (const size_t at = file.find("plugins/profile/"); at != std::string::npos)
    name = fmt::format("{}plugins/profile/*/*{}", file.substr(0, at),
                       file.ends_with(".pb") ? ".xplane.pb" : ".trace.json.gz");
  if (is_in_every_run(runs, name) || steady_count(runs, name) > 0) return name;
  return (fs::path(generalise(file)).parent_path() / ("*" + fs::path(file).extension().string())).string();
}

std::string name_in_both(const Scenario& first, const Scenario& second, const Output& output) {
  std::string glob = generalise(without_host(output.name));
  const auto is_found_by = [&](const std::string& name) {
    return first.files_matching(name).size() == second.files_matching(name).size();
  };
  if (output.name == kStandardOutput || (is_found_by(output.name) && !dated().found_in(output.name)))
    return output.name;
  if (second.files_matching(glob).size() == std::max<size_t>(output.files, 1) && is_found_by(glob)) return glob;
  return "*" + fs::path(output.name).extension().string();
}

const Conversion* recording_in(const Scenario& run, const std::string& file) {
  const Conversion* conversion = nullptr;
  Findings unreadable;
  attempt(unreadable, "", [&] { conversion = conversion_for(run.open_output(file)); });
  return conversion;
}

std::vector<Output> find_outputs(const std::deque<Scenario>& runs, const std::vector<std::string>& named,
                                 std::vector<std::string>& notes,
                                 const std::function<bool(const std::string&)>& is_no_output) {
  constexpr size_t kMostOutputs = 20;  // a case file that people still read
  constexpr size_t kLongestList = 300;

  std::vector<std::string> candidates = runs[0].files();
  if (is_no_output) std::erase_if(candidates, is_no_output);
  candidates.emplace_back(kStandardOutput);
  std::vector<Output> outputs;
  std::set<std::string> taken;
  for (const std::string& name : named) {
    if (fs::path(name).is_absolute() || contains(name, ".."))
      throw Stop(Rule::usage_invalid, {}, "--output takes a path inside the scenario's working directory.");
    const std::string relative = fs::path(name).lexically_normal().string();
    const size_t files = steady_count(runs, relative);
    for (const Scenario& run : runs) {
      if (files == 0) (void)run.open_output(relative);
    }
    if (std::ranges::count(outputs, relative, &Output::name) == 0)
      outputs.push_back({.name = relative, .files = files});
    for (const std::string& file : candidates) {
      if (fnmatch(relative.c_str(), file.c_str(), 0) == 0) taken.insert(file);
    }
  }
  std::vector<std::string> passed_over;
  for (const std::string& file : candidates) {
    if (taken.contains(file)) continue;
    const std::string name = lasting_name(runs, file);
    const size_t files = steady_count(runs, name);
    const std::vector<std::string> matching = files > 0 ? runs[0].files_matching(name) : std::vector{name};
    const bool wanted = outputs.size() < kMostOutputs && (files > 0 || is_in_every_run(runs, name)) &&
                        std::ranges::count(outputs, name, &Output::name) == 0 &&
                        std::ranges::all_of(matching, [&](const std::string& one) {
                          return !taken.contains(one) && is_profile(runs[0], one);
                        });
    if (wanted) {
      outputs.push_back({.name = name, .files = files});
      taken.insert(matching.begin(), matching.end());
    }
    if (!wanted && file != kStandardOutput && recording_in(runs[0], file) == nullptr) passed_over.push_back(file);
  }
  if (outputs.empty() && is_printed_profile(read_all(runs[0].open_output(std::string(kStandardOutput)))))
    outputs.push_back({std::string(kStandardOutput)});
  if (!passed_over.empty())
    notes.push_back("Passed over, as no trace, report or table that every run writes: " +
                    abridge(join(passed_over, ", "), kLongestList) + ". To take one, add --output FILE.");
  return outputs;
}

}  // namespace tracegold
