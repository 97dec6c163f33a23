#include "model/wording.hpp"

#include <fmt/format.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <tuple>

namespace tracegold {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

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

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(kBlanks)));
  }
  return words;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i == 0 ? "" : separator).append(parts[i]);
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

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

std::uint32_t count_lines(std::string_view text) {
  // A byte-wide counter over short stretches is what lets the compiler use its widest vector instructions.
  constexpr size_t kStretch = 240;
  std::uint32_t lines = 0;
  for (size_t at = 0; at < text.size(); at += kStretch) {
    std::uint8_t in_stretch = 0;
    for (const char byte : text.substr(at, kStretch)) in_stretch += byte == '\n' ? 1 : 0;
    lines += in_stretch;
  }
  return lines;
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

std::string suggest(std::string_view wrong, const std::vector<std::string>& candidates) {
  constexpr size_t kMostCompared = 100;
  const std::string wanted = lower_case(wrong.substr(0, kMostCompared));
  const auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    const std::string offered = lower_case(candidate.substr(0, kMostCompared));
    return std::tuple(offered.empty(), !contains(offered, wanted), edit_distance(wanted, offered));
  });
  if (nearest == candidates.end() || nearest->empty()) return "";
  return fmt::format(" Did you mean {}?", in_quotes(*nearest));
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_./=:+@%,-", std::string(1, static_cast<char>(c)));
  };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? std::string(word)
                                                              : fmt::format("'{}'", replace_all(word, "'", R"('\'')"));
}

}  // namespace tracegold
