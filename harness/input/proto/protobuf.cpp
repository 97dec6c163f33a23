#include "input/proto/protobuf.hpp"

#include <fmt/format.h>
#include <isa-l/crc64.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <span>

#include "base/findings/finding.hpp"
#include "base/numbers/decimal.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/proto/field_stream.hpp"

namespace tracegold {
namespace {

void collect_measurements(const Value& value, const std::string& path, bool unnamed, std::vector<Figure>& figures) {
  if (unnamed && value.kind == Kind::number && value.text.view().find_first_of(".eNI") != std::string::npos)
    figures.push_back({"field " + value.key.str(), make_cell(value.text), {path}, true});
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Value& item = value.items[i];
    if (unnamed || !item.items.empty())
      collect_measurements(item, child_path(path, step_to(value, i)), unnamed || item.key == kOtherFields, figures);
  }
}

// With a point, so that it is not taken for an integer.
Value unnamed_real(double number) {
  Value value = real_value(number);
  if (value.text.view().find_first_of(".eNI") == std::string::npos) value.text = value.text.str() + ".0";
  return value;
}

}  // namespace

std::string Message::parse(std::string_view bytes, size_t& unread) {
  unread = bytes.size();
  proto::FieldReader reader(bytes);
  try {
    for (Field field; reader.next(field); unread = reader.unread().size()) fields_.push_back(field);
  } catch (const protozero::exception& problem) {
    return proto::describe_damage(problem);
  }
  return "";
}

Message::Message(std::string_view bytes, std::string_view file) : file_(file) {
  size_t unread = 0;
  const std::string problem = parse(bytes, unread);
  if (problem.empty()) return;
  const size_t offset = static_cast<size_t>(bytes.data() - file.data()) + bytes.size() - unread;
  throw Stop(Rule::file_malformed, {fmt::format("byte {}", offset)}, problem);
}

Message Message::start_of(std::string_view bytes) {
  Message message;
  size_t unread = 0;
  if (message.parse(bytes, unread).empty()) return message;
  // A cut field of a low number: one byte for its tag, then its length, whose last byte has no high bit.
  const std::string_view cut = bytes.substr(bytes.size() - unread);
  const auto tag = static_cast<unsigned char>(cut[0]);
  const auto length_end = std::find_if(cut.begin() + 1, cut.end(), [](unsigned char byte) { return byte < 0x80; });
  if (tag < 0x80 && tag % 8 == static_cast<unsigned>(protozero::pbf_wire_type::length_delimited) &&
      length_end != cut.end())
    message.fields_.push_back({tag / 8U, Wire::delimited, false, 0, {length_end + 1, cut.end()}});
  return message;
}

bool Message::has(std::uint32_t number) const {
  return std::ranges::find(fields_, number, &Field::number) != fields_.end();
}

std::string_view Message::peek(std::uint32_t number) const {
  const auto found = std::ranges::find(fields_, number, &Field::number);
  return found == fields_.end() ? std::string_view{} : found->bytes;
}

const Message::Field* Message::take(std::uint32_t number, Wire wire) {
  const auto found = std::ranges::find_if(
      fields_, [&](const Field& field) { return field.number == number && field.wire == wire && !field.taken; });
  if (found == fields_.end()) return nullptr;
  found->taken = true;
  return &*found;
}

std::int64_t Message::take_integer(std::uint32_t number) {
  const Field* field = take(number, Wire::varint);
  return field != nullptr ? static_cast<std::int64_t>(field->bits) : 0;
}

double Message::take_real(std::uint32_t number) {
  const Field* field = take(number, Wire::fixed64);
  return field != nullptr ? std::bit_cast<double>(field->bits) : 0;
}

std::string_view Message::take_bytes(std::uint32_t number) {
  const Field* field = take(number, Wire::delimited);
  return field != nullptr ? field->bytes : std::string_view{};
}

void Message::take_first(size_t count, std::uint32_t number, Wire wire) {
  for (auto field = fields_.begin(); count > 0 && field != fields_.end(); ++field) {
    if (field->number != number || field->wire != wire || field->taken) continue;
    field->taken = true;
    --count;
  }
}

std::vector<std::string_view> Message::take_repeated(std::uint32_t number) {
  std::vector<std::string_view> found;
  for (Field& field : fields_) {
    if (field.number != number || field.wire != Wire::delimited) continue;
    field.taken = true;
    found.push_back(field.bytes);
  }
  return found;
}

std::vector<std::uint64_t> Message::take_integers(std::uint32_t number) {
  std::vector<std::uint64_t> integers;
  for (Field& field : fields_) {
    if (field.number == number && append_integers(field, integers)) field.taken = true;
  }
  return integers;
}

// Without the schema, bytes are text where they read as text, and else a message where they parse as one.
Value Message::value_of(const Field& field, size_t depth) {
  constexpr size_t kDeepestGuess = 24;
  if (field.wire == Wire::varint) return make_number(std::to_string(static_cast<std::int64_t>(field.bits)));
  if (field.wire == Wire::fixed64) return unnamed_real(std::bit_cast<double>(field.bits));
  if (field.wire == Wire::fixed32) return unnamed_real(std::bit_cast<float>(static_cast<std::uint32_t>(field.bits)));
  if (is_plain_text(field.bytes)) return text_value(field.bytes);
  Message inner;
  size_t unread = 0;
  return depth < kDeepestGuess && inner.parse(field.bytes, unread).empty() ? inner.rest(depth + 1)
                                                                           : bytes_value(field.bytes);
}

Value Message::rest() const { return rest(0); }

Value Message::rest(size_t depth) const {
  std::map<std::uint32_t, std::vector<Value>> by_number;
  for (const Field& field : fields_) {
    if (!field.taken) by_number[field.number].push_back(value_of(field, depth));
  }
  Value object = make_object();
  for (auto& [number, values] : by_number)
    add(object, std::to_string(number), values.size() == 1 ? std::move(values[0]) : make_array(std::move(values)));
  return object;
}

bool append_integers(const Message::Field& field, std::vector<std::uint64_t>& integers) {
  try {
    append_numbers(field, proto::Wire::varint, integers);
  } catch (const protozero::exception&) {
    throw Stop(Rule::file_malformed, {}, "The protobuf is damaged: a list of integers ends in the middle of one.");
  }
  return field.wire == proto::Wire::varint || field.wire == proto::Wire::delimited;
}

bool is_plain_text(std::string_view bytes) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r'; };
  return std::ranges::none_of(bytes, is_control) && find_invalid_utf8(bytes) == std::string_view::npos;
}

Value real_value(double value) {
  if (std::isnan(value)) return make_number("NaN");
  if (std::isinf(value)) return make_number(value < 0 ? "-Infinity" : "Infinity");
  return make_number(fmt::format("{}", value));
}

Value text_value(std::string_view bytes) {
  return make_string(find_invalid_utf8(bytes) == std::string_view::npos ? std::string(bytes) : printable(bytes));
}

Value bytes_value(std::string_view bytes) {
  constexpr size_t kMostSpelled = 32;
  const std::span data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  if (data.size() <= kMostSpelled) return make_string(fmt::format("<bytes {:02x}>", fmt::join(data, "")));
  return make_string(
      fmt::format("<{} bytes, CRC-64 {:016x}>", data.size(), crc64_ecma_refl(0, data.data(), data.size())));
}

void keep_other_fields(Value& object, Value rest, std::string_view name) {
  if (rest.items.empty()) return;
  Value* others = find(object, kOtherFields);
  if (others == nullptr) others = &add(object, std::string(kOtherFields), make_object());
  if (!name.empty()) {
    add(*others, std::string(name), std::move(rest));
    return;
  }
  std::ranges::move(rest.items, std::back_inserter(others->items));
}

std::vector<Figure> unnamed_measurements(const Value& tree) {
  std::vector<Figure> figures;
  collect_measurements(tree, "", false, figures);
  return figures;
}

}  // namespace tracegold
