#include "read/source.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

namespace tracegold {
namespace {

constexpr size_t kChunk = 256 << 10;

[[noreturn]] void unreadable(const std::string& name, std::string_view why) {
  throw Stop("input.unreadable", {}, fmt::format("The file cannot be read: {}.", why), name);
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
      throw Stop("file.encoding", {fmt::format("byte {}", memory.Tell())},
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

Source memory_source(std::string bytes, std::string name, const Limits& limits) {
  Source source{std::move(name), {}, std::make_shared<const std::string>(std::move(bytes)), limits};
  transcode(source);
  return source;
}

void ByteReader::EndInflate::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  delete stream;
}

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

// gzread would be shorter, but it passes over bytes that follow the stream without a word.
void ByteReader::start_inflating() {
  constexpr int kGzipOnly = 16;
  gzip_.reset(new z_stream{});
  if (inflateInit2(gzip_.get(), MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  compressed_.resize(kChunk);
  seek_stored(0);
  offset_ = 0;
  member_ended_ = false;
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
  z_stream& stream = *gzip_;
  const auto damaged = [&](std::string_view why) {
    return Stop("file.malformed", {fmt::format("byte {}", stored_offset_ - stream.avail_in)}, std::string(why),
                source_.name);
  };
  stream.next_out = reinterpret_cast<Bytef*>(out);
  stream.avail_out = static_cast<uInt>(count);
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(compressed_.data());
      stream.avail_in = static_cast<uInt>(read_stored(compressed_.data(), compressed_.size()));
      if (stream.avail_in == 0 && member_ended_) break;
      if (stream.avail_in == 0) throw damaged("The gzip stream ends early: the file is cut short.");
    }
    if (member_ended_ && *stream.next_in != 0x1F) throw damaged("Other bytes follow the end of the gzip stream.");
    if (member_ended_) inflateReset(&stream);
    const int outcome = inflate(&stream, Z_NO_FLUSH);
    member_ended_ = outcome == Z_STREAM_END;
    if (outcome != Z_OK && !member_ended_) {
      throw damaged(
          fmt::format("The gzip stream is damaged: {}.", stream.msg != nullptr ? stream.msg : zError(outcome)));
    }
  }
  return count - stream.avail_out;
}

size_t ByteReader::append_to(std::string& out, size_t count) {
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

}  // namespace tracegold
