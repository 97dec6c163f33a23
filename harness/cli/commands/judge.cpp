// What the pytest plugin and the Catch2 matcher call. The test's files are copied into a folder that has all that a
// kept one has, and are then judged as --from would judge them.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "case/given_case.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "golden/store/orphans.hpp"
#include "golden/store/variant_goldens.hpp"
#include "run/kept/artifact.hpp"
#include "run/kept/carried_case.hpp"
#include "run/process/scripted_clocks.hpp"
#include "run/run_case.hpp"
#include "run/staging.hpp"
#include "suite/command_line.hpp"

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
std::vector<LocalValue> paths_of_test(const Options& options, const Suite& suite) {
  std::vector<LocalValue> paths{{printable(suite.root.parent_path().string()), "${tests}"}};
  for (const std::string& word : options.words) {
    fs::path path = fs::absolute(word).lexically_normal();
    const bool is_folder = fs::is_directory(path);
    if (!path.has_filename()) path = path.parent_path();
    paths.push_back({printable(path.string()), is_folder ? "${scratch}" : "${output}"});
    if (!is_folder) paths.push_back({printable(path.parent_path().string()), "${scratch}"});
  }
  std::ranges::move(paths_of(suite.variables), std::back_inserter(paths));
  return paths;
}

Artifact gather_test_files(const Options& options, Suite& suite, const std::string& name, const fs::path& folder) {
  const Value keys = read_given_keys(options.given_keys, suite.limits);
  const std::optional<ClockLog> log = log_of_enclosing_script();
  if (log && !log->breach.empty()) throw Stop(Rule::scenario_unscripted, {}, log->breach);
  if (!log && asks_for_scripted_clocks(keys))
    wrong_usage(
        R"(The test has "clocks": "scripted", but ran on real ones. Start it with: tracegold script -- COMMAND)");
  const RunWindow window = log ? window_of({}, *log) : window_since(options.since);
  const GivenFiles files = find_given_files(options.words, keys);
  for (const auto& [output, file] : files) {
    fs::create_directories((folder / output).parent_path());
    fs::copy_file(file, folder / output);
  }
  Value test = case_for(files, keys);
  // Never started. It tells a run of which the clocks are known from files that were recorded some other time.
  if (log || !options.since.empty()) add(test, "run", make_strings({"the test " + name}));
  suite.carried[name] = write_carried_case(suite, folder, test);
  const RunRecord record{.case_name = name,
                         .root = printable(suite.root.string()),
                         .kept_at = reading_of<std::chrono::system_clock>(),
                         .scratch_name = folder.filename(),
                         .window = window,
                         .paths = paths_of_test(options, suite)};
  write_record(folder, record);
  return {folder, record};
}

void advise_on_failure(const Options& options, const Suite& suite, const Artifact& artifact, Result& result) {
  result.kept_in = shown_path(artifact.folder);
  RunRecord record = *artifact.record;
  record.goldens = fingerprints_of_goldens(suite, result.name);
  const Case test;
  std::ranges::move(Scenario(suite, test, artifact).secrets_in_outputs(), std::back_inserter(record.paths));
  write_record(artifact.folder, record);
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

// Each line of --living is a test's name, with tabs between its parts.
Result prune_for_living_tests(const Options& options, const Suite& suite) {
  std::set<std::string> living;
  const std::string list =
      read_all(open_source(options.living == "-" ? "/dev/stdin" : options.living, options.living, suite.limits));
  for (std::string_view line :
       split(std::string_view(list).substr(list.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (trim(line).empty()) continue;
    std::vector<std::string> parts;
    for (const std::string_view part : split(line, '\t')) parts.emplace_back(part);
    living.insert(name_of_test(parts));
    // Another machine may collect other parameters, as in test_mm[cuda].
    if (const size_t parameters = parts.back().find('['); parameters != std::string::npos) {
      parts.back().resize(parameters);
      living.insert(name_of_test(parts) + "-");
    }
  }
  if (living.empty()) wrong_usage("--living lists no test, as when the command that lists them has failed.");
  return prune_goldens_of_tests(suite, name_of_test(options.test_name), living, !options.prune);
}

}  // namespace

int judge_command(const Options& options) {
  if (options.root.empty()) wrong_usage("judge needs --root, the folder that holds golden/.");
  Suite suite = suite_from(options);
  if (!options.living.empty()) {
    const Result pruned = prune_for_living_tests(options, suite);
    if (!pruned.changes.empty() || !pruned.findings.empty()) print_results(options, {pruned});
    return conclude(options, {pruned});
  }
  if (options.words.empty() || options.test_name.empty())
    wrong_usage("judge needs --name, and the files that the test wrote.");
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
