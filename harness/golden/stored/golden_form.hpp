// An output or a golden in the form in which the two are compared: exact, or as a shape.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "case/case.hpp"
#include "golden/form/exact_form.hpp"
#include "golden/shape/shape.hpp"

namespace tracegold {

struct Form {
  std::optional<Shape> shape;
  std::optional<ShareDetail> shares;  // of an output whose shape has them
  ExactForm exact;                    // where there is no shape
  bool binary = false;                // of a file that has no lines
  Findings faults;                    // of the reading
  Findings misfits;                   // of the case: statements that match nothing, and a shape with nothing left in it
  Limits limits;
};

// The version that a golden was written in, which may be of a later release. Nothing for plain JSON, which is the same
// in all versions, unless it stands for a binary output.
std::optional<unsigned> version_of_golden(const Source& golden, bool of_binary_output);
inline bool is_of_later_release(unsigned version) { return version > static_cast<unsigned>(kCurrentVersion); }
bool is_shape_golden(const Source& source);

// These throw Stop for malformed input.
// Of the kind that `output` asks for. The source may also be a golden of that kind.
Form read_form(const Source& source, const Output& output, GoldenVersion version = kCurrentVersion);
// As read_form, for a scenario's raw output. Under scripted clocks that is steadied, which a golden is already.
Form read_raw_form(const Source& source, const Output& output, GoldenVersion version);
// As read_form, with a name from which it is plain that a lone value such as null is JSON, where `like` is.
Form read_golden(Source golden, const Form& like, const Output& output);
// Of a profile that is read already. A shape needs all its arguments. `exact` is its exact form, where that was made
// while it was read.
Form form_of(const Profile& profile, const Output& output, const Limits& limits,
             std::optional<ExactForm> exact = std::nullopt);
ExactForm read_exact_form(const Source& source, const Output& output);
ExactForm exact_form(const Profile& profile, const Leeway& leeway);
// For one whose records `maker` has seen.
ExactForm finish_exact_form(ExactFormMaker& maker, const Profile& profile);

std::string write_form(const Form& form);
Findings compare_forms(const Form& expected, const Form& actual, const Leeway& leeway);
// What `run` would say of the form against this text as its golden: nothing, for a golden that is sound.
Findings prove_golden(const Source& golden, const Form& form, const Output& output);

}  // namespace tracegold
