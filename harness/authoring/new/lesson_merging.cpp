#include "authoring/new/lesson_merging.hpp"

#include <algorithm>

#include "case/case.hpp"

namespace tracegold {
namespace {

const Lesson::Key* key_of_lesson(const Lesson& lesson, const std::string& name) {
  const auto found = std::ranges::find(lesson.keys, name, &Lesson::Key::name);
  return found == lesson.keys.end() ? nullptr : &*found;
}

GoldenKind golden_of_lesson(const Lesson& lesson) {
  const Lesson::Key* golden = key_of_lesson(lesson, "golden");
  if (golden == nullptr || golden->value.text == "exact") return GoldenKind::exact;
  return golden->value.text == "shape" ? GoldenKind::shape : GoldenKind::none;
}

bool lists_item(const Lesson::Key* key, const Value& item) {
  return key != nullptr && std::ranges::count(key->value.items, to_json(item), to_json) > 0;
}

void add_allowances(Lesson& merged, const Lesson& other) {
  for (const Lesson::Key& key : other.keys) {
    if (key.name != "mask" && key.name != "mask_text" && key.name != "ignore") continue;
    auto own = std::ranges::find(merged.keys, key.name, &Lesson::Key::name);
    if (own == merged.keys.end()) own = merged.keys.insert(own, key);
    for (const Value& item : key.value.items) {
      if (!lists_item(&*own, item)) own->value.items.push_back(item);
    }
  }
}

void keep_shared_demands(Lesson& merged, const Lesson& other) {
  const auto is_demand = [](const Lesson::Key& key) { return key.name == "keep" || key.name == "expect"; };
  for (Lesson::Key& key : merged.keys) {
    if (!is_demand(key)) continue;
    std::erase_if(key.value.items,
                  [&](const Value& item) { return !lists_item(key_of_lesson(other, key.name), item); });
  }
  std::erase_if(merged.keys, [&](const Lesson::Key& key) { return is_demand(key) && key.value.items.empty(); });
}

}  // namespace

Lesson merge_lessons(const std::vector<Lesson>& of_files) {
  if (of_files.size() == 1) return of_files[0];
  Lesson merged = *std::ranges::max_element(of_files, {}, golden_of_lesson);  // the loosest
  for (const Lesson& other : of_files) {
    if (golden_of_lesson(other) != golden_of_lesson(merged)) continue;
    add_allowances(merged, other);
    keep_shared_demands(merged, other);
  }
  return merged;
}

}  // namespace tracegold
