#include "golden/store/orphans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case_queries.hpp"
#include "golden/store/golden_store.hpp"
#include "golden/stored/door.hpp"
#include "suite/command_line.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

Result empty_result() { return {.name = "goldens that no case owns", .is_aside = true}; }

// The names of the files in each folder under golden/, by the name of the case that the folder would belong to.
// Hidden files are settings or drafts, and no link below golden/ is followed.
std::map<std::string, std::set<std::string>> stored_files(const Suite& suite) {
  std::map<std::string, std::set<std::string>> folders;
  if (!fs::is_directory(suite.goldens())) return folders;
  for (fs::recursive_directory_iterator entry(suite.goldens(), fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    const fs::path path = entry->path().lexically_relative(suite.goldens());
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() || !entry->is_directory()) {
      folders[path.parent_path()].insert(path.filename());
    }
  }
  return folders;
}

// By its name, such as cases.json or case.json.bak, or as JSON with the one key that every case has.
bool may_be_case_file(const fs::path& file) {
  static const Pattern near_name(R"((?i)[._]?cases?(?:\.(?:js|ya?ml|toml|txt).*)?)");
  const std::string name = file.filename().string();
  if (near_name.matches_all_of(name)) return true;
  if (std::error_code ignored; !contains(lower_case(name), ".js") || !fs::is_regular_file(file, ignored)) return false;
  constexpr size_t kSearchedBytes = 16 << 10;  // the file may as well be a large recorded output
  std::string head(kSearchedBytes, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size()));
  return contains(head, R"("outputs")");
}

// For a name that is no case: what suggests that it is meant to be one. Empty where nothing does.
std::string sign_of_mishap(const Suite& suite, const std::string& name) {
  if (name.empty()) return "";
  std::error_code absent;
  fs::path folder = suite.cases();
  for (const fs::path& part : fs::path(name)) {
    folder /= part;
    if (fs::is_symlink(fs::symlink_status(folder, absent)) && !fs::exists(folder, absent))
      return fmt::format("{} is a dangling link", shown_path(folder));
  }
  std::set<fs::path> misnamed;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (!entry.is_directory(absent) && may_be_case_file(entry)) misnamed.insert(entry);
  }
  if (misnamed.empty()) return "";
  return fmt::format("{} may be a misnamed {}", shown_path(*misnamed.begin()), kCaseFile);
}

// What a case's file and this update say about its folder of goldens.
struct Claim {
  std::set<std::string> goldens;
  std::vector<Output> globs;  // with "files"

  std::string doubt;  // why the rest of the folder stays too
};

bool is_claimed(const Claim& claim, const std::string& file) {
  return claim.goldens.contains(file) ||
         std::ranges::any_of(claim.globs, [&](const Output& glob) { return is_golden_of_a_file(file, glob); });
}

// The case that a folder under golden/ belongs to, and the variant whose goldens it has, if any.
struct Holder {
  std::string name;
  std::string variant;
};

Holder holder_of(const std::string& folder, bool is_case) {
  const fs::path path(folder);
  if (is_case || !path.has_parent_path() || !is_variant_folder(path)) return {folder, ""};
  return {path.parent_path().string(), path.filename().string().substr(1)};
}

std::map<std::string, Claim> claims_of_cases(const Suite& suite, const std::vector<Result>& updated) {
  std::map<std::string, Status> statuses;
  for (const Result& result : updated) statuses[result.name] = status_of(result);
  std::map<std::string, Claim> claims;
  for (const std::string& name : discover_cases(suite)) {
    Claim& claim = claims[name];
    Findings ignored;
    const bool readable = attempt(ignored, "", [&] {
      const Case test = read_case(suite.cases() / name, name, suite.limits, suite.variant);
      for (const Output& output : test.outputs) {
        if (stands_for_many(output)) {
          claim.globs.push_back(output);
        } else {
          claim.goldens.insert(golden_name(output));
        }
      }
      for (const GoldenQuery& query : test.golden_queries) claim.goldens.insert(golden_name(query));
    });
    if (!readable) {
      claim.doubt = fmt::format("the case {} is broken", name);
    } else if (!statuses.contains(name)) {
      claim.doubt = fmt::format("the case {} was not part of this update", name);
    } else if (statuses[name] != Status::passed) {
      claim.doubt = fmt::format("the case {} did not pass", name);
    }
  }
  return claims;
}

// Why nothing in the folder of goldens called `name` may go; empty where there is no such reason.
std::string reason_to_keep_folder(const Suite& suite, const std::map<std::string, Claim>& claims,
                                  const std::string& name) {
  if (std::string sign = claims.contains(name) ? "" : sign_of_mishap(suite, name); !sign.empty()) return sign;
  for (fs::path folder = name; !folder.empty(); folder = folder.parent_path()) {
    if (const auto nearest = claims.find(folder); nearest != claims.end()) return nearest->second.doubt;
  }
  return "";
}

void remove_orphans(const Suite& suite, const std::vector<std::string>& orphans, bool dry_run, Result& result) {
  if (std::error_code absent; fs::is_symlink(fs::symlink_status(suite.goldens(), absent)))
    throw Stop(Rule::golden_unwritable, {}, "Nothing is removed through a symbolic link.", shown_path(suite.goldens()));
  if (!dry_run) remove_goldens(suite, orphans);
  for (const std::string& orphan : orphans)
    result.changes.push_back({"removed", shown_path(suite.goldens() / orphan), !dry_run});
}

}  // namespace

Result warn_of_orphans(const Suite& suite) {
  Result result = empty_result();
  attempt(result.findings, "", [&] {
    const std::vector<std::string> cases = discover_cases(suite);
    for (const auto& [name, files] : stored_files(suite)) {
      const Holder owner = holder_of(name, std::ranges::binary_search(cases, name));
      if (std::ranges::binary_search(cases, owner.name)) continue;
      const fs::path folder = name.empty() ? suite.goldens() : suite.goldens() / name;
      const std::string sign = sign_of_mishap(suite, owner.name);
      std::vector<std::string> goldens;
      std::string to_name;
      for (const std::string& file : files) {
        const std::optional<Stamp> stamp = stamp_at(folder / file, suite.limits);
        if (stamp ? stamp->owner != Owner::a_test : !sign.empty()) goldens.push_back(file);
        if (stamp && stamp->owner == Owner::unknown) to_name = owner.name;
      }
      if (goldens.empty()) continue;
      const std::string cause =
          sign.empty() ? "If its case was removed on purpose, run: " + command_for(suite, "update --prune", to_name)
                       : fmt::format("The likely cause: {}.", sign);
      append(result.findings,
             {warning(Rule::golden_orphan, {},
                      fmt::format("No case owns this folder, so nothing is compared with its {}: {}.\n{}",
                                  counted(goldens.size(), "golden"), abridge(join(goldens, ", ")), cause))},
             shown_path(folder));
    }
  });
  // The cases have been judged, whether or not all of golden/ can be read.
  for (Finding& finding : result.findings) finding.severity = Severity::warning;
  return result;
}

Result prune_orphans(const Suite& suite, const std::vector<std::string>& words, const std::vector<Result>& updated,
                     bool dry_run) {
  Result result = empty_result();
  attempt(result.findings, "", [&] {
    const std::map<std::string, Claim> claims = claims_of_cases(suite, updated);
    std::vector<std::string> orphans;
    for (const auto& [name, files] : stored_files(suite)) {
      const Holder owner = holder_of(name, claims.contains(name));
      const bool lives = claims.contains(owner.name);
      const bool is_named =
          std::ranges::any_of(words, [&](const std::string& word) { return selects(suite, word, owner.name); });
      // Only an update of their own variant knows which of a living case's goldens it needs.
      if ((!words.empty() && !is_named) || (lives && owner.variant != suite.variant)) continue;
      std::string folder_stays = reason_to_keep_folder(suite, claims, owner.name);
      if (folder_stays.empty() && owner.variant.empty() && !suite.variant.empty())
        folder_stays = "an update of a variant never touches the default goldens";
      for (const std::string& file : files) {
        if (lives && is_claimed(claims.at(owner.name), file)) continue;
        const fs::path path = fs::path(name) / file;
        const std::optional<Stamp> stamp = stamp_at(suite.goldens() / path, suite.limits);
        if (stamp && stamp->owner == Owner::a_test) continue;
        std::string stays = folder_stays;
        if (stays.empty() && !stamp) stays = "nothing shows that tracegold wrote it";
        if (stays.empty() && stamp && stamp->owner == Owner::unknown && !lives && !is_named)
          stays = "its format does not say whether it is a test's. To remove it: " +
                  command_for(suite, "update --prune", owner.name);
        if (stays.empty()) orphans.push_back(path);
        if (!stays.empty())
          result.notes.push_back(fmt::format("left {}: {}", shown_path(suite.goldens() / path), stays));
      }
    }
    remove_orphans(suite, orphans, dry_run, result);
  });
  return result;
}

Result prune_goldens_of_tests(const Suite& suite, const std::string& scope, const std::set<std::string>& living,
                              bool dry_run) {
  Result result{.name = "goldens that no test owns", .is_aside = true};
  attempt(result.findings, "", [&] {
    std::vector<std::string> orphans;
    for (const auto& [name, files] : stored_files(suite)) {
      bool is_in_scope = scope.empty();
      bool is_owned = false;
      for (fs::path folder = name; !folder.empty(); folder = folder.parent_path()) {
        is_in_scope = is_in_scope || folder == scope;
        const std::string own = folder.filename();
        is_owned = is_owned || living.contains(folder) ||
                   living.contains(folder.parent_path() / own.substr(0, own.find('-') + 1)) ||
                   fs::exists(suite.cases() / folder / kCaseFile);
      }
      if (!is_in_scope || is_owned) continue;
      for (const std::string& file : files) {
        const std::optional<Stamp> stamp = stamp_at(suite.goldens() / name / file, suite.limits);
        if (stamp && (stamp->owner == Owner::a_test || (stamp->owner == Owner::unknown && !scope.empty())))
          orphans.push_back(fs::path(name) / file);
      }
    }
    remove_orphans(suite, orphans, dry_run, result);
  });
  return result;
}

}  // namespace tracegold
