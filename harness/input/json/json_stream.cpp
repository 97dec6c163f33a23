#include "input/json/json_stream.hpp"

#include <algorithm>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

constexpr size_t kContextBytes = 60;
constexpr size_t kWindowBytes = 16 << 10;

}  // namespace

JsonStream::JsonStream(const Source& source) : limits_(source.limits), reader_(source) {
  if (look_ahead(kWindowBytes).starts_with(kByteOrderMark)) skip(kByteOrderMark.size());
}

std::uint32_t JsonStream::line() {
  line_ += count_lines(std::string_view(window_).substr(counted_to_, at_ - counted_to_));
  counted_to_ = at_;
  return line_;
}

std::string_view JsonStream::look_ahead(size_t count) {
  if (const size_t have = window_.size() - at_; have < count) {
    line();
    const size_t dropped = at_ - std::min(at_, kContextBytes);
    window_.erase(0, dropped);
    window_offset_ += dropped;
    counted_to_ = at_ -= dropped;
    reader_.append_to(window_, count - have);
  }
  return std::string_view(window_).substr(at_, count);
}

void JsonStream::refill() {
  at_ = window_.size();
  if (Tell() > released_ + limits_.document_bytes) refuse(limits_, &Limits::document_bytes, {"", line()});
  look_ahead(kWindowBytes);
}

void JsonStream::skip(size_t count) {
  at_ += count;
  if (at_end()) look_ahead(kWindowBytes);
}

void JsonStream::put_back(std::string_view bytes) {
  line_ = line() - count_lines(bytes);
  window_offset_ = Tell() - bytes.size();
  window_.replace(0, at_, bytes);
  counted_to_ = at_ = 0;
}

void JsonStream::seek(std::uint64_t offset, std::uint32_t line) {
  line_ = line;
  if (offset < window_offset_ || offset >= window_offset_ + window_.size()) {
    reader_.seek(offset);
    window_.clear();
    window_offset_ = offset;
  }
  counted_to_ = at_ = offset - window_offset_;
  released_ = offset;
  skip(0);
}

JsonStream::Context JsonStream::around(std::uint64_t offset) {
  look_ahead(kContextBytes);
  const size_t at = std::clamp<std::uint64_t>(offset, window_offset_, window_offset_ + window_.size()) - window_offset_;
  const size_t from = at - std::min(at, kContextBytes);
  return {window_.substr(from, at - from), window_.substr(at, kContextBytes)};
}

}  // namespace tracegold
