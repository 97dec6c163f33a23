#include "checks/agree/agree_stacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"
#include "checks/agree/stack_account.hpp"

namespace tracegold {
namespace {

using Accounts = std::vector<StackAccount>;

// Writers add fractional weights as doubles, and print six or more digits of them.
constexpr double kPrintedDigits = 1e-6;

// Two accounts that may be of one measure.
struct Pairing {
  const StackAccount* there;
  const StackAccount* here;
  double scale = 1;        // turns a weight there into one here
  bool by_shares = false;  // the scale is only the ratio of the totals
};

struct Outcome {
  Pairing pairing;
  Findings findings;
  size_t compared = 0;
  size_t contradictions = 0;
  bool totals_agree = false;
};

bool is_guessed(const StackAccount& account) {
  return account.view != nullptr && account.view->subject == kUnknownSubject;
}

class Comparison {
 public:
  Comparison(const Pairing& pairing, double slack)
      : there_(*pairing.there), here_(*pairing.here), outcome_{pairing}, slack_(slack) {
    if (pairing.scale != 1 || there_.dimension == Dimension::time) slack_ += kPrintedDigits;
    if (there_.unit_unknown != here_.unit_unknown) rounding_ = there_.rounding * pairing.scale + here_.rounding;
  }

  Outcome run() {
    size_t shared = 0;
    for (const auto& [name, entry] : here_.entries) {
      const auto other = there_.entries.find(name);
      if (other == there_.entries.end()) continue;
      ++shared;
      if (!differs(name, entry.place, "itself", other->second.self, entry.self))
        differs(name, entry.place, "with its callees", other->second.inclusive, entry.inclusive);
    }
    // Without a name or a named measure in common, they are about different things.
    if (shared == 0 && (here_.measure != there_.measure || here_.unit_unknown || there_.unit_unknown)) return outcome_;
    find_missing(here_, there_);
    find_missing(there_, here_);
    const bool has_totals = here_.total && there_.total && !outcome_.pairing.by_shares;
    outcome_.totals_agree = has_totals && overlap(converted(*there_.total), *here_.total);
    outcome_.compared = shared + (has_totals ? 1 : 0);
    report(has_totals && !outcome_.totals_agree);
    return outcome_;
  }

 private:
  [[nodiscard]] Interval converted(Interval there) const {
    return widened(there * exactly(outcome_.pairing.scale), slack_) + Interval{-rounding_, rounding_};
  }

  [[nodiscard]] std::string spell(const StackAccount& account, Interval weight, bool is_total = false) const {
    if (!is_total && (account.only_shares || outcome_.pairing.by_shares))
      return fmt::format("{:.4g} %", middle(weight) / middle(account.total.value_or(exactly(1))) * 100);
    if (account.dimension == Dimension::time) return fmt::format("{:.9g} ms", middle(weight) * 1e3);
    return fmt::format("{:.12g}{}", middle(weight), account.dimension == Dimension::memory ? " B" : "");
  }

  // Some of a name's rows may be among those that a table leaves out.
  static Interval with_hidden_rows(const StackAccount& account, Interval weight) {
    if (account.view != nullptr && account.view->splits_names) weight.high += account.unlisted.value_or(0);
    return weight;
  }

  bool differs(const std::string& name, const Place& place, std::string_view part, const std::optional<Interval>& there,
               const std::optional<Interval>& here) {
    if (!there || !here || overlap(converted(with_hidden_rows(there_, *there)), with_hidden_rows(here_, *here)))
      return false;
    weights_.add([&] {
      return Example{place, fmt::format("{} {} has {} here and {} there.", in_quotes(name), part, spell(here_, *here),
                                        spell(there_, *there))};
    });
    return true;
  }

  void find_missing(const StackAccount& having, const StackAccount& lacking) {
    const bool is_graph = lacking.view == nullptr;
    const bool renamed = lacking.names_may_change && having.view != nullptr;
    // A summary of an unknown profiler may have rows that are no functions.
    if (!lacking.unlisted || renamed || is_guessed(having)) return;
    const bool is_here = &having == &here_;
    for (const auto& named : having.entries) {
      const StackAccount::Entry& entry = named.second;
      if (lacking.entries.contains(named.first) || !entry.self || (entry.may_be_shortened && !is_graph)) continue;
      // A table leaves out light functions, and a graph none. But one graph may have a root frame for the process.
      const bool fits = is_here ? !below(converted(exactly(*lacking.unlisted)), *entry.self)
                                : !below(exactly(*lacking.unlisted), converted(*entry.self));
      const bool is_root = entry.inclusive && having.total && overlap(*entry.inclusive, *having.total);
      const bool is_caller = entry.inclusive && entry.inclusive->low > 0 && (having.view != nullptr || !is_root);
      const bool must_be_listed = is_graph && is_caller && !lacking.names_may_change && !having.only_shares;
      if (fits && !must_be_listed) continue;
      missing_.add([&] {
        return Example{is_here ? entry.place : Place{},
                       fmt::format("{} is only in {}.", in_quotes(named.first), abridge(having.profile->file))};
      });
    }
  }

  void report(bool totals_differ) {
    const std::string other = abridge(there_.profile->file);
    const std::string& measure = here_.measure.empty() || here_.unit_unknown ? there_.measure : here_.measure;
    const std::string of = measure.empty() ? "" : " of " + in_quotes(measure);
    Findings& findings = outcome_.findings;
    missing_.report(findings, Rule::agree_missing, Severity::error,
                    fmt::format("This output and {} differ in {}.", other, counted(missing_.count(), "function")),
                    kWhyOutputsDisagree);
    const bool is_time = here_.dimension == Dimension::time || there_.dimension == Dimension::time ||
                         here_.only_shares || outcome_.pairing.by_shares;
    weights_.report(findings, is_time ? Rule::agree_time : Rule::agree_count, Severity::error,
                    fmt::format("This output and {} give {} different weights{}.", other,
                                counted(weights_.count(), "function"), of),
                    kWhyOutputsDisagree);
    if (findings.empty() && totals_differ) {
      findings.push_back(
          error(Rule::agree_total, here_.total_place,
                fmt::format("The total{} is {} here, but {} in {}.\n{}", of, spell(here_, *here_.total, true),
                            spell(there_, *there_.total, true), other, kWhyOutputsDisagree)));
    }
    outcome_.contradictions = missing_.count() + weights_.count() + (totals_differ ? 1 : 0);
  }

  const StackAccount& there_;
  const StackAccount& here_;
  Outcome outcome_;
  double slack_;
  double rounding_ = 0;
  Instances missing_;
  Instances weights_;
};

bool name_one_measure(const StackAccount& a, const StackAccount& b) {
  return !a.measure.empty() && a.measure == b.measure && a.dimension == b.dimension && !a.unit_unknown &&
         !b.unit_unknown && a.only_shares == b.only_shares && a.total.has_value() == b.total.has_value();
}

// The ways in which two measures without a common name may be one.
void add_guesses(const StackAccount& there, const StackAccount& here, bool counts_are_known,
                 std::vector<Pairing>& guesses) {
  const bool both_tables = there.view != nullptr && here.view != nullptr;
  // One format names a measure in one way, and so does a table of it.
  const bool both_named = !there.measure.empty() && !here.measure.empty() && !there.unit_unknown && !here.unit_unknown;
  const bool one_naming = there.profile->document->format == here.profile->document->format ||
                          (!there.only_shares && !here.only_shares && (there.view != nullptr || here.view != nullptr) &&
                           (there.profile->document->calls ? there : here).profile->roles.stacks.measures.size() > 1);
  if ((both_named && one_naming && there.measure != here.measure) ||
      (both_tables && (is_guessed(there) || is_guessed(here))))
    return;
  const double ratio = middle(here.total.value_or(exactly(1))) / middle(there.total.value_or(exactly(1)));
  const bool has_ratio =
      (here.total || here.only_shares) && (there.total || there.only_shares) && ratio > 0 && std::isfinite(ratio);
  if (there.only_shares || here.only_shares) {
    // Sampled cycles or time are not in proportion to instructions or bytes.
    const auto is_other_kind = [](const StackAccount& it) { return it.is_exact || it.dimension == Dimension::memory; };
    if (has_ratio && !is_other_kind(there) && !is_other_kind(here)) guesses.push_back({&there, &here, ratio, true});
  } else if (there.dimension == here.dimension) {
    guesses.push_back({&there, &here});
  } else if ((there.unit_unknown || here.unit_unknown) && has_ratio) {
    const bool is_time = there.dimension == Dimension::time || here.dimension == Dimension::time;
    guesses.push_back({&there, &here, is_time ? std::pow(1000.0, std::round(std::log10(ratio) / 3)) : 1});
    // They may be the numbers of samples that the other has turned into time.
    if (!is_time || counts_are_known) return;
    if (here.period > 0 || there.period > 0) {
      guesses.push_back({&there, &here, here.period > 0 ? here.period : 1 / there.period});
    } else {
      guesses.push_back({&there, &here, ratio, true});
    }
  }
}

// Measures of one name must all agree. Of the others, one pair must.
std::optional<Outcome> compare_outputs(const Accounts& first, const Accounts& second, double slack) {
  const auto counts = [](const StackAccount& account) {
    return account.dimension == Dimension::none && !account.unit_unknown;
  };
  const bool counts_are_known = std::ranges::any_of(first, counts) || std::ranges::any_of(second, counts);
  std::vector<Pairing> named;
  std::vector<Pairing> guesses;
  for (const StackAccount& there : first) {
    for (const StackAccount& here : second) {
      if (name_one_measure(there, here)) {
        named.push_back({&there, &here});
      } else {
        add_guesses(there, here, counts_are_known, guesses);
      }
    }
  }
  std::optional<Outcome> chosen;
  for (const Pairing& pairing : named.empty() ? guesses : named) {
    Outcome outcome = Comparison(pairing, slack).run();
    if (outcome.compared == 0) continue;
    if (!chosen || (named.empty() ? outcome.contradictions < chosen->contradictions
                                  : outcome.contradictions > chosen->contradictions))
      chosen = std::move(outcome);
  }
  return chosen;
}

// The accounts of one output.
class Books {
 public:
  explicit Books(const Party& party) : party_(party), accounts_(stack_accounts_of(*party.profile)) {}

  // A viewer may give the weight of an inlined call to its caller, as `pprof -noinlines` does, and not say so.
  std::optional<Outcome> compare_with(Books& later) {
    const double slack = std::max(party_.slack, later.party_.slack);
    std::optional<Outcome> outcome = compare_outputs(accounts_, later.accounts_, slack);
    if (!outcome || outcome->findings.empty() || has_graph() == later.has_graph()) return outcome;
    std::optional<Outcome> merged = has_graph() ? compare_outputs(without_inlined_calls(), later.accounts_, slack)
                                                : compare_outputs(accounts_, later.without_inlined_calls(), slack);
    return merged && merged->contradictions < outcome->contradictions ? merged : outcome;
  }

  [[nodiscard]] bool empty() const { return accounts_.empty(); }

 private:
  [[nodiscard]] bool has_graph() const { return party_.profile->document->calls.has_value(); }

  // These take a second reading of the file, so they are made only where the others do not fit.
  const Accounts& without_inlined_calls() {
    if (!without_inlined_calls_) without_inlined_calls_ = stack_accounts_without_inlined_calls(*party_.profile);
    return *without_inlined_calls_;
  }

  Party party_;
  Accounts accounts_;
  std::optional<Accounts> without_inlined_calls_;
};

// A scenario may record several times, so in a case it takes evidence that two outputs are of one recording.
std::optional<Severity> severity_in_case(const Outcome& outcome, const std::vector<Outcome>& all) {
  const StackAccount& there = *outcome.pairing.there;
  const StackAccount& here = *outcome.pairing.here;
  if (there.view == nullptr && here.view == nullptr) {
    const auto& start = there.profile->document->calls->wall_start;
    const auto& other_start = here.profile->document->calls->wall_start;
    if (start && other_start) return start == other_start ? std::optional(Severity::warning) : std::nullopt;
    const bool converted = there.profile->document->format != here.profile->document->format;
    return converted && outcome.totals_agree ? std::optional(Severity::warning) : std::nullopt;
  }
  if (there.view != nullptr && here.view != nullptr)
    return outcome.totals_agree ? std::optional(Severity::warning) : std::nullopt;

  const Profile* table = (there.view != nullptr ? there : here).profile;
  bool has_rival = false;
  for (const Outcome& other : all) {
    const bool of_table = other.pairing.there->profile == table || other.pairing.here->profile == table;
    const bool with_graph = other.pairing.there->view == nullptr || other.pairing.here->view == nullptr;
    if (&other == &outcome) continue;
    if (of_table && with_graph && other.findings.empty()) return std::nullopt;
    has_rival |= other.pairing.here->measure == here.measure;
  }
  return name_one_measure(there, here) && !has_rival ? Severity::error : Severity::warning;
}

}  // namespace

void check_agreement_of_stacks(std::span<const Party> parties, bool asked, Verdict& verdict) {
  std::vector<Books> books(parties.begin(), parties.end());
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < parties.size(); ++i) {
    for (size_t j = i + 1; j < parties.size() && !books[i].empty(); ++j) {
      if (auto outcome = books[i].compare_with(books[j])) outcomes.push_back(std::move(*outcome));
    }
  }
  for (const Outcome& outcome : outcomes) {
    const auto severity = asked ? Severity::error : severity_in_case(outcome, outcomes);
    if (!severity) continue;
    const std::string& there = outcome.pairing.there->profile->file;
    const std::string& here = outcome.pairing.here->profile->file;
    for (const std::string& file : {there, here}) verdict.looked_at[file] += outcome.compared;
    Findings findings = outcome.findings;
    for (Finding& finding : findings) {
      finding.severity = *severity;
      finding.other_file = there;
    }
    append(verdict.findings, std::move(findings), here);
  }
}

}  // namespace tracegold
