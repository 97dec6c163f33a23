#include "input/io/pieces.hpp"

#include <algorithm>
#include <string>

namespace tracegold {

void for_each_piece(const Source& source, const std::function<void(std::string_view)>& visit) {
  ByteReader reader(source);
  for (std::string piece; reader.append_to(piece, kPieceBytes) > 0; piece.clear()) visit(piece);
}

void for_each_source_line(const Source& source, const std::function<void(std::string_view)>& visit) {
  std::string line;
  const auto end_line = [&] {
    if (line.ends_with('\r')) line.pop_back();
    visit(line);
    line.clear();
  };
  for_each_piece(source, [&](std::string_view piece) {
    for (size_t end = 0; (end = piece.find('\n')) != std::string_view::npos; piece.remove_prefix(end + 1)) {
      line += piece.substr(0, end);
      end_line();
    }
    line += piece;
  });
  if (!line.empty()) end_line();
}

size_t count_occurrences(const Source& source, std::string_view text) {
  if (text.empty()) return 0;
  size_t count = 0;
  std::string window;
  for_each_piece(source, [&](std::string_view piece) {
    window += piece;
    size_t from = 0;
    for (size_t at = 0; (at = window.find(text, from)) != std::string::npos; from = at + text.size()) ++count;
    // What is left may be the start of one that the next piece ends.
    window.erase(0, std::max(from, window.size() - std::min(window.size(), text.size() - 1)));
  });
  return count;
}

}  // namespace tracegold
