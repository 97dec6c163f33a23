#include "judge/golden_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/variant.hpp"
#include "golden/store/golden_draft.hpp"
#include "input/dialects/load.hpp"
#include "input/io/pieces.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

std::filesystem::path golden_path(const Suite& suite, const Case& test, const Output& output) {
  return golden_in_use(suite, test.name, golden_name(output));
}

// Too few samples cannot show that a golden still holds.
bool calls_for_new_golden(const Finding& finding) {
  return is_difference(finding) || (finding.rule == Rule::case_samples && finding.severity == Severity::error);
}

unsigned version_at(const std::filesystem::path& path, bool of_binary_output, const Limits& limits) {
  std::optional<unsigned> version;
  Findings unreadable;  // comparing says so
  if (std::filesystem::is_regular_file(path))
    attempt(unreadable, "", [&] { version = version_of_golden(open_source(path, "", limits), of_binary_output); });
  return version.value_or(static_cast<unsigned>(kCurrentVersion));
}

// Only a mask can hide a value that the stored golden still has in the clear.
bool may_hide_values(const Form& form, const Leeway& leeway) {
  return form.shape || leeway.tick || !leeway.masks.empty() || !leeway.text_masks.empty();
}

// A mask that had something to match when the golden was written is not wrong: the output has changed under it.
Findings excuse_misfits(Findings misfits, const Source& golden) {
  for (Finding& misfit : misfits) {
    if (misfit.rule != Rule::case_selector || (!misfit.key.empty() && count_occurrences(golden, misfit.key) == 0))
      continue;
    misfit.severity = Severity::warning;
    misfit.message +=
        "\nThe output has changed. If that is meant, mend or remove this before you regenerate the golden.";
  }
  return misfits;
}

// A scratch folder's name ends in a dash and random letters.
std::string expression_for_scratch(const std::string& name) {
  const size_t stem = name.rfind('-') + 1;
  return fmt::format(R"({}\w{{{}}})", literal_expression(name.substr(0, stem)), name.size() - stem);
}

}  // namespace

GoldenVersion stated_version(const Suite& suite, const Case& test, const Output& output) {
  if (output.golden == GoldenKind::none) return kCurrentVersion;
  const unsigned version = version_at(golden_path(suite, test, output), false, suite.limits);
  return is_of_later_release(version) ? kCurrentVersion : known_version(version);
}

GoldenVersion stored_version(const Suite& suite, const Case& test, const Output& output, const Source& source) {
  if (output.golden == GoldenKind::none) return kCurrentVersion;
  return known_version(version_at(golden_path(suite, test, output), is_binary(source), suite.limits));
}

Finding no_golden_yet(const std::filesystem::path& path) {
  return error(Rule::diff_no_golden, {}, fmt::format("There is no golden {} yet.", shown_path(path)));
}

GoldenCheck::GoldenCheck(const Suite& suite, const Case& test, const Output& output, Inspected& inspected)
    : suite_(suite),
      case_(test),
      output_(output),
      inspected_(inspected),
      read_for_(inspected.profile->document->version),
      path_(golden_path(suite, test, output)),
      form_(form_of(*inspected.profile, output, suite.limits, std::exchange(inspected.exact, std::nullopt))) {}

Findings GoldenCheck::compare_with(const Source& golden, GoldenVersion version) const {
  std::optional<Form> as_then;
  if (version != read_for_ && inspected_.source) as_then = read_raw_form(*inspected_.source, output_, version);
  const Form& form = as_then ? *as_then : form_;
  try {
    std::optional<Form> own;
    std::optional<Form>& stored = remembered != nullptr ? *remembered : own;
    const Form& expected = stored ? *stored : stored.emplace(read_golden(golden, form, output_));
    Leeway leeway = output_.leeway;
    leeway.listing = suite_.all_differences ? Listing::all : Listing::grouped;
    if (remembered != nullptr) leeway.listing = Listing::first;  // an audit asks only whether anything differs
    Findings differences = compare_forms(expected, form, leeway);
    append(differences, differences.empty() ? form.misfits : excuse_misfits(form.misfits, golden));
    return differences;
  } catch (const Stop& stop) {
    if (category_of(stop.finding().rule) == Category::broken_case || stop.finding().rule == Rule::input_limit) throw;
    throw Stop(Rule::golden_unreadable, stop.finding().place, fmt::format("The golden cannot be read. {}", stop.what()),
               shown_path(path_));
  }
}

void GoldenCheck::compare() {
  compared_ = true;
  if (!std::filesystem::exists(path_)) {
    findings = form_.misfits;
    findings.push_back(no_golden_yet(path_));
    return;
  }
  const unsigned version = version_at(path_, form_.binary, suite_.limits);
  if (is_of_later_release(version))
    throw Stop(Rule::golden_unreadable, {"", 1}, "This golden is in a later format. Upgrade tracegold.",
               shown_path(path_));
  // An update of a variant would not rewrite a default golden.
  outdated =
      known_version(version) < kCurrentVersion && (suite_.variant.empty() || is_variant_folder(path_.parent_path()));
  findings = compare_with(open_source(path_, "", suite_.limits), known_version(version));
  for (Finding& finding : findings) {
    if (is_difference(finding)) finding.stated_in = shown_path(path_);
  }
  if (known_version(version) == GoldenVersion::one && !findings.empty() && is_difference(findings.back()))
    findings.back().message +=
        "\nThis golden is of an earlier format. If the output has not changed, that format misread it, and "
        "regenerating mends the golden.";
}

bool GoldenCheck::fits_default() {
  path_ = suite_.goldens() / case_.name / golden_name(output_);
  compare();
  return std::ranges::none_of(findings, calls_for_new_golden);
}

void GoldenCheck::prove(const Source& golden, const std::string& scratch) const {
  const auto refuse = [&](std::string_view why) {
    throw Stop(Rule::golden_unwritable, {},
               fmt::format("This golden was not written, because the next run would reject it. {}", why),
               shown_path(path_));
  };
  if (count_occurrences(golden, scratch) > 0) {
    refuse(
        fmt::format("It holds the name of the scratch folder, which is new in each run.\n"
                    "To take that out, give the output \"mask_text\": [{}] in its case.",
                    json_string(expression_for_scratch(scratch))));
  }
  if (const Findings rejection = prove_golden(golden, form_, output_); !rejection.empty())
    refuse(fmt::format("Look at the masks.\n{} {}", rejection[0].place.path, rejection[0].message));
}

std::optional<Golden> GoldenCheck::replacement(const std::string& scratch) {
  const std::string name = variant_folder(suite_) + golden_name(output_);
  if (!suite_.variant.empty()) {
    if (fits_default()) {
      findings = form_.misfits;
      return removal_of_own_golden(suite_, case_.name, golden_name(output_));
    }
    path_ = suite_.goldens() / case_.name / name;
  }
  bool damaged = false;
  try {
    if (!compared_ || !suite_.variant.empty()) compare();
  } catch (const Stop& stop) {
    if (stop.finding().rule != Rule::golden_unreadable ||
        is_of_later_release(version_at(path_, form_.binary, suite_.limits)))
      throw;
    damaged = true;
  }
  // Too few samples make no golden. A file that is checked in, or that an earlier format's golden holds, is not sampled
  // anew.
  const bool is_fixed = scratch.empty() ? case_.commands.empty() : outdated && findings.empty();
  const auto lack = form_.shares && !is_fixed ? lack_of_samples(*form_.shape, *form_.shares) : std::nullopt;
  const bool differs = damaged || std::exchange(outdated, false) || std::ranges::any_of(findings, calls_for_new_golden);
  findings = form_.misfits;
  if (lack && findings.empty()) findings.push_back(*lack);
  if (!findings.empty()) return std::nullopt;
  if (!differs && !may_hide_values(form_, output_.leeway)) return std::nullopt;
  Golden golden = draft_golden(suite_, name, form_);
  const Source text = text_of_golden(golden, suite_.limits);
  if (!differs && count_occurrences(open_source(path_, "", suite_.limits), kMasked) == count_occurrences(text, kMasked))
    return std::nullopt;
  prove(text, scratch);
  return golden;
}

}  // namespace tracegold
