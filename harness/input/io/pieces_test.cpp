#include "input/io/pieces.hpp"

#include "testing/catch.hpp"

namespace tracegold {

TEST_CASE("pieces: text is found wherever two pieces meet, and only once") {
  for (size_t before = kPieceBytes - 5; before <= kPieceBytes; ++before) {
    const Source source = memory_source(std::string(before, '.') + "abab\r\nab", "");
    CHECK(count_occurrences(source, "abab") == 1);
    CHECK(count_occurrences(source, "ab") == 3);
    CHECK(count_occurrences(source, "..") == before / 2);
    std::vector<size_t> lengths;
    for_each_source_line(source, [&](std::string_view line) { lengths.push_back(line.size()); });
    CHECK(lengths == std::vector<size_t>{before + 4, 2});
  }
}

}  // namespace tracegold
