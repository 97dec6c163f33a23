#include "input/formats/callgrind/callgrind_words.hpp"

#include <algorithm>
#include <charconv>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold::format::callgrind {
namespace {

// Takes the header off the start of `rest`. Nothing where the text ends before the header does.
std::optional<bool> header_names_events(std::string_view& rest) {
  static const Pattern starts_with_name(R"(^\pL)");
  bool names_events = false;
  for (size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
    const std::string_view line = trim(rest.substr(0, end));
    if (line.empty() || line.starts_with('#') || is_banner(line)) continue;
    const auto keyed = split_keyed_line(line);
    if (!keyed || keyed->separator != ':') return names_events;
    names_events |= keyed->key == "events" && starts_with_name.found_in(keyed->value);
  }
  // A line that has no end yet can already show that it is none of a header.
  constexpr size_t kLongestKey = 64;
  const std::string_view start = trim(rest);
  if (start.size() > kLongestKey && !start.starts_with('#') && !split_keyed_line(start)) return names_events;
  return std::nullopt;
}

}  // namespace

std::optional<KeyedLine> split_keyed_line(std::string_view text) {
  const size_t key_end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), text.size());
  const std::string_view rest = trim(text.substr(key_end));
  if (key_end == 0 || !(rest.starts_with(':') || rest.starts_with('='))) return std::nullopt;
  return KeyedLine{text.substr(0, key_end), rest.front(), trim(rest.substr(1))};
}

Confidence recognise(const Opening& opening) {
  static const Pattern names_place(R"((?m)^[ \t]*(?:fl|fn|ob)=)");
  if (opening.binary) return Confidence::none;
  if (opening.text.starts_with("# callgrind format")) return Confidence::certain;
  ByteReader bytes(opening.source);
  std::string text;
  for (bool is_whole = false; !is_whole && text.size() <= opening.source.limits.document_bytes;) {
    is_whole = bytes.append_to(text, std::max(text.size(), opening.head.size())) == 0;
    if (is_whole) text += '\n';
    std::string_view rest = std::string_view(text).substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    const std::optional<bool> names_events = header_names_events(rest);
    if (names_events == false) break;
    if (names_events && names_place.found_in(rest)) return Confidence::certain;
    if (names_events && rest.size() > opening.head.size()) break;
  }
  return Confidence::none;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// Simulated cache misses and mispredictions depend on addresses, so they are not taken to be exact.
MeasureKind kind_of(std::string_view event) {
  if (is_among(event, {"Ir", "Dr", "Dw", "Bc", "Bi", "Ge", "sysCount"})) return {.counting = Counting::exact};
  const std::string name = lower_case(event);
  if (is_among(name, {"ns", "nanoseconds"})) return {Unit::ns, Counting::timed};
  if (is_among(name, {"us", "microseconds"})) return {Unit::us, Counting::timed};
  if (is_among(name, {"ms", "milliseconds"})) return {Unit::ms, Counting::timed};
  if (name == "ticks" || contains(name, "time")) return {.counting = Counting::timed};
  // What a function frees is a negative cost.
  if (name.starts_with("memory")) return {.unit = Unit::byte, .may_be_signed = true};
  return {};
}

std::optional<std::uint64_t> parse_number(std::string_view word) {
  const bool hexadecimal = word.starts_with("0x");
  if (hexadecimal) word.remove_prefix(2);
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number, hexadecimal ? 16 : 10);
  return parsed.ec == std::errc{} && parsed.ptr == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

bool is_position(std::string_view word) {
  return word == "*" || parse_number(word.substr(word.starts_with('+') || word.starts_with('-') ? 1 : 0));
}

std::string in_decimal(std::string_view word) {
  if (word == ".") return "0";
  const auto number = word.starts_with("0x") ? parse_number(word) : std::nullopt;
  return number ? std::to_string(*number) : std::string(word);
}

}  // namespace tracegold::format::callgrind
