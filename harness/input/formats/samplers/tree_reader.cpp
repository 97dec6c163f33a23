#include "input/formats/samplers/tree_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text/quoting.hpp"

namespace tracegold::format {
namespace {

// The steps come from the value upwards.
bool find_steps_to(const Value& wanted, const Value& from, std::vector<std::string>& steps) {
  if (&from == &wanted) return true;
  for (size_t i = 0; i < from.items.size(); ++i) {
    if (!find_steps_to(wanted, from.items[i], steps)) continue;
    steps.push_back(step_to(from, i));
    return true;
  }
  return false;
}

std::string as_shown(const Value& value) {
  constexpr size_t kLongest = 40;
  return is_container(value.kind) ? std::string(spell(value.kind)) : abridge(to_json(value), kLongest);
}

}  // namespace

std::optional<std::uint64_t> whole_number_in(const Value& value) {
  std::string_view text = value.text;
  if (text.ends_with(".0")) text.remove_suffix(2);
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Place TreeReader::place_of(const Value& value) {
  // Each takes a pass over the tree. Findings show only their first few places, so later ones get just a line.
  constexpr size_t kMostSearches = 50;
  std::vector<std::string> steps;
  if (++searches_ <= kMostSearches) find_steps_to(value, document_.tree.value(), steps);
  std::ranges::reverse(steps);
  return {to_pointer(steps), value.line};
}

void TreeReader::refuse(const Value& value, std::string_view why, Rule rule) {
  searches_ = 0;
  Place place = place_of(value);
  std::string message = fmt::format("{} {}", place.path.empty() ? "The file" : abridge(place.path), why);
  throw Stop(rule, std::move(place), std::move(message));
}

const Value& TreeReader::need(const Value& owner, std::string_view key, Kind kind) {
  const Value* value = find(owner, key);
  if (value == nullptr) refuse(owner, fmt::format("needs {} \"{}\".", spell(kind), key));
  if (value->kind != kind) refuse(*value, fmt::format("must be {}, not {}.", spell(kind), as_shown(*value)));
  return *value;
}

const std::vector<Value>& TreeReader::elements_of(const Value& list) {
  if (list.kind != Kind::array && list.kind != Kind::null)
    refuse(list, fmt::format("must be a list, not {}.", as_shown(list)));
  return list.items;
}

size_t TreeReader::index_in(const Value& index, size_t size, std::string_view noun) {
  const auto number = whole_number_in(index);
  if (number && *number < size) return *number;
  refuse(index, fmt::format("is {}, and there {} {}.", as_shown(index), size == 1 ? "is" : "are", counted(size, noun)),
         Rule::stack_reference);
}

Time TreeReader::time_in(const Value& number, Unit unit) {
  const auto time = parse_time(number.text, unit);
  if (!time) refuse(number, fmt::format("must be a time, not {}.", as_shown(number)));
  return *time;
}

size_t TreeReader::measure_for(std::string_view name, const MeasureKind& kind) {
  const std::vector<CallGraph::Measure>& measures = stacks_.graph().measures;
  const auto known = std::ranges::find_if(measures, [&](const CallGraph::Measure& measure) {
    return measure.name == name && measure.kind.unit == kind.unit;
  });
  return known != measures.end() ? static_cast<size_t>(known - measures.begin())
                                 : stacks_.add_measure(std::string(name), kind);
}

void TreeReader::add_weight(NodeIndex node, size_t measure, const Value& number) {
  if (!stacks_.add_weight(node, measure, number.text, [&] { return place_of(number); }))
    refuse(number, fmt::format("must be a number, not {}.", as_shown(number)));
}

std::optional<Weight> TreeReader::amount_in(const Value& number, size_t measure) {
  const auto amount = parse_weight(number.text);
  if (amount && *amount >= Weight{} && *amount < kImpossibleWeight) return amount;
  if (!amount && !is_non_finite(number.text))
    refuse(number, fmt::format("must be a number, not {}.", as_shown(number)));
  stacks_.note_oddity(measure, number.text.str(), place_of(number));
  return std::nullopt;
}

void TreeReader::note(const Value& owner, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const Value& value = member(owner, key);
    if (value.kind != Kind::null && !is_container(value.kind))
      stacks_.graph().notes.emplace_back(key, value.text.str());
  }
}

void TreeReader::add_event(NewEvent event, std::string path, const Value* arguments) {
  if (arguments != nullptr) {
    flat_.clear();
    flatten(*arguments, flat_);
    event.arguments = flat_.data();
  }
  events_.add(event);
  event_paths_.push_back(std::move(path));
}

void TreeReader::finish(std::string events_path) {
  if (!event_paths_.empty()) {
    Trace& trace = document_.trace.emplace(events_.finish(std::move(events_path), kNanosecond, document_.faults));
    trace.event_paths = std::move(event_paths_);
    if (stacks_.graph().measures.empty()) return;
  }
  if (stacks_.graph().measures.empty()) stacks_.add_measure("samples", kCountOfSamples);
  document_.calls = stacks_.finish();
}

}  // namespace tracegold::format
