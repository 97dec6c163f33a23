#include "model/tree/flat_value.hpp"

#include <algorithm>
#include <utility>

namespace tracegold {
namespace {

std::string_view without_idle_zeros(std::string_view number) {
  if (!number.ends_with('0') || number.find('.') == std::string_view::npos ||
      number.find_first_of("eE") != std::string_view::npos) {
    return number;
  }
  number = number.substr(0, number.find_last_not_of('0') + 1);
  return number.substr(0, number.size() - (number.ends_with('.') ? 1 : 0));
}

constexpr unsigned char kFullSizeByte = 255;

void put_size(std::string& bytes, size_t size) {
  bytes.append(size / kFullSizeByte, static_cast<char>(kFullSizeByte))
      .push_back(static_cast<char>(size % kFullSizeByte));
}

size_t take_size(std::string_view& bytes) {
  const size_t full = bytes.find_first_not_of(static_cast<char>(kFullSizeByte));
  const size_t size = full * kFullSizeByte + static_cast<unsigned char>(bytes[full]);
  bytes.remove_prefix(full + 1);
  return size;
}

std::string_view take_text(std::string_view& bytes) {
  const size_t size = take_size(bytes);
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

void pack(const FlatValue& value, std::string& bytes) {
  put_size(bytes, static_cast<size_t>(value.kind));
  for (const std::string_view text : {value.text, value.key}) {
    put_size(bytes, text.size());
    bytes += text;
  }
  size_t items = 0;
  for (auto item = value.begin(); item != value.end(); ++item) ++items;
  put_size(bytes, items);
  for (const FlatValue& item : value) pack(item, bytes);
}

Value take_value(std::string_view& bytes) {
  Value value{static_cast<Kind>(take_size(bytes)), take_text(bytes), take_text(bytes)};
  value.items.resize(take_size(bytes));
  for (Value& item : value.items) item = take_value(bytes);
  return value;
}

}  // namespace

PackedValue::PackedValue(const FlatValue& flat) {
  pack(flat, bytes_);
  bytes_.shrink_to_fit();
}

Value PackedValue::unpack() const {
  std::string_view bytes = bytes_;
  return take_value(bytes);
}

void flatten(const Value& value, std::vector<FlatValue>& flat) {
  const size_t at = flat.size();
  flat.push_back({value.key, value.text, 1, value.kind});
  for (const Value& item : value.items) flatten(item, flat);
  flat[at].extent = static_cast<std::uint32_t>(flat.size() - at);
}

Value unflatten(const FlatValue& flat) {
  Value value{flat.kind, flat.text, flat.key};
  for (const FlatValue& item : flat) value.items.push_back(unflatten(item));
  return value;
}

Hash fingerprint(const FlatValue& value) {
  Hash hash = 0;
  if (value.kind == Kind::object) {
    for (const FlatValue& item : value) hash += combine(hash_of(item.key), fingerprint(item));
  } else if (value.kind == Kind::array) {
    for (const FlatValue& item : value) hash = combine(hash, fingerprint(item));
  } else {
    hash = hash_of(value.kind == Kind::number ? without_idle_zeros(value.text) : value.text);
  }
  return combine(static_cast<Hash>(value.kind), hash);
}

}  // namespace tracegold
