#include "input/formats/perfetto/perfetto_arguments.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/text/utf8.hpp"

namespace tracegold::perfetto {
namespace {

enum : std::uint8_t {
  kNameId = 1,
  kBoolean = 2,
  kUnsigned = 3,
  kSigned = 4,
  kReal = 5,
  kText = 6,
  kPointer = 7,
  kNested = 8,
  kJson = 9,
  kName = 10,
  kMembers = 11,
  kElements = 12,
  kTextId = 17
};
// The older way to nest values.
enum : std::uint8_t {
  kNestedType = 1,
  kNestedKeys = 2,
  kNestedMembers = 3,
  kNestedElements = 4,
  kNestedSigned = 5,
  kNestedReal = 6,
  kNestedBoolean = 7,
  kNestedText = 8
};
enum : std::uint8_t { kNestedIsObject = 1, kNestedIsArray = 2 };

std::string_view boolean_text(const Field& field) { return field.bits != 0 ? "true" : "false"; }

}  // namespace

void EventTexts::clear() {
  used_ = 0;
  unknown_id_.reset();
}

std::string_view EventTexts::keep(std::string_view text) {
  if (used_ == texts_.size()) texts_.emplace_back();
  return texts_[used_++] = text;
}

std::string_view EventTexts::integer(Int128 number) {
  if (number != static_cast<std::int64_t>(number)) return keep(fmt::format("{}", number));
  const fmt::format_int digits(static_cast<std::int64_t>(number));
  return keep({digits.data(), digits.size()});
}

std::string_view EventTexts::text(std::string_view bytes) {
  return find_invalid_utf8(bytes) == std::string_view::npos ? bytes : keep(text_value(bytes).text);
}

std::string_view EventTexts::interned(const InternedTexts& texts, std::uint64_t id, std::string_view of) {
  if (const auto found = texts.find(id); found != texts.end()) return found->second;
  if (!unknown_id_) unknown_id_ = {of, id};
  return keep(fmt::format("<{} {}>", of, id));
}

void Arguments::clear() {
  flat_.assign(1, {.kind = Kind::object});
  other_fields_.clear();
}

void Arguments::add_annotation(std::string_view bytes, const Sequence::State& state) {
  read_annotation(bytes, state, 1);
  flat_[0].extent = static_cast<std::uint32_t>(flat_.size());
}

void Arguments::add_number(std::string_view name, std::string_view number) {
  flat_.push_back({.key = name, .text = number, .kind = Kind::number});
  ++flat_[0].extent;
}

// False where it has a value already. A container may get any number of items.
bool Arguments::set(size_t at, Kind kind, std::string_view text) {
  FlatValue& value = flat_[at];
  if (value.kind != Kind::null) return value.kind == kind && is_container(kind);
  value.kind = kind;
  value.text = text;
  return true;
}

// A program may well pass NaN as an argument. It is text then, as in Perfetto's own export to JSON.
bool Arguments::set_real(size_t at, std::uint64_t bits) {
  const auto real = std::bit_cast<double>(bits);
  return set(at, std::isfinite(real) ? Kind::number : Kind::string, texts_.keep(real_value(real).text));
}

void Arguments::read_annotation(std::string_view bytes, const Sequence::State& state, size_t depth) {
  if (depth > limits_.depth) refuse(limits_, &Limits::depth, {});
  const size_t at = flat_.size();
  flat_.emplace_back();
  const auto take = [&](const Field& field) {
    switch (key(field)) {
      case varint(kNameId):
        flat_[at].key = texts_.interned(state.annotation_names, field.bits, "argument name");
        return true;
      case delimited(kName):
        flat_[at].key = texts_.text(field.bytes);
        return true;
      case varint(kBoolean):
        return set(at, Kind::boolean, boolean_text(field)) && field.bits <= 1;
      case varint(kUnsigned):
        return set(at, Kind::number, texts_.integer(field.bits));
      case varint(kSigned):
        return set(at, Kind::number, texts_.integer(static_cast<std::int64_t>(field.bits)));
      case fixed64(kReal):
        return set_real(at, field.bits);
      case delimited(kText):
      case delimited(kJson):
        return set(at, Kind::string, texts_.text(field.bytes));
      case varint(kTextId):
        return set(at, Kind::string, texts_.interned(state.annotation_texts, field.bits, "argument text"));
      case varint(kPointer):
        return set(at, Kind::string, texts_.keep(fmt::format("{:#x}", field.bits)));
      case delimited(kNested):
        if (flat_[at].kind != Kind::null) return false;
        read_nested(field.bytes, at, depth);
        return true;
      case delimited(kMembers):
      case delimited(kElements):
        if (!set(at, field.number == kMembers ? Kind::object : Kind::array, {})) return false;
        read_annotation(field.bytes, state, depth + 1);
        return true;
      default:
        return false;
    }
  };
  for_each_field(bytes, [&](const Field& field) {
    if (!take(field)) other_fields_.push_back(field);
  });
  flat_[at].extent = static_cast<std::uint32_t>(flat_.size() - at);
}

void Arguments::read_nested(std::string_view bytes, size_t at, size_t depth) {
  if (depth > limits_.depth) refuse(limits_, &Limits::depth, {});
  std::vector<Field> keys;
  std::vector<size_t> members;
  const auto take = [&](const Field& field) {
    switch (key(field)) {
      case varint(kNestedType):
        return (field.bits == kNestedIsObject && set(at, Kind::object, {})) ||
               (field.bits == kNestedIsArray && set(at, Kind::array, {}));
      case delimited(kNestedKeys):
        keys.push_back(field);
        return true;
      case delimited(kNestedMembers):
      case delimited(kNestedElements):
        if (!set(at, field.number == kNestedMembers ? Kind::object : Kind::array, {})) return false;
        if (field.number == kNestedMembers) members.push_back(flat_.size());
        flat_.emplace_back();
        read_nested(field.bytes, flat_.size() - 1, depth + 1);
        return true;
      case varint(kNestedSigned):
        return set(at, Kind::number, texts_.integer(static_cast<std::int64_t>(field.bits)));
      case fixed64(kNestedReal):
        return set_real(at, field.bits);
      case varint(kNestedBoolean):
        return set(at, Kind::boolean, boolean_text(field)) && field.bits <= 1;
      case delimited(kNestedText):
        return set(at, Kind::string, texts_.text(field.bytes));
      default:
        return false;
    }
  };
  for_each_field(bytes, [&](const Field& field) {
    if (!take(field)) other_fields_.push_back(field);
  });
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i < members.size()) {
      flat_[members[i]].key = texts_.text(keys[i].bytes);
    } else {
      other_fields_.push_back(keys[i]);
    }
  }
  flat_[at].extent = static_cast<std::uint32_t>(flat_.size() - at);
}

}  // namespace tracegold::perfetto
