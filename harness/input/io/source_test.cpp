#include "input/io/source.hpp"

#include <lz4frame.h>
#include <zstd.h>

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

const std::string kTrace = trace_of({span("nap", "1", "-2")});

std::string in_zstd(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), bytes.data(), bytes.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

std::string in_lz4(const std::string& bytes) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
  std::string packed(LZ4F_compressFrameBound(bytes.size(), &preferences), '\0');
  packed.resize(LZ4F_compressFrame(packed.data(), packed.size(), bytes.data(), bytes.size(), &preferences));
  return packed;
}

TEST_CASE("zstd and lz4 are read as gzip is") {
  const auto pack = GENERATE(&in_zstd, &in_lz4);
  const std::string packed = pack(kTrace);
  const std::string skipped("P*M\x18\2\0\0\0ab", 10);
  CHECK(rules_of(check(pack(kTrace.substr(0, 20)) + skipped + pack("") + pack(kTrace.substr(20)))) == "time.negative");
  CHECK(rules_of(check(skipped + in_zstd(kTrace))) == "time.negative");
  for (size_t size = 4; size < packed.size(); ++size)
    CHECK_HAS(messages_of(check(packed.substr(0, size))), "cut short");
  CHECK_HAS(messages_of(check(packed + "junk")), "Other bytes follow");
  std::string damaged = packed;
  damaged.back() ^= 1;
  CHECK_HAS(messages_of(check(damaged)), "its checksum is wrong");

  std::string numbers;
  for (std::uint64_t i = 0; numbers.size() < 2 << 20; ++i) numbers += std::to_string(i * i * 2654435761);
  ByteReader reader(memory_source(pack(numbers), ""));
  for (const size_t offset : {numbers.size() - 5, size_t{7}, size_t{1} << 20}) {
    std::string read;
    reader.seek(offset);
    reader.append_to(read, 9);
    CHECK(read == numbers.substr(offset, 9));
  }
  CHECK(rules_of(stop_of([&] { read_all(memory_source(pack(numbers), "", {.trace_bytes = 1 << 20})); })) ==
        "input.limit");
  CHECK(golden_name({.name = "trace.json.zst"}) == "trace.json");
  CHECK(golden_name({.name = "trace.json.lz4"}) == "trace.json");
}

TEST_CASE("gzip is read by content, in one member or several") {
  CHECK(rules_of(check(gzipped(kTrace))) == "time.negative");
  CHECK(rules_of(check(gzipped(kTrace.substr(0, 20)) + gzipped(kTrace.substr(20)))) == "time.negative");
}

TEST_CASE("a gzip member may begin and end anywhere in a chunk of the file") {
  using namespace std::string_literals;
  constexpr size_t kChunk = 256 << 10;
  const auto with_fields = [](std::string member, char flags, const std::string& fields) {
    member[3] = flags;
    return member.insert(10, fields);
  };
  // An extra field, a name and a comment.
  const std::string second = with_fields(gzipped("second"), 4 | 8 | 16, "\3\0abcname\0comment\0"s);
  const std::string first = gzipped("first ");
  for (size_t size = kChunk - second.size(); size < kChunk + first.size(); ++size) {
    CAPTURE(size);
    const std::string padded = with_fields(first, 8, std::string(size - first.size() - 1, 'n') + '\0');
    CHECK(read_all(memory_source(padded + second, "trace")) == "first second");
  }
}

TEST_CASE("no flipped bit of a gzip changes what is read without an error") {
  const std::string packed = gzipped(kTrace + kTrace);
  for (size_t bit = 16; bit < packed.size() * 8; ++bit) {
    std::string damaged = packed;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
    CAPTURE(bit);
    try {
      const std::string read = read_all(memory_source(damaged, "trace"));
      CHECK(read == kTrace + kTrace);
    } catch (const Stop& stop) {
      CHECK_HAS(stop.what(), "gzip stream");
    }
  }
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

TEST_CASE("damage in a long gzip is not blamed on the JSON in it") {
  const std::string rest(100'000, ' ');
  for (const std::string start : {R"({"a": 1 "b")", R"({"a": 1} junk)", R"({"traceEvents": [7, )"}) {
    CAPTURE(start);
    std::string packed = gzipped(start + rest);
    CHECK(rules_of(check(packed)) == rules_of(check(start + rest)));
    packed[packed.size() - 6] ^= 1;  // in the checksum
    CHECK(rules_of(check(packed)) == "file.malformed");
  }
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
                                   8))) == "input.unsupported");
  CHECK(rules_of(check("caf\xE9\n")) == "file.encoding");
  CHECK(rules_of(check("café\n")).empty());
}

}  // namespace
}  // namespace tracegold::testing
