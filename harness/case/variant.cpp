#include "case/variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "case/case.hpp"
#include "case/command_line.hpp"
#include "input/io/source.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

std::set<std::string> listed_variants(const Suite& suite) {
  std::set<std::string> names;
  if (std::error_code absent; !fs::is_regular_file(suite.goldens() / kVariantList, absent)) return names;
  const std::string list =
      replace_all(read_all(open_source(suite.goldens() / kVariantList, "", suite.limits)), kByteOrderMark, "");
  for (const std::string_view line : split(list, '\n')) {
    if (is_variant_name(trim(line))) names.emplace(trim(line));
  }
  return names;
}

std::set<std::string> stored_variants(const Suite& suite) {
  std::set<std::string> names;
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(suite.goldens(), fs::directory_options::skip_permission_denied, problem),
       end;
       !problem && entry != end; entry.increment(problem)) {
    if (entry.depth() > 0 && is_variant_folder(entry->path()))
      names.insert(entry->path().filename().string().substr(1));
  }
  return names;
}

}  // namespace

// Small letters, since some file systems take "A" for "a". The endings are those of goldens, which lie beside the
// variant's folder.
bool is_variant_name(std::string_view name) {
  static const Pattern form("[a-z0-9](?:[a-z0-9._-]{0,62}[a-z0-9])?");
  return form.matches_all_of(name) && !name.ends_with(".json") && !name.ends_with(".txt") && !name.ends_with(".shape");
}

bool is_variant_folder(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.starts_with('@') && is_variant_name(name.substr(1));
}

std::string variant_folder(const Suite& suite) {
  return suite.variant.empty() ? "" : fmt::format("@{}/", suite.variant);
}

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

std::optional<Golden> removal_of_own_golden(const Suite& suite, const std::string& case_name,
                                            const std::string& golden) {
  const fs::path folder = suite.goldens() / case_name;
  const std::string own = variant_folder(suite) + golden;
  if (!fs::exists(folder / own)) return std::nullopt;
  return Golden{.name = own, .removed = true, .file = folder / golden};
}

void check_variant(const Suite& suite, bool may_be_new) {
  if (suite.variant.empty()) return;
  if (!is_variant_name(suite.variant))
    throw Stop(Rule::usage_invalid, {},
               fmt::format("{} cannot be a variant. {}", in_quotes(suite.variant), kVariantNameRule));
  std::set<std::string> known = listed_variants(suite);
  if (may_be_new || known.contains(suite.variant)) return;
  known.merge(stored_variants(suite));
  if (known.contains(suite.variant)) return;
  throw Stop(Rule::usage_invalid, {},
             fmt::format("There is no variant {}.{}\nTo start it, run: {}", in_quotes(suite.variant),
                         suggest(suite.variant, {known.begin(), known.end()}), command_for(suite, "update")));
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
