// The looks that need no golden: rules, expectations and round trips on one output, and agreement between several.
#pragma once

#include <functional>
#include <optional>

#include "read/syntax.hpp"
#include "suite/case.hpp"

namespace tracegold {

struct Inspected {
  std::optional<Input> input;  // both are absent where the output could not be read
  std::optional<Profile> profile;
  Findings findings;
  Inspection inspection;
};

// `open` may throw Stop, which becomes a finding. Rules that the output has switched off are left out.
Inspected inspect(const std::string& name, const std::function<Source()>& open, const Output& output,
                  const std::optional<RunWindow>& run = std::nullopt, std::uint64_t seed = 0);

// `asked` is for --same-run. Counts what it looked at in each output's inspection.
Findings inspect_together(std::vector<Inspected>& outputs, const Thresholds& thresholds, bool asked);

void drop_switched_off(Findings& findings, const Output& output);

// Line numbers in JSON that was decoded from protobuf mean nothing to the user.
void drop_lines_if_decoded(Findings& findings, const Source& source);

}  // namespace tracegold
