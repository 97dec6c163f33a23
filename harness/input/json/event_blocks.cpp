#include "input/json/event_blocks.hpp"

#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>
#include <utility>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

struct Block {
  struct Start {
    std::uint32_t offset;
    std::uint32_t line;
  };
  std::string bytes;   // a comma, then events
  std::string parsed;  // a copy, which parsing in place overwrites and `values` point into
  std::uint64_t offset = 0;
  std::uint32_t line = 0;
  std::vector<FlatValue> values;
  std::vector<Start> starts;
  std::future<bool> clean;  // last, so that its destructor waits for the worker before the rest goes
};

// What one quick pass over a block rules out for all of its strings and numbers.
struct Survey {
  bool all_ascii;
  bool no_exponent;
};

Survey survey(std::string_view bytes) {
  unsigned char seen = 0;
  unsigned char exponents = 0;
  for (size_t i = 1; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    seen |= byte;
    exponents |= static_cast<unsigned char>(bytes[i - 1] - '0') <= 9 && (byte | 0x20) == 'e' ? 1 : 0;
  }
  return {seen < 0x80 && !contains(bytes, "\\u"), exponents == 0};
}

class FlatBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, FlatBuilder> {
 public:
  FlatBuilder(std::vector<FlatValue>& values, const Limits& limits, Survey survey)
      : values_(values), room_(values.size()), limits_(limits), survey_(survey) {}

  // RapidJSON's handler concept.
  bool Null() { return add(Kind::null, ""); }
  bool Bool(bool value) { return add(Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const bool plain = survey_.no_exponent && size <= limits_.number_length;
    return (plain || !number_past_limit({text, size}, limits_)) && add(Kind::number, {text, size});
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return is_utf8({text, size}) && add(Kind::string, {text, size});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_start_ = text;
    key_size_ = size;
    return is_utf8({text, size}) && is_new({text, size});
  }
  bool StartObject() { return open(Kind::object); }
  bool StartArray() { return open(Kind::array); }
  bool EndObject(rapidjson::SizeType /*members*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*elements*/) { return close(); }

 private:
  struct Open {
    std::uint32_t index;
    std::uint32_t keys;
    std::uint64_t key_bits;  // one bit for each key so far; only a bit that is set twice needs a closer look
  };
  static constexpr size_t kDeepest = 32;
  static constexpr std::uint32_t kMostKeys = 256;

  [[nodiscard]] bool is_utf8(std::string_view text) const {
    return survey_.all_ascii || find_invalid_utf8(text) == std::string_view::npos;
  }

  bool is_new(std::string_view key) {
    Open& object = open_[depth_ - 1];
    const size_t mixed =
        key.empty() ? 0 : key.size() * 11 + static_cast<size_t>(key.front()) * 3 + static_cast<size_t>(key.back());
    const std::uint64_t bit = std::uint64_t{1} << mixed % 64;
    if ((object.key_bits & bit) != 0) {
      for (size_t i = object.index + 1; i < used_; i += values_[i].extent) {
        if (values_[i].key == key) return false;
      }
    }
    object.key_bits |= bit;
    return ++object.keys <= kMostKeys;
  }

  [[gnu::always_inline]] bool add(Kind kind, std::string_view text) {
    // Compilers do not inline push_back here, which costs a twentieth of all the time.
    if (used_ == room_) values_.resize(room_ = 2 * room_ + 1);
    // A whole value would be put together on the stack and copied, and the processor stalls on each such copy.
    FlatValue& value = values_[used_++];
    value.key = {key_start_, std::exchange(key_size_, 0)};
    value.text = text;
    value.extent = 1;
    value.kind = kind;
    return true;
  }

  bool open(Kind kind) {
    if (depth_ == kDeepest || depth_ + 2 >= limits_.depth) return false;
    open_[depth_++] = {used_, 0, 0};
    return add(kind, "");
  }

  bool close() {
    const std::uint32_t index = open_[--depth_].index;
    values_[index].extent = used_ - index;
    return true;
  }

  std::vector<FlatValue>& values_;
  size_t room_;
  std::uint32_t used_ = 0;
  const Limits& limits_;
  Survey survey_;
  const char* key_start_ = nullptr;
  std::uint32_t key_size_ = 0;
  std::array<Open, kDeepest> open_{};
  size_t depth_ = 0;
};

bool parse_block(Block& block, const Limits& limits) {
  constexpr unsigned kFlags =
      rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
  block.parsed = block.bytes;

  block.starts.clear();
  FlatBuilder builder(block.values, limits, survey(block.bytes));
  rapidjson::InsituStringStream stream(block.parsed.data());
  rapidjson::Reader reader;
  for (Block::Start start{0, block.line}; stream.Tell() < block.bytes.size();) {
    rapidjson::SkipWhitespace(stream);
    if (stream.Take() != ',') return false;
    rapidjson::SkipWhitespace(stream);
    start.line += count_lines(std::string_view(block.bytes).substr(start.offset, stream.Tell() - start.offset));
    start.offset = static_cast<std::uint32_t>(stream.Tell());
    block.starts.push_back(start);
    if (stream.Peek() != '{' || reader.Parse<kFlags>(stream, builder).IsError()) return false;
  }
  return true;
}

// The length of the bytes up to the last place that looks like the end of an event, or zero.
size_t guess_last_event_end(std::string_view bytes) {
  constexpr std::array<std::string_view, 8> kEventKeys{"\"ph\"",  "\"name\"", "\"cat\"", "\"pid\"",
                                                       "\"tid\"", "\"ts\"",   "\"dur\"", "\"args\""};
  for (size_t open = bytes.size(); open > 0 && (open = bytes.rfind('{', open - 1)) != std::string_view::npos;) {
    const size_t comma = bytes.find_last_not_of(" \t\r\n", open - 1);
    if (open == 0 || comma == 0 || comma == std::string_view::npos || bytes[comma] != ',') continue;
    const size_t close = bytes.find_last_not_of(" \t\r\n", comma - 1);
    if (close == std::string_view::npos || bytes[close] != '}') continue;
    const std::string_view next = trim(bytes.substr(open + 1));
    if (std::ranges::any_of(kEventKeys, [&](std::string_view key) { return next.starts_with(key); })) return close + 1;
  }
  return 0;
}

bool start(Block& block, JsonStream& stream, const Limits& limits, size_t block_bytes) {
  const std::string_view ahead = stream.look_ahead(block_bytes);
  const size_t size = ahead.size() < block_bytes ? 0 : guess_last_event_end(ahead);
  if (size == 0) return false;
  block.bytes = ahead.substr(0, size);
  block.offset = stream.Tell();
  block.line = stream.line();
  stream.skip(size);
  block.clean = std::async(std::launch::async, parse_block, std::ref(block), std::cref(limits));
  return true;
}

}  // namespace

std::uint64_t read_event_blocks(JsonStream& stream, const Limits& limits, size_t block_bytes, const EventSink& sink) {
  // More workers than this would only wait for the sink.
  std::vector<Block> ring(std::clamp(std::thread::hardware_concurrency(), 1U, 4U) + 2);
  size_t started = 0;
  size_t finished = 0;
  for (bool more = true;; ++finished) {
    while (more && started - finished < ring.size()) {
      more = start(ring[started % ring.size()], stream, limits, block_bytes);
      if (more) ++started;
    }
    if (finished == started) break;
    Block& block = ring[finished % ring.size()];
    if (!block.clean.get()) break;
    const FlatValue* event = block.values.data();
    for (const Block::Start& at : block.starts) {
      sink({*event, block.offset + at.offset, at.line});
      event += event->extent;
    }
  }
  // What made one block unusual often recurs, so the blocks that were read ahead go the slow way too.
  const std::uint64_t try_again_at = stream.Tell() + block_bytes;
  while (started > finished) stream.put_back(ring[--started % ring.size()].bytes);
  return try_again_at;
}

}  // namespace tracegold
