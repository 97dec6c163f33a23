// Decides from its content how a file is to be read.
#pragma once

#include <cstdint>

#include "read/source.hpp"

namespace tracegold {

enum class Syntax : std::uint8_t { json, text, shape };

constexpr std::string_view kShapeFormat = "# tracegold shape ";

struct Input {
  Source source;  // a known protobuf is replaced by its JSON
  Syntax syntax = Syntax::json;
};

// Throws Stop for an empty file and for binary data of no known kind.
Input recognise_syntax(Source source);

}  // namespace tracegold
