// The case for files that a user's own test wrote, made from what the test says about them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/limits.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// Where each file is, by its name as an output.
using GivenFiles = std::map<std::string, std::filesystem::path>;

// One folder for each part: the test's file, its classes, its name. Different parts never give the same folder.
std::string name_of_test(const std::vector<std::string>& parts);

// These throw Stop. `keys` is an object with the keys of an output, and perhaps "outputs" and "case".
Value read_given_keys(const std::string& json, const Limits& limits);
GivenFiles find_given_files(const std::vector<std::string>& paths, const Value& keys);
Value case_for(const GivenFiles& files, const Value& keys);

bool asks_for_scripted_clocks(const Value& keys);

}  // namespace tracegold
