// What the pytest plugin and the Catch2 matcher call. The test's files are copied into a folder that has all that a
// kept one has, and are then judged as --from would judge them.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "case/command_line.hpp"
#include "case/given_case.hpp"
#include "case/variant.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "run/kept/artifact.hpp"
#include "run/kept/carried_case.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

template <class ChronoClock>
Time reading_of() {
  return kNanosecond * std::chrono::nanoseconds(ChronoClock::now().time_since_epoch()).count();
}

RunWindow window_since(const std::string& since) {
  const Time system = reading_of<std::chrono::system_clock>();
  const Time steady = reading_of<std::chrono::steady_clock>();
  if (since.empty()) return {{system, system}, {steady, steady}};
  const std::vector<std::string_view> parts = split(since, ',');
  const std::optional<Time> system_start = parse_time(parts[0], Unit::ns);
  const std::optional<Time> steady_start = parts.size() == 2 ? parse_time(parts[1], Unit::ns) : std::nullopt;
  if (!system_start || !steady_start || *steady_start > steady)
    wrong_usage(fmt::format("--since takes two earlier readings, SYSTEM_NS,STEADY_NS, not {}.", in_quotes(since)));
  return {{*system_start, system}, {*steady_start, steady}};
}

// Where an output names one of these, its golden has the placeholder.
std::vector<LocalPath> paths_of_test(const Options& options, const Suite& suite) {
  std::vector<LocalPath> paths{{printable(suite.root.parent_path().string()), "${tests}"}};
  for (const std::string& word : options.words) {
    fs::path path = fs::absolute(word).lexically_normal();
    const bool is_folder = fs::is_directory(path);
    if (!path.has_filename()) path = path.parent_path();
    paths.push_back({printable(path.string()), is_folder ? "${scratch}" : "${output}"});
    if (!is_folder) paths.push_back({printable(path.parent_path().string()), "${scratch}"});
  }
  for (const auto& [name, value] : suite.variables) {
    // The prefix of the system's own Python is shared with everything else that is installed.
    if (value.starts_with('/') && value != "/usr") paths.push_back({printable(value), fmt::format("${{{}}}", name)});
  }
  std::ranges::stable_sort(paths, std::greater{}, [](const LocalPath& one) { return one.path.size(); });
  return paths;
}

Artifact gather_test_files(const Options& options, Suite& suite, const std::string& name, const fs::path& folder) {
  const RunWindow window = window_since(options.since);
  const Value keys = read_given_keys(options.given_keys, suite.limits);
  const GivenFiles files = find_given_files(options.words, keys);
  for (const auto& [output, file] : files) {
    fs::create_directories((folder / output).parent_path());
    fs::copy_file(file, folder / output);
  }
  Value test = case_for(files, keys);
  // Never started. It tells a run of which the clocks are known from files that were recorded some other time.
  if (!options.since.empty()) add(test, "run", make_strings({"the test " + name}));
  suite.carried[name] = write_carried_case(suite, folder, test);
  const RunRecord record{.case_name = name,
                         .root = printable(suite.root.string()),
                         .kept_at = window.system.end,
                         .scratch_name = folder.filename(),
                         .window = window,
                         .paths = paths_of_test(options, suite)};
  write_record(folder, record);
  return {folder, record};
}

void advise_on_failure(const Options& options, const Suite& suite, const Artifact& artifact, Result& result) {
  result.kept_in = shown_path(artifact.folder);
  result.rerun = options.again.empty() ? "run the test" : options.again;
  if (options.update || std::ranges::none_of(result.findings, is_difference)) return;
  std::vector<Golden> goldens;
  if (has_error(propose_goldens(suite, result.name, artifact, goldens).findings)) return;
  Suite inside = suite;
  inside.root = artifact.folder / kRecordFolder;
  write_goldens(inside, result.name, goldens);
  result.accept = options.accept;
  result.notes.push_back("To accept it without running the test: " +
                         command_for(suite, verb_from("review", artifact.folder)));
}

}  // namespace

int judge_command(const Options& options) {
  if (options.root.empty()) wrong_usage("judge needs --root, the folder that holds golden/.");
  Suite suite = suite_from(options);
  const std::string name = name_of_test(options.test_name);
  Scratch folder(suite, name);
  std::optional<Artifact> artifact;
  Result result{.name = name, .is_case = true};
  if (attempt(result.findings, "", [&] { artifact = gather_test_files(options, suite, name, folder.path()); })) {
    result = options.update ? update_case(suite, name, false, &*artifact) : run_case(suite, name, &*artifact);
    // A test has no case that `tracegold run` or `update` would find.
    result.rerun.clear();
    result.accept.clear();
  }
  if (!has_error(result.findings)) {
    Result listed = options.update ? enlist_variant(suite, {result}, false) : Result{};
    append(result.findings, std::move(listed.findings));
    result.notes.insert(result.notes.end(), listed.notes.begin(), listed.notes.end());
    mark_superseded(suite, {result});
  } else if (artifact) {
    folder.keep();
    advise_on_failure(options, suite, *artifact, result);
  }
  print_results(options, {result});
  return conclude(options, {std::move(result)});
}

}  // namespace tracegold
