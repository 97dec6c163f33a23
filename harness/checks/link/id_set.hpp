// A set of ids that takes about a bit for each where they come from a counter, as a trace's millions do.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace tracegold {

class IdSet {
 public:
  // Returns whether it is new.
  bool insert(std::int64_t id) {
    std::uint64_t& word = words_[id >> kBitsOfPlace];
    const bool is_new = (word & bit_of(id)) == 0;
    word |= bit_of(id);
    return is_new;
  }

  [[nodiscard]] bool contains(std::int64_t id) const {
    const auto word = words_.find(id >> kBitsOfPlace);
    return word != words_.end() && (word->second & bit_of(id)) != 0;
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }

 private:
  static constexpr int kBitsOfPlace = 6;
  static std::uint64_t bit_of(std::int64_t id) { return std::uint64_t{1} << static_cast<std::uint64_t>(id) % 64; }

  std::unordered_map<std::int64_t, std::uint64_t> words_;
};

}  // namespace tracegold
