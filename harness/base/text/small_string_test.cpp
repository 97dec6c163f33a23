#include "base/text/small_string.hpp"

#include <fmt/format.h>

#include "testing/catch.hpp"

namespace tracegold {

TEST_CASE("a small string keeps text of every length through copies, moves and assignments") {
  std::string text;
  for (size_t size = 0; size < 300; ++size, text += static_cast<char>(size * 37)) {
    const SmallString made = text;
    SmallString copy = made;
    const SmallString moved = std::move(copy);
    copy = "something that is too long to lie inside";
    copy = moved;
    copy = copy.view().substr(size / 2);
    CHECK(made.view() == text);
    CHECK(moved.view() == text);
    CHECK(copy.view() == text.substr(size / 2));
    CHECK(made.empty() == text.empty());
  }
}

TEST_CASE("a small string compares and prints as its text") {
  const SmallString zero_inside = std::string_view("a\0b", 3);
  CHECK((zero_inside != "a"));
  CHECK((SmallString("self time of a row") < SmallString("total")));
  CHECK((std::string("total") == SmallString("total")));
  CHECK(fmt::format("{:>6}", SmallString("1.50")) == "  1.50");
}

}  // namespace tracegold
