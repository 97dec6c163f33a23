#include "input/formats/json_likeness.hpp"

#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

// A trace that is followed by more is malformed, whatever the file is called.
bool has_events(const Opening& opening) { return contains(opening.text, "traceEvents"); }

}  // namespace

bool is_whole_object(std::string_view line) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; line.starts_with('{') && i < line.size(); ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (line[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && line[i] == '{') {
      ++depth;
    } else if (!in_string && line[i] == '}' && --depth == 0) {
      return i + 1 == line.size();
    }
  }
  return false;
}

bool is_json_lines(const Opening& opening) {
  size_t objects = 0;
  bool has_comment = false;
  for (const std::string_view padded : split(opening.text, '\n')) {
    const std::string_view line = trim(padded);
    if (line.empty()) continue;
    if (objects == 0 && line.starts_with('#')) {
      has_comment = true;
    } else if (line.starts_with("{\"") && is_whole_object(line)) {
      ++objects;
    } else {
      break;
    }
  }
  // Two are more likely a report that was appended to.
  const size_t enough = has_comment ? 1 : 3;
  return objects >= enough && !has_events(opening);
}

bool only_begins_like_json(const Opening& opening) {
  static const Pattern unquoted(R"(^[\[\s]*\{\s*[^"}\s/\x00])");
  if (has_events(opening)) return false;
  const size_t line_end = opening.text.find('\n');
  return unquoted.found_in(opening.text) ||
         (line_end != std::string_view::npos && is_whole_object(trim(opening.text.substr(0, line_end))));
}

bool is_text_with_zeros(const Opening& opening) {
  constexpr size_t kMostRuns = 3;
  constexpr size_t kLeastText = 8;
  const std::string_view head = opening.head;
  size_t runs = 0;
  size_t text = 0;
  for (size_t i = 0; i < head.size(); ++i) {
    if (head[i] == '\0') {
      runs += i == 0 || head[i - 1] != '\0' ? 1 : 0;
    } else if (static_cast<unsigned char>(head[i]) < 0x20 && !contains("\t\n\f\r\x1B", head.substr(i, 1))) {
      return false;
    } else {
      ++text;
    }
  }
  // The head may end inside a character.
  constexpr size_t kLongestCharacter = 4;
  const size_t bad = find_invalid_utf8(head);
  return runs > 0 && runs <= kMostRuns && text >= kLeastText &&
         (bad == std::string_view::npos || bad + kLongestCharacter > head.size());
}

bool starts_with_json_line(const Opening& opening) {
  static const Pattern first_line(R"(^(?:\s*#.*\n)*\s*(\{".*))");
  const auto line = first_line.groups(opening.text);
  return line && is_whole_object(trim(line->front()));
}

void verify_json_lines(const Source& source) {
  const std::string bytes = read_all(source);
  std::string list = "{\"lines\": [";
  std::string_view comma;
  for (const std::string_view line : split(bytes, '\n')) {
    if (line.starts_with("{\"")) list.append(std::exchange(comma, ",")).append(line);
    list += '\n';
  }
  read_json(memory_source(list + "]}", source.name, source.limits));
}

}  // namespace tracegold
