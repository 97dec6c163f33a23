#include "input/io/line_reader.hpp"

#include "input/io/pieces.hpp"
#include "testing/catch.hpp"

namespace tracegold {
namespace {

std::string lines_in(const std::string& text, LineEnds ends = LineEnds::line_feed) {
  std::string joined;
  for (LineReader lines(memory_source(text, ""), ends); const auto line = lines.next();)
    joined.append(*line).append(lines.is_unended() ? "$" : "|");
  return joined;
}

TEST_CASE("lines end at a line feed, and on request at a carriage return that stands alone") {
  CHECK(lines_in("\xEF\xBB\xBFx\n\ny\rz\r\nlast") == "x||y\rz\r|last$");
  CHECK(lines_in("y\rz\r\n  ", LineEnds::also_lone_return) == "y|z\r|");
  CHECK(lines_in("").empty());
  const std::string piece(kPieceBytes - 1, '.');
  CHECK(lines_in(piece + "\r\nx\n", LineEnds::also_lone_return) == piece + "\r|x|");
}

}  // namespace
}  // namespace tracegold
