#include "golden/stored/authorship.hpp"

#include <fstream>
#include <sstream>

#include "judge/files.hpp"

#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

// What an editor or a checkout on Windows adds.
std::string without_marks(std::string_view text) {
  return replace_all(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), "\r\n", "\n");
}

bool has_golden_header(const fs::path& file, const Limits& limits) {
  Findings ignored;
  bool found = false;
  attempt(ignored, "", [&] { found = find_golden_header(head_of(open_source(file, "", limits))).has_value(); });
  return found;
}

// JSON has no room for a header, but the golden of a golden is the same bytes again.
bool is_its_own_golden(const fs::path& file, const Limits& limits) {
  if (file.extension() != ".json" && file.extension() != ".txt") return false;  // no golden of JSON has another name
  Findings ignored;
  std::string form;
  if (!attempt(ignored, "", [&] { form = show_file(file.string(), {}, limits); })) return false;
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return without_marks(content.str()) == form;
}

}  // namespace

bool written_by_tracegold(const fs::path& file, const Limits& limits) {
  std::error_code absent;
  return fs::is_regular_file(fs::symlink_status(file, absent)) &&
         (has_golden_header(file, limits) || is_its_own_golden(file, limits));
}

}  // namespace tracegold
