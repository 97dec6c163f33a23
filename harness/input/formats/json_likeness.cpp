#include "input/formats/json_likeness.hpp"

#include <utility>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

// The bytes of a source, one at a time.
class ByteCursor {
 public:
  explicit ByteCursor(const Source& source) : reader_(source) {
    if (!at_end() && chunk_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  }
  bool at_end() { return at_ == chunk_.size() && !refill(); }
  char peek() { return at_end() ? '\n' : chunk_[at_]; }
  char take() { return at_end() ? '\n' : chunk_[at_++]; }
  void skip(std::string_view bytes) {
    while (!at_end() && bytes.find(chunk_[at_]) != std::string_view::npos) ++at_;
  }

 private:
  bool refill() {
    constexpr size_t kStep = 4096;
    chunk_.clear();
    at_ = 0;
    return reader_.append_to(chunk_, kStep) > 0;
  }

  ByteReader reader_;
  std::string chunk_;
  size_t at_ = 0;
};

constexpr std::string_view kBlanks = " \t\r";
constexpr std::string_view kBlankLines = " \t\r\n";

// From after its first quote. Only its start is kept, which is enough for a key that matters.
void take_string(ByteCursor& bytes, std::string& text) {
  constexpr size_t kLongestKey = 32;
  text.clear();
  while (bytes.peek() != '\n') {
    const char byte = bytes.take();
    if (byte == '"') return;
    if (byte == '\\' && bytes.peek() != '\n') bytes.take();
    if (text.size() < kLongestKey) text += byte;
  }
}

// From after its first brace. Returns whether it ends on this line.
bool take_object(ByteCursor& bytes, FirstLine& line) {
  static const Pattern signal("resource_?(?i:spans|metrics|logs|profiles)");
  std::string text;
  bool in_wrapper = false;  // of Tempo's or Jaeger's query API
  for (size_t depth = 1; depth > 0;) {
    const char byte = bytes.take();
    if (byte == '\n') return false;
    if (byte == '"') take_string(bytes, text);
    if (byte == '{') ++depth;
    if (byte == '}') --depth;
    if (byte != ':') continue;
    if (depth == 1) in_wrapper = text == "batches" || text == "result";
    line.has_events = depth == 1 && text == "traceEvents";
    if (line.has_events) return false;  // a trace may have gigabytes on this line
    if (text.starts_with("resource") && (depth == 1 ? signal.matches_all_of(text) : depth == 2 && in_wrapper))
      line.is_export = true;
  }
  return true;
}

}  // namespace

FirstLine first_line_of(const Source& source) {
  FirstLine line;
  ByteCursor bytes(source);
  for (bytes.skip(kBlankLines); bytes.peek() == '#'; bytes.skip(kBlankLines)) {
    line.below_comment = true;
    while (bytes.peek() != '\n') bytes.take();
  }
  if (bytes.take() != '{') return line;
  bytes.skip(kBlanks);
  if ((bytes.peek() != '"' && bytes.peek() != '}') || !take_object(bytes, line)) return line;
  bytes.skip(kBlanks);
  line.is_object = bytes.peek() == '\n';
  bytes.skip(kBlankLines);
  line.is_last = bytes.at_end();
  return line;
}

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

bool is_json_lines(const Source& source, const FirstLine& first) {
  if (!first.is_object || first.below_comment || first.is_last) return first.is_object && first.below_comment;
  // Two are more likely a report that was appended to.
  constexpr size_t kEnough = 3;
  ByteCursor bytes(source);
  for (size_t objects = 0; objects < kEnough; ++objects) {
    bytes.skip(kBlankLines);
    if (FirstLine ignored; bytes.take() != '{' || !take_object(bytes, ignored)) return false;
    bytes.skip(kBlanks);
    if (bytes.peek() != '\n') return false;
  }
  return true;
}

bool only_begins_like_json(const Opening& opening, const FirstLine& first) {
  static const Pattern unquoted(R"(^[\[\s]*\{\s*[^"}\s/\x00])");
  // A trace is malformed rather than text, whatever the file is called.
  static const Pattern key_of_events(R"([{,]\s*['"]?traceEvents['"]?\s*:\s*\[)");
  return (unquoted.found_in(opening.text) && !key_of_events.found_in(opening.text)) ||
         (first.is_object && !first.is_last);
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
