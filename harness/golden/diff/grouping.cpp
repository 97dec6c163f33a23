#include "golden/diff/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "golden/diff/differences.hpp"

namespace tracegold {
namespace {

// A finding shows three examples, so joining fewer than four would save nothing.
constexpr size_t kFewestJoined = 4;

struct CauseGroup {
  std::vector<Finding*> members;
  std::string cause;  // what follows their count in the headline
};

bool cuts_a_word(std::string_view text, size_t at) {
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  return at > 0 && at < text.size() &&
         (continues_code_point(text[at]) || (is_letter(text[at - 1]) && is_letter(text[at])));
}

// What is left of two names without the words that both start or end with: "add" to "aten::add" gained "aten::".
std::string same_renaming_cause(std::string_view was, std::string_view is) {
  auto start = static_cast<size_t>(std::ranges::mismatch(was, is).in1 - was.begin());
  while (cuts_a_word(was, start) || cuts_a_word(is, start)) --start;
  was.remove_prefix(start);
  is.remove_prefix(start);
  auto end = static_cast<size_t>(std::mismatch(was.rbegin(), was.rend(), is.rbegin(), is.rend()).first - was.rbegin());
  while (cuts_a_word(was, was.size() - end) || cuts_a_word(is, is.size() - end)) --end;
  was.remove_suffix(end);
  is.remove_suffix(end);
  if (was.empty()) return "names gained " + in_quotes(is);
  if (is.empty()) return "names lost " + in_quotes(was);
  return fmt::format("names have {} in place of {}", in_quotes_against(is, was), in_quotes_against(was, is));
}

// The same change to names, or to values of one key: by one amount, or from one text to another.
std::string same_change_cause(const Finding& difference) {
  if (difference.rule == Rule::diff_renamed && difference.expected && difference.actual)
    return same_renaming_cause(*difference.expected, *difference.actual);
  if (difference.rule != Rule::diff_value || difference.key.empty() || !difference.expected || !difference.actual)
    return "";
  const auto was = parse_amount(*difference.expected);
  const auto is = parse_amount(*difference.actual);
  if (!was || !is || was->unit != is->unit) {
    return fmt::format("values of {} changed alike: {}", in_quotes(difference.key),
                       spell_change(*difference.expected, *difference.actual, ""));
  }
  return fmt::format("values of {} changed by {}", in_quotes(difference.key),
                     spell_delta(subtract(is->number, was->number), was->unit));
}

// An empty key stands for any.
std::string same_kind_cause(Rule rule, std::string_view key) {
  const std::string whose = key.empty() ? "" : " of " + in_quotes(key);
  switch (rule) {
    case Rule::diff_value:
      return fmt::format("values{} changed", whose);
    case Rule::diff_type:
      return fmt::format("values{} have another type", whose);
    case Rule::diff_missing:
      return fmt::format("items{} are gone", whose);
    case Rule::diff_extra:
      return fmt::format("items{} are new", whose);
    case Rule::diff_moved:
      return fmt::format("items{} moved", whose);
    case Rule::diff_renamed:
      return fmt::format("items{} were renamed", whose);
    case Rule::diff_count:
      return fmt::format("counts{} changed", whose);
    default:
      return "";
  }
}

// Joins lone differences that have the same cause, at the place of the first. An empty cause is none.
void join_lone_by(std::vector<CauseGroup>& groups, const std::function<std::string(const Finding&)>& cause_of) {
  std::map<std::string, std::vector<CauseGroup*>> by_cause;
  for (CauseGroup& group : groups) {
    if (group.members.size() == 1) by_cause[cause_of(*group.members[0])].push_back(&group);
  }
  for (const auto& [cause, alike] : by_cause) {
    if (cause.empty() || alike.size() < kFewestJoined) continue;
    alike[0]->cause = cause;
    for (size_t i = 1; i < alike.size(); ++i) {
      alike[0]->members.push_back(alike[i]->members[0]);
      alike[i]->members.clear();
    }
  }
  std::erase_if(groups, [](const CauseGroup& group) { return group.members.empty(); });
}

Finding finding_of_group(const CauseGroup& group, bool is_complete) {
  Finding finding = *group.members[0];
  if (group.members.size() == 1) return finding;
  Instances instances;
  for (const Finding* member : group.members) instances.add([&] { return as_example(member->place, member->message); });
  word_as_all(finding, instances,
              fmt::format("{}{} {}.", is_complete ? "" : "At least ", instances.count(), group.cause));
  return finding;
}

}  // namespace

Findings group_by_cause(Findings differences) {
  const bool is_complete =
      std::erase_if(differences, [](const Finding& finding) { return finding.rule == Rule::diff_more; }) == 0;
  std::vector<CauseGroup> groups;
  for (Finding& finding : differences) {
    if (is_difference(finding)) groups.push_back({{&finding}});
  }
  const size_t total = groups.size();
  // Among many changes that scatter, some are alike by chance. A cause accounts for a good part of its key's.
  constexpr size_t kMostCausesOfKey = 3;
  std::map<std::string, size_t> of_key;
  std::map<std::string, size_t> of_cause;
  for (const CauseGroup& group : groups) {
    ++of_key[group.members[0]->key];
    ++of_cause[same_change_cause(*group.members[0])];
  }
  join_lone_by(groups, [&](const Finding& difference) {
    const std::string cause = same_change_cause(difference);
    return of_cause[cause] * kMostCausesOfKey >= of_key[difference.key] ? cause : "";
  });
  // Likeness alone is no common cause, but it keeps a thousand changed times from hiding the one dropped event.
  if (groups.size() > Differences::kMostListed)
    join_lone_by(groups, [](const Finding& difference) { return same_kind_cause(difference.rule, difference.key); });
  // In a shape, or in an object that is keyed by names, each difference has a key of its own.
  if (groups.size() > Differences::kMostListed)
    join_lone_by(groups, [](const Finding& difference) { return same_kind_cause(difference.rule, ""); });
  groups.resize(std::min(groups.size(), Differences::kMostListed));

  Findings findings;
  size_t covered = 0;
  for (const CauseGroup& group : groups) {
    findings.push_back(finding_of_group(group, is_complete));
    covered += group.members.size();
  }
  if (!is_complete || groups.size() < total) {
    const std::string count =
        is_complete ? fmt::format("{} differences in all", total) : "more differences than were counted";
    const std::string shown = covered < total || !is_complete ? fmt::format("; those above are {}", covered) : "";
    findings.push_back(
        error(Rule::diff_more, {}, fmt::format("There are {}{}. Add --all to list each.", count, shown)));
  }
  for (Finding& finding : differences) {
    if (!is_difference(finding)) findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace tracegold
