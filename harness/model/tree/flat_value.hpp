// A JSON value laid out in one array, parents first. Trace events pass through in this form, without allocation.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/tree/hash.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

struct FlatValue {
  std::string_view key;
  std::string_view text;
  std::uint32_t extent = 1;  // itself and all that it contains
  Kind kind = Kind::null;

  class Iterator {
   public:
    explicit Iterator(const FlatValue* at) : at_(at) {}
    const FlatValue& operator*() const { return *at_; }
    void operator++() { at_ += at_->extent; }
    bool operator==(const Iterator&) const = default;

   private:
    const FlatValue* at_;
  };

  // Over its members or elements.
  [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
  [[nodiscard]] Iterator end() const { return Iterator(this + extent); }
};

// The result points into `value`.
void flatten(const Value& value, std::vector<FlatValue>& flat);
Value unflatten(const FlatValue& flat);

// A fraction of a Value's size, for the many that a trace has to keep.
class PackedValue {
 public:
  explicit PackedValue(const FlatValue& flat);
  [[nodiscard]] Value unpack() const;

 private:
  std::string bytes_;
};

// Ignores key order and zeros at the end of a fraction.
Hash fingerprint(const FlatValue& value);

// One element of a trace's event array. It lives only during the call.
struct RawEvent {
  const FlatValue& value;
  std::uint64_t offset;  // of its first byte
  std::uint32_t line;
  std::string_view list_path;  // JSON pointer of the array
};

using EventSink = std::function<void(const RawEvent&)>;

}  // namespace tracegold
