#include "input/formats/stacks/folded_lines.hpp"

#include <algorithm>
#include <map>

#include "base/numbers/decimal.hpp"
#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

bool is_number(std::string_view word) {
  const bool is_whole = !word.empty() && std::ranges::all_of(word, [](char c) { return c >= '0' && c <= '9'; });
  return is_whole || parse_decimal(word) || is_non_finite(word);
}

bool is_weight(std::string_view word) {
  return contains(word, ",") ? std::ranges::all_of(split(word, ','), is_number) : is_number(word);
}

// Whole lines only, unless the file ends. One stack of a Java server can fill the usual head of a file.
std::string first_lines(const Source& source) {
  constexpr size_t kStep = 32 << 10;
  constexpr size_t kMost = 1 << 20;
  constexpr std::uint32_t kEnoughLines = 3;
  ByteReader reader(source);
  std::string text;
  while (true) {
    const bool more = reader.append_to(text, kStep) == kStep;
    std::ranges::replace(text, '\r', '\n');
    if (!more) break;
    if (count_lines(text) < kEnoughLines && text.size() < kMost && contains(text, ";")) continue;
    text.resize(text.rfind('\n') + 1);
    break;
  }
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

// What a line of a table or a log has, and a stack seldom.
bool looks_like_other_text(std::string_view stack) {
  static const Pattern other(R"(^\s|\t|   )"                               // padding
                             R"(|;;|(?:^|;)-?[\d.,]+%?(?:;|$))"            // an empty or numeric cell
                             R"(|^[^(\[]*; )"                              // a sentence's semicolon
                             R"(|^\W?(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d))"  // a date or a time of day
                             R"(|(?:^|;)\w+=[^;]*;\w+=)"                   // key=value;key=value
                             R"(|\d \S*\d \S*\d$)");                       // a row of numbers
  return other.found_in(stack);
}

}  // namespace

std::optional<FoldedLine> split_folded_line(std::string_view line) {
  size_t start = line.size();
  while (start > 0 && line[start - 1] != ' ' && line[start - 1] != '\t') --start;
  if (start == 0 || !is_weight(line.substr(start))) return std::nullopt;
  return FoldedLine{line.substr(0, start - 1), line.substr(start)};
}

bool is_folded_comment(std::string_view line) {
  return line.starts_with('#') && (line.starts_with("# ") || !contains(line, ";"));
}

FoldedSurvey survey_folded(const Source& source) {
  static const Pattern wordy(R"((?:^|;)[^;(]* [^;(])");
  const std::string text = first_lines(source);
  size_t stacks = 0;
  size_t nested = 0;
  size_t wordy_stacks = 0;
  size_t with_two_weights = 0;
  size_t others = 0;
  std::optional<std::string_view> first_cell;                 // of a line above the stacks
  std::map<std::string_view, std::pair<size_t, bool>> roots;  // how many stacks have it, and whether one goes on
  for (std::string_view line : split(text, '\n')) {
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty() || is_folded_comment(line)) continue;
    const auto parts = split_folded_line(line);
    if (!parts || looks_like_other_text(parts->stack)) {
      if (stacks == 0 && contains(line, ";")) first_cell = line.substr(0, line.find(';'));
      ++others;
      continue;
    }
    ++stacks;
    const auto before = split_folded_line(parts->stack);
    with_two_weights += before ? 1 : 0;
    const std::string_view stack = before ? before->stack : parts->stack;
    const bool is_nested = contains(stack, ";");
    nested += is_nested ? 1 : 0;
    wordy_stacks += wordy.found_in(stack) ? 1 : 0;
    auto& root = roots[stack.substr(0, stack.find(';'))];
    root = {root.first + 1, root.second || is_nested};
  }
  const bool branches =
      std::ranges::any_of(roots, [](const auto& root) { return root.second.first > 1 && root.second.second; });
  // A damaged line is a finding, so a few must not hide the format. One above the stacks that has semicolons and none
  // of their roots is a CSV's header, though.
  const bool has_header = first_cell && !roots.contains(*first_cell);
  constexpr size_t kStacksForEachOther = 5;
  const bool few_others =
      others == 0 || (branches && !has_header && (others == 1 || others * kStacksForEachOther <= stacks));
  return {few_others && nested > 0 && (branches || wordy_stacks == 0), stacks > 0 && with_two_weights == stacks};
}

}  // namespace tracegold
