#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "base/text/utf8.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("printable text cannot act on a terminal") {
  CHECK(printable("a\x1B[31m\xFF é") == "a\\u001b[31m\\xff é");
  CHECK_FALSE(contains(printable("\xE2\x80\xAE"), "\xE2\x80\xAE"));  // NOLINT(misc-misleading-bidirectional)
}

TEST_CASE("abridged text is never cut inside a character") {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "前";
  for (size_t most = 10; most < 20; ++most) CHECK(find_invalid_utf8(abridge(text, most)) == std::string::npos);
}

TEST_CASE("a suggestion is the nearest candidate") {
  CHECK(suggest("ouputs", {"run", "outputs", "off"}) == " Did you mean \"outputs\"?");
  CHECK(suggest("ouputs", {}).empty());
  CHECK(suggest("k1", {"Addr", "Bytes"}).empty());
  CHECK(suggest("stpe", {"main", "step"}) == " Did you mean \"step\"?");
}

}  // namespace
}  // namespace tracegold::testing
