#include "suite/suite.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/findings/finding.hpp"
#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

// A misnamed case file makes its folder a case too, which then fails to load rather than being passed over.
bool looks_like_case_file(const fs::path& file) {
  static const Pattern name(R"((?i)case\.(?:json[c5]?|ya?ml|json\.txt))");
  return name.matches_all_of(file.filename().string());
}

void collect(const fs::path& folder, const std::string& name, std::vector<fs::path>& above,
             std::set<std::string>& names) {
  const fs::path real = fs::canonical(folder);
  if (std::ranges::count(above, real) > 0) return;  // a link back up
  above.push_back(real);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string child = entry.path().filename().string();
    if (std::error_code broken_link; entry.is_directory(broken_link)) {
      collect(entry.path(), name.empty() ? child : fmt::format("{}/{}", name, child), above, names);
    } else if (looks_like_case_file(entry.path())) {
      if (name.empty())
        throw Stop(Rule::case_invalid, {}, "A case file belongs in a folder of its own under cases/.",
                   shown_path(entry.path()));
      names.insert(name);
    }
  }
  above.pop_back();
}

// What the shell's completion gives is a path.
std::string name_for(const Suite& suite, const std::string& word) {
  std::error_code ignored;
  if (is_case_name(word) && fs::exists(suite.cases() / word, ignored)) return word;
  fs::path path = fs::absolute(word, ignored).lexically_normal();
  if (path.filename() == kCaseFile || !path.has_filename()) path = path.parent_path();
  for (const fs::path& top : {suite.cases(), suite.goldens()}) {
    std::string relative = path.lexically_relative(top).string();
    if (fs::exists(path, ignored) && (relative == "." || is_case_name(relative))) return relative;
  }
  return word;
}

bool is_selected_by(std::string selector, const std::string& name) {
  if (selector.ends_with('/')) selector.pop_back();
  return selector == "." || name == selector || name.starts_with(selector + "/") ||
         ::fnmatch(selector.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

bool is_case_name(std::string_view name) {
  return std::ranges::none_of(split(name, '/'),
                              [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

fs::path find_root(const std::string& given) {
  if (!given.empty()) return fs::weakly_canonical(fs::absolute(given));
  for (fs::path folder = fs::current_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::error_code ignored; fs::is_directory(folder / "cases", ignored)) return folder;
  }
  return fs::current_path();
}

std::vector<std::string> discover_cases(const Suite& suite) {
  if (!suite.carried.empty()) {
    std::vector<std::string> tests;
    for (const auto& test : suite.carried) tests.push_back(test.first);
    return tests;
  }
  if (!fs::is_directory(suite.cases())) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("There is no folder {}. Name the folder that holds cases/ with --root.",
                           in_quotes(suite.cases().string())));
  }
  std::set<std::string> names;
  std::vector<fs::path> above;
  collect(suite.cases(), "", above, names);
  return {names.begin(), names.end()};
}

std::vector<std::string> select_cases(const Suite& suite, const std::vector<std::string>& words) {
  if (words.empty() && !suite.carried.empty()) return discover_cases(suite);
  std::optional<std::vector<std::string>> all;
  std::set<std::string> selected;
  for (const std::string& word : words.empty() ? std::vector<std::string>{suite.cases().string()} : words) {
    const std::string name = name_for(suite, word);
    // ctest names one case at a time, and should not pay for finding all the others.
    if (std::error_code ignored; is_case_name(name) && fs::exists(suite.cases() / name / kCaseFile, ignored)) {
      selected.insert(name);
      continue;
    }
    if (!all) all = discover_cases(suite);
    size_t found = 0;
    for (const std::string& candidate : *all) {
      if (!is_selected_by(name, candidate)) continue;
      selected.insert(candidate);
      ++found;
    }
    if (all->empty())
      throw Stop(
          Rule::usage_invalid, {},
          fmt::format("No folder under {} has a case.json. Make one with tracegold new.", shown_path(suite.cases())));
    if (found == 0)
      throw Stop(Rule::usage_invalid, {}, fmt::format("No case matches {}.{}", in_quotes(word), suggest(word, *all)));
  }
  return {selected.begin(), selected.end()};
}

bool selects(const Suite& suite, const std::string& word, const std::string& name) {
  return is_selected_by(name_for(suite, word), name);
}

bool names_only_goldens(const Suite& suite, const std::string& word) {
  std::string name = name_for(suite, word);
  if (name.ends_with('/')) name.pop_back();
  return is_case_name(name) && fs::is_directory(suite.goldens() / name) &&
         std::ranges::none_of(discover_cases(suite),
                              [&](const std::string& test) { return is_selected_by(name, test); });
}

std::string shown_path(const fs::path& path) {
  std::error_code ignored;
  const std::string relative = path.lexically_relative(fs::current_path(ignored)).string();
  return relative.empty() || relative.starts_with("..") ? path.string() : relative;
}

}  // namespace tracegold
