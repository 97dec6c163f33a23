// The arguments of a trace's events, in a few bytes an event, without knowing which of them vary.
//
// Events with the same keys share a form. A value is an integer or the number of a distinct value, and is stored as its
// difference from the last one in that place of that form. So the store can be read only in file order.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/tree/flat_value.hpp"

namespace tracegold {

class ArgumentStore {
 public:
  // Equal for equal values.
  using Code = std::int64_t;

  // The arguments of one event.
  struct Row {
    std::uint32_t form = 0;       // zero where it has none
    std::span<const Code> codes;  // one for each key of the form
  };

  ArgumentStore() = default;
  // Keeps all arguments, or only those with these keys.
  explicit ArgumentStore(std::optional<std::vector<std::string>> only);

  // For the next event; null where it has none.
  void append(const FlatValue* arguments);

  [[nodiscard]] bool keeps_all() const { return !only_; }
  [[nodiscard]] size_t forms() const { return forms_.size(); }
  // Empty for arguments that are no object, which have one code all the same.
  [[nodiscard]] const std::vector<std::string>& keys_of(std::uint32_t form) const { return forms_[form].keys; }

  // `visit` gets the index of each event. A row lives only during the call.
  void for_each(const std::function<void(std::uint32_t, const Row&)>& visit) const;
  // The same for the events that have this key, with its value.
  void for_each_value(std::string_view key, const std::function<void(std::uint32_t, Code)>& visit) const;

  [[nodiscard]] static std::optional<std::int64_t> integer_of(Code code) {
    return code % 2 == 0 ? std::optional(code / 2) : std::nullopt;
  }
  [[nodiscard]] Kind kind_of(Code code) const { return integer_of(code) ? Kind::number : kinds_[index_of(code)]; }
  [[nodiscard]] Value value_of(Code code) const;
  [[nodiscard]] Value value_of(const Row& row) const;

 private:
  struct Form {
    std::vector<std::string> keys;
    std::vector<Code> latest;
  };

  static size_t index_of(Code code) { return static_cast<size_t>(code / 2); }
  [[nodiscard]] bool is_kept(std::string_view key) const;
  Code code_for(const FlatValue& value);
  std::uint32_t form_for(bool keyed);
  void put(std::uint64_t number);

  std::optional<std::vector<std::string>> only_;
  std::uint64_t kept_lengths_ = 0;  // a bit for the length of each key in `only_`, which rules out most others
  std::vector<Form> forms_{1};
  std::uint32_t last_form_ = 0;
  std::unordered_map<Hash, std::uint32_t> form_numbers_;
  std::deque<PackedValue> values_;
  std::vector<Kind> kinds_;
  std::unordered_map<Hash, std::uint32_t> value_numbers_;
  std::deque<std::uint8_t> bytes_;
  std::vector<const FlatValue*> members_;  // of the event being added
};

}  // namespace tracegold
