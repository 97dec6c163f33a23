// A RapidJSON input stream over a window of a source, which knows its line and can lend out whole blocks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "input/io/source.hpp"

namespace tracegold {

class JsonStream {
 public:
  explicit JsonStream(const Source& source);

  // RapidJSON's stream concept.
  using Ch = char;
  [[nodiscard]] char Peek() const { return window_[at_]; }
  char Take() {
    const char c = window_[at_];
    if (++at_ >= window_.size()) refill();
    return c;
  }
  [[nodiscard]] size_t Tell() const { return window_offset_ + at_; }
  // The reader compiles these but calls them only when it parses in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*unused*/) {}
  static size_t PutEnd(char* /*unused*/) { return 0; }

  [[nodiscard]] bool at_end() const { return at_ == window_.size(); }
  std::uint32_t line();
  void seek(std::uint64_t offset, std::uint32_t line);

  // The text on either side of an offset near the current one, for explaining an error.
  struct Context {
    std::string before;
    std::string after;
  };
  Context around(std::uint64_t offset);

  // Says that the bytes so far were events, which are not held in memory and so do not count toward that limit.
  void release() { released_ = Tell(); }

  // Up to `count` of the next bytes, not yet taken.
  std::string_view look_ahead(size_t count);

  // Takes bytes that look_ahead has shown.
  void skip(size_t count);

  // Undoes the skipping of the bytes just before the current position.
  void put_back(std::string_view bytes);

 private:
  void refill();

  Limits limits_;
  ByteReader reader_;
  std::string window_;
  size_t at_ = 0;
  std::uint64_t window_offset_ = 0;
  std::uint64_t released_ = 0;
  size_t counted_to_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace tracegold
