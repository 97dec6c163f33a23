#include "golden/diff/row_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

constexpr size_t kLongestShownRow = 200;  // two lines of a terminal

// One finding for all of the rows, or with `each` one for each. `headline` is given how many rows the finding has.
void report_rows(const std::vector<ResultRow>& rows, Rule rule, bool each,
                 const std::function<std::string(const std::string&)>& headline, Findings& findings) {
  Instances instances;
  for (const ResultRow& row : rows) {
    instances.add([&] { return Example{{"", row.line}, abridge(row.text, kLongestShownRow)}; });
    if (!each && &row != &rows.back()) continue;
    instances.report(findings, rule, Severity::error, headline(counted(instances.count(), "row")));
    instances = {};
  }
}

}  // namespace

Findings compare_query_results(const QueryResult& expected, const QueryResult& actual, Listing listing) {
  Findings findings;
  if (std::ranges::equal(expected.rows, actual.rows, {}, &ResultRow::text, &ResultRow::text)) return findings;
  std::multiset<std::string_view> unmatched;
  for (const ResultRow& row : actual.rows) unmatched.insert(row.text);
  std::vector<ResultRow> missing;
  for (const ResultRow& row : expected.rows) {
    if (const auto match = unmatched.find(row.text); match != unmatched.end()) {
      unmatched.erase(match);
    } else {
      missing.push_back(row);
    }
  }
  std::vector<ResultRow> extra;
  for (const std::string_view line : unmatched) extra.push_back({std::string(line)});
  const std::string result = "The result of the query " + in_quotes(actual.query);
  const auto lacks = [&](const std::string& rows) { return fmt::format("{} lacks {} of its golden.", result, rows); };
  const auto has = [&](const std::string& rows) {
    return fmt::format("{} has {} that its golden does not.", result, rows);
  };
  report_rows(missing, Rule::diff_missing, listing == Listing::all, lacks, findings);
  report_rows(extra, Rule::diff_extra, listing == Listing::all, has, findings);
  if (findings.empty()) {
    const auto moved = std::ranges::mismatch(expected.rows, actual.rows, {}, &ResultRow::text, &ResultRow::text);
    findings.push_back(
        error(Rule::diff_moved, {"", moved.in1->line},
              fmt::format("{} has its rows in another order.\nExpected here: {}\nFound: {}", result,
                          abridge(moved.in1->text, kLongestShownRow), abridge(moved.in2->text, kLongestShownRow))));
  }
  for (Finding& finding : findings) finding.stated_line = finding.place.line;
  return findings;
}

}  // namespace tracegold
