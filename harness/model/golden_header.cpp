#include "model/golden_header.hpp"

#include "base/findings/finding.hpp"
#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

std::optional<GoldenHeader> find_golden_header(std::string_view start) {
  static const Pattern header(
      R"(^(\x{FEFF}?\s*# tracegold (text|shape) \d{1,9}(?:\s*\n# owner: test)?)[ \t\r]*(?:\n|$))");
  const auto parts = header.groups(start);
  if (!parts) return std::nullopt;
  return GoldenHeader{(*parts)[1] == "text" ? HeaderKind::text : HeaderKind::shape, count_lines((*parts)[0]) + 1};
}

void refuse_conflict_marker(std::string_view text, std::uint32_t line) {
  if (!text.starts_with("<<<<<<< ") && !text.starts_with(">>>>>>> ") && trim(text) != "=======") return;
  throw Stop(Rule::golden_unreadable, {"", line},
             "This line is a marker of a merge conflict. Resolve it, or regenerate the golden.");
}

}  // namespace tracegold
