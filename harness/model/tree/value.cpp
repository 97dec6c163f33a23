#include "model/tree/value.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

constexpr size_t kLineWidth = 100;

// Gives up, returning false, once the text is longer than `most`.
bool write_inline(const Value& value, std::string& out, size_t most) {
  if (!is_container(value.kind)) {
    if (value.kind == Kind::string) {
      out += json_string(value.text);
    } else {
      out += value.kind == Kind::null ? "null" : value.text;
    }
    return out.size() <= most;
  }
  out += value.kind == Kind::array ? '[' : '{';
  for (const Value& item : value.items) {
    if (&item != value.items.data()) out += ", ";
    if (value.kind == Kind::object) out.append(json_string(item.key)).append(": ");
    if (out.size() > most || !write_inline(item, out, most)) return false;
  }
  out += value.kind == Kind::array ? ']' : '}';
  return true;
}

void write_indented(const Value& value, std::string& out, size_t indent) {
  // One trace event to a line keeps a golden short and a change to it easy to review.
  const bool one_line = value.items.empty() || find(value, "ph") != nullptr;
  // The indent of a deep call tree would be nearly all of its text.
  constexpr size_t kDeepestIndent = 96;
  indent = std::min(indent, kDeepestIndent);
  std::string line;
  if (write_inline(value, line, one_line ? std::string::npos : kLineWidth) && (indent > 0 || one_line)) {
    out += line;
    return;
  }
  out += value.kind == Kind::array ? '[' : '{';
  for (const Value& item : value.items) {
    out.append(&item == value.items.data() ? "\n" : ",\n").append(indent + 2, ' ');
    if (value.kind == Kind::object) out.append(json_string(item.key)).append(": ");
    write_indented(item, out, indent + 2);
  }
  out.append("\n").append(indent, ' ').append(value.kind == Kind::array ? "]" : "}");
}

}  // namespace

std::string_view spell(Kind kind) {
  constexpr std::array<std::string_view, 6> kNames{"null", "true or false", "a number", "text", "a list", "an object"};
  return kNames.at(static_cast<size_t>(kind));
}

const Value* find(const Value& object, std::string_view key) {
  if (object.kind != Kind::object) return nullptr;
  const auto found = std::ranges::find_if(object.items, [&](const Value& item) { return item.key == key; });
  return found == object.items.end() ? nullptr : &*found;
}

Value* find(Value& object, std::string_view key) { return const_cast<Value*>(find(std::as_const(object), key)); }

const Value& member(const Value& object, std::string_view key) {
  static const Value absent;
  const Value* found = find(object, key);
  return found != nullptr ? *found : absent;
}

const Value& fields_of(const Value& record) {
  const Value& cells = member(record, "c");
  return cells.kind == Kind::object ? cells
                                    : record;  // NOLINT(bugprone-return-const-ref-from-parameter): as member does
}

std::string_view record_name(const Value& record) {
  for (const std::string_view key : kNameColumns) {
    const Value& name = member(fields_of(record), key);
    if (name.kind == Kind::string) return name.text;
    if (name.items.size() == 1 && name.items[0].kind == Kind::string) return name.items[0].text;  // a tagged value
  }
  return {};
}

std::vector<std::string> pointer_steps(std::string_view pointer) {
  std::vector<std::string> steps;
  if (pointer.empty()) return steps;
  for (const std::string_view step : split(pointer.substr(1), '/'))
    steps.push_back(replace_all(replace_all(step, "~1", "/"), "~0", "~"));
  return steps;
}

std::string to_pointer(const std::vector<std::string>& steps) {
  std::string pointer;
  for (const std::string& step : steps) pointer += child_path("", step);
  return pointer;
}

const Value* follow(const Value& root, std::string_view pointer) {
  const Value* value = &root;
  for (const std::string& step : pointer_steps(pointer)) {
    size_t index = value->items.size();
    std::from_chars(step.data(), step.data() + step.size(), index);
    value = value->kind == Kind::array && index < value->items.size() ? &value->items[index] : find(*value, step);
    if (value == nullptr) break;
  }
  return value;
}

Value* follow(Value& root, std::string_view pointer) {
  return const_cast<Value*>(follow(std::as_const(root), pointer));
}

std::string step_to(const Value& container, size_t item) {
  return container.kind == Kind::array ? std::to_string(item) : container.items[item].key.str();
}

std::string child_path(std::string_view path, std::string_view step) {
  std::string child(path);
  child += '/';
  for (const char c : step) {
    if (c == '~' || c == '/') {
      child += c == '~' ? "~0" : "~1";
    } else {
      child += c;
    }
  }
  return child;
}

Value make_string(std::string_view text) { return {Kind::string, text}; }
Value make_number(std::string_view text) { return {Kind::number, text}; }
Value make_array(std::vector<Value> items) { return {.kind = Kind::array, .items = std::move(items)}; }
Value make_object() { return {Kind::object}; }

Value make_strings(const std::vector<std::string>& texts) {
  Value list = make_array();
  for (const std::string& text : texts) list.items.push_back(make_string(text));
  return list;
}

Value& add(Value& object, std::string_view key, Value value) {
  value.key = key;
  return object.items.emplace_back(std::move(value));
}

std::string to_json(const Value& value) {
  std::string text;
  write_inline(value, text, std::string::npos);
  return text;
}

std::string to_indented_json(const Value& value) {
  std::string text;
  write_indented(value, text, 0);
  return text + '\n';
}

std::string json_string(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }))
    return std::string(1, '"').append(text).append(1, '"');
  if (find_invalid_utf8(text) != std::string_view::npos) return json_string(printable(text));
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(text.empty() ? "" : text.data(),
                                                            static_cast<rapidjson::SizeType>(text.size()));
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace tracegold
