// Annotations for GitHub Actions. They point at the golden or case line, which is in the pull request; outputs are not.
#include <fmt/format.h>

#include <filesystem>

#include "base/text/strings.hpp"
#include "report/reporters.hpp"
#include "report/wording.hpp"

namespace tracegold {
namespace {

std::string escape_data(std::string_view text) {
  return replace_all(replace_all(for_terminal(text), "%", "%25"), "\n", "%0A");
}
std::string escape_property(std::string_view text) {
  return replace_all(replace_all(escape_data(text), ":", "%3A"), ",", "%2C");
}

std::string in_workspace(const std::string& path, const std::string& workspace) {
  if (workspace.empty() || path.empty()) return path;
  const std::string relative =
      std::filesystem::absolute(path).lexically_normal().lexically_relative(workspace).string();
  return relative.empty() || relative.starts_with("..") ? path : relative;
}

}  // namespace

std::string github_annotations(const Report& report, const std::string& workspace) {
  std::string out;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.pinned) continue;
      const bool stated = !finding.stated_in.empty();
      const std::string file = in_workspace(stated ? finding.stated_in : finding.file, workspace);
      const std::uint32_t line = std::max(stated ? finding.stated_line : finding.place.line, 1U);
      out += fmt::format("::{} {}title={}::{}\n", spell(finding.severity),
                         file.empty() ? "" : fmt::format("file={},line={},", escape_property(file), line),
                         escape_property(fmt::format("{} in {}", id_of(finding.rule), result.name)),
                         escape_data(fmt::format("{}\n{}", spell_place(finding), finding.message)));
    }
  }
  return out;
}

}  // namespace tracegold
