#include "model/flat_value.hpp"

#include <algorithm>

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

}  // namespace

void flatten(const Value& value, std::vector<FlatValue>& flat) {
  const size_t at = flat.size();
  flat.push_back({value.key, value.text, 1, value.kind});
  for (const Value& item : value.items) flatten(item, flat);
  flat[at].extent = static_cast<std::uint32_t>(flat.size() - at);
}

Value unflatten(const FlatValue& flat) {
  Value value{flat.kind, std::string(flat.text), std::string(flat.key)};
  for (const FlatValue& item : flat) value.items.push_back(unflatten(item));
  return value;
}

Hash fingerprint(const FlatValue& value, const std::vector<std::string>& masked) {
  Hash hash = 0;
  if (value.kind == Kind::object) {
    for (const FlatValue& item : value) {
      const bool counts = std::ranges::find(masked, item.key) == masked.end();
      hash += combine(hash_of(item.key), counts ? fingerprint(item, masked) : 0);
    }
  } else if (value.kind == Kind::array) {
    for (const FlatValue& item : value) hash = combine(hash, fingerprint(item, masked));
  } else {
    hash = hash_of(value.kind == Kind::number ? without_idle_zeros(value.text) : value.text);
  }
  return combine(static_cast<Hash>(value.kind), hash);
}

}  // namespace tracegold
