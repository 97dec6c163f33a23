// An output, or the result of a query, against the golden that is stored for it.
#pragma once

#include "golden/stored/door.hpp"

namespace tracegold {

// What would become a golden.
struct Candidate {
  std::string golden;  // its name in the case's folder
  Output settings;
  Form form;
  std::optional<Source> source;  // of an output
};

struct Comparison {
  enum class State : std::uint8_t { current, outdated, damaged, refused };

  std::filesystem::path path;
  Findings findings;
  State state = State::current;
};

// `text` is what `golden` was opened from. Throws Stop.
Findings differences_from(const StoredGolden& golden, const Source& text, const Candidate& candidate);
// The golden may be absent or unreadable, which the findings then say.
Comparison compare_with_golden(const Candidate& candidate, const std::filesystem::path& path);

// The errors with which the next run would reject this text as the golden of that form.
Findings prove_golden(const Source& text, const Form& form, const Output& settings);

}  // namespace tracegold
