// A schema says which rows of a tool's database are events, and what they are. All schemas use the same categories.
#pragma once

#include <fmt/format.h>

#include <initializer_list>

#include "input/formats/sqlite/database.hpp"

namespace tracegold::format::sqlite {

// A row on its way to becoming an event. The cells that are not taken become its arguments.
struct Activity {
  Value cells;
  Value taken = make_object();  // ids and references, which only an exact golden holds

  bool is_event = true;
  std::string name;
  std::string category;
  std::string pid;
  std::string tid;
  std::string process_name;
  std::string track_name;
  Value start;  // in nanoseconds
  Value end;
  bool may_be_instant = false;
  std::string problem;

  // Null where the row lacks it.
  Value take(std::string_view column);
  void set_aside(std::initializer_list<std::string_view> columns);
  void take_times();
  // Takes `column`, which refers to the id of a row of `table`. That row must exist.
  Value follow(Database& database, std::string_view column, std::string_view table);

  // Ids count up in each process, so those of all but the first are moved apart.
  void correlate(std::int64_t id, size_t process);
  void place_on_stream(std::string_view device, std::string_view stream, std::string_view owner);
  // For spans that need not nest with any other.
  void move_to_own_track();
};

// Null for a table that holds no events.
using RowReader = std::function<void(Activity&)>;
using ReaderOfTable = std::function<RowReader(const std::string& table)>;

// Each gives null for another tool's database.
ReaderOfTable nsight_systems_schema(Database& database);
ReaderOfTable rpd_schema(Database& database);
ReaderOfTable rocpd_schema(Database& database);

}  // namespace tracegold::format::sqlite
