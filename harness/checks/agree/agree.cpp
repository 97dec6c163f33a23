// agree.*: two outputs of one run contradict each other.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text/quoting.hpp"
#include "checks/agree/agree_stacks.hpp"
#include "checks/agree/ledger.hpp"
#include "checks/rule.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kCutMark = "...";

// A table cuts long names, so one of its rows may stand for several names of the other side.
void merge_cut_names(Ledger& whole, const Ledger& cut) {
  for (const auto& named : cut.entries) {
    const std::string& name = named.first;
    if (!name.ends_with(kCutMark) || whole.entries.contains(name)) continue;
    const std::string_view start(name.data(), name.size() - kCutMark.size());
    std::optional<Ledger::Entry> merged;
    for (auto entry = whole.entries.lower_bound(start);
         entry != whole.entries.end() && entry->first.starts_with(start);) {
      if (!merged) merged = Ledger::Entry{.place = entry->second.place, .required = false};
      for (const auto& [role, sum] : entry->second.sums) merged->sums[role] = merged->sums[role] + sum;
      entry = whole.entries.erase(entry);
    }
    if (merged) whole.entries.emplace(name, std::move(*merged));
  }
}

void count_recursion_once(Ledger& trace, const Ledger& table) {
  if (trace.view != nullptr || table.view == nullptr || !table.view->outermost_only) return;
  for (auto& named : trace.entries) {
    if (named.second.sums.contains(Role::total_time)) named.second.sums[Role::total_time] = named.second.outermost_time;
  }
}

std::string spell(Role role, Interval value) {
  if (role == Role::count) return counted(static_cast<size_t>(std::clamp(middle(value), 0.0, 1e18)), "call");
  if (role == Role::share) return fmt::format("{:.6g} %", middle(value) * 100);
  return fmt::format("{:.9g} us{}", middle(value) * 1e6, role == Role::self_time ? " of self time" : "");
}

void count_compared(Verdict& verdict, const Ledger& first, const Ledger& second, size_t items) {
  for (const Ledger* ledger : {&first, &second}) {
    if (items > 0) verdict.looked_at[ledger->profile->file] += items;
  }
}

class PairCheck {
 public:
  PairCheck(Ledger first, Ledger second, double slack)
      : first_(std::move(first)), second_(std::move(second)), slack_(slack) {
    count_recursion_once(first_, second_);
    count_recursion_once(second_, first_);
    merge_cut_names(first_, second_);
    merge_cut_names(second_, first_);
  }

  void run(Severity severity, Verdict& verdict) {
    size_t shared = 0;
    for (const auto& [name, entry] : second_.entries) {
      const auto other = first_.entries.find(name);
      if (other == first_.entries.end()) continue;
      ++shared;
      compare(name, other->second, entry);
    }
    // Two outputs of unknown profilers that have no name in common are about different things.
    if (shared == 0 && first_.subject == kUnknownSubject) return;
    find_missing(first_, second_);
    find_missing(second_, first_);
    const bool has_totals = first_.total && second_.total;
    count_compared(verdict, first_, second_, shared + (has_totals ? 1 : 0));
    Findings findings;
    const std::string other = abridge(first_.profile->file);
    missing_.report(findings, Rule::agree_missing, severity,
                    fmt::format("This output and {} differ in {}.", other, counted(missing_.count(), "name")),
                    kWhyOutputsDisagree);
    counts_.report(findings, Rule::agree_count, severity,
                   fmt::format("This output and {} count {} differently.", other, counted(counts_.count(), "name")),
                   kWhyOutputsDisagree);
    times_.report(findings, Rule::agree_time, severity,
                  fmt::format("This output and {} time {} differently.", other, counted(times_.count(), "name")),
                  kWhyOutputsDisagree);
    if (findings.empty() && has_totals && !overlap(widened(*first_.total, slack_), *second_.total)) {
      findings.push_back({Rule::agree_total, severity, second_.view->total ? second_.view->total->place : Place{},
                          fmt::format("The total{} is {} here, but {} in {}.\n{}", in_view(*second_.view),
                                      spell(Role::total_time, *second_.total), spell(Role::total_time, *first_.total),
                                      other, kWhyOutputsDisagree)});
    }
    for (Finding& finding : findings) finding.other_file = first_.profile->file;
    append(verdict.findings, std::move(findings), second_.profile->file);
  }

 private:
  // A table that is cut to its top rows may show only some of the rows of one name.
  [[nodiscard]] static bool may_be_partial(const Ledger& ledger) {
    return !ledger.lists_everything && ledger.view->splits_names;
  }

  void compare(const std::string& name, const Ledger::Entry& there, const Ledger::Entry& here) {
    const bool same_calls = here.sums.contains(Role::count) && there.sums.contains(Role::count) &&
                            overlap(here.sums.at(Role::count), there.sums.at(Role::count));
    for (const auto& sum : here.sums) {
      const Role role = sum.first;
      const auto other = there.sums.find(role);
      if (other == there.sums.end()) continue;
      const Interval theirs = widened(other->second, role == Role::count ? 0 : slack_);
      const bool too_small = below(sum.second, theirs) && (same_calls || !may_be_partial(second_));
      const bool too_large = below(theirs, sum.second) && (same_calls || !may_be_partial(first_));
      if (!too_small && !too_large) continue;
      (role == Role::count ? counts_ : times_).add([&] {
        return Example{here.place, fmt::format("{} has {} here and {} there.", in_quotes(name), spell(role, sum.second),
                                               spell(role, other->second))};
      });
      return;
    }
  }

  void find_missing(const Ledger& having, const Ledger& lacking) {
    if (lacking.view != nullptr && lacking.view->key.empty()) return;
    for (const auto& named : having.entries) {
      if (!named.second.required || lacking.entries.contains(named.first)) continue;
      const bool no_room =
          lacking.unlisted_time && named.second.least_self_time > std::max(*lacking.unlisted_time, 0.0);
      if (!lacking.lists_everything && !no_room) continue;
      // A summary of an unknown profiler may have rows that are no spans, such as its idle time.
      if (lacking.subject == kUnknownSubject &&
          (looks_idle(named.first) || std::ranges::count(having.profile->roles.pseudo_ops, named.first) > 0))
        continue;
      missing_.add([&] {
        return Example{&having == &second_ ? named.second.place : Place{},
                       fmt::format("{} is only in {}.", in_quotes(named.first), abridge(having.profile->file))};
      });
    }
  }

  Ledger first_;
  Ledger second_;
  double slack_;
  Instances missing_;
  Instances counts_;
  Instances times_;
};

// A log may repeat a table many times; only an output's last word on a subject counts.
std::vector<Ledger> last_ledgers(const Profile& profile) {
  std::map<std::string, Ledger> by_subject;
  for (Ledger& ledger : ledgers_of(profile)) by_subject[ledger.subject] = std::move(ledger);
  std::vector<Ledger> ledgers;
  ledgers.reserve(by_subject.size());
  for (auto& entry : by_subject) ledgers.push_back(std::move(entry.second));
  return ledgers;
}

// Thousands of outputs would make millions of pairs. Real runs have a handful on one subject.
constexpr size_t kMostPartners = 32;

// The pairs to compare, in order. Each ledger meets the first ones of its subject, and the first that have each of its
// names. Traces and tables are counted apart, so that many of one kind do not crowd out the other.
std::set<std::pair<size_t, size_t>> pairs_to_compare(const std::vector<Ledger>& ledgers, bool asked, Verdict& verdict) {
  std::map<std::tuple<std::string_view, bool, std::string_view>, std::vector<size_t>> holders;
  std::set<std::pair<size_t, size_t>> pairs;
  const Ledger* crowded = nullptr;
  for (size_t i = 0; i < ledgers.size(); ++i) {
    const Ledger& ledger = ledgers[i];
    const bool is_trace = ledger.view == nullptr;
    const auto meet = [&](std::string_view name) {
      for (const bool of_traces : {false, true}) {
        if (is_trace && of_traces && !asked) continue;  // two traces of one scenario are two sessions
        const auto earlier = holders.find({ledger.subject, of_traces, name});
        if (earlier == holders.end()) continue;
        if (earlier->second.size() > kMostPartners && crowded == nullptr) crowded = &ledger;
        for (size_t k = 0; k < std::min(earlier->second.size(), kMostPartners); ++k)
          pairs.emplace(earlier->second[k], i);
      }
      holders[{ledger.subject, is_trace, name}].push_back(i);
    };
    meet("");
    if (ledgers.size() <= kMostPartners) continue;
    for (const auto& named : ledger.entries) {
      if (!named.first.empty()) meet(named.first);
    }
  }
  if (crowded != nullptr) {
    append(verdict.findings,
           {warning(Rule::check_partial, {},
                    fmt::format("There are too many outputs to set each against every other. From this one on, each "
                                "name was compared with the first {} outputs that have it.",
                                kMostPartners))},
           crowded->profile->file);
  }
  return pairs;
}

// A view that still divides by idle time contradicts the others in every share, for that one cause. Returns for each
// ledger whether it was reported for that.
std::vector<bool> blame_idle_time(const std::vector<Ledger>& ledgers, Verdict& verdict) {
  std::vector<bool> explained(ledgers.size());
  for (size_t i = 0; i < ledgers.size(); ++i) {
    if (ledgers[i].view == nullptr || ledgers[i].view->subject_with_idle.empty()) continue;
    for (const Ledger& source : ledgers) {
      const Ledger& ledger = ledgers[i];
      if (explained[i] || source.profile == ledger.profile || ledger.view->subject_with_idle != source.subject)
        continue;
      count_compared(verdict, ledger, source, 1);
      auto finding = find_idle_in_denominator(*ledger.profile, *ledger.view, *source.profile, *source.view);
      explained[i] = finding.has_value();
      if (finding) verdict.findings.emplace_back(std::move(*finding)).other_file = source.profile->file;
    }
  }
  return explained;
}

}  // namespace

Verdict check_agreement(std::span<const Party> parties, bool asked) {
  Verdict verdict;
  if (parties.size() < 2) return verdict;
  std::vector<Ledger> ledgers;
  std::vector<double> slacks;
  for (const Party& party : parties) {
    for (Ledger& ledger : last_ledgers(*party.profile)) ledgers.push_back(std::move(ledger));
    slacks.resize(ledgers.size(), party.slack);
  }
  const std::vector<bool> explained = blame_idle_time(ledgers, verdict);
  for (const auto& [i, j] : pairs_to_compare(ledgers, asked, verdict)) {
    const Ledger& first = ledgers[i];
    const Ledger& second = ledgers[j];
    if (explained[i] || explained[j] || first.profile == second.profile) continue;
    const Severity severity = asked || (!first.assumed && !second.assumed) ? Severity::error : Severity::warning;
    PairCheck(first, second, std::max(slacks[i], slacks[j])).run(severity, verdict);
  }
  check_agreement_of_stacks(parties, asked, verdict);
  return verdict;
}

}  // namespace tracegold
