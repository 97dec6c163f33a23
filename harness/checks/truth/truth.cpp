#include "checks/truth/truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/truth/frame_matching.hpp"
#include "checks/truth/truth_weights.hpp"

namespace tracegold {
namespace {

using ThreadNames = std::set<std::string>;

// With fewer, a sampler that gave everything to the wrong function could pass.
constexpr double kFewestTrueSamples = 25;
// A sampler may tear a stack that changes while it looks.
constexpr double kStrayPart = 0.25;
constexpr double kFewestStraySamples = 10;

std::string spell_true_amount(double amount, Basis basis) {
  if (basis == Basis::bytes)
    return amount >= 1e6 ? fmt::format("{:.3g} MB", amount / 1e6) : fmt::format("{:.0f} B", amount);
  return std::fabs(amount) >= 0.9995 ? fmt::format("{:.3g} s", amount) : fmt::format("{:.3g} ms", amount * 1e3);
}

std::string_view spell_basis(Basis basis) {
  if (basis == Basis::bytes) return "memory";
  return basis == Basis::wall ? "wall time" : "CPU time";
}

// A function that is called often and briefly tells a tracer from a sampler that draws its samples as spans.
bool sees_every_call(const Truth& truth, const Claims& claims) {
  constexpr double kOften = 50;
  constexpr double kBriefSeconds = 1e-3;
  for (const auto& [name, entry] : account_of_truth(truth, Basis::wall, 0).entries) {
    const double calls = middle(*entry.calls);
    if (calls < kOften || !entry.total || middle(*entry.total) > calls * kBriefSeconds || entry.callers.contains(name))
      continue;
    const auto found = claims.entries.find(name);
    if (found == claims.entries.end()) return false;
    if (middle(found->second.calls.value_or(Interval{})) < calls / 10 && claims.form == Claims::Form::stacks)
      return false;
  }
  return true;
}

class TruthComparison {
 public:
  TruthComparison(TrueAccount truth, const Claims& claims, const ThreadNames& excused, bool counts_calls)
      : truth_(std::move(truth)),
        claims_(claims),
        counts_calls_(counts_calls),
        weighing_(weigh(truth_, claims, counts_calls, false)) {
    find_missing(excused);
    compare_callers();
    // A lost function or caller also changes what the callers weigh.
    if (!findings_.empty()) weighing_ = weigh(truth_, claims, counts_calls, true);
    compare_counts();
    compare_threads();
    compare_weights();
    if (findings_.empty() && weighing_.samples > 0 && weighing_.samples < kFewestTrueSamples) {
      findings_.push_back(error(Rule::case_samples, {},
                                fmt::format("The program's functions have only {:.0f} samples, and {:.0f} are needed "
                                            "to judge them.\nSample more often.",
                                            weighing_.samples, kFewestTrueSamples)));
    }
  }

  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] std::pair<size_t, double> misfit() const { return {findings_.size(), weighing_.deviation}; }

  [[nodiscard]] TruthFit fit() const {
    TruthFit fit{.counts_calls = counts_calls_, .functions = claims_.entries.size()};
    if (weighing_.true_total <= 0) {
      fit.summary = "no weights";
      return fit;
    }
    fit.measure = truth_.basis == Basis::bytes ? "memory" : (truth_.basis == Basis::wall ? "wall" : "cpu");
    fit.summary = fmt::format("{}, within {:.0f} %", spell_basis(truth_.basis),
                              std::max(std::ceil(weighing_.deviation * 100), 1.0));
    const bool has_calls =
        std::ranges::any_of(truth_.traits, [](const auto& named) { return named.second.has_callees; });
    if (has_calls && !shows_callers()) fit.summary += "; it shows no callers";
    return fit;
  }

 private:
  // For each function that both have.
  template <class Visit>
  void for_each_shared(const Visit& visit) const {
    for (const auto& [name, entry] : truth_.entries) {
      if (const auto found = claims_.entries.find(name); found != claims_.entries.end())
        visit(name, entry, found->second);
    }
  }

  // The first line is the first instance, since that is what a summary shows.
  void report(Rule rule, const std::vector<Example>& instances, const std::string& hint = "") {
    constexpr size_t kMostShown = 4;
    if (instances.empty()) return;
    std::vector<std::string> lines;
    for (size_t i = 0; i < std::min(instances.size(), kMostShown); ++i) lines.push_back(instances[i].second);
    if (instances.size() > kMostShown) lines.push_back(fmt::format("... and {} more.", instances.size() - kMostShown));
    if (!hint.empty()) lines.push_back(hint);
    findings_.push_back(error(rule, instances[0].first, join(lines, "\n")));
    findings_.back().names = std::exchange(names_, {});
    for (size_t i = kMostShown; i < std::min(instances.size(), kMostShown + kMostFurtherInstances); ++i)
      findings_.back().more.push_back(instances[i].second);
  }

  [[nodiscard]] std::string what_it_did(const Account::Entry& entry, double weight) const {
    const std::string amount = spell_true_amount(weight, truth_.basis);
    if (truth_.basis == Basis::bytes) return "allocated " + amount;
    const char* where = entry.threads.contains("") ? "" : " in its thread";
    return fmt::format("{} {}{}{}", truth_.basis == Basis::wall ? "ran for" : "used", amount,
                       truth_.basis == Basis::wall ? "" : " of CPU time", where);
  }

  [[nodiscard]] bool shows_callers() const {
    return std::ranges::any_of(claims_.entries, [](const auto& named) {
      return named.second.callers.size() > named.second.callers.count("");
    });
  }

  // What a profiler that cuts its stacks would show.
  [[nodiscard]] std::string hint_at_depth() const {
    constexpr size_t kShallowestCap = 8;
    size_t depth = 0;
    for (const auto& named : truth_.entries) depth = std::max(depth, truth_.traits.at(named.first).depth);
    if (claims_.longest_stack < kShallowestCap || depth <= claims_.longest_stack) return "";
    return fmt::format(
        "The program's stacks have up to {0} frames, and the profile's up to {1}. If that is a limit by design, give "
        "examine --depth {1}, or the truth \"depth\": {1}.",
        depth, claims_.longest_stack);
  }

  void find_missing(const ThreadNames& excused) {
    double lightest = claims_.is_complete ? 0 : std::numeric_limits<double>::infinity();
    for_each_shared([&](const std::string&, const Account::Entry& entry, const Account::Entry&) {
      if (entry.self) lightest = std::min(lightest, middle(*entry.self));
    });
    std::vector<Example> missing;
    std::vector<Example> misnamed;
    std::set<std::string> absent;
    for (const auto& named : truth_.entries) {
      const std::string& name = named.first;
      const Account::Entry& entry = named.second;
      const TrueAccount::Traits& traits = truth_.traits.at(name);
      if (claims_.entries.contains(name) || std::ranges::includes(excused, entry.threads)) continue;
      const double weight = shows_callers() ? middle(entry.total.value_or(Interval{}))
                                            : middle(entry.self.value_or(Interval{})) - traits.asleep;
      // A table of the top rows need have only what outweighs one of them.
      const bool is_due = claims_.is_complete ? counts_calls_ || must_show(weight, weighing_)
                                              : weight > 2 * lightest && must_show(weight, weighing_);
      if (!is_due) continue;
      const std::string did = weight > 0 && entry.total ? what_it_did(entry, middle(*entry.total)) : "was called";
      const auto garbled = std::ranges::find_if(claims_.other_names,
                                                [&](const std::string& other) { return may_be_garbled(other, name); });
      if (garbled != claims_.other_names.end()) {
        names_.insert(name);
        misnamed.push_back(
            {{}, fmt::format("{} {}, and the profile calls it {}.", in_quotes(name), did, in_quotes(*garbled))});
      } else {
        absent.insert(name);
        missing.push_back({{}, fmt::format("{} {}, and is not in the profile.", in_quotes(name), did)});
      }
    }
    report(Rule::truth_name, misnamed);
    names_ = std::move(absent);
    report(Rule::truth_missing, missing, hint_at_depth());
  }

  void compare_callers() {
    if (!shows_callers()) return;
    double all = 0;
    for (const auto& named : claims_.entries) all += middle(named.second.self.value_or(Interval{}));
    std::vector<Example> wrong;
    for_each_shared([&](const std::string& name, const Account::Entry& entry, const Account::Entry& claimed) {
      if (truth_.traits.at(name).has_any_caller) return;
      std::vector<std::string> callers;
      for (const auto& caller : entry.callers) {
        // Where the caller is missing altogether, that is the one finding.
        if (!caller.first.empty() && !claims_.entries.contains(caller.first) && !findings_.empty()) return;
        callers.push_back(caller.first.empty() ? "no function of the program" : in_quotes(caller.first));
      }
      const auto tell = [&](const std::string& caller) {
        names_.insert(name);
        wrong.emplace_back(
            claimed.place,
            fmt::format("{} was called by {}, and the profile says by {}.", in_quotes(name), join(callers, " or "),
                        caller.empty() ? "no function of the program" : in_quotes(caller)));
      };
      if (claims_.form == Claims::Form::calls) {
        const auto direct = claims_.direct.find(name);
        for (const std::string& caller : direct == claims_.direct.end() ? std::set<std::string>{} : direct->second) {
          if (!entry.callers.contains(caller)) return tell(caller);
        }
        const auto reaches = [&](const auto& caller) {
          return caller.first.empty() || claimed.callers.contains(caller.first);
        };
        if (std::ranges::none_of(entry.callers, reaches)) tell("");
        return;
      }
      for (const auto& [caller, weight] : claimed.callers) {
        const bool is_stray =
            !counts_calls_ &&
            (weight < kStrayPart * middle(*claimed.total) ||
             weight / all * (weighing_.samples > 0 ? weighing_.samples : kFewestSamples) < kFewestStraySamples);
        if (!entry.callers.contains(caller) && !is_stray) return tell(caller);
      }
    });
    if (findings_.empty() || hint_at_depth().empty()) report(Rule::truth_caller, wrong, hint_at_depth());
    names_.clear();
  }

  void compare_counts() {
    std::vector<Example> wrong;
    for_each_shared([&](const std::string& name, const Account::Entry& entry, const Account::Entry& claimed) {
      if (!counts_calls_ || !claimed.calls || !truth_.traits.at(name).is_counted ||
          overlap(*entry.calls, *claimed.calls))
        return;
      // A table may leave out the calls that a function makes to itself, as gprof's does.
      if (claims_.form == Claims::Form::rows &&
          overlap(*entry.calls - exactly(truth_.traits.at(name).own_calls), *claimed.calls))
        return;
      names_.insert(name);
      wrong.emplace_back(claimed.place, fmt::format("{} had {}, and the profile says {:.0f}.", in_quotes(name),
                                                    counted(static_cast<size_t>(middle(*entry.calls)), "call"),
                                                    middle(*claimed.calls)));
    });
    report(Rule::truth_count, wrong);
  }

  // Each of the profile's threads must be one of the program's, and the other way round.
  void compare_threads() {
    std::map<std::string, std::pair<std::string, std::string>> by_claimed;  // the true thread, and a function
    std::map<std::string, std::pair<std::string, std::string>> by_true;
    std::vector<Example> wrong;
    for_each_shared([&](const std::string& name, const Account::Entry& entry, const Account::Entry& claimed) {
      if (entry.threads.size() != 1) return;
      const std::string& thread = *entry.threads.begin();
      for (const std::string& said : claimed.threads) {
        const auto& sharing = by_claimed.try_emplace(said, thread, name).first->second;
        const auto& parted = by_true.try_emplace(thread, said, name).first->second;
        if (sharing.first == thread && parted.first == said) continue;
        const bool is_merged = sharing.first != thread;
        wrong.emplace_back(claimed.place,
                           fmt::format("{} and {} ran on {}, and the profile has them on {}.",
                                       in_quotes(is_merged ? sharing.second : parted.second), in_quotes(name),
                                       is_merged ? "two threads" : "one thread", is_merged ? "one" : "two"));
        return;
      }
    });
    if (claims_.threads_are_ids || by_claimed.size() > 1) report(Rule::truth_thread, wrong);
  }

  void compare_weights() {
    const Rule of_amounts = truth_.basis == Basis::bytes ? Rule::truth_size : Rule::truth_time;
    std::vector<Example> wrong;
    for (const Weighed& one : weighing_.wrong) {
      wrong.emplace_back(claims_.entries.at(one.name).place,
                         weighing_.by_shares ? fmt::format("{} had {:.0f} % of the {}, and the profile says {:.0f} %.",
                                                           in_quotes(one.name), one.truth * 100,
                                                           spell_basis(truth_.basis), one.claimed * 100)
                                             : fmt::format("{} {}, and the profile says {}.", in_quotes(one.name),
                                                           what_it_did(truth_.entries.at(one.name), one.truth),
                                                           spell_true_amount(one.claimed, truth_.basis)));
    }
    constexpr double kMostOfStatedTotal = 1.1;
    if (claims_.total && weighing_.claimed_total > claims_.total->high * kMostOfStatedTotal && wrong.empty()) {
      report(
          Rule::truth_share,
          {{{},
            fmt::format(
                "The program's functions had at most all of the {}, and the profile gives them {:.0f} % of its total.",
                spell_basis(truth_.basis), weighing_.claimed_total / claims_.total->high * 100)}});
    }
    report(weighing_.by_shares ? Rule::truth_share : of_amounts, wrong);
    if (const std::optional<Weighed>& total = weighing_.wrong_total) {
      report(of_amounts,
             {{{},
               fmt::format("The program's functions had {} of {}, and the profile says {}.",
                           spell_true_amount(total->truth, truth_.basis), spell_basis(truth_.basis),
                           spell_true_amount(total->claimed, truth_.basis))}},
             "Their shares are right, so look at the sampling period and the unit.");
    }
  }

  TrueAccount truth_;
  const Claims& claims_;
  bool counts_calls_;
  Weighing weighing_;
  Findings findings_;
  std::set<std::string> names_;  // at fault, for the next finding
};

// Those that the output could be of. Never none.
std::vector<Basis> bases_for(const Truth& truth, const TruthSettings& settings, const Claims& claims) {
  std::vector<Basis> bases;
  for (const Basis basis : kBases) {
    const bool is_known = std::ranges::any_of(
        truth, [&](const TruthRecord& record) { return record.amounts.at(static_cast<size_t>(basis)).has_value(); });
    if (is_known && claims.dimension != (basis == Basis::bytes ? Dimension::time : Dimension::memory))
      bases.push_back(basis);
  }
  const auto is_other = [&](Basis basis) { return (basis == Basis::awake ? Basis::cpu : basis) != settings.basis; };
  if (!std::ranges::all_of(bases, is_other)) std::erase_if(bases, is_other);
  if (bases.empty()) bases.push_back(claims.dimension == Dimension::memory ? Basis::bytes : Basis::wall);
  return bases;
}

ThreadNames threads_seen(const Truth& truth, const Claims& claims) {
  ThreadNames threads;
  for (const TruthRecord& record : truth) {
    if (claims.entries.contains(record.name)) threads.insert(record.thread);
  }
  return threads;
}

Finding nothing_of_the_program(const Truth& truth, const std::vector<Claims>& outputs, const TruthSettings& settings) {
  if (outputs.empty()) {
    return error_stated_at(
        settings.line, Rule::case_nothing,
        "No output is a trace, a set of stacks or a table of functions, so nothing can be compared with the truth.");
  }
  Finding finding =
      error(Rule::truth_missing, {},
            fmt::format("None of the program's functions, such as {}, is in the profile.", in_quotes(truth[0].name)));
  finding.file = outputs[0].file;
  std::set<std::string> names(outputs[0].other_names.begin(), outputs[0].other_names.end());
  names.erase("");
  constexpr size_t kLongestList = 200;
  if (!names.empty()) finding.message += "\nIt has: " + abridge(join({names.begin(), names.end()}, ", "), kLongestList);
  return finding;
}

}  // namespace

TruthVerdict check_truth(const Truth& truth, const TruthSettings& settings, std::span<const Profile* const> outputs,
                         bool all_were_read) {
  std::set<std::string> functions;
  ThreadNames threads;
  for (const TruthRecord& record : truth) {
    functions.insert(record.name);
    if (record.callers) functions.insert(record.callers->begin(), record.callers->end());
    threads.insert(record.thread);
  }
  std::vector<Claims> claiming;
  ThreadNames seen;
  for (const Profile* profile : outputs) {
    std::optional<Claims> claims = claims_of(*profile, functions);
    if (claims) seen.merge(threads_seen(truth, claiming.emplace_back(std::move(*claims))));
  }
  TruthVerdict verdict;
  if (seen.empty()) {
    if (all_were_read) verdict.findings.push_back(nothing_of_the_program(truth, claiming, settings));
    return verdict;
  }
  // A profiler may record only the thread that started it, or write a file for each thread or process.
  const bool has_only_main = seen == ThreadNames{""};
  for (const Claims& claims : claiming) {
    if (claims.entries.empty()) continue;
    ThreadNames excused = has_only_main ? threads : seen;
    for (const std::string& thread : threads_seen(truth, claims)) excused.erase(thread);
    const bool seems_to_count = !claims.is_sampled && std::ranges::any_of(claims.entries, [](const auto& named) {
      return named.second.calls.has_value();
    });
    const bool counts_calls = seems_to_count && !settings.sampled && sees_every_call(truth, claims);
    std::optional<TruthComparison> best;
    for (const Basis basis : bases_for(truth, settings, claims)) {
      TruthComparison tried(account_of_truth(truth, basis, settings.depth), claims, excused, counts_calls);
      if (!best || tried.misfit() < best->misfit()) best.emplace(std::move(tried));
    }
    append(verdict.findings, best->findings(), claims.file);
    (verdict.fits[claims.file] = best->fit()).seemed_to_count = seems_to_count;
  }
  if (has_only_main && threads.size() > 1) {
    append(verdict.findings,
           {warning(Rule::truth_thread, {},
                    "The profile has only the main thread, so what other threads or processes did was not compared.")},
           verdict.fits.begin()->first);
  }
  return verdict;
}

}  // namespace tracegold
