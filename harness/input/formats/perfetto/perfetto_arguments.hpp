// The arguments of one track event: its debug annotations and its counter's reading, laid out without a tree.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/formats/perfetto/perfetto_fields.hpp"
#include "input/formats/perfetto/perfetto_sequence.hpp"
#include "model/tree/flat_value.hpp"

namespace tracegold::perfetto {

// Holds the texts that are made for one event, and keeps its memory for the next.
class EventTexts {
 public:
  struct UnknownId {
    std::string_view of;
    std::uint64_t id = 0;
  };

  void clear();
  std::string_view keep(std::string_view text);
  std::string_view integer(Int128 number);
  // With bytes that are not UTF-8 spelled out.
  std::string_view text(std::string_view bytes);
  // A stand-in where the id is not known.
  std::string_view interned(const InternedTexts& texts, std::uint64_t id, std::string_view of);

  [[nodiscard]] const std::optional<UnknownId>& unknown_id() const { return unknown_id_; }

 private:
  std::deque<std::string> texts_;
  size_t used_ = 0;
  std::optional<UnknownId> unknown_id_;
};

class Arguments {
 public:
  Arguments(EventTexts& texts, const Limits& limits) : texts_(texts), limits_(limits) {}

  void clear();
  void add_annotation(std::string_view bytes, const Sequence::State& state);
  void add_number(std::string_view name, std::string_view number);

  // An object, or null where there are none.
  [[nodiscard]] const FlatValue* value() const { return flat_.size() > 1 ? flat_.data() : nullptr; }
  // The fields of the annotations that the value does not show, such as typed messages.
  [[nodiscard]] const std::vector<Field>& other_fields() const { return other_fields_; }

 private:
  void read_annotation(std::string_view bytes, const Sequence::State& state, size_t depth);
  void read_nested(std::string_view bytes, size_t at, size_t depth);
  bool set(size_t at, Kind kind, std::string_view text);
  bool set_real(size_t at, std::uint64_t bits);

  EventTexts& texts_;
  const Limits& limits_;
  std::vector<FlatValue> flat_;
  std::vector<Field> other_fields_;
};

}  // namespace tracegold::perfetto
