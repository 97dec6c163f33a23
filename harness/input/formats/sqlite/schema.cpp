#include "input/formats/sqlite/schema.hpp"

#include <algorithm>

#include "base/text/quoting.hpp"

namespace tracegold::format::sqlite {

Value Activity::take(std::string_view column) {
  Value* cell = find(cells, column);
  if (cell == nullptr) return {};
  taken.items.push_back(std::move(*cell));
  cells.items.erase(cells.items.begin() + (cell - cells.items.data()));
  return taken.items.back();
}

void Activity::set_aside(std::initializer_list<std::string_view> columns) {
  for (const std::string_view column : columns) take(column);
}

void Activity::take_times() {
  start = take("start");
  end = take("end");
}

Value Activity::follow(Database& database, std::string_view column, std::string_view table) {
  const Value id = take(column);
  Value row = database.find_row(table, "id", id);
  if (row.kind == Kind::null && problem.empty()) {
    problem = fmt::format("{} is {}, which is no id in {}.", in_quotes(column), abridge(to_json(id)), in_quotes(table));
  }
  return row;
}

void Activity::correlate(std::int64_t id, size_t process) {
  constexpr Int128 kIdsOfOneProcess = 10'000'000'000;  // above 32 bits, and leaves the id readable
  take("correlation");
  add(cells, "correlation", make_number(fmt::to_string(id + (id > 0 ? kIdsOfOneProcess * process : 0))));
}

void Activity::place_on_stream(std::string_view device, std::string_view stream, std::string_view owner) {
  process_name = fmt::format("GPU {}", device);
  pid = owner.empty() ? process_name : fmt::format("{} of {}", process_name, owner);
  tid = stream;
  track_name = fmt::format("stream {}", stream);
}

void Activity::move_to_own_track() {
  tid += " " + category;
  track_name += (track_name.empty() ? "" : " ") + category;
}

}  // namespace tracegold::format::sqlite
