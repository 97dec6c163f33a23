// What the page opens with: the index of failures, and the table of provoke or examine.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "report/html_parts.hpp"
#include "report/html_pictures.hpp"
#include "report/wording.hpp"

namespace tracegold {
namespace {

std::string link_to(const Anchored& entry, const std::string& html) {
  return entry.on_page ? fmt::format(R"(<a href="#r{}">{}</a>)", entry.number, html) : html;
}

std::string linked_name(const Anchored& entry) {
  constexpr size_t kLongestIndexedName = 300;
  return link_to(entry, escape_html_within(entry.name, kLongestIndexedName));
}

std::vector<std::string> failing_rules(const Result& result) {
  std::vector<std::string> rules;
  for (const Finding& finding : result.findings) {
    const std::string rule(id_of(finding.rule));
    if (finding.severity == Severity::error && !finding.pinned && std::ranges::count(rules, rule) == 0)
      rules.push_back(rule);
  }
  return rules;
}

// For an index that is longer than a screen.
std::string failures_by_rule(std::span<const Anchored> failures) {
  std::map<std::string, std::vector<const Anchored*>> by_rule;
  for (const Anchored& entry : failures) {
    for (const std::string& rule : failing_rules(*entry.result)) by_rule[rule].push_back(&entry);
  }
  std::vector<std::string> parts;
  for (const auto& [rule, entries] : by_rule)
    parts.push_back(fmt::format("{}in {}", link_to(*entries[0], "<code>" + rule + "</code> "), entries.size()));
  return fmt::format("<p>By rule: {}.</p>", join(parts, ", "));
}

// A rule's id may break at its dot, so that it does not widen its column.
std::string rule_list(const std::set<std::string>& rules, std::string_view kind, std::string_view label = "") {
  if (rules.empty()) return "";
  return fmt::format(R"(<small class="{}">{}{}</small>)", kind, label,
                     replace_all(escape_html(join({rules.begin(), rules.end()}, " ")), ".", ".<wbr>"));
}

// Without a condition, it is the verdict on the result as a whole.
std::string verdict_cell(const Anchored& entry, const ConditionResult& tried, std::string_view results) {
  std::set<std::string> failing;
  std::set<std::string> pinned;
  for (const Finding& finding : entry.result->findings) {
    if (finding.condition != tried.condition) continue;
    if (finding.pinned || finding.severity == Severity::error)
      (finding.pinned ? pinned : failing).insert(id_of(finding.rule));
  }
  if (failing.empty() && pinned.empty()) failing.insert(tried.rules.begin(), tried.rules.end());
  std::string word(word_for_tried(tried.reaction));
  if (const std::string anchor = anchor_of(entry.number, tried.condition); contains(results, "id=\"" + anchor + "\"")) {
    word = fmt::format(R"(<a href="#{}">{}</a>)", anchor, word);
  } else if (tried.reaction == Reaction::failed || tried.reaction == Reaction::broken) {
    word = link_to(entry, word);
  }
  return fmt::format(R"(<td class="{}" data-under="{}">{}{}{}</td>)", spell(tried.reaction),
                     tried.condition.empty() ? "verdict" : escape_html(tried.condition), word,
                     rule_list(failing, "rules"),
                     rule_list(pinned, "pinned", tried.reaction == Reaction::pinned ? "" : "pinned: "));
}

std::string provoked_cells(const Anchored& entry, const std::vector<std::string>& columns, std::string_view results) {
  const Result& result = *entry.result;
  std::string html;
  for (const ConditionResult& tried : result.conditions) html += verdict_cell(entry, tried, results);
  for (size_t i = result.conditions.size(); i < columns.size(); ++i)
    html += fmt::format(R"(<td class="quiet" data-under="{}">{}</td>)", columns[i], word_for_untried(result));
  return html;
}

std::string examined_cells(const Anchored& entry) {
  constexpr size_t kLongestHeadline = 600;
  const Status status = status_of(*entry.result);
  const Reaction reaction = status == Status::passed   ? Reaction::passed
                            : status == Status::failed ? Reaction::failed
                                                       : Reaction::broken;
  return (status == Status::skipped ? R"(<td class="quiet" data-under="verdict">skipped</td>)"
                                    : verdict_cell(entry, {"", reaction}, "")) +
         fmt::format(R"(<td class="said">{}</td>)", escape_html_within(entry.result->headline, kLongestHeadline));
}

// Only the words that the table has.
std::string legend_of(std::string_view table, bool examined) {
  const std::array<std::array<std::string_view, 4>, 7> words{
      {{"passed", "pass", "the condition changed nothing", "the profile agrees with what the program did"},
       {"failed", "FAIL", "it brought out a fault", "it does not, in two runs of two"},
       {"pinned", "pinned", "a fault that the case expects with must_flag", "an expected fault"},
       {"unreached", "not reached", "the profiler never met the condition", ""},
       {"broken", "BROKEN", "it could not be judged", "it could not be judged"},
       {"quiet", "skipped", "the case cannot run here", "the program does not apply to this profiler"},
       {"quiet", "not run", "the undisturbed run could not be judged", ""}}};
  std::vector<std::string> parts;
  for (const auto& [kind, word, of_provoke, of_examine] : words) {
    if (contains(table, fmt::format(">{}<", word)) || contains(table, fmt::format(">{}: ", word)))
      parts.push_back(fmt::format(R"(<b class="{}">{}</b>: {})", kind, word, examined ? of_examine : of_provoke));
  }
  return fmt::format(R"(<p class="legend">{}.</p>)", join(parts, "; "));
}

}  // namespace

std::string html_index(std::span<const Anchored> failures, size_t room) {
  constexpr size_t kMostOnOneScreen = 10;
  if (failures.empty()) return "";
  std::string html = R"(<nav aria-label="Failures">)";
  if (failures.size() > kMostOnOneScreen) html += failures_by_rule(failures);
  html += "<ol>";
  size_t listed = 0;
  for (; listed < failures.size() && html.size() < room; ++listed) {
    const Anchored& entry = failures[listed];
    html += fmt::format(R"(<li><b class="{0}">{0}</b> {1} <code>{2}</code></li>)", spell(status_of(*entry.result)),
                        linked_name(entry), join(failing_rules(*entry.result), ", "));
  }
  html += "</ol>";
  if (listed < failures.size())
    html += fmt::format("<p>The index leaves out {}.</p>", counted(failures.size() - listed, "more failure"));
  return html + "</nav>\n";
}

std::string html_verdicts(std::span<const Anchored> entries, std::string_view results, size_t room) {
  std::vector<const Anchored*> rows;
  std::vector<std::string> columns;
  for (const Anchored& entry : entries) {
    if (entry.result->is_case) rows.push_back(&entry);
    for (size_t i = columns.size(); i < entry.result->conditions.size(); ++i)
      columns.push_back(escape_html(entry.result->conditions[i].condition));
  }
  const bool examined = std::ranges::any_of(rows, [](const Anchored* row) { return !row->result->headline.empty(); });
  if (examined) columns = {"Verdict", "What was found"};
  if (columns.empty()) return "";
  std::string body;
  size_t listed = 0;
  for (; listed < rows.size() && body.size() < room; ++listed) {
    const Anchored& entry = *rows[listed];
    body += fmt::format(R"(<tr><th scope="row">{}</th>{}</tr>)", linked_name(entry),
                        examined ? examined_cells(entry) : provoked_cells(entry, columns, results));
  }
  std::string html = fmt::format(
      R"(<table class="verdicts"><thead><tr><th scope="col">{}</th><th scope="col">{}</th></tr></thead><tbody>{}</tbody></table>{})"
      "\n",
      examined ? "Program" : "Case", join(columns, R"(</th><th scope="col">)"), body, legend_of(body, examined));
  if (listed < rows.size())
    html += fmt::format("<p>The table leaves out {}.</p>", counted(rows.size() - listed, "more case"));
  return html;
}

}  // namespace tracegold
