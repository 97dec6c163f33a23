#include "authoring/output_search.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "dialects/describe.hpp"
#include "dialects/load.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

// Dates, process ids and counters in a file's name become stars.
std::string generalise(std::string name) {
  static const Pattern varying(R"(\d[\d_.:T-]*\d|\d)");
  varying.replace(name, "*");
  return name;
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

}  // namespace

std::vector<std::string> find_outputs(const std::deque<Scenario>& runs, const std::vector<std::string>& named,
                                      std::vector<std::string>& notes) {
  constexpr size_t kMostOutputs = 20;
  const auto in_every_run = [&](const std::string& name) {
    Findings ignored;
    return std::ranges::all_of(
        runs, [&](const Scenario& run) { return attempt(ignored, "", [&] { (void)run.open_output(name); }); });
  };
  std::vector<std::string> candidates = runs[0].files();
  candidates.emplace_back(kStandardOutput);
  std::vector<std::string> outputs;
  std::set<std::string> taken;
  for (const std::string& name : named) {
    if (fs::path(name).is_absolute() || contains(name, ".."))
      throw Stop(Rule::usage_invalid, {}, "--output takes a path inside the scenario's working directory.");
    const std::string relative = fs::path(name).lexically_normal().string();
    for (const Scenario& run : runs) (void)run.open_output(relative);
    if (std::ranges::count(outputs, relative) == 0) outputs.push_back(relative);
    for (const std::string& file : candidates) {
      if (fnmatch(relative.c_str(), file.c_str(), 0) == 0) taken.insert(file);
    }
  }
  std::vector<std::string> passed_over;
  for (const std::string& file : candidates) {
    if (taken.contains(file)) continue;
    // A name with a date may hold for all these runs and change in the next second. XPlane's has the host's name.
    static const Pattern dated(R"(\d{4}[-_]?\d\d[-_]?\d\d)");
    std::string name = in_every_run(file) && !dated.found_in(file) ? file : generalise(file);
    if (contains(file, "plugins/profile/"))
      name = fmt::format("{}plugins/profile/*/*{}", file.substr(0, file.find("plugins/profile/")),
                         file.ends_with(".pb") ? ".xplane.pb" : ".trace.json.gz");
    if (!in_every_run(name))
      name = (fs::path(generalise(file)).parent_path() / ("*" + fs::path(file).extension().string())).string();
    const bool wanted = outputs.size() < kMostOutputs && in_every_run(name) && std::ranges::count(outputs, name) == 0 &&
                        is_profile(runs[0], name);
    if (wanted) outputs.push_back(name);
    if (!wanted && file != kStandardOutput) passed_over.push_back(file);
  }
  // Text that is no table, such as a call tree, will do where there is nothing else.
  if (outputs.empty() && Pattern(R"(\d)").found_in(read_all(runs[0].open_output(std::string(kStandardOutput)))))
    outputs.emplace_back(kStandardOutput);
  if (!passed_over.empty())
    notes.push_back("Passed over, as no trace, report or table that every run writes: " +
                    abridge(join(passed_over, ", "), 300) + ". To take one, add --output FILE.");
  return outputs;
}

}  // namespace tracegold
