// A case's "truth", and the file that it names. Both throw Stop, with the line.
#pragma once

#include "case/case_field.hpp"
#include "input/io/source.hpp"
#include "model/truth.hpp"

namespace tracegold {

TruthSettings read_truth_settings(const CaseField& field);

// It has at least one record.
Truth read_truth(const Source& source);

}  // namespace tracegold
