#include "suite/local_values.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <cstdlib>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {
namespace {

// Shorter values, such as "true" or a user's name, would be found in any output.
constexpr size_t kShortestInEnvironment = 8;
constexpr size_t kShortestGiven = 4;

bool is_secret(const std::string& name, const std::string& value, size_t shortest) {
  static const Pattern secret_name(
      "(?i)token|secret|passw|passphrase|credential|cookie|(?:^|_)(?:pass|pwd?|pat|dsn)(?:_|$)|webhook");
  // These also name keyboards, authors and ways of logging in, none of which has a digit.
  static const Pattern doubtful_name("(?i)key|auth");
  static const Pattern digit(R"(\d)");
  static const Pattern secret_value(
      R"(^(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|hf_|npm_|pypi-|AKIA|ASIA|AIza|eyJ)[\w.-]{16}|://[^/\s:@]*:[^/\s@]+@|PRIVATE KEY-----)");
  static const Pattern setting(R"((?i)[\d.]{0,11}|true|false|none)");
  if (value.size() < shortest || setting.matches_all_of(value)) return false;
  if (std::error_code absent; value.starts_with('/') && std::filesystem::exists(value, absent)) return false;
  return secret_name.found_in(name) || (doubtful_name.found_in(name) && digit.found_in(value)) ||
         secret_value.found_in(value);
}

LocalValue named(const std::string& name, const std::string& value) { return {value, fmt::format("${{{}}}", name)}; }

}  // namespace

std::vector<LocalValue> secrets_of(const Variables& variables) {
  std::vector<LocalValue> secrets;
  for (const auto& [name, value] : variables) {
    if (is_secret(name, value, kShortestGiven)) secrets.push_back(named(name, value));
  }
  Variables inherited;  // sorted, so that a value with two names always gets the same one
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    inherited.emplace(text.substr(0, text.find('=')), trim(text.substr(text.find('=') + 1)));
  }
  for (const auto& [name, value] : inherited) {
    if (name != "PWD" && is_secret(name, value, kShortestInEnvironment)) secrets.push_back(named(name, value));
  }
  return secrets;
}

std::vector<LocalValue> paths_of(const Variables& variables) {
  std::vector<LocalValue> paths;
  for (const auto& [name, value] : variables) {
    // The prefix of the system's own Python is shared with everything else that is installed.
    if (value.starts_with('/') && value != "/usr") paths.push_back(named(name, value));
  }
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') paths.push_back(named("HOME", (std::filesystem::path(home) / "").parent_path()));
  return paths;
}

std::vector<Rewrite> rewrites_for(std::vector<LocalValue> values) {
  std::ranges::stable_sort(values, std::greater{}, [](const LocalValue& value) { return value.text.size(); });
  std::vector<Rewrite> rewrites;
  for (LocalValue& value : values) {
    if (value.text.size() < 2) continue;
    const std::string text = find_invalid_utf8(value.text) == std::string::npos ? value.text : printable(value.text);
    std::string expression = literal_expression(text);
    if (text.starts_with('/'))
      expression = fmt::format(R"((?:^|[^\w.}}>-])({})(?:[^\w.-]|$))", expression);
    else if (text.size() < kShortestInEnvironment)
      expression = fmt::format(R"((?:^|[^\w{{])({})(?:\W|$))", expression);
    rewrites.push_back({Pattern(expression), std::move(value.placeholder), text});
  }
  return rewrites;
}

}  // namespace tracegold
