#include "checks/truth/true_account.hpp"

#include <algorithm>

namespace tracegold {

TrueAccount account_of_truth(const Truth& truth, Basis basis, size_t depth) {
  TrueAccount account;
  account.basis = basis;
  account.dimension = basis == Basis::bytes ? Dimension::memory : Dimension::time;
  std::set<std::string> too_deep;
  for (const TruthRecord& record : truth) {
    const std::vector<std::string> none;
    const std::vector<std::string>& callers = record.callers ? *record.callers : none;
    const auto amount = [&](Basis of) { return record.amounts.at(static_cast<size_t>(of)); };
    Account::Entry& entry = account.entries[record.name];
    TrueAccount::Traits& traits = account.traits[record.name];
    const bool is_inner = std::ranges::count(callers, record.name) > 0;
    const double weight = amount(basis).value_or(0);
    const double asleep = basis == Basis::wall ? weight - amount(Basis::awake).value_or(weight) : 0;
    entry.threads.insert(record.thread);
    entry.callers[callers.empty() ? "" : callers.back()] += weight;
    add_amount(entry.calls, exactly(record.calls.value_or(0)));
    if (amount(basis)) add_amount(entry.total, exactly(is_inner ? 0 : weight));
    if (amount(basis)) add_amount(entry.self, exactly(weight));
    if (!is_inner)
      traits.least += basis == Basis::bytes ? weight : std::min(weight, amount(Basis::cpu).value_or(weight) + asleep);
    traits.asleep += asleep;
    traits.has_any_caller = traits.has_any_caller || !record.callers;
    traits.is_recursive = traits.is_recursive || is_inner;
    traits.is_counted = traits.is_counted && record.calls;
    traits.depth = std::max(traits.depth, callers.size() + 1);
    if (depth > 0 && callers.size() >= depth) {
      too_deep.insert(callers.begin(), callers.end());
      too_deep.insert(record.name);
    }
    if (callers.empty()) continue;
    if (callers.back() == record.name) traits.own_calls += record.calls.value_or(0);
    account.traits[callers.back()].has_callees = true;
    account.traits[callers.back()].asleep -= asleep;
    if (amount(basis)) add_amount(account.entries[callers.back()].self, exactly(-weight));
  }
  // A caller that has no record of its own is only a name.
  std::erase_if(account.entries,
                [&](const auto& named) { return named.second.threads.empty() || too_deep.contains(named.first); });
  return account;
}

}  // namespace tracegold
