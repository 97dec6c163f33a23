// For tests: small profiles of stacks, and what they are read as.
#pragma once

#include <fmt/format.h>

#include <string>

#include "model/stacks/stacks.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {

// "heavy 3/3 main 1/4": each function's self and inclusive weight.
inline std::string weights_of(const Profile& profile, size_t measure = 0) {
  std::string text;
  for (const auto& [name, total] : totals_of(profile, measure).functions)
    text += fmt::format("{}{} {}/{}", text.empty() ? "" : " ", name, to_string(total.self), to_string(total.inclusive));
  return text;
}

inline std::string weights_of(const std::string& bytes, size_t measure = 0) {
  return weights_of(inspected(bytes).profile.value(), measure);
}

inline CallGraph graph_of(const std::string& bytes) { return inspected(bytes).profile.value().document->calls.value(); }

}  // namespace tracegold::testing
