#include "checks/truth/frame_matching.hpp"

#include <algorithm>
#include <cctype>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

bool is_plain_letter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

bool continues_name(char byte) {
  return is_plain_letter(byte) || byte == '$' || static_cast<unsigned char>(byte) > 127;
}

// As a whole word, and not as a folder, a file, or what qualifies another name.
bool names_function(std::string_view frame, std::string_view function) {
  static const Pattern qualifies(R"(^(?:/|::|\.[\w<]))");
  static const Pattern compilers_copy(R"(^\.(?:constprop|isra|part|cold|llvm|lto_priv)\b)");
  for (size_t at = frame.find(function); at != std::string_view::npos; at = frame.find(function, at + 1)) {
    const std::string_view rest = frame.substr(at + function.size());
    if (at > 0 && (continues_name(frame[at - 1]) || frame[at - 1] == '/')) continue;
    if (rest.empty() || (!continues_name(rest[0]) && (!qualifies.found_in(rest) || compilers_copy.found_in(rest))))
      return true;
  }
  return false;
}

// As the Itanium ABI writes a function outside any namespace.
bool mangles_function(std::string_view frame, const std::string& function) {
  return frame.starts_with("_Z") &&
         frame.substr(frame.starts_with("_ZL") ? 3 : 2).starts_with(std::to_string(function.size()) + function);
}

}  // namespace

std::vector<std::string> match_frames(const std::vector<std::string>& written, const std::set<std::string>& functions) {
  // Where one frame has just that name, "Other.name" is another function.
  std::set<std::string> decorated = functions;
  for (const std::string& frame : written) decorated.erase(frame);
  std::vector<std::string> matched;
  for (const std::string& frame : written) {
    std::string& found = matched.emplace_back(functions.contains(frame) ? frame : "");
    for (const std::string& function : decorated) {
      if (function.size() > found.size() && (names_function(frame, function) || mangles_function(frame, function)))
        found = function;
    }
  }
  return matched;
}

bool may_be_garbled(std::string_view written, std::string_view function) {
  constexpr size_t kTelling = 5;
  constexpr size_t kLongestKept = 16;
  const auto plain = static_cast<size_t>(std::ranges::find_if_not(function, is_plain_letter) - function.begin());
  const size_t kept = std::min(plain, kLongestKept);
  return kept >= kTelling && kept < function.size() && contains(written, function.substr(0, kept));
}

}  // namespace tracegold
