#include "judge/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/findings/catalogue.hpp"
#include "base/numbers/hard_values.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "golden/form.hpp"
#include "input/dialects/load.hpp"
#include "input/table/text.hpp"

namespace tracegold {
namespace {

void collect(const Value& value, Path& path, const Selector& selector, std::vector<Returned>& found) {
  const bool matches = selector.matches(path);
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Value& item = value.items[i];
    path.push_back(step_to(value, i));
    if (!is_container(item.kind) && (matches || selector.matches(path))) {
      found.push_back({item.text.str(), {to_pointer(path), item.line}});
    } else {
      collect(item, path, selector, found);
    }
    path.pop_back();
  }
}

std::vector<Returned> returned_values(const Document& document, const Selector& selector) {
  std::vector<Returned> found;
  if (Path path; document.tree) {
    collect(whole_tree(document), path, selector, found);
    return found;
  }
  for (const Table& table : document.text.tables) {
    for (size_t column = 0; column < table.columns.size(); ++column) {
      if (!selector.matches(Path{table.columns[column].header})) continue;
      for (size_t row = 0; row < table.rows.size(); ++row)
        found.push_back({table.rows[row].cells[column].text.str(), place_of(table, row, column)});
    }
  }
  return found;
}

void check_round_trips(const Document& document, const Output& output, std::uint64_t seed, Verdict& verdict) {
  for (const RoundTrip& trip : output.round_trips) {
    const std::vector<Returned> returned = returned_values(document, trip.selector);
    if (returned.empty()) {
      const std::string& text = trip.selector.text();
      throw Stop(
          error_stated_at(trip.selector.line(), Rule::case_selector,
                          fmt::format("The round trip's selector {} matches nothing in the output.{}", in_quotes(text),
                                      suggest(split(text, '/').back(), selectable_names(document)))));
    }
    check_round_trip(trip.kind, trip.kind == HardValues::doubles ? hard_doubles(seed) : hard_integers(seed), returned,
                     verdict);
  }
}

// No real clock gives the same times twice, so those that an exact golden holds are made up, and the golden guards
// them.
bool has_fixed_times(const Profile& profile, const Output& output) {
  if (output.golden != GoldenKind::exact || output.leeway.tick) return false;
  if (!profile.trace) return (profile.document->calls || profile.as_stacks) && output.leeway.masks.empty();
  const Path start = pointer_steps(fmt::format("{}/0/{}", profile.trace->path, profile.trace->keys.start));
  return std::ranges::none_of(output.leeway.masks, [&](const Selector& mask) { return mask.matches(start); });
}

// Marks the times that cannot be set against the run.
void excuse_made_up_times(Profile& profile, const Output& output) {
  TraceRoles& roles = profile.roles.trace;
  if (has_fixed_times(profile, output)) {
    roles.made_up_times = true;
    if (profile.trace && (profile.trace->ids || (may_be_plain(*profile.document) && !profile.document->records)))
      roles.clock = output.declaration.clock.value_or(Clock::unknown);
  }
}

// Stacks that a case takes for rows are still stacks.
Verdict apply_all_rules(const Profile& profile, const RuleContext& context) {
  Verdict verdict = apply_rules(profile, context);
  if (!profile.as_stacks) return verdict;
  Profile stacks = *profile.as_stacks;
  stacks.roles.trace.made_up_times = profile.roles.trace.made_up_times;
  Verdict of_stacks = apply_rules(stacks, context);
  std::erase_if(of_stacks.findings, [&](const Finding& finding) {
    return std::ranges::count(verdict.findings, finding.rule, &Finding::rule) > 0;
  });
  append(verdict.findings, std::move(of_stacks.findings));
  verdict.looked_at.merge(of_stacks.looked_at);
  return verdict;
}

// `load` fills in the profile. `text` stands for the source where it fills in none.
Inspected inspect_loaded(const std::string& name, const std::function<void(Inspected&)>& load, const Output& output,
                         const RunFacts& run, std::string_view text = "") {
  Inspected inspected{.inspection = {name}};
  inspected.run = run.window;
  const bool read = attempt(inspected.findings, name, [&] {
    load(inspected);
    Profile& profile = *inspected.profile;
    profile.file = name;
    excuse_made_up_times(profile, output);
    const RuleContext context{output.thresholds, run.window, run.suspended};
    // Hard values are impossible measurements on purpose.
    Verdict verdict = output.round_trips.empty() ? apply_all_rules(profile, context) : Verdict{faults_of(profile)};

    const bool needs_text = inspected.source && std::ranges::any_of(output.expectations, is_on_lines);
    const std::string printed = needs_text ? undecorated(read_all(*inspected.source)) : std::string(text);
    for (const Expectation& expectation : output.expectations)
      check_expectation(expectation, profile, printed, context, verdict);
    check_round_trips(*profile.document, output, run.seed, verdict);
    append(inspected.findings, std::move(verdict.findings), name);
    inspected.inspection = {name, profile.roles.dialect, profile.roles.assumptions, std::move(verdict.looked_at)};
    std::ranges::move(verdict.assumptions, std::back_inserter(inspected.inspection.assumptions));
  });
  if (!read) inspected.profile.reset();
  return inspected;
}

}  // namespace

Inspected inspect(const std::string& name, const std::function<Source()>& open, const Output& output,
                  const RunFacts& run) {
  const auto load = [&](Inspected& inspected) {
    ExactFormMaker maker(output.leeway);
    const bool exact = output.golden == GoldenKind::exact && !output.leeway.tick;  // steadying needs the roles first
    // A format that streams its text keeps it where there is a sink.
    const EventSink later = output.golden == GoldenKind::exact ? EventSink([](const RawEvent&) {}) : nullptr;
    inspected.source = open();
    inspected.profile = load_profile(*inspected.source, output.declaration,
                                     {.all_arguments = output.golden == GoldenKind::shape || output.queried,
                                      .records = exact ? maker.sink() : later,
                                      .only_typed = output.is_only_judged && output.golden != GoldenKind::exact &&
                                                    !output.queried && output.round_trips.empty()});
    if (exact) inspected.exact = finish_exact_form(maker, *inspected.profile);
  };
  return inspect_loaded(name, load, output, run);
}

Inspected inspect_document(const std::string& name, std::shared_ptr<const Document> document, std::string_view text,
                           const Output& output, const RunFacts& run) {
  const auto load = [&](Inspected& inspected) {
    inspected.profile = describe_document(std::move(document), output.declaration);
  };
  return inspect_loaded(name, load, output, run, text);
}

Findings inspect_together(std::vector<Inspected>& outputs, const std::vector<Thresholds>& thresholds, bool asked) {
  std::vector<Party> profiles;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].profile) profiles.push_back({&*outputs[i].profile, thresholds[i].arithmetic_slack});
  }
  Verdict verdict = check_agreement(profiles, asked);
  for (Inspected& output : outputs) {
    if (const auto compared = verdict.looked_at.find(output.inspection.file); compared != verdict.looked_at.end()) {
      output.inspection.coverage["agree"] = compared->second;
    }
  }
  if (asked && verdict.looked_at.empty() && profiles.size() == outputs.size()) {
    verdict.findings.push_back(
        warning(Rule::agree_nothing, {},
                "These files have nothing that can be set against each other, so --same-run checked nothing."));
    verdict.findings.back().file = outputs.back().inspection.file;
  }
  return std::move(verdict.findings);
}

}  // namespace tracegold
