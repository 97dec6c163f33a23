#include "checks/agree/measure_pairing.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/quoting.hpp"
#include "checks/agree/accounts.hpp"
#include "checks/agree/compare_accounts.hpp"

namespace tracegold {
namespace {

// Writers add fractional weights as doubles, and print six or more digits of them.
constexpr double kPrintedDigits = 1e-6;

// Two accounts that may be of one measure.
struct Pairing {
  const OutputAccount* there;
  const OutputAccount* here;
  Terms terms;
  Agreement agreement;
};

void compare_pairing(Pairing& pairing, double slack) {
  const Account& there = *pairing.there;
  const Account& here = *pairing.here;
  Terms& terms = pairing.terms;
  terms.slack = slack + (terms.scale != 1 || there.dimension == Dimension::time ? kPrintedDigits : 0);
  if (there.unit_unknown != here.unit_unknown) terms.rounding = there.rounding * terms.scale + here.rounding;
  terms.are_related = here.measure == there.measure && !here.unit_unknown && !there.unit_unknown;
  const std::string& measure = here.measure.empty() || here.unit_unknown ? there.measure : here.measure;
  if (!measure.empty()) terms.topic = " of " + in_quotes(measure);
  pairing.agreement = compare_accounts(there, here, terms);
}

bool name_one_measure(const Account& a, const Account& b) {
  return !a.measure.empty() && a.measure == b.measure && a.dimension == b.dimension && !a.unit_unknown &&
         !b.unit_unknown && a.only_shares == b.only_shares && a.total.has_value() == b.total.has_value();
}

// The ways in which two measures without a common name may be one.
std::vector<Terms> guess_terms(const OutputAccount& there, const OutputAccount& here, bool counts_are_known) {
  // One format names a measure in one way, and so does a table of it.
  const bool both_named = !there.measure.empty() && !here.measure.empty() && !there.unit_unknown && !here.unit_unknown;
  const bool one_naming = there.profile->document->format == here.profile->document->format ||
                          (!there.only_shares && !here.only_shares && (there.is_summary || here.is_summary) &&
                           (there.profile->document->calls ? there : here).profile->roles.stacks.measures.size() > 1);
  if (both_named && one_naming && there.measure != here.measure) return {};
  if (there.is_summary && here.is_summary && (there.subject == kUnknownSubject || here.subject == kUnknownSubject))
    return {};
  const double ratio = middle(here.total.value_or(exactly(1))) / middle(there.total.value_or(exactly(1)));
  const bool has_ratio =
      (here.total || here.only_shares) && (there.total || there.only_shares) && ratio > 0 && std::isfinite(ratio);
  const Terms by_shares{.scale = ratio, .by_shares = true};
  if (there.only_shares || here.only_shares) {
    // Sampled cycles or time are not in proportion to instructions or bytes.
    const auto is_other_kind = [](const Account& it) { return it.is_exact || it.dimension == Dimension::memory; };
    if (!has_ratio || is_other_kind(there) || is_other_kind(here)) return {};
    return {by_shares};
  }
  if (there.dimension == here.dimension) return {Terms{}};
  if (!has_ratio || (!there.unit_unknown && !here.unit_unknown)) return {};
  if (there.dimension != Dimension::time && here.dimension != Dimension::time) return {Terms{}};
  const Terms by_unit{.scale = std::pow(1000.0, std::round(std::log10(ratio) / 3))};
  if (counts_are_known) return {by_unit};
  // They may be the numbers of samples that the other has turned into time.
  if (here.period > 0) return {by_unit, Terms{.scale = here.period}};
  return {by_unit, there.period > 0 ? Terms{.scale = 1 / there.period} : by_shares};
}

// Measures of one name must all agree, so the worst pairing counts. Of the others one must, so the best counts.
std::optional<Pairing> pair_measures(const OutputAccounts& first, const OutputAccounts& second, double slack) {
  const auto counts = [](const Account& it) { return it.dimension == Dimension::none && !it.unit_unknown; };
  const bool counts_are_known = std::ranges::any_of(first, counts) || std::ranges::any_of(second, counts);
  std::vector<Pairing> named;
  std::vector<Pairing> guesses;
  for (const OutputAccount& there : first) {
    for (const OutputAccount& here : second) {
      if (name_one_measure(there, here)) named.push_back({&there, &here});
      for (const Terms& terms : guess_terms(there, here, counts_are_known)) guesses.push_back({&there, &here, terms});
    }
  }
  std::optional<Pairing> chosen;
  for (Pairing& pairing : named.empty() ? guesses : named) {
    compare_pairing(pairing, slack);
    const size_t faults = pairing.agreement.contradictions;
    if (pairing.agreement.compared == 0) continue;
    if (!chosen ||
        (named.empty() ? faults < chosen->agreement.contradictions : faults > chosen->agreement.contradictions))
      chosen = std::move(pairing);
  }
  return chosen;
}

struct PartyAccounts : Party {
  OutputAccounts accounts;
  std::optional<OutputAccounts> without_inlined_calls;  // these take a second reading, so are made only when needed
};

// A viewer may give the weight of an inlined call to its caller, as `pprof -noinlines` does, and not say so.
std::optional<Pairing> pair_outputs(PartyAccounts& first, PartyAccounts& second) {
  const double slack = std::max(first.slack, second.slack);
  std::optional<Pairing> apart = pair_measures(first.accounts, second.accounts, slack);
  const bool graph_is_first = first.profile->document->calls.has_value();
  if (!apart || apart->agreement.findings.empty() || graph_is_first == second.profile->document->calls.has_value())
    return apart;
  PartyAccounts& graph = graph_is_first ? first : second;
  if (!graph.without_inlined_calls) graph.without_inlined_calls = accounts_without_inlined_calls(*graph.profile);
  std::optional<Pairing> merged = graph_is_first ? pair_measures(*graph.without_inlined_calls, second.accounts, slack)
                                                 : pair_measures(first.accounts, *graph.without_inlined_calls, slack);
  return merged && merged->agreement.contradictions < apart->agreement.contradictions ? merged : apart;
}

// A scenario may record several times, so in a case it takes evidence that two outputs are of one recording.
std::optional<Severity> severity_in_case(const Pairing& pairing, const std::vector<Pairing>& all) {
  const OutputAccount& there = *pairing.there;
  const OutputAccount& here = *pairing.here;
  const auto warning_if = [](bool is_one) { return is_one ? std::optional(Severity::warning) : std::nullopt; };
  if (there.is_summary && here.is_summary) return warning_if(pairing.agreement.totals_agree);
  if (!there.is_summary && !here.is_summary) {
    const Document& one = *there.profile->document;
    const Document& other = *here.profile->document;
    if (one.calls->wall_start && other.calls->wall_start)
      return warning_if(one.calls->wall_start == other.calls->wall_start);
    return warning_if(one.format != other.format && pairing.agreement.totals_agree);
  }

  const Profile* table = (there.is_summary ? there : here).profile;
  bool has_rival = false;
  for (const Pairing& other : all) {
    if (&other == &pairing) continue;
    const bool of_table = other.there->profile == table || other.here->profile == table;
    const bool with_graph = !other.there->is_summary || !other.here->is_summary;
    if (of_table && with_graph && other.agreement.findings.empty()) return std::nullopt;
    has_rival |= other.here->measure == here.measure;
  }
  return name_one_measure(there, here) && !has_rival ? Severity::error : Severity::warning;
}

}  // namespace

void check_agreement_of_functions(std::span<const Party> parties, bool asked, Verdict& verdict) {
  std::vector<PartyAccounts> outputs;
  for (const Party& party : parties) outputs.push_back({party, accounts_of_functions(*party.profile)});
  std::vector<Pairing> pairings;
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (size_t j = i + 1; j < outputs.size() && !outputs[i].accounts.empty(); ++j) {
      if (auto pairing = pair_outputs(outputs[i], outputs[j])) pairings.push_back(std::move(*pairing));
    }
  }
  for (const Pairing& pairing : pairings) {
    if (const auto severity = asked ? Severity::error : severity_in_case(pairing, pairings))
      record_agreement(*pairing.there, *pairing.here, pairing.agreement, *severity, verdict);
  }
}

}  // namespace tracegold
