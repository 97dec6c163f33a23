#include "input/formats/native/perf_lines.hpp"

#include <algorithm>
#include <vector>

#include "base/text/strings.hpp"

namespace tracegold::format::perf_script {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr size_t kAddressWidth = 16;
constexpr size_t kPeriodWidth = 10;  // ids have 5 or 7
constexpr size_t kLeastDecimals = 6;

bool is_made_of(std::string_view word, std::string_view letters) {
  return !word.empty() && word.find_first_not_of(letters) == std::string_view::npos;
}

bool is_address(std::string_view word) { return word.size() <= kAddressWidth && is_made_of(word, kHexDigits); }

bool is_time(std::string_view word) {
  const size_t point = word.find('.');
  return word.ends_with(':') && point != std::string_view::npos && word.size() - point - 2 >= kLeastDecimals &&
         is_made_of(word.substr(0, point), "-0123456789") &&
         is_made_of(word.substr(point + 1, word.size() - point - 2), kDigits);
}

bool is_event(std::string_view word) { return word.size() > 1 && word.ends_with(':') && !is_time(word); }

bool is_cpu(std::string_view word) {
  return word.starts_with('[') && word.ends_with(']') && is_made_of(word.substr(1, word.size() - 2), "-0123456789");
}

bool is_ids(std::string_view word) {
  return is_made_of(word, "-/0123456789") && kDigits.find(word.back()) != std::string_view::npos;
}

// Of the bracket that closes the one at `open`.
size_t closing_bracket(std::string_view text, size_t open) {
  size_t depth = 0;
  for (size_t at = open; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// A symbol can have brackets too, and registers or instructions can follow the binary.
size_t bracket_of_binary(std::string_view text) {
  if (const size_t plain = std::min(text.find(" (/"), text.find(" ([")); plain != std::string_view::npos)
    return plain + 1;
  const size_t last = text.rfind(" (");
  return last != std::string_view::npos && closing_bracket(text, last + 1) == text.size() - 1 ? last + 1
                                                                                              : std::string_view::npos;
}

class Fields {
 public:
  explicit Fields(std::string_view line) : line_(line), words_(split_words(line)) {}

  SampleLine split() {
    const size_t time = find(0, [&](size_t word) { return is_time(words_[word]); });
    size_t next = time;
    if (time < words_.size()) {
      sample_.time = without_colon(next++);
      if (next < words_.size() && is_period(next)) sample_.period = words_[next++];
      read_thread(time);
    } else {
      next = find(0, [&](size_t word) { return is_event(words_[word]) || is_padded_address(word); });
      const bool has_period = next > 0 && is_made_of(words_[next - 1], kDigits) && width(next - 1) >= kPeriodWidth;
      if (has_period) sample_.period = words_[next - 1];
      read_thread(next - (has_period ? 1 : 0));
    }
    if (next < words_.size() && is_event(words_[next])) sample_.event = without_colon(next++);
    if (next < words_.size()) read_rest(next);
    return sample_;
  }

 private:
  template <class Test>
  [[nodiscard]] size_t find(size_t from, const Test& test) const {
    while (from < words_.size() && !test(from)) ++from;
    return from;
  }

  [[nodiscard]] size_t start(size_t word) const { return static_cast<size_t>(words_[word].data() - line_.data()); }
  [[nodiscard]] size_t end(size_t word) const { return start(word) + words_[word].size(); }
  // With its padding, and without the blank that ends the field before it.
  [[nodiscard]] size_t width(size_t word) const { return end(word) - (word > 0 ? end(word - 1) + 1 : 0); }
  [[nodiscard]] std::string_view without_colon(size_t word) const {
    return words_[word].substr(0, words_[word].size() - 1);
  }

  // A command that is padded to the same width, such as "dd", starts its line.
  [[nodiscard]] bool is_padded_address(size_t word) const {
    return is_address(words_[word]) && width(word) >= kAddressWidth + (word == 0 ? 1 : 0);
  }

  [[nodiscard]] bool is_period(size_t word) const {
    if (word + 1 < words_.size() && is_event(words_[word + 1])) return is_made_of(words_[word], "-0123456789");
    return is_made_of(words_[word], kDigits) && width(word) < kAddressWidth &&
           (word + 1 == words_.size() || is_padded_address(word + 1));
  }

  // From the right, since a command can have blanks and digits.
  void read_thread(size_t count) {
    const auto ends_in = [&](size_t words, const auto& test) { return count >= words && test(words_[count - words]); };
    const auto is_date = [](std::string_view word) { return std::ranges::count(word, '-') == 2 && is_ids(word); };
    const auto is_mode = [](std::string_view word) { return is_made_of(word, "KUHGgMESp"); };
    if (ends_in(2, is_date) && contains(words_[count - 1], ":")) count -= 2;
    if (ends_in(1, is_mode) && (ends_in(2, is_cpu) || ends_in(2, is_ids))) --count;
    if (ends_in(1, is_cpu)) {
      const std::string_view cpu = words_[--count];
      sample_.cpu = cpu.substr(1, cpu.size() - 2);
      sample_.cpu.remove_prefix(std::min(sample_.cpu.find_first_not_of('0'), sample_.cpu.size() - 1));
    }
    if (ends_in(1, is_ids)) sample_.ids = words_[--count];
    if (count > 0) sample_.command = line_.substr(start(0), end(count - 1) - start(0));
  }

  // The address of the data comes before that of the code. A branch's target and a physical address come after it.
  void read_rest(size_t first) {
    sample_.rest = line_.substr(start(first));
    const size_t arrow = find(first, [&](size_t word) { return words_[word] == "=>"; });
    std::optional<size_t> code;
    for (size_t word = first; word < arrow; ++word) {
      const bool is_bare = word + 1 == arrow || is_padded_address(word + 1);
      if (is_padded_address(word) && (!code || !is_bare)) code = word;
    }
    if (!code && line_.ends_with(')')) code = first;
    if (code && *code < arrow) sample_.frame = split_frame(line_.substr(start(*code), end(arrow - 1) - start(*code)));
  }

  std::string_view line_;
  std::vector<std::string_view> words_;
  SampleLine sample_;
};

}  // namespace

std::optional<Frame> split_frame(std::string_view line) {
  line = trim(line);
  Frame frame{.address = line.substr(0, line.find(' '))};
  if (!is_address(frame.address)) return std::nullopt;
  line.remove_prefix(frame.address.size());
  if (const size_t open = bracket_of_binary(line); open != std::string_view::npos) {
    const size_t close = std::min(closing_bracket(line, open), line.size());
    frame.binary = line.substr(open + 1, close - open - 1);
    line = line.substr(0, open);
  }
  frame.symbol = trim(line);
  constexpr std::string_view kOffset = "+0x";
  const size_t offset = frame.symbol.rfind(kOffset);
  if (offset != std::string_view::npos && is_address(frame.symbol.substr(offset + kOffset.size())))
    frame.symbol = frame.symbol.substr(0, offset);
  return frame;
}

SampleLine split_sample(std::string_view line) { return Fields(line).split(); }

}  // namespace tracegold::format::perf_script
