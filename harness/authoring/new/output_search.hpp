// Which of the files that a command leaves are its profiler's outputs, and under what names a case finds them again.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "input/formats/conversions.hpp"
#include "run/scenario.hpp"

namespace tracegold {

// The name or glob by which a case will find this file of the first run in later ones.
std::string lasting_name(const std::deque<Scenario>& runs, const std::string& file);

// Null unless the file is a recording that has to be converted.
const Conversion* recording_in(const Scenario& run, const std::string& file);

// Names or globs that match as many traces, reports or tables in every run. Notes the files that it passes over.
// The `named` ones come first, whatever they hold. Throws Stop where a run lacks one.
std::vector<Output> find_outputs(const std::deque<Scenario>& runs, const std::vector<std::string>& named,
                                 std::vector<std::string>& notes,
                                 const std::function<bool(const std::string&)>& is_no_output = nullptr);

// A name or glob for an output of the second run that also finds it in the first.
std::string name_in_both(const Scenario& first, const Scenario& second, const Output& output);

}  // namespace tracegold
