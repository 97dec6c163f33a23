#include "run/kept/artifact.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "run/scenario.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

fs::path superseded_mark(const fs::path& folder) { return folder / kRecordFolder / "superseded"; }

bool is_superseded(const Artifact& artifact) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(superseded_mark(artifact.folder), absent));
}

bool is_among(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

// A record has a name as it is printed, which differs where that has a control character or is not UTF-8.
void restore_name(RunRecord& record, const std::vector<std::string>& cases) {
  const auto real = std::ranges::find(cases, record.case_name, [](const std::string& name) { return printable(name); });
  if (real != cases.end()) record.case_name = *real;
}

[[noreturn]] void refuse_folder(const fs::path& folder, std::string_view why) {
  throw Stop(Rule::usage_invalid, {}, fmt::format("--from {}: {}", shown_path(folder), why));
}

// The temporary folder is shared with other users and other projects.
std::vector<Artifact> kept_by_this_suite(const Suite& suite, const std::vector<std::string>& cases) {
  std::set<std::string> stems;
  for (const std::string& name : cases) stems.insert(scratch_stem(name));
  std::vector<Artifact> kept;
  std::error_code problem;
  for (fs::directory_iterator entry(suite.scratch, problem), end; !problem && entry != end; entry.increment(problem)) {
    const std::string name = entry->path().filename().string();
    if (!stems.contains(name.substr(0, name.rfind('-')))) continue;
    struct stat status {};
    if (::lstat(entry->path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid())
      continue;
    Findings no_record;  // it is still running, or was kept by another command
    attempt(no_record, "", [&] {
      RunRecord record = read_record(*entry, suite.limits);
      restore_name(record, cases);
      if (record.root == printable(suite.root.string()) && record.variant == suite.variant &&
          is_among(cases, record.case_name))
        kept.push_back({*entry, std::move(record)});
    });
  }
  return kept;
}

std::map<std::string, Artifact> latest_of_each_case(std::vector<Artifact> kept) {
  std::ranges::sort(kept, {}, [](const Artifact& one) { return std::pair(one.record->kept_at, one.folder.string()); });
  std::map<std::string, Artifact> latest;
  for (const Artifact& artifact : kept) latest[artifact.record->case_name] = artifact;
  return latest;
}

Artifacts choose_kept(const fs::path& folder, const std::vector<Artifact>& kept,
                      const std::vector<std::string>& selected) {
  Artifacts found;
  std::vector<std::string> others;
  for (const auto& [name, artifact] : latest_of_each_case(kept)) {
    const auto times = std::ranges::count(kept, name, [](const Artifact& one) { return one.record->case_name; });
    if (!is_among(selected, name)) {
      others.push_back(in_quotes(name));
    } else if (artifact.folder != folder && is_superseded(artifact)) {
      found.notes.push_back(fmt::format("Passed over: {}, which has passed or been updated since.", name));
    } else {
      found.by_case[name] = artifact;
      if (is_superseded(artifact))
        found.notes.push_back(fmt::format("{} has passed or been updated since this run.", name));
      if (times > 1) found.notes.push_back(fmt::format("{} was kept {} times. The last one is taken.", name, times));
    }
  }
  if (!others.empty())
    found.notes.push_back(fmt::format("It also has cases that are not selected, or not here: {}.",
                                      abridge(join(others, ", "), kLongestListOfNames)));
  return found;
}

bool has_outputs_of(const Suite& suite, const Case& test, const fs::path& folder) {
  if (std::error_code absent; !fs::is_directory(folder, absent)) return false;
  const Scenario scenario(suite, test, {folder});
  return std::ranges::any_of(test.outputs,
                             [&](const Output& output) { return !scenario.files_matching(output.name).empty(); });
}

Artifacts choose_plain(const Suite& suite, const fs::path& folder, const std::vector<std::string>& selected,
                       const std::vector<std::string>& named) {
  Artifacts found;
  std::vector<std::string> sharing;
  for (const std::string& name : selected) {
    Findings broken;
    attempt(broken, "", [&] {
      const Case test = read_case(suite.cases() / name, name, suite.limits, suite.variant);
      // A case's own folder that has lost its outputs must fail. That of a group of cases is no case's.
      const auto is_below = [&](const std::string& other) { return other.starts_with(name + "/"); };
      const bool has_folder = fs::is_directory(folder / name) && std::ranges::none_of(selected, is_below) &&
                              !has_outputs_of(suite, test, folder);
      if (has_folder || has_outputs_of(suite, test, folder / name)) {
        require_inside(folder, folder / name);
        found.by_case[name] = {folder / name};
      } else if (has_outputs_of(suite, test, folder)) {
        found.by_case[name] = {folder};
        sharing.push_back(name);
      } else if (selected.size() == 1) {
        std::vector<std::string> outputs;
        for (const Output& output : test.outputs) outputs.push_back(output.name);
        found.notes.push_back(fmt::format("The outputs of {} are: {}.", name, join(outputs, ", ")));
      }
    });
    if (broken.empty()) continue;
    if (selected.size() == 1 || is_among(named, name)) {
      found.by_case[name] = {folder};  // judging it says what is wrong
    } else {
      found.notes.push_back(fmt::format("{} is passed over. {}", name, broken[0].message));
    }
  }
  // Many cases have a trace.json, and `update` would make one file the golden of them all.
  if (sharing.size() > 1 && !std::ranges::all_of(sharing, [&](const auto& name) { return is_among(named, name); }))
    refuse_folder(folder, fmt::format("these outputs could be those of {}. Name the case.",
                                      abridge(join(sharing, " or "), kLongestListOfNames)));
  return found;
}

}  // namespace

std::vector<Artifact> kept_below(const fs::path& folder, const Limits& limits) {
  if (is_kept_folder(folder)) return {{folder, read_record(folder, limits)}};
  std::vector<Artifact> kept;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end; entry != end;
       ++entry) {
    if (entry->is_symlink() || !is_kept_folder(*entry)) continue;
    kept.push_back({*entry, read_record(*entry, limits)});
    entry.disable_recursion_pending();
  }
  return kept;
}

Artifacts find_artifacts(const Suite& suite, const fs::path& folder, const std::vector<std::string>& selected,
                         const std::vector<std::string>& named) {
  if (std::error_code absent; !fs::is_directory(folder, absent))
    refuse_folder(folder, fs::exists(folder, absent) ? "this is not a folder. Unpack an archive first."
                                                     : "there is no such folder.");
  const fs::path real = fs::canonical(folder);
  std::vector<Artifact> kept = kept_below(real, suite.limits);
  for (Artifact& one : kept) restore_name(*one.record, selected);
  // Another folder of tests may have a test of the same name.
  std::erase_if(kept, [&](const Artifact& one) {
    const std::string& name = one.record->case_name;
    return suite.carried.contains(name) && suite.folder_of(name) != one.folder / kRecordFolder;
  });
  // CI may keep the folders of several variants together.
  const auto is_of_this_variant = [&](const Artifact& one) { return one.record->variant == suite.variant; };
  if (std::ranges::any_of(kept, is_of_this_variant)) std::erase_if(kept, std::not_fn(is_of_this_variant));
  Artifacts found = kept.empty() ? choose_plain(suite, real, selected, named) : choose_kept(real, kept, selected);
  const auto lacks = [&](std::string_view what) {
    refuse_folder(folder, trim(fmt::format("it has nothing of {}.\n{}", what, join(found.notes, "\n"))));
  };
  for (const std::string& name : selected) {
    if (is_among(named, name) && !found.by_case.contains(name)) lacks(name);
  }
  if (found.by_case.empty()) lacks("the selected cases");
  if (const size_t absent = selected.size() - found.by_case.size(); absent > 0)
    found.notes.push_back(fmt::format("Not judged: {} of which it has nothing.", counted(absent, "selected case")));
  return found;
}

Artifacts find_last_failures(const Suite& suite, const std::vector<std::string>& selected) {
  Artifacts found{latest_of_each_case(kept_by_this_suite(suite, selected))};
  std::erase_if(found.by_case, [](const auto& entry) { return is_superseded(entry.second); });
  return found;
}

void mark_flaky(const fs::path& folder, const Finding& why, const Limits& limits) {
  RunRecord record = read_record(folder, limits);
  record.findings.push_back(why);
  write_record(folder, record);
  fs::remove_all(Suite{folder / kRecordFolder}.goldens());
}

void mark_superseded(const Suite& suite, const std::vector<Result>& results) {
  std::vector<std::string> passed;
  for (const Result& result : results) {
    if (result.is_case && status_of(result) == Status::passed) passed.push_back(result.name);
  }
  for (const Artifact& artifact : kept_by_this_suite(suite, passed)) {
    if (!is_superseded(artifact))
      std::ofstream(superseded_mark(artifact.folder)) << "The case has passed or been updated since this run.\n";
  }
}

}  // namespace tracegold
