#include "golden/form.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/numbers/sampling.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "checks/rule.hpp"
#include "golden/diff/grouping.hpp"
#include "golden/diff/shape_compare.hpp"
#include "golden/form/steadying.hpp"
#include "golden/shape/shaping.hpp"
#include "input/dialects/load.hpp"

namespace tracegold {
namespace {

std::string more_than_plain(const Document& document) {
  return may_be_plain(document) ? std::string(document.format) : "";
}

// Why a choice of the case cannot apply to this output, if so.
std::string_view idle_choice(const Profile& profile, const Output& output, bool has_stacks) {
  const StackChoice& choice = output.stacks;
  const bool has_spans = profile.trace && !profile.roles.trace.is_from_rows() && !profile.document->calls;
  if (!has_spans && !output.leeway.dropped.empty()) return R"("drop" leaves out spans, but the output is no trace.)";
  if (!has_spans && output.leeway.depth > 0) return R"("depth" is for spans, but the output is no trace.)";
  if (has_stacks) return "";
  if (!choice.measures.empty() && choice.exact) return "Measures are given, but the output has no stacks.";
  if (!choice.labels.empty()) return "Labels are given, but the output has no stacks.";
  if (choice.margin && !profile.roles.shape.samples) return "A margin is given, but the output has no stacks.";
  if (choice.root.empty()) return "";
  if (!has_spans) return "A root is given, but the output has no stacks and is no trace.";
  return choice.exact
             ? R"(A root applies to the shape of a trace. Give the output "golden": "shape" in its case, or pass --shape.)"
             : "";
}

// These three fill in the form, and return the statements of the case that matched nothing.
std::vector<Unused> add_stack_shape(const Profile& profile, const Output& output, Form& form) {
  StackShape shaped = shape_stacks(profile, output.leeway, output.stacks, form.limits);
  form.shape = std::move(shaped.shape);
  form.shares = std::move(shaped.detail);
  form.misfits = std::move(shaped.misfits);
  return std::move(shaped.unused);
}

std::vector<Unused> add_shape(const Profile& profile, const Output& output, const std::string& root, Form& form) {
  Shaped shaped = shape_of(profile, output.leeway, output.arrangement, form.limits, root);
  form.shape = std::move(shaped.shape);
  if (shaped.lacks_root) {
    form.misfits.push_back(error_stated_at(
        output.stacks.line, Rule::case_selector,
        fmt::format("The trace has no span {} to be the root.{}", in_quotes(root), suggest(root, shaped.span_names))));
    form.misfits.back().key = root;
  } else if (shaped.emptied) {
    const bool drops = !output.leeway.dropped.empty();
    form.misfits.push_back(error_stated_at(
        (drops ? output.leeway.dropped : output.leeway.ignored).front().statement.line(), Rule::case_nothing,
        fmt::format(R"("{}" leaves nothing of this output in its shape, so the golden would check nothing.)",
                    drops ? "drop" : "ignore")));
  }
  return std::move(shaped.unused);
}

// Its rows come and go, but for those whose calls were counted. A case that masks something means to have them too.
std::vector<Unused> add_sampled_rows(const Profile& profile, const Output& output, Form& form) {
  const View& view = profile.roles.views[profile.roles.shape.samples->view];
  const auto count = column_for(view, Role::count);
  const bool counts_calls = count && !profile.roles.tables[view.table].columns[*count].varies;
  std::vector<Unused> unused = add_shape(profile, output, "", form);
  StackShape shaped = shape_sampled_rows(profile, output.leeway, output.stacks);
  form.shares = std::move(shaped.detail);
  // With too few samples, only the rows can be a golden.
  if (profile.roles.shape.samples->count < kFewestSamples) return unused;
  form.rows = std::exchange(form.shape, std::move(shaped.shape));
  form.holds_rows = counts_calls || !output.leeway.masks.empty() || !output.leeway.text_masks.empty();
  return unused;
}

std::vector<Unused> add_exact_form(const Profile& profile, const Output& output, std::optional<ExactForm> made,
                                   Form& form) {
  form.exact = made ? std::move(*made) : exact_form(profile, output.leeway);
  std::vector<Unused> unused = form.exact.unused;
  if (output.leeway.renumbered.empty()) return unused;
  const std::vector<std::string> names = selectable_names(*profile.document);
  for (const Statement& key : output.leeway.renumbered) {
    if (std::ranges::count(names, key.text()) == 0) unused.push_back({key, "key to renumber"});
  }
  return unused;
}

}  // namespace

ExactForm finish_exact_form(ExactFormMaker& maker, const Profile& profile) {
  Text text = profile.document->text;
  if (profile.roles.shape.tidy != nullptr) profile.roles.shape.tidy(text.lines);
  return maker.finish(profile.document->tree, std::move(text), profile.document->records);
}

ExactForm exact_form(const Profile& profile, const Leeway& leeway) {
  ExactFormMaker maker(leeway);
  if (leeway.tick) {
    Document document = steadied(profile, leeway);
    if (document.records) document.records->replay(maker.sink());
    return maker.finish(std::move(document.tree), std::move(document.text), document.records);
  }
  if (profile.document->records) profile.document->records->replay(maker.sink());
  return finish_exact_form(maker, profile);
}

Form form_of(const Profile& profile, const Output& output, const Limits& limits, std::optional<ExactForm> exact) {
  Form form{.binary = profile.document->binary,
            .more_than_plain = more_than_plain(*profile.document),
            .faults = faults_of(profile),
            .limits = limits};
  std::vector<Unused> unused;
  const bool has_stacks = profile.document->calls.has_value();
  const std::string_view idle = idle_choice(profile, output, has_stacks);
  if (!idle.empty()) form.misfits.push_back(error_stated_at(output.line, Rule::case_selector, std::string(idle)));
  if (output.golden != GoldenKind::shape) {
    unused = add_exact_form(profile, output, std::move(exact), form);
  } else if (has_stacks) {
    unused = add_stack_shape(profile, output, form);
  } else if (profile.roles.shape.samples) {
    unused = add_sampled_rows(profile, output, form);
  } else {
    unused = add_shape(profile, output, idle.empty() ? output.stacks.root : "", form);
  }
  if (form.shape) form.remarks = remarks_on(profile);
  append(form.misfits, profile.roles.unkept);
  // The names are only for suggestions, and take another pass over the output.
  if (!unused.empty()) append(form.misfits, report_unused(unused, selectable_names(*profile.document)));
  return form;
}

Form read_exact_form(const Source& source, const Output& output, std::vector<std::string> foreign_keys, bool plain) {
  ExactFormMaker maker(output.leeway, std::move(foreign_keys));
  ReadOptions options = read_options(output.declaration, {.plain = plain, .records = maker.sink()});
  options.typed = false;
  Document rest = read_document(source, options);
  tidy_text(rest);
  Form form{.exact = maker.finish(std::exchange(rest.tree, std::nullopt), std::exchange(rest.text, {}), rest.records),
            .binary = rest.binary,
            .more_than_plain = more_than_plain(rest),
            .faults = std::move(rest.faults),
            .limits = source.limits};
  if (!form.exact.unused.empty()) {
    rest.tree = form.exact.tree;
    rest.text = form.exact.text;
    form.misfits = report_unused(form.exact.unused, selectable_names(rest));
  }
  return form;
}

Form read_form(const Source& source, const Output& output, bool plain) {
  const bool as_shape = output.golden == GoldenKind::shape;
  if (!as_shape && !output.leeway.tick) return read_exact_form(source, output, {}, plain);
  // A format that streams its text keeps it where there is a sink.
  const EventSink keeping = as_shape ? nullptr : EventSink([](const RawEvent&) {});
  const Profile profile = load_profile(source, output.declaration, {plain, as_shape, keeping, as_shape});
  Form form = form_of(profile, output, source.limits);
  if (as_shape) add_remarks(form.remarks, apply_rules(profile, {output.thresholds}).findings, profile.file);
  return form;
}

void pool_shares(Form& form, const Form& more) {
  form.shares->all_paths = pooled_paths(form.shares->all_paths, more.shares->all_paths);
  if (has_shares(*form.shape)) form.shape = heavy_paths(form.shares->all_paths);
}

bool is_masked_away(const Form& form, const Leeway& leeway) {
  if (leeway.masks.empty() && leeway.text_masks.empty()) return false;
  if (!form.shape) return is_masked_away(form.exact);
  const auto hides_any_key = [](const Selector& mask) { return mask.matches(Path{""}); };
  const auto is_blanked = [](const Shape::Head& head) {
    return trim(replace_all(name_in(head.text), kMasked, "")) == ">";
  };
  return std::ranges::any_of(leeway.masks, hides_any_key) || std::ranges::all_of(form.shape->heads(), is_blanked);
}

Findings compare_forms(const Form& expected, const Form& actual, const Leeway& leeway) {
  if (actual.result) return compare_query_results(expected.result.value(), *actual.result, leeway.listing);
  Findings findings;
  if (!actual.shape) {
    findings = compare_exact_forms(expected.exact, actual.exact, leeway);
  } else if ((actual.shares || has_shares(*actual.shape)) && has_shares(expected.shape.value())) {
    const auto detail = [](const Form& form) { return form.shares ? &*form.shares : nullptr; };
    findings = compare_shares(*expected.shape, detail(expected), *actual.shape, detail(actual), leeway.listing);
    const std::optional<Shape>& rows = has_shares(*actual.shape) ? actual.rows : actual.shape;
    if (expected.rows && expected.holds_rows && rows)
      append(findings, compare_shapes(*expected.rows, *rows, leeway.listing));
  } else {
    findings = compare_shapes(expected.rows ? *expected.rows : expected.shape.value(),
                              actual.rows ? *actual.rows : *actual.shape, leeway.listing);
  }
  // Most changes of a shape also change what there is to remark on.
  if (actual.shape && !has_error(findings)) append(findings, compare_remarks(expected.remarks, actual.remarks));
  if (leeway.listing == Listing::grouped) return group_by_cause(std::move(findings));
  return findings;
}

}  // namespace tracegold
