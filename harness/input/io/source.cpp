#include "input/io/source.hpp"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <limits>

#include "base/findings/interruption.hpp"

namespace tracegold {
namespace {

constexpr size_t kChunk = 256 << 10;

[[noreturn]] void unreadable(const std::string& name, std::string_view why) {
  throw Stop(Rule::input_unreadable, {}, fmt::format("The file cannot be read: {}.", why), name);
}

struct StringSink {
  using Ch = char;
  void Put(char c) { text += c; }
  std::string text;
};

// UTF-16 and UTF-32 with a byte-order mark, as Windows tools write them.
void transcode(Source& source) {
  std::string head;
  ByteReader(source).append_to(head, 2);
  if (head != "\xFF\xFE" && head != "\xFE\xFF") return;
  const std::string bytes = read_all(source);
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> wide(memory);
  StringSink utf8;
  while (wide.Peek() != 0 || memory.Tell() < bytes.size()) {
    if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(wide, utf8)) {
      throw Stop(Rule::file_encoding, {fmt::format("byte {}", memory.Tell())},
                 "The file starts as UTF-16 but does not go on as such.", source.name);
    }
  }
  source.bytes = std::make_shared<const std::string>(std::move(utf8.text));
}

}  // namespace

Source open_source(const std::filesystem::path& path, std::string name, const Limits& limits) {
  Source source{std::move(name), path, nullptr, limits};
  std::error_code problem;
  if (std::filesystem::is_directory(path, problem)) unreadable(source.name, "it is a folder");
  const std::uintmax_t size = std::filesystem::file_size(path, problem);
  if (!problem && size > limits.trace_bytes) refuse(limits, &Limits::trace_bytes, {});
  if (problem || size < kChunk) {  // a pipe can be read only once
    std::ifstream file(path, std::ios::binary);
    if (!file) unreadable(source.name, std::strerror(errno));
    std::string bytes;
    for (const size_t step = problem ? kChunk : size + 1; file;) {
      const size_t had = bytes.size();
      if (had > limits.document_bytes) refuse(limits, &Limits::document_bytes, {});
      bytes.resize(had + step);
      bytes.resize(had + static_cast<size_t>(file.read(&bytes[had], static_cast<std::streamsize>(step)).gcount()));
    }
    if (file.bad()) unreadable(source.name, std::strerror(errno));
    source.bytes = std::make_shared<const std::string>(std::move(bytes));
  }
  transcode(source);
  return source;
}

Source open_stored_file(const std::filesystem::path& path, const Limits& limits) {
  if (std::error_code absent; std::filesystem::is_other(path, absent)) unreadable("", "it is not a regular file");
  return open_source(path, "", limits);
}

Source memory_source(std::string bytes, std::string name, const Limits& limits) {
  Source source{std::move(name), {}, std::make_shared<const std::string>(std::move(bytes)), limits};
  transcode(source);
  return source;
}

// ISA-L inflates several times as fast as zlib, which counts where both cores are parsing.
struct ByteReader::Gzip {
  // Prepares for one member. A file may have several, one after the other.
  void start_member() {
    isal_inflate_reset(&stream);
    stream.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header_init(&header);
    in_header = true;
  }
  [[nodiscard]] bool member_ended() const { return stream.block_state == ISAL_BLOCK_FINISH; }

  // Goes on until the input is used up, the output is full or the member ends. Negative for damage.
  int advance() {
    if (in_header) {  // read apart, since isal_inflate forgets a header's flags between two chunks
      const int outcome = isal_read_gzip_header(&stream, &header);
      if (outcome != ISAL_DECOMP_OK) return outcome;
      in_header = false;
    }
    return isal_inflate(&stream);
  }

  inflate_state stream{};
  isal_gzip_header header{};
  bool in_header = true;
  std::array<char, kChunk> compressed{};
};

ByteReader::~ByteReader() = default;

ByteReader::ByteReader(Source source) : source_(std::move(source)) {
  if (!source_.bytes) {
    file_.open(source_.path, std::ios::binary);
    if (!file_) unreadable(source_.name, std::strerror(errno));
  }
  std::string magic(2, '\0');
  read_stored(magic.data(), magic.size());
  seek_stored(0);
  if (magic == "\x1F\x8B") start_inflating();
}

void ByteReader::start_inflating() {
  gzip_ = std::make_unique<Gzip>();
  isal_inflate_init(&gzip_->stream);
  gzip_->start_member();
  seek_stored(0);
  offset_ = 0;
}

void ByteReader::seek_stored(std::uint64_t offset) {
  stored_offset_ = offset;
  if (source_.bytes) return;
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset));
}

size_t ByteReader::read_stored(char* out, size_t count) {
  if (source_.bytes) {
    count = source_.bytes->copy(out, count, std::min<size_t>(stored_offset_, source_.bytes->size()));
  } else {
    count = static_cast<size_t>(file_.read(out, static_cast<std::streamsize>(count)).gcount());
    if (file_.bad()) unreadable(source_.name, std::strerror(errno));
  }
  stored_offset_ += count;
  return count;
}

size_t ByteReader::read_inflated(char* out, size_t count) {
  inflate_state& stream = gzip_->stream;
  const auto damaged = [&](std::string_view why) {
    return Stop(Rule::file_malformed, {fmt::format("byte {}", stored_offset_ - stream.avail_in)}, std::string(why),
                source_.name);
  };
  stream.next_out = reinterpret_cast<std::uint8_t*>(out);
  stream.avail_out = static_cast<std::uint32_t>(count);
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<std::uint8_t*>(gzip_->compressed.data());
      stream.avail_in = static_cast<std::uint32_t>(read_stored(gzip_->compressed.data(), kChunk));
    }
    const bool at_end = stream.avail_in == 0;
    if (gzip_->member_ended()) {
      if (at_end) break;
      if (*stream.next_in != 0x1F) throw damaged("Other bytes follow the end of the gzip stream.");
      gzip_->start_member();
    }
    const int outcome = gzip_->advance();
    if (outcome == ISAL_INCORRECT_CHECKSUM) throw damaged("The gzip stream is damaged: its checksum is wrong.");
    if (outcome < 0) throw damaged("The gzip stream is damaged: it cannot be decoded.");
    if (at_end && stream.avail_out > 0 && !gzip_->member_ended()) {
      throw damaged("The gzip stream ends early: the file is cut short.");
    }
  }
  return count - stream.avail_out;
}

size_t ByteReader::append_to(std::string& out, size_t count) {
  if (offset_ >= kChunk) stop_if_interrupted();  // a small file, such as a case's, is read to its end
  const size_t had = out.size();
  out.resize(had + count);
  count = gzip_ ? read_inflated(&out[had], count) : read_stored(&out[had], count);
  out.resize(had + count);
  offset_ += count;
  if (offset_ > source_.limits.trace_bytes) refuse(source_.limits, &Limits::trace_bytes, {});
  return count;
}

void ByteReader::seek(std::uint64_t offset) {
  if (!gzip_) {
    seek_stored(offset_ = offset);
    return;
  }
  if (offset < offset_) start_inflating();
  for (std::string passed; offset_ < offset; passed.clear()) {
    if (append_to(passed, std::min<size_t>(kChunk, offset - offset_)) == 0) break;
  }
}

std::string read_all(const Source& source) {
  constexpr size_t kFirstStep = 4096;
  ByteReader reader(source);
  std::string bytes;
  while (reader.append_to(bytes, std::min(kFirstStep + bytes.size(), kChunk)) > 0) {
    if (bytes.size() > source.limits.document_bytes) refuse(source.limits, &Limits::document_bytes, {});
  }
  return bytes;
}

void verify_gzip(const Source& source) {
  if (ByteReader reader(source); reader.is_gzip()) reader.seek(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace tracegold
