#include "golden/stored/query_golden.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case_queries.hpp"
#include "case/variant.hpp"
#include "judge/golden_check.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

constexpr size_t kLongestShownRow = 200;  // two lines of a terminal

struct StoredRow {
  std::string text;
  std::uint32_t line = 0;
};

std::vector<StoredRow> read_query_golden(const std::filesystem::path& path, const Limits& limits) {
  std::vector<StoredRow> rows;
  try {
    const std::string text = read_all(open_source(path, "", limits));
    const auto header = find_golden_header(text);
    if (!header)
      throw Stop(Rule::golden_unreadable, {"", 1},
                 "This golden has lost its first line. Restore it, or regenerate it.");
    known_version(header->version);
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      refuse_conflict_marker(line, ++number);
      if (number > header->line && !trim(line).empty()) rows.push_back({std::string(trim(line)), number});
    }
  } catch (const Stop& stop) {
    throw Stop(stop.finding().rule, stop.finding().place, stop.what(), shown_path(path));
  }
  return rows;
}

// One finding for all of the rows, or with `each` one for each. `headline` is given how many rows the finding has.
void report_rows(const std::vector<StoredRow>& rows, Rule rule, bool each,
                 const std::function<std::string(const std::string&)>& headline, Findings& findings) {
  Instances instances;
  for (const StoredRow& row : rows) {
    instances.add([&] { return Example{{"", row.line}, abridge(row.text, kLongestShownRow)}; });
    if (!each && &row != &rows.back()) continue;
    instances.report(findings, rule, Severity::error, headline(counted(instances.count(), "row")));
    instances = {};
  }
}

Findings compare_query_rows(const GoldenQuery& query, const std::vector<StoredRow>& stored,
                            const std::vector<std::string>& lines, bool list_each) {
  Findings findings;
  if (std::ranges::equal(stored, lines, {}, &StoredRow::text)) return findings;
  std::multiset<std::string_view> unmatched(lines.begin(), lines.end());
  std::vector<StoredRow> missing;
  for (const StoredRow& row : stored) {
    if (const auto match = unmatched.find(row.text); match != unmatched.end()) {
      unmatched.erase(match);
    } else {
      missing.push_back(row);
    }
  }
  std::vector<StoredRow> extra;
  extra.reserve(unmatched.size());
  for (const std::string_view line : unmatched) extra.push_back({std::string(line)});
  const std::string result = "The result of the query " + in_quotes(query.name);
  const auto lacks = [&](const std::string& rows) { return fmt::format("{} lacks {} of its golden.", result, rows); };
  const auto has = [&](const std::string& rows) {
    return fmt::format("{} has {} that its golden does not.", result, rows);
  };
  report_rows(missing, Rule::diff_missing, list_each, lacks, findings);
  report_rows(extra, Rule::diff_extra, list_each, has, findings);
  if (!findings.empty()) return findings;
  const auto moved = std::ranges::mismatch(stored, lines, {}, &StoredRow::text);
  return {error(Rule::diff_moved, {"", moved.in1->line},
                fmt::format("{} has its rows in another order.\nExpected here: {}\nFound: {}", result,
                            abridge(moved.in1->text, kLongestShownRow), abridge(*moved.in2, kLongestShownRow)))};
}

Findings compare_with_query_golden(const Suite& suite, const GoldenQuery& query, const std::filesystem::path& path,
                                   const std::vector<std::string>& lines) {
  if (!std::filesystem::exists(path)) return {no_golden_yet(path)};
  Findings differences = compare_query_rows(query, read_query_golden(path, suite.limits), lines, suite.all_differences);
  for (Finding& difference : differences) {
    difference.file = difference.stated_in = shown_path(path);
    difference.stated_line = difference.place.line;
  }
  return differences;
}

// As for an output, a damaged golden is replaced, and one of a later release is not.
bool is_query_golden_stale(const Suite& suite, const GoldenQuery& query, const std::filesystem::path& path,
                           const std::vector<std::string>& lines) {
  try {
    return !compare_with_query_golden(suite, query, path, lines).empty();
  } catch (const Stop& stop) {
    if (stop.finding().rule != Rule::golden_unreadable) throw;
    const auto header = find_golden_header(read_all(open_source(path, "", suite.limits)));
    if (header && is_of_later_release(header->version)) throw;
    return true;
  }
}

}  // namespace

Findings check_query_golden(const Suite& suite, const Case& test, const GoldenQuery& query,
                            const std::vector<std::string>& lines) {
  return compare_with_query_golden(suite, query, golden_in_use(suite, test.name, golden_name(query)), lines);
}

std::optional<Golden> renewed_query_golden(const Suite& suite, const Case& test, const GoldenQuery& query,
                                           const std::vector<std::string>& lines) {
  const auto is_stale = [&](const std::string& name) {
    return is_query_golden_stale(suite, query, suite.goldens() / test.name / name, lines);
  };
  if (!suite.variant.empty() && !is_stale(golden_name(query)))
    return removal_of_own_golden(suite, test.name, golden_name(query));
  const std::string name = variant_folder(suite) + golden_name(query);
  if (!is_stale(name)) return std::nullopt;
  return Golden{name, write_golden_header(HeaderKind::text) + join(lines, "\n") + "\n"};
}

}  // namespace tracegold
