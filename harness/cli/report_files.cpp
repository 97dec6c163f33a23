#include "cli/report_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/text/pattern.hpp"
#include "suite/suite.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

struct ReportKind {
  std::string_view flag;
  std::string_view name;
  std::string_view opening;  // a pattern for how it starts, which must go on matching what earlier releases wrote
};

constexpr ReportKind kJunit{"--junit", "a JUnit report",
                            R"(^<\?xml[^>]*>\s*<testsuites[^>]*>\s*<testsuite name="tracegold")"};
constexpr ReportKind kHtml{"--html", "an HTML report", R"((?s)^<!doctype html>.*<title>tracegold [a-z]*: \d+ passed)"};

bool is_report(const fs::path& file, const ReportKind& kind) {
  constexpr size_t kOpeningBytes = 1024;  // both patterns end well before this
  std::string head(kOpeningBytes, '\0');
  head.resize(static_cast<size_t>(
      std::ifstream(file, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size())).gcount()));
  return Pattern(std::string(kind.opening)).found_in(head);
}

// Where a write would land. weakly_canonical alone stops at a link whose target does not exist yet, and at a folder
// that would be made on the way, as in new/../trace.json.
fs::path destination(const fs::path& given) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code problem;
  fs::path path = fs::absolute(given, problem);
  for (int step = 0; step < kMostLinks; ++step) {
    fs::path next = fs::weakly_canonical(path, problem);
    if (problem) break;
    if (fs::is_symlink(fs::symlink_status(next, problem))) next = next.parent_path() / fs::read_symlink(next, problem);
    if (next == path) break;
    path = std::move(next);
  }
  return path;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return destination(a) == destination(b) || fs::equivalent(destination(a), destination(b), absent);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool has_cases(const Suite& suite) {
  Findings ignored;
  bool found = false;
  attempt(ignored, "", [&] { found = !discover_cases(suite).empty(); });
  return found;
}

// Why the report may not be written to `path`; empty where it may. `other` is the path of the other report.
std::string objection(const std::string& path, const ReportKind& kind, const std::string& other,
                      const Options& options) {
  std::error_code absent;
  const fs::file_status given = fs::status(path, absent);
  if (fs::is_character_file(given) || fs::is_fifo(given) || fs::is_socket(given)) return "";
  const bool words_are_cases = options.command == "run" || options.command == "update" || options.command == "audit" ||
                               options.command == "provoke";
  if (!words_are_cases &&
      std::ranges::any_of(options.words, [&](const std::string& input) { return is_same_file(path, input); }))
    return "it is an input of this command";
  if (is_open_as(path, STDOUT_FILENO) || is_open_as(path, STDERR_FILENO)) return "";
  if (const fs::path folder = suite_folder_around(path, options); !folder.empty())
    return fmt::format("it is in {}/, which is for cases and their goldens", shown_path(folder));
  if (!other.empty() && is_same_file(path, other)) return "--junit and --html name the same file";
  const fs::path file = destination(path);
  if (!fs::exists(file, absent)) return "";
  if (fs::is_directory(file, absent)) return "it is a folder";
  if (fs::is_regular_file(file, absent) && (fs::file_size(file, absent) == 0 || is_report(file, kind))) return "";
  return fmt::format("it exists, and is not {} of tracegold's", kind.name);
}

}  // namespace

fs::path suite_folder_around(const fs::path& given, const Options& options) {
  const bool works_on_cases = options.command != "check" && options.command != "diff";
  const Suite own{find_root(options.root)};
  for (const fs::path& path : {fs::absolute(given).lexically_normal(), destination(given)}) {
    for (const fs::path& folder : {own.cases(), own.goldens()}) {
      if (is_within(path, destination(folder)) && (works_on_cases || has_cases(own))) return folder;
    }
    for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
      const Suite other{folder.parent_path()};
      if ((folder == other.cases() || folder == other.goldens()) && has_cases(other)) return folder;
    }
  }
  return {};
}

Findings withdraw_harmful_reports(Options& options) {
  Findings findings;
  const auto vetted = [&](const std::string& path, const ReportKind& kind, const std::string& other) {
    const bool harmless =
        path.empty() || attempt(findings, path, [&] {
          const std::string cause = objection(path, kind, other, options);
          if (cause.empty()) return;
          throw Stop(
              Rule::usage_invalid, {},
              fmt::format(
                  "{0} will not write here: {1}.\nThe word after {0} names the report. Give it a file of its own.",
                  kind.flag, cause));
        });
    return harmless ? path : "";
  };
  std::string junit = vetted(options.junit, kJunit, options.html);
  options.html = vetted(options.html, kHtml, options.junit);
  options.junit = std::move(junit);
  return findings;
}

bool is_open_as(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

}  // namespace tracegold
