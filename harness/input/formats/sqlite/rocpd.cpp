// The rocpd database of rocprofv3. The names of one process's tables end in its UUID, and a merged file has several
// such sets. Version 4 moved times, owners and categories into tables of their own.
#include <algorithm>

#include "base/text/strings.hpp"
#include "input/formats/sqlite/schema.hpp"
#include "input/json/json.hpp"

namespace tracegold::format::sqlite {
namespace {

class RocpdSession {
 public:
  RocpdSession(Database& database, std::string suffix, size_t number, bool is_alone)
      : database_(&database), suffix_(std::move(suffix)), number_(number), is_alone_(is_alone) {}

  void read_region(Activity& row) const {
    const Value event = read_event(row);
    row.name = name_of(row);
    place_on_thread(row, owner_of(row));
    const bool has_categories = database_->has_table(table("info_category"));
    const std::string kind = lower_case(has_categories ? look_up("info_category", member(event, "category_id"), "name")
                                                       : look_up("string", member(event, "category_id"), "string"));
    if (contains(kind, "marker")) {
      // roctxRangeStart and roctxRangeStop need not nest.
      row.category =
          contains(row.name, "ProcessRange") || contains(row.name, "RangeSt") ? "user_range" : "user_annotation";
      if (const std::string message = message_of(event); !message.empty()) row.name = message;
    } else if (kind.starts_with("hip_runtime") || kind == "rocm_hip_api") {
      row.category = "hip_runtime";
    } else {
      row.category = kind.starts_with("hsa_") || kind == "rocm_hsa_api" ? "hsa_driver" : kind;
    }
    if (row.category == kind || row.category == "user_range") row.move_to_own_track();
  }

  void read_dispatch(Activity& row) const {
    read_event(row);
    const Value symbol = row.follow(*database_, "kernel_id", table("info_kernel_symbol"));
    row.name = member(symbol, member(symbol, "display_name").text.empty() ? "kernel_name" : "display_name").text;
    row.category = "kernel";
    const Value owner = owner_of(row);
    place_on_device(row, owner, member(owner, "agent_id"));
    // Streams share queues, and all are stream 0 to a program that does not use HIP.
    row.tid += fmt::format(" in queue {}", member(owner, "queue_id").text.view());
  }

  void read_copy(Activity& row) const {
    read_event(row);
    row.name = name_of(row);
    row.category = "gpu_memcpy";
    if (Value* size = find(row.cells, "size"); size != nullptr && find(row.cells, "bytes") == nullptr)
      size->key = "bytes";
    const Value from = row.take("src_agent_id");
    const Value to = row.take("dst_agent_id");
    place_on_device(row, owner_of(row), look_up("info_agent", to, "type") == "GPU" ? to : from);
    row.move_to_own_track();
  }

  void read_allocation(Activity& row) const {
    read_event(row);
    row.name = row.take("type").text;
    row.category = "allocation";
    row.take("name_id");
    place_on_thread(row, owner_of(row));
    row.move_to_own_track();
  }

 private:
  [[nodiscard]] std::string table(std::string_view name) const { return fmt::format("rocpd_{}{}", name, suffix_); }

  [[nodiscard]] std::string look_up(std::string_view name, const Value& id, std::string_view column) const {
    return member(database_->find_row(table(name), "id", id), column).text.str();
  }

  // What a row of an "info" table stands for, or else its id.
  [[nodiscard]] std::string resolve(std::string_view name, const Value& id, std::string_view column) const {
    const std::string found = look_up(name, id, column);
    return found.empty() ? id.text.str() : found;
  }

  std::string name_of(Activity& row) const {
    return member(row.follow(*database_, "name_id", table("string")), "string").text.str();
  }

  static std::string message_of(const Value& event) {
    std::string message;
    Findings not_json;
    attempt(not_json, "", [&] {
      message = member(read_json(memory_source(member(event, "extdata").text.str(), "")).root, "message").text;
    });
    return message;
  }

  // A call shares its stack_id with its work. The correlation_id is the user's own.
  Value read_event(Activity& row) const {
    row.take_times();
    if (find(row.cells, "start_id") != nullptr) {
      row.start = member(row.follow(*database_, "start_id", table("timestamp")), "value");
      row.end = member(row.follow(*database_, "end_id", table("timestamp")), "value");
    }
    row.set_aside(
        {"id", "guid", "nid", "dispatch_id", "region_name_id", "extdata", "address", "src_address", "dst_address"});
    Value event = find(row.cells, "event_id") != nullptr ? row.follow(*database_, "event_id", table("event")) : Value{};
    if (const auto id = integer_in(member(event, "stack_id"))) row.correlate(*id, number_);
    return event;
  }

  Value owner_of(Activity& row) const {
    if (find(row.cells, "track_id") != nullptr) return row.follow(*database_, "track_id", table("track"));
    row.set_aside({"pid", "tid", "agent_id", "queue_id", "stream_id"});
    return row.taken;
  }

  void place_on_thread(Activity& row, const Value& owner) const {
    row.pid = resolve("info_process", member(owner, "pid"), "pid");
    row.tid = resolve("info_thread", member(owner, "tid"), "tid");
    if (!is_alone_) row.pid += fmt::format(" ({})", number_ + 1);  // those of two machines may be equal
  }

  void place_on_device(Activity& row, const Value& owner, const Value& agent) const {
    place_on_thread(row, owner);
    const std::string process = is_alone_ ? "" : row.pid;
    row.place_on_stream(resolve("info_agent", agent, "type_index"), member(owner, "stream_id").text, process);
  }

  Database* database_;
  std::string suffix_;
  size_t number_;
  bool is_alone_;
};

}  // namespace

ReaderOfTable rocpd_schema(Database& database) {
  constexpr std::string_view kTypical = "rocpd_info_process";
  std::vector<std::string> suffixes;
  for (const std::string& table : database.tables()) {
    if (table.starts_with(kTypical)) suffixes.push_back(table.substr(kTypical.size()));
  }
  if (suffixes.empty()) return nullptr;
  std::map<std::string, RowReader> readers;
  for (size_t i = 0; i < suffixes.size(); ++i) {
    const RocpdSession session(database, suffixes[i], i, suffixes.size() == 1);
    readers["rocpd_region" + suffixes[i]] = std::bind_front(&RocpdSession::read_region, session);
    readers["rocpd_kernel_dispatch" + suffixes[i]] = std::bind_front(&RocpdSession::read_dispatch, session);
    readers["rocpd_memory_copy" + suffixes[i]] = std::bind_front(&RocpdSession::read_copy, session);
    readers["rocpd_memory_allocate" + suffixes[i]] = std::bind_front(&RocpdSession::read_allocation, session);
  }
  return [readers = std::move(readers)](const std::string& table) {
    const auto reader = readers.find(table);
    return reader != readers.end() ? reader->second : nullptr;
  };
}

}  // namespace tracegold::format::sqlite
