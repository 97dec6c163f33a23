#include "input/formats/native/stack_lines.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {

std::string first_lines_of(const Opening& opening, bool has_header) {
  constexpr size_t kLongestHeader = 1 << 20;
  std::string head;
  ByteReader bytes(opening.source);
  append_lines(bytes, head, has_header ? kLongestHeader : opening.head.size());
  if (head.starts_with(kByteOrderMark)) head.erase(0, kByteOrderMark.size());
  return head;
}

StackLines::StackLines(const Source& source, const ReadOptions& options)
    : lines_(source, LineEnds::also_lone_return),
      limits_(source.limits),
      must_keep_(!options.typed || options.records) {}

bool StackLines::next() {
  const auto line = lines_.next();
  if (!line) return false;
  text_ = line->substr(0, line->find_last_not_of(" \t\r") + 1);
  if (text_.find('\0') != std::string_view::npos) zeros_.add([&] { return Example{place(), in_quotes(text_)}; });
  if (find_invalid_utf8(text_) != std::string_view::npos) {
    const size_t indent = text_.find_first_not_of(" \t");
    spelled_ = std::string(text_.substr(0, indent)) + printable(text_.substr(indent));
    text_ = spelled_;
  }
  if (!trim(text_).empty()) keep();
  return true;
}

// Where no exact golden is asked for, only the lines of a small file are kept.
void StackLines::keep() {
  constexpr size_t kMostBytesKeptUnasked = 1 << 20;
  kept_bytes_ += text_.size();
  if (must_keep_ && kept_bytes_ > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
  if (!must_keep_ && kept_bytes_ > kMostBytesKeptUnasked) return document_.text.lines.clear();
  const std::vector<std::string_view> words = split_words(text_);
  document_.text.lines.push_back({join({words.begin(), words.end()}, " "), number()});
}

void StackLines::indent() {
  if (!document_.text.lines.empty()) document_.text.lines.back().depth = 1;
}

void StackLines::reject() {
  cut_ = is_unended();
  if (!is_unended()) rejected_.add([&] { return Example{place(), in_quotes(text_)}; });
}

Document StackLines::finish(std::string_view expected) {
  Findings& faults = document_.faults;
  zeros_.report(faults, Rule::file_encoding, Severity::error,
                fmt::format("The file has {} with a zero byte.", counted(zeros_.count(), "line")),
                "Look for a buffer that is written past its text, or for two writers of one file.");
  rejected_.report(
      faults, Rule::trace_malformed, Severity::error,
      fmt::format("The file has {} that cannot be read as {}.", counted(rejected_.count(), "line"), expected),
      "Look for a line feed inside a name, or for two writers of one file.");
  if (cut_) {
    faults.push_back(error(Rule::trace_malformed, place(), "The file ends inside a line: it is cut short."));
  } else if (is_unended()) {
    faults.push_back(
        warning(Rule::trace_incomplete, place(), "The last line has no line feed, so the file may be cut short."));
  }
  return std::move(document_);
}

}  // namespace tracegold
