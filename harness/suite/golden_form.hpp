// An output in the form in which it is compared, and stored as a golden: exact or as its shape.
#pragma once

#include <optional>
#include <string>

#include "compare/json_compare.hpp"
#include "compare/shape.hpp"
#include "read/syntax.hpp"
#include "suite/case.hpp"

namespace tracegold {

// Masked. A trace's events are held only as fingerprints.
struct ExactForm {
  std::optional<Value> json;
  std::optional<std::string> events_path;
  ItemList events;
  Text text;
  Findings faults;
};

// These throw Stop for malformed input.
Input recognise_golden(Source golden, const Input& actual);
ExactForm exact_form(const Input& input, const Output& output);
std::string write_exact_form(const Input& input, const Output& output);
Shape shape_form(const Input& input, const Output& output, Findings& faults);

Findings compare_exact_forms(const ExactForm& expected, const ExactForm& actual, const Leeway& leeway);

// Adds a hint to the last finding where only times and ids differ.
void suggest_shape(Findings& differences, const Input& expected, const Input& actual, const Output& output,
                   std::string_view how);

// The keys, columns and labels that a selector could name.
std::vector<std::string> selectable_names(const Input& input, const Output& output);

// A finding for each mask, tolerance or key that making the output's form never applied.
Findings find_unused(const Input& input, const Output& output);

}  // namespace tracegold
