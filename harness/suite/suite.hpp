// The folder that holds cases/ and golden/, and the cases in it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/limits.hpp"

namespace tracegold {

constexpr std::string_view kCaseFile = "case.json";

// In a message, so that it stays within a few lines of a terminal.
constexpr size_t kLongestListOfNames = 300;
constexpr size_t kLongestShownLine = 240;

using Variables = std::map<std::string, std::string>;

struct Suite {
  std::filesystem::path root;     // absolute
  std::filesystem::path scratch;  // where scratch folders are made
  Variables variables;            // from --var
  Limits limits;
  bool no_skip = false;
  std::string variant;  // empty for the default goldens
  // In place of cases/: the folder with the case file of each of a user's own tests. See carried_case.hpp.
  std::map<std::string, std::filesystem::path> carried;
  // The rest of the command line, which the commands in a message repeat.
  std::vector<std::string> changed_limits;  // as NAME=N
  bool strict = false;
  bool all_differences = false;

  [[nodiscard]] std::filesystem::path folder_of(const std::string& name) const {
    return carried.contains(name) ? carried.at(name) : cases() / name;
  }
  [[nodiscard]] std::filesystem::path cases() const { return root / "cases"; }
  [[nodiscard]] std::filesystem::path goldens() const { return root / "golden"; }
};

// The given folder, or else the nearest one from the working directory up that has cases/.
std::filesystem::path find_root(const std::string& given);

// Sorted. Throws Stop where cases/ cannot be read.
std::vector<std::string> discover_cases(const Suite& suite);

// Each word is a case, a folder of cases, a glob, or the path of either; no word selects all.
// Throws Stop for a word that selects nothing.
std::vector<std::string> select_cases(const Suite& suite, const std::vector<std::string>& words);

// Whether the word would select a case of that name.
bool selects(const Suite& suite, const std::string& word, const std::string& name);

// Whether the word is a folder under golden/ that has no case.
bool names_only_goldens(const Suite& suite, const std::string& word);

// Whether a name stays inside the folder that it is joined to.
bool is_case_name(std::string_view name);

// Relative to the working directory where the path is below it.
std::string shown_path(const std::filesystem::path& path);

}  // namespace tracegold
