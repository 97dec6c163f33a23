#include "read/source.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kTrace = trace_of({span("nap", "1", "-2")});

TEST_CASE("gzip is read by content, in one member or several") {
  CHECK(rules_of(check(gzipped(kTrace))) == "time.negative");
  CHECK(rules_of(check(gzipped(kTrace.substr(0, 20)) + gzipped(kTrace.substr(20)))) == "time.negative");
}

TEST_CASE("file.malformed fires on every cut of a gzip, on damage, and on bytes after its end") {
  const std::string packed = gzipped(kTrace);
  for (size_t size = 2; size < packed.size(); ++size)
    CHECK(rules_of(check(packed.substr(0, size))) == "file.malformed");
  CHECK_HAS(messages_of(check(packed + "junk")), "Other bytes follow");
  std::string damaged = packed;
  damaged[damaged.size() - 6] ^= 1;  // in the checksum
  CHECK_HAS(messages_of(check(damaged)), "damaged");
}

TEST_CASE("UTF-16 with a byte-order mark reads as its UTF-8 does") {
  std::string wide = "\xFF\xFE";
  for (const char letter : kTrace) wide.append({letter, '\0'});
  CHECK(rules_of(check(wide)) == "time.negative");
}

TEST_CASE("empty, binary and wrongly encoded files never pass") {
  CHECK(rules_of(check(" \n")) == "file.empty");
  CHECK(rules_of(check(std::string("\x7F"
                                   "ELF\2\1\1\0",
                                   8))) == "file.malformed");
  CHECK(rules_of(check("caf\xE9\n")) == "file.encoding");
  CHECK(rules_of(check("café\n")).empty());
}

}  // namespace
}  // namespace tracegold::testing
