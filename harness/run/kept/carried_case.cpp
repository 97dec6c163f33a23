#include "run/kept/carried_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case.hpp"
#include "input/json/json.hpp"
#include "run/kept/artifact.hpp"
#include "suite/scratch.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOwnerFile = "goldens-of.json";

// The part of the root's path that is the same in another checkout.
fs::path root_in_checkout(const fs::path& root) {
  for (fs::path top = root.parent_path(); top.has_relative_path(); top = top.parent_path()) {
    if (std::error_code absent; fs::exists(top / ".git", absent)) return root.lexically_relative(top);
  }
  const fs::path shown = shown_path(root);
  return shown.is_relative() ? shown : root.filename();
}

}  // namespace

fs::path write_carried_case(const Suite& suite, const fs::path& kept, const Value& test) {
  fs::path folder = kept / kRecordFolder;
  if (!fs::create_directory(folder))
    throw Stop(Rule::usage_invalid, {}, fmt::format("The outputs hold a folder {}. Leave it out.", kRecordFolder));
  Value owner = make_object();
  add(owner, "root", make_string(root_in_checkout(suite.root).string()));
  add(owner, "variant", make_string(suite.variant));
  write_scratch_file(folder / kOwnerFile, to_indented_json(owner));
  write_scratch_file(folder / kCaseFile, to_indented_json(test));
  return folder;
}

std::map<std::string, fs::path> find_carried_cases(const Suite& suite, const fs::path& folder) {
  std::map<std::string, fs::path> carried;
  if (std::error_code absent; !fs::is_directory(folder, absent)) return carried;
  std::vector<Artifact> kept = kept_below(fs::canonical(folder), suite.limits);
  std::ranges::sort(kept, {}, [](const Artifact& one) { return one.record->kept_at; });
  std::set<std::string> others;
  for (const Artifact& artifact : kept) {
    const fs::path inside = artifact.folder / kRecordFolder;
    if (!fs::is_regular_file(inside / kOwnerFile)) continue;
    for (const std::string_view file : {kOwnerFile, kCaseFile}) require_inside(artifact.folder, inside / file);
    const Value owner = read_json(open_source(inside / kOwnerFile, shown_path(inside / kOwnerFile), suite.limits)).root;
    const std::string_view root = member(owner, "root").text;
    const std::string_view variant = member(owner, "variant").text;
    // The folder comes from elsewhere, so it never chooses where goldens are written.
    if (suite.root.string().ends_with("/" + std::string(root)) && variant == suite.variant) {
      carried[artifact.record->case_name] = inside;
    } else {
      others.insert("--root " + shell_word(root) + (variant.empty() ? "" : " --variant " + shell_word(variant)));
    }
  }
  if (carried.empty() && !others.empty()) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("What is in {} was kept for other goldens. Name them with:\n  {}", shown_path(folder),
                           join({others.begin(), others.end()}, "\n  ")));
  }
  return carried;
}

}  // namespace tracegold
