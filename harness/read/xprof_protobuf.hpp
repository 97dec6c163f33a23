// The binary outputs of TensorFlow, JAX and XProf, converted to the JSON that has the same content.
// Everything after this step, goldens included, sees only that JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/protobuf.hpp"

namespace tracegold {

// Nothing where the bytes are none of the known messages. Throws Stop where one is damaged.
std::optional<std::string> decode_xprof_protobuf(std::string_view bytes);

// An XSpace as trace events, with the session's bounds under "xplane".
std::string decode_xspace(const Message& space, std::string_view file);

// As JSON; a value that is not finite as Python writes it.
std::string spell_double(double value);

}  // namespace tracegold
