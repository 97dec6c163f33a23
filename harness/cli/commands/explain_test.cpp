#include "base/findings/catalogue.hpp"

#include <set>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "checks/thresholds.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("docs/rules.md is what explain prints") {
  CHECK(Project().tracegold("explain --markdown").printed == read_source_file("docs/rules.md"));
}

TEST_CASE("the catalogue is in the order of the rules, and each of them is used") {
  std::string sources;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("harness"))) {
    const std::string path = entry.path();
    if (path.ends_with(".cpp") && !path.ends_with("_test.cpp") && !path.ends_with("catalogue.cpp"))
      sources += read_source_file(path);
  }
  for (const RuleEntry& entry : catalogue()) {
    CAPTURE(entry.id);
    CHECK(&entry_of(entry.rule) == &entry);
    CHECK(contains(sources, "Rule::" + replace_all(replace_all(entry.id, ".", "_"), "-", "_")));
  }
  CHECK(catalogue().back().rule == Rule::usage_invalid);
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
