// An output or a golden in the form in which the two are compared: exact, as a shape, or as the rows of a query.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "case/case.hpp"
#include "golden/diff/row_compare.hpp"
#include "golden/form/exact_form.hpp"
#include "golden/shape/remarks.hpp"
#include "golden/shape/shape.hpp"

namespace tracegold {

struct Form {
  std::optional<Shape> shape;
  std::optional<ShareDetail> shares;  // of an output whose shape has them
  std::optional<Shape> rows;          // beside the shares of a sampler's table
  bool holds_rows = true;             // a golden of it has them too
  Remarks remarks;                    // beside a shape
  std::optional<QueryResult> result;
  ExactForm exact;              // where it has neither a shape nor a result
  bool binary = false;          // of a file that has no lines
  std::string more_than_plain;  // the format, where text or JSON was read as stacks, spans or records
  Findings faults;              // of the reading
  Findings misfits;             // of the case: statements that match nothing, and a shape with nothing left in it
  Limits limits;
};

// These throw Stop for malformed input.
// Of the kind that `output` asks for. `plain` reads stacks and spans as the text or JSON that they are.
Form read_form(const Source& source, const Output& output, bool plain = false);
// The exact one, in one pass and with no dialect. Nothing is steadied, so it also serves for a golden.
Form read_exact_form(const Source& source, const Output& output, std::vector<std::string> foreign_keys = {},
                     bool plain = false);
// Of a profile that is read already. A shape needs all its arguments. `exact` is its exact form, where that was made
// while it was read.
Form form_of(const Profile& profile, const Output& output, const Limits& limits,
             std::optional<ExactForm> exact = std::nullopt);

ExactForm exact_form(const Profile& profile, const Leeway& leeway);
// For one whose records `maker` has seen.
ExactForm finish_exact_form(ExactFormMaker& maker, const Profile& profile);

// Makes the shares of `form` those of both runs together.
void pool_shares(Form& form, const Form& more);

// Whether the case's masks leave no value in it.
bool is_masked_away(const Form& form, const Leeway& leeway);

Findings compare_forms(const Form& expected, const Form& actual, const Leeway& leeway);

}  // namespace tracegold
