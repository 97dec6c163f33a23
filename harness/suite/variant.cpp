#include "suite/variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/findings/finding.hpp"
#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "input/io/source.hpp"
#include "suite/command_line.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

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

}  // namespace tracegold
