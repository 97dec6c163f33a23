// The databases of GPU tools. Every row of every table is a record, and none is held: the tables of events come first,
// as trace events, and the rest follow as metadata.
#include <algorithm>
#include <mutex>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/trace_builder.hpp"
#include "input/formats/format.hpp"
#include "input/formats/sqlite/schema.hpp"

namespace tracegold::format::sqlite {
namespace {

constexpr std::string_view kEventsPath = "/traceEvents";

struct Entry {
  Activity activity;
  NewEvent event{.kind = EventKind::metadata, .written_kind = 'M'};  // without its texts
};

class Rows {
 public:
  explicit Rows(const Source& source) : limits_(source.limits), database_(source) {
    for (const auto schema : {nsight_systems_schema, rpd_schema, rocpd_schema}) {
      if (!schema_) schema_ = schema(database_);
    }
    if (!schema_) {
      throw Stop(Rule::input_unsupported, {},
                 "The file is an SQLite database, but not one of Nsight Systems, rocmProfileData or rocprofv3. "
                 "Export it as trace events, JSON, CSV or a table.");
    }
    for (const std::string& table : database_.tables()) parts_.push_back({table, schema_(table)});
    std::stable_partition(parts_.begin(), parts_.end(), [](const Part& part) { return part.read != nullptr; });
  }

  [[nodiscard]] const Value& definitions() const { return database_.definitions(); }

  // Such as samples and counters.
  [[nodiscard]] bool has_other_readings() const {
    return std::ranges::any_of(parts_, [&](const Part& part) {
      return !part.read && part.rows > 0 && part.table != "DIAGNOSTIC_EVENT" && !contains(part.table, "_info_") &&
             (database_.has_column(part.table, "start") || database_.has_column(part.table, "timestamp"));
    });
  }

  // `visit` also gets the table, and the row's position in it.
  void for_each(const std::function<void(Entry&, const std::string&, size_t)>& visit) {
    const std::scoped_lock lock(mutex_);
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    for (Part& part : parts_) {
      part.first = count;
      database_.for_each_row(part.table, [&](Value row) {
        Entry entry = entry_of(part, std::move(row));
        // One stored text can stand in any number of rows.
        bytes += size_of(entry.activity);
        if (bytes > limits_.trace_bytes) refuse(limits_, &Limits::trace_bytes, {});
        if (count >= limits_.events) refuse(limits_, &Limits::events, {});
        visit(entry, part.table, count++ - part.first);
      });
      part.rows = count - part.first;
    }
  }

  // After for_each.
  Value record_at(std::uint64_t index) {
    const std::scoped_lock lock(mutex_);
    const Part& part = *(std::ranges::upper_bound(parts_, index, {}, &Part::first) - 1);
    Entry entry = entry_of(part, database_.row_at(part.table, index - part.first));
    return record_of(entry, part.table);
  }

  // Takes the cells out of `entry`.
  static Value record_of(Entry& entry, const std::string& table) {
    Activity& row = entry.activity;
    Value record = make_object();
    add(record, "ph", make_string({&entry.event.written_kind, 1}));
    add(record, "name", make_string(row.name));
    if (entry.event.start) {
      add(record, "cat", make_string(row.category));
      add(record, "pid", make_string(row.pid));
      add(record, "tid", make_string(row.tid));
      add(record, "ts", make_number(spell_in(*entry.event.start, Unit::us)));
      if (entry.event.duration) add(record, "dur", make_number(spell_in(*entry.event.duration, Unit::us)));
      add(record, "table", make_string(table));
    }
    if (!row.taken.items.empty()) add(record, "row", std::move(row.taken));
    add(record, "args", std::move(row.cells));
    return record;
  }

 private:
  struct Part {
    std::string table;
    RowReader read;
    std::uint64_t first = 0;  // among all records
    std::uint64_t rows = 0;
  };

  static size_t size_of(const Activity& row) {
    size_t bytes = row.name.size() + row.category.size() + row.process_name.size() + row.track_name.size();
    for (const Value* cells : {&row.cells, &row.taken}) {
      for (const Value& cell : cells->items) bytes += cell.key.view().size() + cell.text.view().size();
    }
    return bytes;
  }

  static Entry entry_of(const Part& part, Value cells) {
    Entry entry{{.cells = std::move(cells), .is_event = part.read != nullptr}};
    Activity& row = entry.activity;
    if (part.read) part.read(row);
    if (row.is_event) set_times(entry);
    if (!entry.event.start) row.name = part.table;
    return entry;
  }

  static void set_times(Entry& entry) {
    Activity& row = entry.activity;
    const auto start = integer_in(row.start);
    const auto end = integer_in(row.end);
    if (!start || (!end && (row.end.kind != Kind::null || !row.may_be_instant))) {
      row.problem = fmt::format("The {} is {}, not a whole number of nanoseconds.", start ? "end" : "start",
                                abridge(to_json(start ? row.end : row.start)));
      return;
    }
    entry.event = {.kind = end ? EventKind::span : EventKind::instant, .written_kind = end ? 'X' : 'i'};
    entry.event.start = kNanosecond * *start;
    if (end) entry.event.duration = kNanosecond * *end - kNanosecond * *start;
    std::erase_if(row.taken.items,
                  [](const Value& cell) { return (cell.key == "start" || cell.key == "end") && integer_in(cell); });
  }

  Limits limits_;
  Database database_;
  ReaderOfTable schema_;
  std::vector<Part> parts_;
  std::recursive_mutex mutex_;
};

class TraceOfRows {
 public:
  explicit TraceOfRows(const ReadOptions& options) : builder_(Unit::us, options.only_arguments) {}

  void add(const Entry& entry, const std::string& table, size_t position) {
    const Activity& row = entry.activity;
    if (!row.problem.empty()) {
      malformed_.add([&] {
        return Example{{fmt::format("{}/{}", kEventsPath, builder_.size())},
                       fmt::format("Row {} of {}: {}", position + 1, in_quotes(table), row.problem)};
      });
    }
    NewEvent event = entry.event;
    event.name = row.name;
    if (!event.start) return builder_.add(event);
    flat_.clear();
    flatten(row.cells, flat_);
    event.category = row.category;
    event.pid = row.pid;
    event.tid = row.tid;
    event.arguments = flat_.data();
    builder_.add(event);
    if (!row.track_name.empty()) builder_.name_track(row.pid, row.tid, row.track_name);
    if (!row.process_name.empty()) builder_.name_process(row.pid, row.process_name);
  }

  Trace finish(Findings& faults) {
    malformed_.report(faults, Rule::trace_malformed, Severity::error,
                      fmt::format("The database has {}.", counted(malformed_.count(), "malformed row")));
    return builder_.finish(std::string(kEventsPath), kNanosecond, faults);
  }

 private:
  TraceBuilder builder_;
  std::vector<FlatValue> flat_;
  Instances malformed_;
};

void send_record(Entry& entry, const std::string& table, std::uint64_t index, const EventSink& sink) {
  const Value record = Rows::record_of(entry, table);
  std::vector<FlatValue> flat;
  flatten(record, flat);
  sink({flat[0], index, 0, kEventsPath});
}

Records records_of(const std::shared_ptr<Rows>& rows) {
  const auto replay = [rows](const EventSink& sink) {
    std::uint64_t index = 0;
    rows->for_each([&](Entry& entry, const std::string& table, size_t) { send_record(entry, table, index++, sink); });
  };
  return {std::string(kEventsPath), {}, replay, [rows](std::uint64_t index, std::uint32_t) {
            return rows->record_at(index);
          }};
}

// SQLite keeps the latest rows in a file beside the database until its writer closes it.
void note_unread_log(const Source& source, Findings& faults) {
  std::error_code absent;
  const std::string log = source.path.string() + "-wal";
  if (source.path.empty() || std::filesystem::file_size(log, absent) == 0 || absent) return;
  faults.push_back(warning(Rule::check_partial, {},
                           "The -wal file beside the database was not read, and may hold further rows.\nClose the "
                           "database, or run PRAGMA wal_checkpoint(TRUNCATE) on it."));
}

Confidence recognise(const Opening& opening) {
  return opening.head.starts_with(kMagic) ? Confidence::certain : Confidence::none;
}

Document read(const Source& source, const ReadOptions& options) {
  if (head_of(source).size() < kHeaderBytes)
    throw Stop(Rule::file_malformed, {}, "The file is an SQLite database that is cut short within its header.");
  const auto rows = std::make_shared<Rows>(source);
  TraceOfRows trace(options);
  std::uint64_t index = 0;
  rows->for_each([&](Entry& entry, const std::string& table, size_t position) {
    if (options.typed) trace.add(entry, table, position);
    if (options.records) send_record(entry, table, index++, options.records);
  });
  Value tree = make_object();
  add(tree, "sqlite_schema", rows->definitions());
  add(tree, "traceEvents", make_array());
  Document document{.binary = true, .tree = std::move(tree), .records = records_of(rows)};
  note_unread_log(source, document.faults);
  if (options.typed) {
    document.trace = trace.finish(document.faults);
    document.trace->has_unread_records = rows->has_other_readings();
  }
  return document;
}

}  // namespace

Format entry() { return {.name = "sqlite", .recognise = recognise, .read = read}; }

}  // namespace tracegold::format::sqlite
