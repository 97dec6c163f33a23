#include "input/io/line_reader.hpp"

#include <utility>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/io/pieces.hpp"

namespace tracegold {

bool append_lines(ByteReader& bytes, std::string& text, size_t count) {
  const size_t start = text.size();
  if (bytes.append_to(text, count) == 0) return false;
  if (text.ends_with('\r')) bytes.append_to(text, 1);
  for (size_t at = text.find('\r', start); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n' && text[at + 1] != '\r') text[at] = '\n';
  }
  return true;
}

bool LineReader::read_more() {
  return ends_ == LineEnds::also_lone_return ? append_lines(bytes_, pending_, kPieceBytes)
                                             : bytes_.append_to(pending_, kPieceBytes) > 0;
}

std::optional<std::string_view> LineReader::next() {
  size_t end = pending_.find('\n', start_);
  while (end == std::string::npos) {
    pending_.erase(0, std::exchange(start_, 0));
    const size_t searched = pending_.size();
    if (searched > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, {"", number_ + 1});
    if (!read_more()) {
      if (trim(pending_).empty()) return std::nullopt;
      is_unended_ = true;
      pending_ += '\n';
    }
    end = pending_.find('\n', searched);
  }
  std::string_view line = std::string_view(pending_).substr(start_, end - start_);
  start_ = end + 1;
  if (++number_ == 1 && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

}  // namespace tracegold
