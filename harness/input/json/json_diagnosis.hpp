// Names the likely cause of malformed JSON, in the terms of someone who writes it with printf.
#pragma once

#include <string_view>

#include "base/findings/finding.hpp"
#include "input/json/json_stream.hpp"

namespace tracegold {

Finding explain_syntax_error(const JsonStream::Context& context, bool at_end, std::string_view parser_message,
                             Place place);
Finding explain_trailing_bytes(const JsonStream::Context& context, Place place);

// For a number that no double holds, which starts at `offset`. Throws Stop where it is past a limit.
Finding explain_huge_number(JsonStream& stream, std::uint64_t offset, const Limits& limits, Place place);

}  // namespace tracegold
