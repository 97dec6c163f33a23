#include "checks/sql/queried.hpp"

#include <algorithm>

namespace tracegold {

QueriedOutput::QueriedOutput(const Profile& profile, std::int64_t first_id) : profile_(&profile) {
  const Document& document = *profile.document;
  if (document.tree) list_json(*document.tree, 0, 0);
  size_t cells = 0;
  for (const DescribedTable& table : profile.roles.tables) cells += table.rows.size() * table.columns.size();
  const std::array counts{profile.trace ? profile.trace->events.size() : 0,
                          document.calls ? document.calls->nodes.size() : 0,
                          cells,
                          profile.roles.figures.size(),
                          document.text.lines.size(),
                          json_.size()};
  first_ids_[0] = first_id;
  for (size_t i = 0; i < counts.size(); ++i) first_ids_[i + 1] = first_ids_[i] + static_cast<std::int64_t>(counts[i]);
  if (!profile.trace) return;

  std::optional<Time> earliest;
  for (const Event& event : profile.trace->events) {
    if (event.timed && (!earliest || event.start() < *earliest)) earliest = event.start();
  }
  start_ = earliest.value_or(Time{});
  halves_by_end_ = profile.trace->halves;
  std::ranges::sort(halves_by_end_, {}, &Link::to);
}

void QueriedOutput::list_json(const Value& value, std::uint32_t parent, std::uint32_t position) {
  const auto own = static_cast<std::uint32_t>(json_.size());
  json_.push_back({&value, parent, position});
  for (std::uint32_t i = 0; i < value.items.size(); ++i) list_json(value.items[i], own, i);
}

std::string QueriedOutput::json_path(size_t node) const {
  std::vector<std::string> steps;
  for (; node != 0; node = json_[node].parent)
    steps.push_back(step_to(*json_[json_[node].parent].value, json_[node].position));
  std::ranges::reverse(steps);
  return to_pointer(steps);
}

std::int64_t QueriedOutput::id_of(Thing thing, size_t index) const {
  return first_ids_[static_cast<size_t>(thing)] + static_cast<std::int64_t>(index);
}

std::pair<Thing, size_t> QueriedOutput::thing_with(std::int64_t id) const {
  const auto thing = static_cast<Thing>(std::ranges::upper_bound(first_ids_, id) - first_ids_.begin() - 1);
  return {thing, static_cast<size_t>(id - id_of(thing, 0))};
}

Place QueriedOutput::place_of_id(std::int64_t id) const {
  auto [thing, index] = thing_with(id);
  const Document& document = *profile_->document;
  if (thing == Thing::event) return place_of(*profile_->trace, static_cast<EventIndex>(index));
  if (thing == Thing::stack) return {"", document.calls->nodes[index].line};
  if (thing == Thing::figure) return profile_->roles.figures[index].place;
  if (thing == Thing::line) return {"", document.text.lines[index].line};
  if (thing == Thing::json) return {json_path(index), json_[index].value->line};
  for (const DescribedTable& table : profile_->roles.tables) {
    const size_t width = table.columns.size();
    if (index < table.rows.size() * width) return place_of(table, index / width, index % width);
    index -= table.rows.size() * width;
  }
  return {};
}

EventIndex QueriedOutput::owner_of(EventIndex event) const {
  const Event& half = profile_->trace->events[event];
  if (!half.is_end() || !half.paired) return event;
  return std::ranges::lower_bound(halves_by_end_, event, {}, &Link::to)->from;
}

const QueriedOutput::ArgumentColumn& QueriedOutput::column_for(std::string_view key) const {
  if (const auto known = argument_columns_.find(key); known != argument_columns_.end()) return known->second;
  ArgumentColumn column;
  profile_->trace->arguments.for_each_value(
      key, [&](EventIndex event, ArgumentStore::Code code) { column.emplace_back(owner_of(event), code); });
  if (!halves_by_end_.empty()) std::ranges::stable_sort(column, {}, &ArgumentColumn::value_type::first);
  return argument_columns_.emplace(key, std::move(column)).first->second;
}

std::optional<Datum> QueriedOutput::argument(std::int64_t id, std::string_view key) const {
  const auto [thing, index] = thing_with(id);
  if (thing == Thing::json) {
    const Value& container = *json_[index].value;
    const Value* found = container.kind == Kind::array ? follow(container, child_path("", key)) : find(container, key);
    return found != nullptr ? std::optional(value_datum(*found)) : std::nullopt;
  }
  if (thing != Thing::event) return std::nullopt;
  // Where both halves of a span have the key, the later one counts, as in viewers.
  const ArgumentColumn& column = column_for(key);
  const auto after = std::ranges::upper_bound(column, index, {}, &ArgumentColumn::value_type::first);
  if (after == column.begin() || std::prev(after)->first != index) return std::nullopt;
  const ArgumentStore::Code code = std::prev(after)->second;
  if (const auto integer = ArgumentStore::integer_of(code)) return *integer;
  return value_datum(profile_->trace->arguments.value_of(code));
}

Queried::Queried(const std::vector<const Profile*>& profiles, std::optional<Time> run) : run_(run) {
  // From 1, so that a parent's id is true in SQL.
  for (const Profile* profile : profiles)
    outputs_.emplace_back(*profile, outputs_.empty() ? 1 : outputs_.back().end_id());
}

const QueriedOutput* Queried::output_with(std::int64_t id) const {
  const auto found = std::ranges::upper_bound(outputs_, id, {}, &QueriedOutput::end_id);
  return id < 1 || found == outputs_.end() ? nullptr : &*found;
}

}  // namespace tracegold
