#include "golden/store/golden_change.hpp"

#include <fmt/format.h>

#include <xxhash.h>
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text/utf8.hpp"
#include "golden/diff/subsequence.hpp"
#include "input/io/pieces.hpp"
#include "suite/variant.hpp"

namespace tracegold {
namespace {

// A checkout may have turned the line ends into CRLF, which is no difference.
std::vector<Hash> line_hashes(const Source& golden) {
  std::vector<Hash> hashes;
  for_each_source_line(golden, [&](std::string_view line) { hashes.push_back(std::hash<std::string_view>{}(line)); });
  return hashes;
}

// For each line of a golden that is shown, its position among the shown lines.
using ShownLines = std::map<size_t, size_t>;

void fill_in_lines(const Source& golden, const ShownLines& shown, std::vector<std::string>& lines) {
  auto next = shown.begin();
  size_t index = 0;
  for_each_source_line(golden, [&](std::string_view line) {
    if (next != shown.end() && next->first == index++) lines[(next++)->second] += line;
  });
}

std::string fingerprint_of_golden(const Source& golden) {
  XXH64_hash_t whole = 0;
  for_each_source_line(golden, [&](std::string_view line) { whole = XXH64(line.data(), line.size(), whole); });
  return fmt::format("{:016x}", whole);
}

}  // namespace

Source stored_golden(const std::filesystem::path& path, const Limits& limits) {
  Source golden = memory_source("", "", limits);
  Findings damaged;  // it is replaced as a whole
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent)) {
    attempt(damaged, "", [&] {
      const Source stored = open_source(path, "", limits);
      verify_compression(stored);
      golden = stored;
    });
  }
  return golden;
}

GoldenPrints fingerprints_of_goldens(const Suite& suite, const std::string& case_name) {
  GoldenPrints fingerprints;
  for (const std::string& folder : std::set<std::string>{"", variant_folder(suite)}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(suite.goldens() / case_name / folder, absent)) {
      if (entry.is_regular_file(absent))
        fingerprints[printable(folder + entry.path().filename().string())] =
            fingerprint_of_golden(stored_golden(entry, suite.limits));
    }
  }
  return fingerprints;
}

bool has_changed_since(const GoldenPrints& then, const Suite& suite, const std::string& case_name,
                       const std::string& golden) {
  const std::filesystem::path path = suite.goldens() / case_name / golden;
  const auto recorded = then.find(printable(golden));
  if (std::error_code absent; !std::filesystem::exists(path, absent)) return false;  // so nothing can be lost
  return recorded == then.end() || recorded->second != fingerprint_of_golden(stored_golden(path, suite.limits));
}

std::vector<std::string> changed_lines(const Source& before, const Source& after, size_t most) {
  constexpr size_t kContext = 2;
  const std::vector<Hash> old_hashes = line_hashes(before);
  const std::vector<Gap> gaps = find_gaps(old_hashes, line_hashes(after));
  std::vector<std::string> lines;
  ShownLines was;
  ShownLines is;
  size_t all = 0;
  const auto show = [&](char sign, ShownLines& side, size_t begin, size_t end) {
    all += end - begin;
    for (size_t i = begin; i < end && lines.size() < most; ++i) {
      side[i] = lines.size();
      lines.push_back({sign, ' '});
    }
  };
  size_t shown_to = 0;
  for (size_t i = 0; i < gaps.size(); ++i) {
    const Gap& gap = gaps[i];
    const size_t begin = std::max(shown_to, gap.a_begin - std::min(gap.a_begin, kContext));
    if ((i == 0 || begin > shown_to) && all++ < most) lines.push_back(fmt::format("@ line {}", begin + 1));
    show(' ', was, begin, gap.a_begin);
    show('-', was, gap.a_begin, gap.a_end);
    show('+', is, gap.b_begin, gap.b_end);
    shown_to = std::min(gap.a_end + kContext, i + 1 < gaps.size() ? gaps[i + 1].a_begin : old_hashes.size());
    show(' ', was, gap.a_end, shown_to);
  }
  fill_in_lines(before, was, lines);
  fill_in_lines(after, is, lines);
  if (all > most) lines.push_back(fmt::format("... and {} more.", all - most));
  return lines;
}

}  // namespace tracegold
