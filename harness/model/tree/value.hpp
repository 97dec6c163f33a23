// A JSON value in which numbers keep the text they were written with.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/small_string.hpp"

namespace tracegold {

enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

struct Value {
  Kind kind = Kind::null;
  SmallString text;  // of a scalar
  SmallString key;   // of an object's member
  std::uint32_t line = 0;
  std::vector<Value> items;  // elements or members, in file order
};
static_assert(sizeof(Value) <= 32 + sizeof(std::vector<int>), "a large JSON file is held as millions of them");

constexpr bool is_container(Kind kind) { return kind == Kind::array || kind == Kind::object; }
std::string_view spell(Kind kind);

// Null where `object` is not an object or lacks the key.
const Value* find(const Value& object, std::string_view key);
Value* find(Value& object, std::string_view key);

// As find, but gives a null value, so that look-ups can be chained.
const Value& member(const Value& object, std::string_view key);

// A record's fields: itself, or the cells of a DataTable's row once they are keyed by column.
const Value& fields_of(const Value& record);

// What a person would call a record: its name, operation or the like. Empty where it has none.
std::string_view record_name(const Value& record);

// Null where the JSON pointer leads nowhere.
const Value* follow(const Value& root, std::string_view pointer);
Value* follow(Value& root, std::string_view pointer);

// The steps of a JSON pointer, unescaped.
std::vector<std::string> pointer_steps(std::string_view pointer);
std::string to_pointer(const std::vector<std::string>& steps);

// The step that leads to one of its items: an index or a key.
std::string step_to(const Value& container, size_t item);

// Extends a JSON pointer.
std::string child_path(std::string_view path, std::string_view step);

Value make_string(std::string_view text);
Value make_number(std::string_view text);
Value make_array(std::vector<Value> items = {});
Value make_strings(const std::vector<std::string>& texts);
Value make_object();
Value& add(Value& object, std::string_view key, Value value);

// JSON text: on one line, or indented with short containers and array elements' records on one line each.
std::string to_json(const Value& value);
std::string to_indented_json(const Value& value);
std::string json_string(std::string_view text);

}  // namespace tracegold
