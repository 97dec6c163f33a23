// From bytes to a described profile: read, recognise the dialect, describe, then apply what the user declared.
#pragma once

#include "dialects/declaration.hpp"
#include "read/syntax.hpp"

namespace tracegold {

enum class Detail : std::uint8_t { times, arguments };  // a shape needs events' arguments too

// Throws Stop for malformed input, past a limit, and where the declaration does not fit.
Profile load_profile(const Input& input, const Declaration& declaration, Detail detail = Detail::times);

// Text as it is compared with a golden: cut into tables and tidied, with no roles.
Text load_text(const Source& source, const Declaration& declaration, Findings& faults);

}  // namespace tracegold
