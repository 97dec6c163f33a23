#include "input/formats/native/valgrind_frame.hpp"

#include <charconv>

#include "base/text/pattern.hpp"

namespace tracegold {

FunctionIndex function_for_valgrind_frame(CallGraphBuilder& builder, std::string_view frame) {
  // A name and a path can both have brackets. Those of a path are taken to be in pairs.
  static const Pattern located(R"((?s)^(?:0x[[:xdigit:]]+: ?)?(.*?))"
                               R"((?: \((?:(?:with)?in (.+)|((?:[^()]|\([^()]*\))*?):(\d+)(?::\d+)?)\))?$)");
  const auto parts = located.groups(frame);
  if (!parts) return builder.function_for(frame);
  const std::string_view binary = (*parts)[1];
  const std::string_view number = parts->back();
  std::uint32_t line = 0;
  std::from_chars(number.data(), number.data() + number.size(), line);
  return builder.function_for(parts->front(), binary.empty() ? (*parts)[2] : binary, line);
}

}  // namespace tracegold
