#include "checks/agree/compare_accounts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kWhyOutputsDisagree = "Either they are not of one run, or one of them is computed wrongly.";

std::string spell_weight(const Account& account, Interval weight) {
  if (!account.of_functions) return fmt::format("{:.9g} us", middle(weight) * 1e6);
  if (account.dimension == Dimension::time) return fmt::format("{:.9g} ms", middle(weight) * 1e3);
  return fmt::format("{:.12g}{}", middle(weight), account.dimension == Dimension::memory ? " B" : "");
}

std::string spell_amount(const Account& account, Account::Amount amount, Interval value, const Terms& terms) {
  if (amount == &Account::Entry::calls)
    return counted(static_cast<size_t>(std::clamp(middle(value), 0.0, 1e18)), "call");
  if (amount == &Account::Entry::share) return fmt::format("{:.6g} %", middle(value) * 100);
  if (account.only_shares || terms.by_shares)
    return fmt::format("{:.4g} %", middle(value) / middle(account.total.value_or(exactly(1))) * 100);
  return spell_weight(account, value) +
         (amount == &Account::Entry::self && !account.of_functions ? " of self time" : "");
}

Interval converted(Interval there, const Terms& terms) {
  return widened(there * exactly(terms.scale), terms.slack) + Interval{-terms.rounding, terms.rounding};
}

// The first amount of one name that differs, or null.
Account::Amount differing_amount(const Account& there, const Account::Entry& theirs, const Account& here,
                                 const Account::Entry& ours, const Terms& terms) {
  // Equal counts show that no row of the name is cut off.
  const bool same_calls = ours.calls && theirs.calls && overlap(*ours.calls, *theirs.calls);
  const auto lack = [&](const Account& account) { return Interval{0, same_calls ? 0 : account.cut_off}; };
  for (const Account::Amount amount : kAmounts) {
    if (!(theirs.*amount) || !(ours.*amount)) continue;
    const Interval other = *(theirs.*amount) + lack(there);
    if (!overlap(amount == &Account::Entry::calls ? other : converted(other, terms), *(ours.*amount) + lack(here)))
      return amount;
  }
  return nullptr;
}

void find_missing(const Account& having, const Account& lacking, bool having_is_here, const Terms& terms,
                  Instances& missing) {
  if (lacking.names_may_change && having.is_summary) return;
  // An operation's weight is a lower bound already, and needs no slack.
  const auto as_here = [&](Interval weight) { return having.of_functions ? converted(weight, terms) : weight; };
  for (const auto& named : having.entries) {
    const Account::Entry& entry = named.second;
    if (lacking.entries.contains(named.first) || (entry.may_be_shortened && lacking.is_summary)) continue;
    const bool has_no_room = entry.weight && lacking.unlisted &&
                             (having_is_here ? below(as_here(exactly(*lacking.unlisted)), *entry.weight)
                                             : below(exactly(*lacking.unlisted), as_here(*entry.weight)));
    if (!has_no_room && !(entry.required && lacking.is_complete)) continue;
    missing.add([&] {
      return Example{having_is_here ? entry.place : Place{},
                     fmt::format("{} is only in {}.", in_quotes(named.first), abridge(having.file))};
    });
  }
}

}  // namespace

Agreement compare_accounts(const Account& there, const Account& here, const Terms& terms) {
  const bool weights_are_times = !here.of_functions || here.dimension == Dimension::time ||
                                 there.dimension == Dimension::time || here.only_shares || terms.by_shares;
  Agreement agreement;
  Instances counts;
  Instances times;
  for (const auto& named : here.entries) {
    const auto other = there.entries.find(named.first);
    if (other == there.entries.end()) continue;
    ++agreement.compared;
    const Account::Amount amount = differing_amount(there, other->second, here, named.second, terms);
    if (amount == nullptr) continue;
    (amount != &Account::Entry::calls && weights_are_times ? times : counts).add([&] {
      const char* part = amount == &Account::Entry::self ? " itself" : " with its callees";
      return Example{named.second.place, fmt::format("{}{} has {} here and {} there.", in_quotes(named.first),
                                                     here.of_functions ? part : "",
                                                     spell_amount(here, amount, *(named.second.*amount), terms),
                                                     spell_amount(there, amount, *(other->second.*amount), terms))};
    });
  }
  if (agreement.compared == 0 && !terms.are_related) return agreement;

  Instances missing;
  for (const bool is_here : {here.of_functions, !here.of_functions})
    find_missing(is_here ? here : there, is_here ? there : here, is_here, terms, missing);
  const bool has_totals = here.total && there.total && !terms.by_shares;
  agreement.totals_agree = has_totals && overlap(converted(*there.total, terms), *here.total);
  const bool totals_differ = has_totals && !agreement.totals_agree;
  agreement.compared += has_totals ? 1 : 0;
  agreement.contradictions = missing.count() + counts.count() + times.count() + (totals_differ ? 1 : 0);

  const auto report = [&](const Instances& instances, Rule rule, std::string_view verb, const std::string& how) {
    const std::string names = counted(instances.count(), here.of_functions ? "function" : "name");
    instances.report(agreement.findings, rule, Severity::error,
                     fmt::format("This output and {} {} {}{}.", abridge(there.file), verb, names, how),
                     kWhyOutputsDisagree);
  };
  const std::string how = here.of_functions ? " different weights" + terms.topic : " differently";
  report(missing, Rule::agree_missing, "differ in", "");
  report(counts, Rule::agree_count, here.of_functions ? "give" : "count", how);
  report(times, Rule::agree_time, here.of_functions ? "give" : "time", how);
  if (agreement.findings.empty() && totals_differ) {
    agreement.findings.push_back(
        error(Rule::agree_total, here.total_place,
              fmt::format("The total{} is {} here, but {} in {}.\n{}", terms.topic, spell_weight(here, *here.total),
                          spell_weight(there, *there.total), abridge(there.file), kWhyOutputsDisagree)));
  }
  return agreement;
}

void record_agreement(const Account& there, const Account& here, const Agreement& agreement, Severity severity,
                      Verdict& verdict) {
  for (const Account* account : {&there, &here}) {
    if (agreement.compared > 0) verdict.looked_at[account->file] += agreement.compared;
  }
  Findings findings = agreement.findings;
  for (Finding& finding : findings) {
    finding.severity = severity;
    finding.other_file = there.file;
  }
  append(verdict.findings, std::move(findings), here.file);
}

}  // namespace tracegold
