// agree.*: two outputs of one run contradict each other. Accounts of operations are paired here, by their subject.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "checks/agree/accounts.hpp"
#include "checks/agree/compare_accounts.hpp"
#include "checks/agree/measure_pairing.hpp"

namespace tracegold {
namespace {

// A table may count a recursive call once. It cuts long names, so one of its rows may stand for several.
OutputAccount restated_like(const OutputAccount& other, OutputAccount account) {
  constexpr std::string_view kCutMark = "...";
  if (!account.is_summary && other.view != nullptr && other.view->outermost_only) {
    for (auto& named : account.entries) named.second.total = named.second.outermost;
  }
  for (const auto& named : other.entries) {
    const std::string& name = named.first;
    if (!name.ends_with(kCutMark) || account.entries.contains(name)) continue;
    const std::string_view start(name.data(), name.size() - kCutMark.size());
    std::optional<Account::Entry> merged;
    for (auto entry = account.entries.lower_bound(start);
         entry != account.entries.end() && entry->first.starts_with(start); entry = account.entries.erase(entry)) {
      if (!merged) merged = Account::Entry{.place = entry->second.place};
      for (const Account::Amount amount : kAmounts) add_amount((*merged).*amount, entry->second.*amount);
    }
    if (merged) account.entries.emplace(name, std::move(*merged));
  }
  return account;
}

// Thousands of outputs would make millions of pairs. Real runs have a handful on one subject.
constexpr size_t kMostPartners = 32;

// The pairs to compare, in order. Each account meets the first ones of its subject, and the first that have each of its
// names. Traces and tables are counted apart, so that many of one kind do not crowd out the other.
std::set<std::pair<size_t, size_t>> pairs_to_compare(const OutputAccounts& accounts, bool asked, Verdict& verdict) {
  std::map<std::tuple<std::string_view, bool, std::string_view>, std::vector<size_t>> holders;
  std::set<std::pair<size_t, size_t>> pairs;
  const OutputAccount* crowded = nullptr;
  for (size_t i = 0; i < accounts.size(); ++i) {
    const OutputAccount& account = accounts[i];
    const bool is_trace = !account.is_summary;
    const auto meet = [&](std::string_view name) {
      for (const bool of_traces : {false, true}) {
        if (is_trace && of_traces && !asked) continue;  // two traces of one scenario are two sessions
        const auto earlier = holders.find({account.subject, of_traces, name});
        if (earlier == holders.end()) continue;
        if (earlier->second.size() > kMostPartners && crowded == nullptr) crowded = &account;
        for (size_t k = 0; k < std::min(earlier->second.size(), kMostPartners); ++k)
          pairs.emplace(earlier->second[k], i);
      }
      holders[{account.subject, is_trace, name}].push_back(i);
    };
    meet("");
    if (accounts.size() <= kMostPartners) continue;
    for (const auto& named : account.entries) {
      if (!named.first.empty()) meet(named.first);
    }
  }
  if (crowded != nullptr) {
    append(verdict.findings,
           {warning(Rule::check_partial, {},
                    fmt::format("There are too many outputs to set each against every other. From this one on, each "
                                "name was compared with the first {} outputs that have it.",
                                kMostPartners))},
           crowded->file);
  }
  return pairs;
}

// A view that still divides by idle time contradicts the others in every share, for that one cause.
bool blame_idle_time(const OutputAccount& account, const OutputAccounts& all, Verdict& verdict) {
  if (account.view == nullptr || account.view->subject_with_idle.empty()) return false;
  for (const OutputAccount& source : all) {
    if (source.profile == account.profile || account.view->subject_with_idle != source.subject) continue;
    ++verdict.looked_at[account.file];
    ++verdict.looked_at[source.file];
    if (auto finding = find_idle_in_denominator(*account.profile, *account.view, *source.profile, *source.view)) {
      verdict.findings.emplace_back(std::move(*finding)).other_file = source.file;
      return true;
    }
  }
  return false;
}

bool has_guessed_roles(const OutputAccount& account) {
  return account.view != nullptr && account.view->certainty != Certainty::known;
}

}  // namespace

Verdict check_agreement(std::span<const Party> parties, bool asked) {
  Verdict verdict;
  if (parties.size() < 2) return verdict;
  OutputAccounts accounts;
  std::vector<double> slacks;
  for (const Party& party : parties) {
    for (OutputAccount& account : accounts_of_operations(*party.profile)) accounts.push_back(std::move(account));
    slacks.resize(accounts.size(), party.slack);
  }
  std::vector<bool> explained;
  for (const OutputAccount& account : accounts) explained.push_back(blame_idle_time(account, accounts, verdict));
  for (const auto& [i, j] : pairs_to_compare(accounts, asked, verdict)) {
    if (explained[i] || explained[j] || accounts[i].profile == accounts[j].profile) continue;
    const OutputAccount there = restated_like(accounts[j], accounts[i]);
    const OutputAccount here = restated_like(there, accounts[j]);
    const Terms terms{.slack = std::max(slacks[i], slacks[j]),
                      .are_related = here.subject != kUnknownSubject,
                      .topic = here.view != nullptr ? in_view(*here.view) : ""};
    const bool is_certain = asked || (!has_guessed_roles(there) && !has_guessed_roles(here));
    record_agreement(there, here, compare_accounts(there, here, terms),
                     is_certain ? Severity::error : Severity::warning, verdict);
  }
  check_agreement_of_functions(parties, asked, verdict);
  return verdict;
}

}  // namespace tracegold
