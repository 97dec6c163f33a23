#include "golden/store/variant_goldens.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/text/strings.hpp"
#include "golden/store/golden_store.hpp"

namespace tracegold {
namespace fs = std::filesystem;

fs::path golden_in_use(const Suite& suite, const std::string& case_name, const std::string& golden) {
  fs::path usual = suite.goldens() / case_name / golden;
  if (suite.variant.empty()) return usual;
  std::error_code absent;
  if (const fs::path rival = suite.cases() / case_name / variant_folder(suite) / kCaseFile; fs::exists(rival, absent))
    throw Stop(Rule::case_invalid, {},
               fmt::format("The goldens of this case would lie among those of the variant {}. Rename its folder.",
                           suite.variant),
               shown_path(rival));
  fs::path own = suite.goldens() / case_name / variant_folder(suite) / golden;
  return fs::exists(fs::symlink_status(own, absent)) || !fs::exists(usual, absent) ? own : usual;
}

Result enlist_variant(const Suite& suite, const std::vector<Result>& updated, bool dry_run) {
  Result result{.name = "variant " + suite.variant, .is_aside = true};
  if (suite.variant.empty() || std::ranges::count(updated, Status::passed, status_of) == 0) return result;
  attempt(result.findings, "", [&] {
    const std::set<std::string> listed = listed_variants(suite);
    if (listed.contains(suite.variant)) return;
    if (!dry_run) append_to_list(suite, kVariantList, suite.variant);
    result.notes.push_back(
        fmt::format("This variant is new, and {} added to {}.{}", dry_run ? "would be" : "was",
                    shown_path(suite.goldens() / kVariantList),
                    listed.empty() ? "" : fmt::format(" The others: {}.", join({listed.begin(), listed.end()}, ", "))));
  });
  return result;
}

}  // namespace tracegold
