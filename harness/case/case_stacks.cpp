#include "case/case_stacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "case/case_output.hpp"
#include "model/stacks/labels.hpp"

namespace tracegold {
namespace {

Amount read_percentage(const CaseField& field) {
  const Amount amount = field.amount();
  const double share = to_double(in_base_unit(amount));
  if ((amount.unit != Unit::percent && amount.unit != Unit::none) || share < 0 || share > 1)
    field.fail(R"(This must be a percentage from "0%" to "100%", or a fraction from 0 to 1.)");
  return amount;
}

std::optional<double> read_margin(const CaseField& owner) {
  const auto field = owner["margin"];
  if (!field) return std::nullopt;
  const double margin = to_double(in_base_unit(read_percentage(*field)));
  if (margin == 1) field->fail("A margin of 100% would let anything pass.");
  return margin;
}

// With "regex", the other names may be expressions too. One such as "operator[]" is only a name.
std::optional<FrameName> read_other_name(const std::optional<CaseField>& field, bool regex) {
  if (!field) return std::nullopt;
  try {
    return FrameName{field->name(), regex ? std::optional(Pattern(field->name())) : std::nullopt};
  } catch (const std::invalid_argument&) {
    return FrameName{field->name()};
  }
}

SampleChoice read_sample_choice(const CaseField& field, bool regex) {
  SampleChoice choice;
  const auto name_in = [&](const CaseField& name) {
    return FrameName{name.name(), regex ? std::optional(name.pattern()) : std::nullopt};
  };
  if (const auto frame = field["frame"]) choice.frame = name_in(*frame);
  if (const auto stack = field["stack"]) choice.stack = name_in(*stack);
  for (const CaseField& label : field.members_of("labels")) {
    const bool is_plain = !label.is(Kind::string) || label.text().empty() || label.text() == kAnyValue;
    choice.labels.push_back({label.key(), is_plain ? FrameName{label.text_or_number()} : name_in(label)});
  }
  return choice;
}

// A function's name, or an object that chooses samples as an expectation does.
std::optional<SampleChoice> read_other_choice(const std::optional<CaseField>& field, bool regex) {
  if (!field) return std::nullopt;
  if (!field->is(Kind::object)) return SampleChoice{read_other_name(field, regex)};
  field->allow({"frame", "stack", "labels"});
  SampleChoice choice = read_sample_choice(*field, regex);
  if (!choice.frame && !choice.needs_stacks()) field->fail(R"(Give a "frame", a "stack" or "labels".)");
  return choice;
}

std::optional<WeightLimit> read_weight_limit(const std::optional<CaseField>& field, bool has_run) {
  constexpr std::string_view kPerSecond = "/s";
  if (!field) return std::nullopt;
  const std::string text = field->text_or_number();
  if (!text.ends_with(kPerSecond)) return WeightLimit{read_bound(field, false, has_run).value()};
  const auto amount = parse_amount(text.substr(0, text.size() - kPerSecond.size()));
  if (!amount) field->fail(R"(A weight per second is written as "750ms/s", "2MB/s" or "100/s".)");
  return WeightLimit{{*amount}, true};
}

void refuse_idle_keys(const CaseField& field, const FrameExpectation& expectation) {
  const auto has_any = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return field[key].has_value(); });
  };
  const bool about_stacks = has_any({"share", "ratio", "rank", "inside", "calls"});
  const bool about_weight = has_any({"weight", "min", "max"});
  if (field["total"] &&
      (about_stacks || !about_weight || has_any({"frame", "stack", "labels", "measure", "regex", "absent"})))
    field.fail(R"("total" names a measure, and goes with "weight", "min" or "max".)");
  if (has_any({"rank", "inside", "calls"}) && (!expectation.frame || expectation.needs_stacks()))
    field.fail(R"("rank", "inside" and "calls" go with a "frame" alone, without "stack" or "labels".)");
  if (expectation.absent && (about_stacks || about_weight))
    field.fail(R"(Nothing else can be expected of a frame that is "absent".)");
  if (field["of"] && !field["share"]) field.fail(R"("of" goes with "share".)");
  if (field["ratio"].has_value() != field["to"].has_value()) field.fail(R"("ratio" and "to" go together.)");
  if (field["margin"] && !has_any({"share", "ratio", "weight"}))
    field.fail(R"("margin" goes with "share", "ratio" or "weight".)");
  if (expectation.share && expectation.margin) {
    const double share = to_double(in_base_unit(*expectation.share));
    if (*expectation.margin >= std::max(share, 1 - share)) field.fail("With this margin any share would pass.");
  }
}

}  // namespace

std::optional<DeclaredWeights> read_weight_roles(const CaseField& roles) {
  if (!roles["measure"] && !roles["counting"] && !roles["period"] && !roles["weight_unit"]) return std::nullopt;
  DeclaredWeights weights{.line = roles.line()};
  if (const auto measure = roles["measure"]) weights.measure = measure->name();
  if (const auto counting = roles["counting"])
    weights.counting = static_cast<Counting>(1 + counting->choice({"sampled", "timed", "exact"}));
  if (const auto unit = roles["weight_unit"]) {
    const std::vector<std::string> units{"ns", "us", "ms", "s", "B"};
    weights.unit = parse_unit(units[unit->choice(units)]);
  }
  if (const auto period = roles["period"]) {
    weights.period = period->amount();
    if (to_double(weights.period->number) <= 0 || weights.period->unit == Unit::percent)
      period->fail(R"(A period is what one sample weighs, such as "10ms", "512KB" or 1000.)");
    if (weights.counting.value_or(Counting::sampled) != Counting::sampled)
      period->fail("Only sampled weights have a period.");
  }
  return weights;
}

void read_stack_choice(const CaseField& field, Output& output) {
  StackChoice& choice = output.stacks;
  choice.line = field.line();
  if (const auto root = field["root"]) {
    choice.root = root->name();
    choice.line = root->line();
  }
  for (const CaseField& measure : field.elements_of("measures")) choice.measures.push_back(measure.name());
  for (const CaseField& label : field.members_of("labels"))
    choice.labels.push_back({label.key(), label.text_or_number()});
  choice.lines = field["line_numbers"] && field["line_numbers"]->flag();
  choice.margin = read_margin(field);
  if (choice.margin && output.golden != GoldenKind::shape)
    field["margin"]->fail(R"(This applies only where "golden" is "shape".)");
  if (choice.asks_for_tree()) {
    if (output.golden == GoldenKind::none)
      field.fail(R"("root", "measures" and "labels" choose what a golden holds, but this output has none.)");
    if (field["tolerance"] || field["key"] || field["renumber"])
      field.fail(
          R"(A call tree takes no "tolerance", "key" or "renumber". For weights that vary, give the output "golden": "shape".)");
    choice.exact = output.golden == GoldenKind::exact;
    output.golden = GoldenKind::shape;
  }
  if (choice.measures.empty() && output.declaration.weights && !output.declaration.weights->measure.empty())
    choice.measures = {output.declaration.weights->measure};
}

bool is_about_frames(const CaseField& expectation) {
  return expectation["frame"] || expectation["total"] || expectation["share"] || expectation["stack"] ||
         expectation["labels"];
}

FrameExpectation read_frame_expectation(const CaseField& field, const Declaration& declaration, bool has_run) {
  field.allow({"frame", "stack", "labels", "total", "regex", "measure", "share", "of", "ratio", "to", "rank", "inside",
               "absent", "calls", "weight", "min", "max", "margin"});
  const bool regex = field["regex"] && field["regex"]->flag();
  FrameExpectation expectation{read_sample_choice(field, regex)};
  expectation.is_total = field["total"].has_value();
  if (!expectation.frame && !expectation.needs_stacks() && !expectation.is_total)
    field.fail(R"(A share is expected of a "frame", a "stack" or "labels".)");
  expectation.margin = read_margin(field);
  expectation.line = field.line();
  if (declaration.weights) {
    expectation.measure = declaration.weights->measure;
    expectation.period = declaration.weights->period;
  }
  for (const char* key : {"measure", "total"}) {
    if (const auto measure = field[key]) expectation.measure = measure->name();
  }
  if (const auto share = field["share"]) expectation.share = read_percentage(*share);
  if (const auto ratio = field["ratio"]) {
    expectation.ratio = ratio->amount();
    if (expectation.ratio->unit != Unit::none || to_double(expectation.ratio->number) <= 0)
      ratio->fail("A ratio is a number above zero, such as 3.");
  }
  if (const auto rank = field["rank"]) {
    expectation.rank = rank->whole_number();
    if (expectation.rank == 0U) rank->fail("The heaviest function has rank 1.");
  }
  if (const auto calls = field["calls"]) expectation.calls = calls->whole_number();
  if (const auto absent = field["absent"]) expectation.absent = absent->flag();
  expectation.of = read_other_choice(field["of"], regex);
  expectation.to = read_other_choice(field["to"], regex);
  expectation.inside = read_other_name(field["inside"], regex);
  expectation.weight = read_weight_limit(field["weight"], has_run);
  expectation.min = read_weight_limit(field["min"], has_run);
  expectation.max = read_weight_limit(field["max"], has_run);
  refuse_idle_keys(field, expectation);
  return expectation;
}

}  // namespace tracegold
