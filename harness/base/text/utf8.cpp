#include "base/text/utf8.hpp"

#include <fmt/format.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

namespace tracegold {
namespace {

// The length of the code point that starts the text, or zero where it is not UTF-8.
size_t decode(std::string_view text, unsigned& code_point) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  return rapidjson::UTF8<>::Decode(stream, &code_point) ? stream.Tell() : 0;
}

// Characters that act on a terminal, reorder text, or that XML forbids.
bool is_hidden(unsigned c) {
  return (c < 0x20 && c != '\n') || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

size_t find_invalid_utf8(std::string_view text) {
  unsigned code_point = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t size = static_cast<unsigned char>(text[at]) < 0x80 ? 1 : decode(text.substr(at), code_point);
    if (size == 0) return at;
    at += size;
  }
  return std::string_view::npos;
}

size_t count_code_points(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, continues_code_point));
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string safe;
  while (!text.empty()) {
    unsigned code_point = 0;
    const size_t size = decode(text, code_point);
    if (size == 0) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (is_hidden(code_point)) {
      safe += code_point == '\t' ? "\\t" : fmt::format("\\u{:04x}", code_point);
    } else {
      safe += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return safe;
}

}  // namespace tracegold
