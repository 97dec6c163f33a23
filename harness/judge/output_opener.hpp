// Opens a case's outputs with one listing of their folder, where Scenario::open_output lists it for each glob.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/scenario.hpp"

namespace tracegold {

class OutputOpener {
 public:
  explicit OutputOpener(const Scenario& scenario) : scenario_(scenario) {}

  // As Scenario::open_output.
  Source open(const std::string& name);

 private:
  const Scenario& scenario_;
  std::optional<std::vector<std::string>> files_;  // sorted
};

}  // namespace tracegold
