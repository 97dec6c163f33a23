// What the page opens with: the index of failures, and provoke's table.
#include <fmt/format.h>

#include <algorithm>
#include <map>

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
  return link_to(entry, escape_html_within(entry.result->name, kLongestIndexedName));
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

std::string condition_cell(const Anchored& entry, const ConditionResult& tried) {
  const std::string word(word_for_tried(tried.reaction));
  const bool is_bad = tried.reaction == Reaction::failed || tried.reaction == Reaction::broken;
  return fmt::format(R"(<td class="{}" data-under="{}">{}{}</td>)", spell(tried.reaction), escape_html(tried.condition),
                     is_bad ? link_to(entry, word) : word,
                     tried.rules.empty() ? "" : "<small>" + escape_html(join(tried.rules, " ")) + "</small>");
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

std::string html_conditions(std::span<const Anchored> entries, size_t room) {
  std::vector<std::string> columns;
  for (const Anchored& entry : entries) {
    for (size_t i = columns.size(); i < entry.result->conditions.size(); ++i)
      columns.push_back(escape_html(entry.result->conditions[i].condition));
  }
  if (columns.empty()) return "";
  std::string html = fmt::format(
      R"(<table class="conditions"><thead><tr><th scope="col">Case</th><th scope="col">{}</th></tr></thead><tbody>)",
      join(columns, R"(</th><th scope="col">)"));
  size_t left_out = 0;
  for (const Anchored& entry : entries) {
    const Result& result = *entry.result;
    if (!result.is_case) continue;
    if (html.size() >= room) {
      ++left_out;
      continue;
    }
    html += fmt::format(R"(<tr><th scope="row">{}</th>)", linked_name(entry));
    for (const ConditionResult& tried : result.conditions) html += condition_cell(entry, tried);
    for (size_t i = result.conditions.size(); i < columns.size(); ++i) {
      html += fmt::format(R"(<td class="quiet" data-under="{}">{}</td>)", columns[i], word_for_untried(result));
    }
    html += "</tr>";
  }
  html += "</tbody></table>\n";
  return left_out == 0 ? html : html + fmt::format("<p>The table leaves out {}.</p>", counted(left_out, "more case"));
}

}  // namespace tracegold
