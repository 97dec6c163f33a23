#include "rules/catalogue.hpp"

#include <set>

#include "model/pattern.hpp"
#include "rules/thresholds.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("docs/rules.md is what explain prints") {
  CHECK(Project().tracegold("explain --markdown").printed == read_source_file("docs/rules.md"));
}

TEST_CASE("the catalogue has every rule id that the source uses") {
  const Pattern id(
      R"x(((?:clock|time|number|idle|table|span|trace|json|file|agree|check|expect|diff|scenario|audit|case|golden|input|usage)\.[a-z][a-z0-9-]+))x");
  std::set<std::string> used;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("harness"))) {
    const std::string path = entry.path();
    if (!path.ends_with(".cpp") || path.ends_with("_test.cpp") || path.ends_with("catalogue.cpp")) continue;
    const std::string source = read_source_file(path);
    for (const std::string_view text : split(source, '"')) {
      if (id.matches_all_of(text) && !Pattern(R"(.*\.(?:json|txt|csv|py))").matches_all_of(text)) used.emplace(text);
    }
  }
  const std::vector<std::string> listed = rule_ids();
  CHECK(used == std::set(listed.begin(), listed.end()));
}

TEST_CASE("every threshold is explained under a rule") {
  std::set<std::string> explained;
  for (const RuleEntry& rule : catalogue()) {
    for (const std::string_view name : split_words(rule.thresholds)) explained.emplace(name);
  }
  const std::vector<std::string> names = threshold_names();
  CHECK(explained == std::set(names.begin(), names.end()));
}

}  // namespace
}  // namespace tracegold::testing
