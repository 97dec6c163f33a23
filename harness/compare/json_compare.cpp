#include "compare/json_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <utility>

#include "findings/interruption.hpp"
#include "text/contrast.hpp"
#include "text/quoting.hpp"

namespace tracegold {
namespace {

// What has a tolerance is left out, so that it does not hinder pairing.
Hash content_of(const Value& value, Path& path, const Leeway& leeway) {
  const bool tolerant = !leeway.tolerances.empty();
  if (tolerant && tolerance_at(leeway, path) != nullptr) return 0;
  Hash hash = 0;
  if (value.kind == Kind::number) {
    const auto number = parse_decimal(value.text);
    hash = hash_of(number ? canonical_spelling(*number) : value.text);
  } else if (!is_container(value.kind)) {
    hash = hash_of(value.text);
  }
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Value& item = value.items[i];
    if (tolerant) path.push_back(step_to(value, i));
    const Hash part = content_of(item, path, leeway);
    hash = value.kind == Kind::array ? combine(hash, part) : hash + combine(hash_of(item.key), part);
    if (tolerant) path.pop_back();
  }
  return combine(static_cast<Hash>(value.kind), hash);
}

SideBySide side_by_side(const Value& expected, const Value& actual) {
  constexpr size_t kMostFields = 24;
  SideBySide picture;
  const auto add_field = [&](std::string_view key) {
    const Value* first = find(expected, key);
    const Value* second = find(actual, key);
    Differences probe = Differences::probe();
    if (first != nullptr && second != nullptr) compare_values(*first, *second, {}, probe);
    const std::string was = first != nullptr ? to_json(*first) : "";
    const std::string is = second != nullptr ? to_json(*second) : "";
    picture.fields.push_back({abridge(key), abridge_against(was, is), abridge_against(is, was),
                              first == nullptr || second == nullptr || probe.any()});
  };
  if (expected.items.size() + actual.items.size() > 2 * kMostFields) return picture;
  for (const Value& item : expected.items) add_field(item.key);
  for (const Value& item : actual.items) {
    if (find(expected, item.key) == nullptr) add_field(item.key);
  }
  return picture;
}

std::string neighbour_in(const ItemList& list, size_t position) {
  if (position == 0) return " (first)";
  const std::string name(record_name(list.at(position - 1)));
  return name.empty() ? "" : fmt::format(" (after {})", in_quotes(name));
}

class JsonComparer {
 public:
  JsonComparer(const Leeway& leeway, Differences& differences, Path path = {}, const ToleranceRule* tolerance = nullptr)
      : leeway_(leeway), differences_(differences), path_(std::move(path)), tolerance_(tolerance) {}

  void compare(const Value& expected, const Value& actual) {
    stop_if_interrupted();
    const ToleranceRule* outer = tolerance_;
    if (const ToleranceRule* own = tolerance_at(leeway_, path_)) tolerance_ = own;
    if (expected.kind != actual.kind) {
      add(Rule::diff_type, &expected, &actual,
          fmt::format("{} became {}: {}", spell(expected.kind), spell(actual.kind),
                      spell_change(to_json(expected), to_json(actual), "")));
    } else if (expected.kind == Kind::object) {
      compare_objects(expected, actual);
    } else if (expected.kind == Kind::array) {
      compare_arrays(expected, actual);
    } else if (expected.text != actual.text) {
      // proto3 writes 64-bit integers as strings, and a tolerance may be meant for those.
      const auto gap = expected.kind == Kind::number || tolerance_ != nullptr
                           ? compare_amounts(expected.text, actual.text, tolerance_, unit_here())
                           : "";
      if (gap) add(Rule::diff_value, &expected, &actual, spell_change(to_json(expected), to_json(actual), *gap));
    }
    tolerance_ = outer;
  }

  void compare_items(const ItemList& expected, const ItemList& actual) {
    const Matched matched = leeway_.tolerances.empty() ? Matched::leave_out : Matched::include;
    const auto equal_at = [&](size_t i) {
      Differences probe = Differences::probe();
      Path path = path_;
      path.push_back(std::to_string(i));
      JsonComparer(leeway_, probe, std::move(path), tolerance_).compare(expected.at(i), actual.at(i));
      return !probe.any();
    };
    const bool keyed =
        !leeway_.keys.empty() && !actual.prints.content.empty() && key_for(leeway_, path_, actual.at(0)) != nullptr;
    if (!keyed && equal_in_place(expected.prints, actual.prints, matched, equal_at)) return;
    if (!keyed && differences_.is_probe()) return add(Rule::diff_value, nullptr, nullptr, "");
    for (const Pair& pair : (keyed ? pair_by_key : pair_in_order)(expected.prints, actual.prints, matched)) {
      if (differences_.full()) break;
      compare_pair(expected, actual, pair);
    }
  }

 private:
  [[nodiscard]] std::string key_here() const {
    const auto named =
        std::find_if(path_.rbegin(), path_.rend(), [](const std::string& step) { return !parse_decimal(step); });
    return named == path_.rend() ? "" : *named;
  }

  [[nodiscard]] Unit unit_here() const {
    if (tolerance_ == nullptr || tolerance_->absolute_unit == Unit::none) return Unit::none;
    const std::string key = key_here();
    return key == "ts" || key == "dur" ? leeway_.trace_unit : unit_in_name(key);
  }

  void add(Rule rule, const Value* expected, const Value* actual, const std::string& what) {
    if (differences_.is_probe()) return differences_.add({});
    Difference difference{rule,
                          {abridge(to_pointer(path_), 300), actual != nullptr ? actual->line : actual_line_},
                          expected != nullptr ? expected->line : expected_line_};
    difference.message = record_.empty() ? what + "." : fmt::format("In {}: {}.", in_quotes(record_), what);
    difference.message[0] = static_cast<char>(std::toupper(difference.message[0]));
    if (expected != nullptr) difference.expected = to_json(*expected);
    if (actual != nullptr) difference.actual = to_json(*actual);
    difference.key = key_here();
    differences_.add(std::move(difference));
  }

  void compare_objects(const Value& expected, const Value& actual) {
    std::unordered_map<std::string_view, const Value*> unpaired;
    for (const Value& item : actual.items) unpaired.emplace(item.key, &item);
    for (const Value& item : expected.items) {
      if (differences_.full()) return;
      path_.push_back(item.key.str());
      actual_line_ = actual.line;
      if (const auto other = unpaired.extract(item.key)) {
        compare(item, *other.mapped());
      } else if (find(actual, item.key) == nullptr) {
        add(Rule::diff_missing, &item, nullptr,
            fmt::format("the key {} is gone; it was {}", in_quotes(item.key), abridge(to_json(item))));
      }
      path_.pop_back();
    }
    for (const Value& item : actual.items) {
      if (differences_.full() || unpaired.erase(item.key) == 0) continue;
      path_.push_back(item.key.str());
      expected_line_ = expected.line;
      add(Rule::diff_extra, nullptr, &item,
          fmt::format("the key {} is new; it is {}", in_quotes(item.key), abridge(to_json(item))));
      path_.pop_back();
    }
  }

  ItemList list_of(const Value& array, const KeyRule* key) {
    ItemList list{.at = [&array](size_t i) -> const Value& { return array.items[i]; }, .line = array.line};
    for (size_t i = 0; i < array.items.size(); ++i) {
      path_.push_back(std::to_string(i));
      add_fingerprints(list.prints, array.items[i], path_, leeway_, key);
      path_.pop_back();
    }
    return list;
  }

  void compare_arrays(const Value& expected, const Value& actual) {
    const KeyRule* key = actual.items.empty() ? nullptr : key_for(leeway_, path_, actual.items[0]);
    compare_items(list_of(expected, key), list_of(actual, key));
  }

  void compare_pair(const ItemList& expected, const ItemList& actual, const Pair& pair) {
    // Before the items are fetched, since a list holds only one at a time.
    const std::string was_at = pair.moved ? neighbour_in(expected, pair.expected) : "";
    const std::string is_at = pair.moved ? neighbour_in(actual, pair.actual) : "";
    const Value* first = pair.expected != Pair::kNone ? &expected.at(pair.expected) : nullptr;
    const Value* second = pair.actual != Pair::kNone ? &actual.at(pair.actual) : nullptr;
    const Value& item = second != nullptr ? *second : *first;
    const std::string name(record_name(item));
    const std::string called = name.empty() ? "an item" : in_quotes(name);
    path_.push_back(std::to_string(second != nullptr ? pair.actual : pair.expected));
    expected_line_ = expected.line;
    actual_line_ = actual.line;
    if (first == nullptr || second == nullptr) {
      add(first == nullptr ? Rule::diff_extra : Rule::diff_missing, first, second,
          fmt::format("{} is {}: {}", called, first == nullptr ? "new" : "gone", abridge(to_json(item), 200)));
    } else {
      if (pair.moved)
        add(Rule::diff_moved, first, second,
            fmt::format("{} moved from position {}{} to {}{}", called, pair.expected, was_at, pair.actual, is_at));
      const size_t before = differences_.size();
      const std::string outer = name.empty() ? record_ : std::exchange(record_, name);
      compare(*first, *second);
      record_ = outer;
      if (differences_.lacks_picture(before) && first->kind == Kind::object && second->kind == Kind::object) {
        differences_.illustrate(before, side_by_side(fields_of(*first), fields_of(*second)));
      }
    }
    path_.pop_back();
  }

  const Leeway& leeway_;
  Differences& differences_;
  Path path_;
  const ToleranceRule* tolerance_;
  std::string record_;               // the name of the nearest record that has one
  std::uint32_t expected_line_ = 0;  // of the container, for an item that one side lacks
  std::uint32_t actual_line_ = 0;
};

}  // namespace

void add_fingerprints(Fingerprints& prints, const Value& item, Path& path, const Leeway& leeway, const KeyRule* key) {
  stop_if_interrupted();
  prints.content.push_back(content_of(item, path, leeway));
  Hash identity = record_name(item).empty() ? 0 : hash_of(record_name(item));
  if (key != nullptr) {
    identity = 0;
    for (const std::string& field : key->fields)
      identity = combine(identity, content_of(member(fields_of(item), field), path, {}));
    // A tolerance on the whole record leaves nothing else to tell it from the others.
    prints.content.back() = combine(prints.content.back(), identity);
  }
  prints.identity.push_back(identity);
}

void compare_values(const Value& expected, const Value& actual, const Leeway& leeway, Differences& differences) {
  JsonComparer(leeway, differences).compare(expected, actual);
}

void compare_lists(const ItemList& expected, const ItemList& actual, Path path, const Leeway& leeway,
                   Differences& differences) {
  const ToleranceRule* tolerance = tolerance_at(leeway, path);
  JsonComparer(leeway, differences, std::move(path), tolerance != nullptr ? tolerance : tolerance_at(leeway, {}))
      .compare_items(expected, actual);
}

}  // namespace tracegold
