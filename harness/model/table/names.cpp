#include "model/table/names.hpp"

#include <algorithm>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

bool holds_words(std::string_view header) {
  static const Pattern last_word(R"((?i)(?:^|[ _.-])(?:names?|versions?|release|dims|dimensions|shapes?|strides)$)");
  const auto is_header = [&](std::string_view name) { return equal_ignoring_case(name, header); };
  // "Kernel" is also the header of the time that was spent in the kernel.
  return (std::ranges::any_of(kNameColumns, is_header) && !is_header("kernel")) || last_word.found_in(header);
}

bool looks_idle(std::string_view name) {
  static const Pattern idle(R"((?i)[(<\[]?idle(?:[ _]time)?[)>\]]?)");
  return idle.matches_all_of(name);
}

}  // namespace tracegold
