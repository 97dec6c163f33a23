// Where bytes come from: a file or memory, compressed or not. A source can be read any number of times.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "model/limits.hpp"

namespace tracegold {

struct Source {
  std::string name;                          // for findings
  std::filesystem::path path;                // of a large regular file
  std::shared_ptr<const std::string> bytes;  // of anything else
  Limits limits;
  // In place of both: starts to make the bytes anew. Its result appends the next few, and returns false at the end.
  std::function<std::function<bool(std::string&)>()> maker;
};

// Throws Stop where the file cannot be read.
Source open_source(const std::filesystem::path& path, std::string name, const Limits& limits);
// The same for a golden or a case file, which must be a regular one: a named pipe would block for ever.
Source open_stored_file(const std::filesystem::path& path, const Limits& limits);
Source memory_source(std::string bytes, std::string name, const Limits& limits = {});

// The decompressed bytes of a source, in order. Throws Stop for a damaged stream and past the size limit.
class ByteReader {
 public:
  explicit ByteReader(Source source);
  ~ByteReader();

  // Appends up to `count` bytes; fewer only at the end.
  size_t append_to(std::string& out, size_t count);
  void seek(std::uint64_t offset);
  // "gzip", "zstd" or "lz4", or empty.
  [[nodiscard]] std::string_view compression() const;

 private:
  struct Compressed;
  size_t read_stored(char* out, size_t count);
  size_t read_decompressed(char* out, size_t count);
  void seek_stored(std::uint64_t offset);
  void rewind();

  Source source_;
  std::ifstream file_;
  std::function<bool(std::string&)> make_more_;
  std::string made_;  // and not yet read
  std::uint64_t stored_offset_ = 0;
  std::uint64_t offset_ = 0;
  std::unique_ptr<Compressed> compressed_;
};

// Within the limit for documents that are held in memory.
std::string read_all(const Source& source);

// Throws Stop for a damaged stream. Damage gives wrong bytes, and only the checksum at the very end gives it away.
void verify_compression(const Source& source);

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace tracegold
