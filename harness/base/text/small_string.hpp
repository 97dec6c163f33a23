// Text in 12 bytes, where a std::string takes 32. A large table or JSON file has millions of short cells and keys, and
// their size decides the memory that it needs.
#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tracegold {

// It owns its text, and stands wherever a std::string_view is read. To change it, assign another.
// NOLINTBEGIN(google-explicit-constructor)
class SmallString {
 public:
  SmallString() = default;
  SmallString(std::string_view text);
  SmallString(const std::string& text) : SmallString(std::string_view(text)) {}
  SmallString(const char* text) : SmallString(std::string_view(text)) {}

  SmallString(const SmallString& other) : SmallString(other.view()) {}
  SmallString(SmallString&& other) noexcept : bytes_(other.bytes_), size_(std::exchange(other.size_, 0)) {}
  SmallString& operator=(SmallString other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~SmallString() {
    if (size_ == kElsewhere) release();
  }

  // Short text lies in the object itself, so a view does not outlive a move.
  [[nodiscard]] std::string_view view() const {
    return size_ == kElsewhere ? view_elsewhere() : std::string_view(bytes_.data(), size_);
  }
  operator std::string_view() const { return view(); }
  // Not implicit, since a reference to the copy would outlive it.
  [[nodiscard]] std::string str() const { return std::string(view()); }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] size_t size() const { return view().size(); }
  [[nodiscard]] bool starts_with(std::string_view start) const { return view().starts_with(start); }

  template <std::convertible_to<std::string_view> Other>
  friend bool operator==(const SmallString& text, const Other& other) {
    return text.view() == std::string_view(other);
  }
  template <std::convertible_to<std::string_view> Other>
  friend std::strong_ordering operator<=>(const SmallString& text, const Other& other) {
    return text.view() <=> std::string_view(other);
  }
  friend std::string_view format_as(const SmallString& text) { return text.view(); }

 private:
  static constexpr std::uint8_t kElsewhere = 255;

  [[nodiscard]] char* block() const;
  [[nodiscard]] std::string_view view_elsewhere() const;
  void release();

  std::array<char, 11> bytes_{};  // the text, or the address of a block that has its size and then the text
  std::uint8_t size_ = 0;
};
// NOLINTEND(google-explicit-constructor)

}  // namespace tracegold
