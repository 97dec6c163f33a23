#include "suite/golden_change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/subsequence.hpp"
#include "read/source.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

// A checkout may have turned the line ends into CRLF, which is no difference.
std::vector<std::string_view> lines_of_golden(std::string_view text) {
  if (text.empty()) return {};
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::vector<Hash> line_hashes(const std::vector<std::string_view>& lines) {
  std::vector<Hash> hashes;
  for (const std::string_view line : lines) hashes.push_back(std::hash<std::string_view>{}(line));
  return hashes;
}

}  // namespace

std::string stored_golden(const std::filesystem::path& path, const Limits& limits) {
  std::string content;
  Findings damaged;  // it is replaced as a whole
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent))
    attempt(damaged, "", [&] { content = read_all(open_source(path, "", limits)); });
  return content;
}

std::string fingerprint_of_golden(std::string_view content) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(content));
}

std::vector<std::string> changed_lines(std::string_view before, std::string_view after) {
  constexpr size_t kContext = 2;
  const std::vector<std::string_view> was = lines_of_golden(before);
  const std::vector<std::string_view> is = lines_of_golden(after);
  const std::vector<Gap> gaps = find_gaps(line_hashes(was), line_hashes(is));
  std::vector<std::string> lines;
  const auto show = [&](char sign, const std::vector<std::string_view>& side, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) lines.push_back(fmt::format("{} {}", sign, side[i]));
  };
  size_t shown_to = 0;
  for (size_t i = 0; i < gaps.size(); ++i) {
    const Gap& gap = gaps[i];
    const size_t begin = std::max(shown_to, gap.a_begin - std::min(gap.a_begin, kContext));
    if (i == 0 || begin > shown_to) lines.push_back(fmt::format("@ line {}", begin + 1));
    show(' ', was, begin, gap.a_begin);
    show('-', was, gap.a_begin, gap.a_end);
    show('+', is, gap.b_begin, gap.b_end);
    shown_to = std::min(gap.a_end + kContext, i + 1 < gaps.size() ? gaps[i + 1].a_begin : was.size());
    show(' ', was, gap.a_end, shown_to);
  }
  return lines;
}

}  // namespace tracegold
