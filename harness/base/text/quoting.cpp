#include "base/text/quoting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {

std::string abridge(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  size_t head = most * 2 / 3;
  size_t tail = text.size() - most / 4;
  while (head > 0 && continues_code_point(text[head])) --head;
  while (tail < text.size() && continues_code_point(text[tail])) ++tail;
  return fmt::format("{}...{}", text.substr(0, head), text.substr(tail));
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}\"", replace_all(printable(abridge(text)), "\n", "\\n"));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_./=:+@%,-", std::string(1, static_cast<char>(c)));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  if (printable(word) == word && !contains(word, "\n") && !contains(word, "\t"))
    return fmt::format("'{}'", replace_all(word, "'", R"('\'')"));
  // A terminal would not show these bytes as they are, so printf writes them. The shell drops a last line feed from
  // that.
  if (word.ends_with('\n')) return shell_word(word.substr(0, word.size() - 1)) + "$'\\n'";
  std::string escaped;
  for (const char c : word) {
    const bool stays = is_plain(static_cast<unsigned char>(c)) && c != '%' && c != '-';
    escaped += stays ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return fmt::format(R"sh("$(printf '{}')")sh", escaped);
}

}  // namespace tracegold
