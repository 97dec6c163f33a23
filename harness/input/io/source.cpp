#include "input/io/source.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <limits>

#include "base/findings/interruption.hpp"
#include "input/io/decompressor.hpp"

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

struct ByteReader::Compressed {
  std::unique_ptr<Decompressor> decompressor;
  std::array<char, kChunk> chunk{};
  std::string_view unread;  // of the chunk
  bool frame_ended = false;
};

ByteReader::~ByteReader() = default;

ByteReader::ByteReader(Source source) : source_(std::move(source)) {
  if (!source_.bytes && !source_.maker) {
    file_.open(source_.path, std::ios::binary);
    if (!file_) unreadable(source_.name, std::strerror(errno));
  }
  rewind();
}

void ByteReader::rewind() {
  if (source_.maker) {
    make_more_ = source_.maker();
    made_.clear();
    offset_ = 0;
    return;
  }
  std::string magic(kCompressionMagicBytes, '\0');
  seek_stored(0);
  magic.resize(read_stored(magic.data(), magic.size()));
  seek_stored(offset_ = 0);
  if (auto decompressor = decompressor_for(magic)) {
    compressed_ = std::make_unique<Compressed>();
    compressed_->decompressor = std::move(decompressor);
  }
}

std::string_view ByteReader::compression() const { return compressed_ ? compressed_->decompressor->name() : ""; }

void ByteReader::seek_stored(std::uint64_t offset) {
  stored_offset_ = offset;
  if (source_.bytes) return;
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset));
}

size_t ByteReader::read_stored(char* out, size_t count) {
  if (make_more_) {
    while (made_.size() < count && make_more_(made_)) {
    }
    count = made_.copy(out, count);
    made_.erase(0, count);
  } else if (source_.bytes) {
    count = source_.bytes->copy(out, count, std::min<size_t>(stored_offset_, source_.bytes->size()));
  } else {
    count = static_cast<size_t>(file_.read(out, static_cast<std::streamsize>(count)).gcount());
    if (file_.bad()) unreadable(source_.name, std::strerror(errno));
  }
  stored_offset_ += count;
  return count;
}

size_t ByteReader::read_decompressed(char* out, size_t count) {
  Decompressor& decompressor = *compressed_->decompressor;
  std::string_view& unread = compressed_->unread;
  const auto damaged = [&](std::string_view before, std::string_view after) {
    return Stop(Rule::file_malformed, {fmt::format("byte {}", stored_offset_ - unread.size())},
                fmt::format("{} {} stream{}.", before, decompressor.name(), after), source_.name);
  };
  std::span room(out, count);
  while (!room.empty()) {
    if (unread.empty()) unread = {compressed_->chunk.data(), read_stored(compressed_->chunk.data(), kChunk)};
    const bool at_end = unread.empty();
    if (compressed_->frame_ended) {
      if (at_end) break;
      if (!decompressor.may_start(unread[0])) throw damaged("Other bytes follow the end of the", "");
    }
    const size_t had_room = room.size();
    const Decompressor::Step step = decompressor.advance(unread, room);
    compressed_->frame_ended = step.frame_ended;
    if (!step.damage.empty()) throw damaged("The", fmt::format(" is damaged: {}", step.damage));
    if (at_end && room.size() == had_room && !step.frame_ended)
      throw damaged("The", " ends early: the file is cut short");
  }
  return count - room.size();
}

size_t ByteReader::append_to(std::string& out, size_t count) {
  if (offset_ >= kChunk) stop_if_interrupted();  // a small file, such as a case's, is read to its end
  const size_t had = out.size();
  out.resize(had + count);
  count = compressed_ ? read_decompressed(&out[had], count) : read_stored(&out[had], count);
  out.resize(had + count);
  offset_ += count;
  if (offset_ > source_.limits.trace_bytes) refuse(source_.limits, &Limits::trace_bytes, {});
  return count;
}

void ByteReader::seek(std::uint64_t offset) {
  if (!compressed_ && !make_more_) {
    seek_stored(offset_ = offset);
    return;
  }
  if (offset < offset_) rewind();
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

void verify_compression(const Source& source) {
  if (ByteReader reader(source); !reader.compression().empty()) reader.seek(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace tracegold
