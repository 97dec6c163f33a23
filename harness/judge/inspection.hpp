// The looks that need no golden: rules, expectations and round trips on one output, and agreement between several.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "golden/form.hpp"

namespace tracegold {

// What the checks know besides the output.
struct RunFacts {
  std::optional<RunWindow> window;
  bool suspended = false;
  std::uint64_t seed = 0;  // of the hard values that the scenario was given
};

struct Inspected {
  std::optional<Profile> profile;  // absent where the output could not be read
  std::optional<Source> source;    // absent also for a planted one
  std::optional<ExactForm> exact;  // where the output has such a golden, made in the same pass
  Findings findings;
  Inspection inspection;
  std::optional<RunWindow> run;  // that wrote it
};

// `open` may throw Stop, which becomes a finding.
Inspected inspect(const std::string& name, const std::function<Source()>& open, const Output& output,
                  const RunFacts& run = {});
// The same for a document that is read already. `line` expectations look at `text`.
Inspected inspect_document(const std::string& name, std::shared_ptr<const Document> document, std::string_view text,
                           const Output& output, const RunFacts& run);

// `asked` is for --same-run. Counts what it looked at in each output's inspection.
Findings inspect_together(std::vector<Inspected>& outputs, const std::vector<Thresholds>& thresholds, bool asked);

}  // namespace tracegold
