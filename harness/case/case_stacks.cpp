#include "case/case_stacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "case/case_output.hpp"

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

void refuse_idle_keys(const CaseField& field, const FrameExpectation& expectation) {
  const auto has_any = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return field[key].has_value(); });
  };
  const bool about_stacks = has_any({"share", "ratio", "rank", "inside", "calls"});
  const bool about_weight = has_any({"weight", "min", "max"});
  if (field["total"] && (about_stacks || !about_weight || has_any({"frame", "measure", "regex", "absent"})))
    field.fail(R"("total" names a measure, and goes with "weight", "min" or "max".)");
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
  choice.margin = read_margin(field);
  if (choice.margin && output.golden != GoldenKind::shape)
    field["margin"]->fail(R"(This applies only where "golden" is "shape".)");
  if (!choice.root.empty() || !choice.measures.empty()) {
    if (output.golden == GoldenKind::none)
      field.fail(R"("root" and "measures" choose what a golden holds, but this output has none.)");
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
  return expectation["frame"] || expectation["total"] || expectation["share"];
}

FrameExpectation read_frame_expectation(const CaseField& field, const Declaration& declaration, bool has_run) {
  field.allow({"frame", "total", "regex", "measure", "share", "of", "ratio", "to", "rank", "inside", "absent", "calls",
               "weight", "min", "max", "margin"});
  if (!field["frame"] && !field["total"]) field.fail(R"(A share is expected of a "frame".)");
  FrameExpectation expectation{.margin = read_margin(field), .line = field.line()};
  if (declaration.weights) {
    expectation.measure = declaration.weights->measure;
    expectation.period = declaration.weights->period;
  }
  const bool regex = field["regex"] && field["regex"]->flag();
  if (const auto frame = field["frame"])
    expectation.frame = {frame->name(), regex ? std::optional(frame->pattern()) : std::nullopt};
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
  expectation.of = read_other_name(field["of"], regex);
  expectation.to = read_other_name(field["to"], regex);
  expectation.inside = read_other_name(field["inside"], regex);
  expectation.weight = read_bound(field["weight"], false, has_run);
  expectation.min = read_bound(field["min"], false, has_run);
  expectation.max = read_bound(field["max"], false, has_run);
  refuse_idle_keys(field, expectation);
  return expectation;
}

}  // namespace tracegold
