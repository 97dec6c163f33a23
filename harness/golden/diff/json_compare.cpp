#include "golden/diff/json_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/findings/interruption.hpp"
#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "golden/diff/reordering.hpp"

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

// A trace's events are read again for this, so it takes one of each name, and only of the first names.
void add_record_names(const ItemList& list, LongNames& names) {
  constexpr size_t kMostNames = 10'000;
  std::unordered_set<Hash> seen;
  for (size_t i = 0; i < list.prints.identity.size() && seen.size() < kMostNames; ++i) {
    if (seen.insert(list.prints.identity[i]).second) names.add(record_name(list.at(i)));
  }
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
    const auto equal_at = [&](size_t i) { return equal_below(std::to_string(i), expected.at(i), actual.at(i)); };
    const bool keyed =
        !leeway_.keys.empty() && !actual.prints.content.empty() && key_for(leeway_, path_, actual.at(0)) != nullptr;
    if (!keyed && equal_in_place(expected.prints, actual.prints, matched, equal_at)) return;
    if (!keyed && differences_.is_probe()) return add(Rule::diff_value, nullptr, nullptr, "");
    Lists lists{expected, actual};
    const ListWording wording{"record", [&](const Pair& pair) { return describe_move(lists, pair); }};
    for (const Pair& pair :
         keyed ? pair_by_key(expected.prints, actual.prints, matched)
               : pair_without_key(expected.prints, actual.prints, matched, leeway_.listing, wording, differences_)) {
      if (differences_.full()) break;
      if (pair.moved) differences_.add(describe_move(lists, pair));
      compare_pair(lists, pair);
    }
  }

 private:
  struct Lists {
    const ItemList& expected;
    const ItemList& actual;
    bool names_are_known = false;  // to long_names_
  };

  // For two values that stand one step below the present path.
  [[nodiscard]] bool equal_below(std::string step, const Value& expected, const Value& actual) const {
    const ToleranceRule* own = tolerance_at(leeway_, path_);
    Differences probe = Differences::probe();
    Path path = path_;
    path.push_back(std::move(step));
    JsonComparer(leeway_, probe, std::move(path), own != nullptr ? own : tolerance_).compare(expected, actual);
    return !probe.any();
  }

  [[nodiscard]] SideBySide side_by_side(const Value& expected, const Value& actual) const {
    constexpr size_t kMostFields = 24;
    SideBySide picture;
    const auto add_field = [&](std::string_view key) {
      const Value* first = find(expected, key);
      const Value* second = find(actual, key);
      const std::string was = first != nullptr ? to_json(*first) : "";
      const std::string is = second != nullptr ? to_json(*second) : "";
      picture.fields.push_back(contrasted_field(
          key, was, is, first == nullptr || second == nullptr || !equal_below(std::string(key), *first, *second)));
    };
    if (expected.items.size() + actual.items.size() > 2 * kMostFields) return picture;
    for (const Value& item : expected.items) add_field(item.key);
    for (const Value& item : actual.items) {
      if (find(expected, item.key) == nullptr) add_field(item.key);
    }
    return picture;
  }

  [[nodiscard]] std::string key_here() const {
    const auto named =
        std::find_if(path_.rbegin(), path_.rend(), [](const std::string& step) { return !parse_decimal(step); });
    return named == path_.rend() ? "" : *named;
  }

  [[nodiscard]] Unit unit_here() const {
    if (tolerance_ == nullptr || tolerance_->absolute_unit == Unit::none) return Unit::none;
    return unit_of_key(key_here(), leeway_);
  }

  [[nodiscard]] Difference describe(Rule rule, const Value* expected, const Value* actual,
                                    const std::string& what) const {
    constexpr size_t kLongestPointer = 300;
    Difference difference{
        rule,
        {abridge(to_pointer(path_), kLongestPointer), actual != nullptr ? actual->line : actual_line_},
        expected != nullptr ? expected->line : expected_line_};
    difference.message = record_.empty() ? what + "." : fmt::format("In {}: {}.", long_names_.quoted(record_), what);
    difference.message[0] = static_cast<char>(std::toupper(difference.message[0]));
    if (expected != nullptr) difference.expected = to_json(*expected);
    if (actual != nullptr) difference.actual = to_json(*actual);
    difference.key = key_here();
    difference.expected_item = expected_item_;
    return difference;
  }

  void add(Rule rule, const Value* expected, const Value* actual, const std::string& what) {
    differences_.add(differences_.is_probe() ? Difference{} : describe(rule, expected, actual, what));
  }

  void compare_objects(const Value& expected, const Value& actual) {
    for (const Value* object : {&expected, &actual}) {
      for (const Value& item : object->items) long_names_.add(item.key);
    }
    // Most objects keep the order of their keys, and then need no index.
    const bool in_order = std::ranges::equal(expected.items, actual.items, {}, &Value::key, &Value::key);
    std::unordered_map<std::string_view, const Value*> unpaired;  // null once it is paired
    for (size_t i = 0; !in_order && i < actual.items.size(); ++i)
      unpaired.emplace(actual.items[i].key, &actual.items[i]);
    for (size_t i = 0; i < expected.items.size() && !differences_.full(); ++i) {
      const Value& item = expected.items[i];
      path_.push_back(item.key.str());
      actual_line_ = actual.line;
      if (in_order) {
        compare(item, actual.items[i]);
      } else if (const auto other = unpaired.find(item.key); other == unpaired.end()) {
        add(Rule::diff_missing, &item, nullptr,
            fmt::format("the key {} is gone; it was {}", long_names_.quoted(item.key), abridge(to_json(item))));
      } else if (other->second != nullptr) {
        compare(item, *std::exchange(other->second, nullptr));
      }
      path_.pop_back();
    }
    for (const Value& item : actual.items) {
      if (in_order || differences_.full() || std::exchange(unpaired[item.key], nullptr) == nullptr) continue;
      path_.push_back(item.key.str());
      expected_line_ = expected.line;
      add(Rule::diff_extra, nullptr, &item,
          fmt::format("the key {} is new; it is {}", long_names_.quoted(item.key), abridge(to_json(item))));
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

  // A long name is shortened around what tells it from the other names in the lists, so those must be known.
  // Returns whether it read them, which ends the life of items that were fetched before.
  bool learn_names_if_long(Lists& lists, const std::string& name) {
    if (abridge(name) == name || std::exchange(lists.names_are_known, true)) return false;
    add_record_names(lists.expected, long_names_);
    add_record_names(lists.actual, long_names_);
    return true;
  }

  std::string name_at(Lists& lists, const ItemList& list, size_t position) {
    std::string name(record_name(list.at(position)));
    learn_names_if_long(lists, name);
    return name;
  }

  [[nodiscard]] std::string called(const std::string& name) const {
    return name.empty() ? "an item" : long_names_.quoted(name);
  }

  std::string position_in(Lists& lists, const ItemList& list, size_t position) {
    if (position == 0) return "0 (first)";
    const std::string neighbour = name_at(lists, list, position - 1);
    return neighbour.empty() ? std::to_string(position) : fmt::format("{} (after {})", position, called(neighbour));
  }

  Difference describe_move(Lists& lists, const Pair& pair) {
    const std::string was_at = position_in(lists, lists.expected, pair.expected);
    const std::string is_at = position_in(lists, lists.actual, pair.actual);
    const std::string name = name_at(lists, lists.actual, pair.actual);
    path_.push_back(std::to_string(pair.actual));
    Difference move = describe(Rule::diff_moved, &lists.expected.at(pair.expected), &lists.actual.at(pair.actual),
                               fmt::format("{} moved from position {} to {}", called(name), was_at, is_at));
    path_.pop_back();
    move.picture = picture_of_move("record", name, was_at, is_at);
    return move;
  }

  void compare_pair(Lists& lists, const Pair& pair) {
    const Value* first = pair.expected != Pair::kNone ? &lists.expected.at(pair.expected) : nullptr;
    const Value* second = pair.actual != Pair::kNone ? &lists.actual.at(pair.actual) : nullptr;
    const Value& item = second != nullptr ? *second : *first;
    const std::string name(record_name(item));
    if (learn_names_if_long(lists, name)) return compare_pair(lists, pair);
    path_.push_back(std::to_string(second != nullptr ? pair.actual : pair.expected));
    expected_line_ = lists.expected.line;
    actual_line_ = lists.actual.line;
    if (first == nullptr || second == nullptr) {
      add(first == nullptr ? Rule::diff_extra : Rule::diff_missing, first, second,
          fmt::format("{} is {}: {}", called(name), first == nullptr ? "new" : "gone",
                      abridge(to_json(item), kLongestItem)));
    } else {
      const size_t before = differences_.size();
      const std::string outer = name.empty() ? record_ : std::exchange(record_, name);
      const auto outer_item = std::exchange(expected_item_, expected_item_.value_or(pair.expected));
      compare(*first, *second);
      record_ = outer;
      expected_item_ = outer_item;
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
  LongNames long_names_;
  std::string record_;               // the name of the nearest record that has one
  std::uint32_t expected_line_ = 0;  // of the container, for an item that one side lacks
  std::uint32_t actual_line_ = 0;
  std::optional<size_t> expected_item_;  // in the outermost list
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
