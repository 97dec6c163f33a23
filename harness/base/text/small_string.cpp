#include "base/text/small_string.hpp"

#include <cstring>

namespace tracegold {

SmallString::SmallString(std::string_view text) {
  const size_t size = text.size();
  if (size <= bytes_.size()) {
    size_ = static_cast<std::uint8_t>(text.copy(bytes_.data(), size));
    return;
  }
  char* const made = new char[sizeof size + size];
  std::memcpy(made, &size, sizeof size);
  text.copy(made + sizeof size, size);
  std::memcpy(bytes_.data(), static_cast<const void*>(&made), sizeof made);
  size_ = kElsewhere;
}

char* SmallString::block() const {
  char* address = nullptr;
  std::memcpy(static_cast<void*>(&address), bytes_.data(), sizeof address);
  return address;
}

std::string_view SmallString::view_elsewhere() const {
  size_t size = 0;
  std::memcpy(&size, block(), sizeof size);
  return {block() + sizeof size, size};
}

void SmallString::release() { delete[] block(); }

}  // namespace tracegold
