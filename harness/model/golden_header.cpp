#include "model/golden_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/findings/finding.hpp"
#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

std::string write_golden_header(HeaderKind kind, GoldenVersion version) {
  return fmt::format("# tracegold {} {}\n", kind == HeaderKind::text ? "text" : "shape",
                     static_cast<unsigned>(version));
}

std::optional<GoldenHeader> find_golden_header(std::string_view start) {
  static const Pattern header(R"(^(\x{FEFF}?\s*)# tracegold (text|shape) (\d{1,9})[ \t\r]*(?:\n|$))");
  const auto parts = header.groups(start);
  if (!parts) return std::nullopt;
  return GoldenHeader{(*parts)[1] == "text" ? HeaderKind::text : HeaderKind::shape,
                      static_cast<unsigned>(std::stoul(std::string((*parts)[2]))), count_lines((*parts)[0]) + 1};
}

GoldenVersion known_version(unsigned version) {
  if (version > static_cast<unsigned>(kCurrentVersion))
    throw Stop(Rule::golden_unreadable, {"", 1}, "This golden is in a later format. Upgrade tracegold.");
  return static_cast<GoldenVersion>(std::max(version, 1U));
}

void refuse_conflict_marker(std::string_view text, std::uint32_t line) {
  if (!text.starts_with("<<<<<<< ") && !text.starts_with(">>>>>>> ") && trim(text) != "=======") return;
  throw Stop(Rule::golden_unreadable, {"", line},
             "This line is a marker of a merge conflict. Resolve it, or regenerate the golden.");
}

}  // namespace tracegold
