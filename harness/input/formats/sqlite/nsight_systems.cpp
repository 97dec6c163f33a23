// What `nsys export --type sqlite` writes: a table for each kind of event, which is there only if it has rows.
#include <algorithm>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "input/formats/sqlite/schema.hpp"

namespace tracegold::format::sqlite {
namespace {

class NsightSchema {
 public:
  explicit NsightSchema(Database& database) : database_(database) {
    database.for_each_row("CUPTI_ACTIVITY_KIND_RUNTIME", [&](const Value& call) {
      const auto id = integer_in(member(call, "correlationId"));
      if (!id || *id <= 0) return;
      const Process first{processes_.size(), *id};
      Process& process = processes_.try_emplace(pid_in(member(call, "globalTid")), first).first->second;
      process.first_id = std::min(process.first_id, *id);
    });
  }

  RowReader reader_of(const std::string& table) {
    using Read = void (NsightSchema::*)(Activity&);
    static const std::map<std::string_view, Read> kReaders{
        {"CUPTI_ACTIVITY_KIND_KERNEL", &NsightSchema::read_kernel},
        {"CUPTI_ACTIVITY_KIND_MEMCPY", &NsightSchema::read_copy},
        {"CUPTI_ACTIVITY_KIND_MEMSET", &NsightSchema::read_fill},
        {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", &NsightSchema::read_graph},
        {"CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", &NsightSchema::read_wait},
        {"CUPTI_ACTIVITY_KIND_RUNTIME", &NsightSchema::read_cuda_call},
        {"NVTX_EVENTS", &NsightSchema::read_annotation}};
    if (const auto known = kReaders.find(table); known != kReaders.end())
      return [this, read = known->second](Activity& row) { (this->*read)(row); };
    // The calls of the operating system, cuBLAS, MPI and the like.
    const auto has = [&](std::string_view column) { return database_.has_column(table, column); };
    if (!has("start") || !has("end") || !has("globalTid") || !(has("nameId") || has("textId"))) return nullptr;
    const std::string category = table.ends_with("OVERHEAD") ? "overhead" : lower_case(table);
    return [this, category](Activity& row) { read_library_call(row, category); };
  }

 private:
  // A global id has the thread in its lowest bits, and the process above that.
  static constexpr unsigned kIdBits = 24;
  static constexpr std::uint64_t kIdMask = (1U << kIdBits) - 1;
  // Of ENUM_NSYS_EVENT_TYPE.
  static constexpr std::int64_t kMark = 34;
  static constexpr std::int64_t kPushedRange = 59;
  static constexpr std::int64_t kFreeRange = 60;
  static constexpr std::int64_t kImportedMark = 65;

  struct Process {
    size_t number = 0;
    std::int64_t first_id = 0;
  };

  static std::uint64_t bits_of(const Value& id) { return static_cast<std::uint64_t>(integer_in(id).value_or(0)); }
  static std::uint64_t pid_in(const Value& global_id) { return bits_of(global_id) >> kIdBits & kIdMask; }

  std::string text_of(Activity& row, std::string_view column) {
    return member(row.follow(database_, column, "StringIds"), "value").text.str();
  }

  // Newer exports spell out their enumerations.
  std::string label_of(std::string_view enumeration, const Value& id) {
    const Value row = database_.find_row(enumeration, "id", id);
    return (row.kind == Kind::null ? id : member(row, "label")).text.str();
  }

  void place_on_thread(Activity& row) {
    const Value thread = row.take("globalTid");
    const auto [entry, is_new] = thread_names_.try_emplace(bits_of(thread));
    if (is_new) {
      const Value process = make_number(std::to_string(bits_of(thread) & ~kIdMask));
      const Value name = member(database_.find_row("ThreadNames", "globalTid", thread), "nameId");
      entry->second = {member(database_.find_row("PROCESSES", "globalPid", process), "name").text.str(),
                       member(database_.find_row("StringIds", "id", name), "value").text.str()};
    }
    std::tie(row.process_name, row.track_name) = entry->second;
    row.pid = std::to_string(pid_in(thread));
    row.tid = std::to_string(bits_of(thread) & kIdMask);
    row.take_times();
    row.take("eventClass");
  }

  // Work with a lower id than any call of its process was launched before the recording.
  void correlate(Activity& row, const Value& owner) {
    const auto process = owner.kind == Kind::null ? processes_.begin() : processes_.find(pid_in(owner));
    const auto id = integer_in(row.take("correlationId"));
    if (id && process != processes_.end() && (*id >= process->second.first_id || *id == 0))
      row.correlate(*id, process->second.number);
  }

  void place_on_device(Activity& row, std::string_view category) {
    const Value owner = row.take("globalPid");
    row.category = category;
    row.take_times();
    row.set_aside({"contextId", "greenContextId"});
    row.place_on_stream(row.take("deviceId").text, row.take("streamId").text,
                        processes_.size() == 1 ? "" : std::to_string(pid_in(owner)));
    correlate(row, owner);
  }

  void read_kernel(Activity& row) {
    row.name = text_of(row, find(row.cells, "demangledName") != nullptr ? "demangledName" : "shortName");
    row.set_aside({"shortName", "mangledName", "gridId"});
    place_on_device(row, "kernel");
  }

  void read_copy(Activity& row) {
    row.name = "Memcpy " + label_of("ENUM_CUDA_MEMCPY_OPER", row.take("copyKind"));
    // The driver moves pages of unified memory of its own accord, several at a time.
    const bool is_migration = find(row.cells, "migrationCause") != nullptr;
    place_on_device(row, is_migration ? "gpu_migration" : "gpu_memcpy");
    if (is_migration) row.move_to_own_track();
  }

  void read_fill(Activity& row) {
    row.name = "Memset";
    place_on_device(row, "gpu_memset");
  }

  void read_graph(Activity& row) {
    row.name = "Graph";
    place_on_device(row, "gpu_graph");
  }

  void read_wait(Activity& row) {
    row.name = label_of("ENUM_CUPTI_SYNC_TYPE", row.take("syncType"));
    row.set_aside({"eventId", "eventSyncId"});
    place_on_device(row, "gpu_sync");
    row.move_to_own_track();
  }

  void read_cuda_call(Activity& row) {
    static const Pattern version(R"(_v\d{4,}$)");
    row.name = text_of(row, "nameId");
    version.replace(row.name, "");
    row.category = row.name.starts_with("cuda") ? "cuda_runtime" : "cuda_driver";
    correlate(row, Value(member(row.cells, "globalTid")));
    place_on_thread(row);
    row.take("callchainId");
  }

  void read_annotation(Activity& row) {
    const std::int64_t type = integer_in(member(row.cells, "eventType")).value_or(kPushedRange);
    const bool has_end = find(row.cells, "end") != nullptr;
    // The other rows give names to domains, categories and threads.
    row.is_event = has_end || type == kMark || type == kImportedMark || type == kPushedRange || type == kFreeRange;
    if (!row.is_event) return;
    row.may_be_instant = true;
    row.name = row.take("text").text;
    if (row.name.empty() && find(row.cells, "textId") != nullptr) row.name = text_of(row, "textId");
    // Each domain has a stack of its own.
    const bool nests = !has_end || (type == kPushedRange && bits_of(row.take("domainId")) == 0);
    row.category = nests ? "user_annotation" : "user_range";
    row.set_aside({"eventType", "textId", "domainId", "rangeId", "endGlobalTid", "jsonTextId", "binaryData"});
    place_on_thread(row);
    if (!nests) row.move_to_own_track();
  }

  void read_library_call(Activity& row, const std::string& category) {
    const Value name = row.take(find(row.cells, "nameId") != nullptr ? "nameId" : "textId");
    row.name = member(database_.find_row("StringIds", "id", name), "value").text;
    row.category = category;
    row.may_be_instant = true;
    row.set_aside({"correlationId", "callchainId"});
    place_on_thread(row);
    row.move_to_own_track();
  }

  Database& database_;
  std::map<std::uint64_t, Process> processes_;                                 // that call CUDA
  std::map<std::uint64_t, std::pair<std::string, std::string>> thread_names_;  // after those of their processes
};

}  // namespace

ReaderOfTable nsight_systems_schema(Database& database) {
  static const Pattern typical("^(CUPTI_ACTIVITY_KIND_|NVTX_EVENTS|OSRT_API|TARGET_INFO_|ANALYSIS_DETAILS)");
  if (!database.has_column("StringIds", "value") ||
      std::ranges::none_of(database.tables(), [](const std::string& table) { return typical.found_in(table); }))
    return nullptr;
  return [schema = std::make_shared<NsightSchema>(database)](const std::string& table) {
    return schema->reader_of(table);
  };
}

}  // namespace tracegold::format::sqlite
