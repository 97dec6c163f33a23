#include "input/formats/sqlite/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/findings/interruption.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/io/held_size.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold::format::sqlite {
namespace {

// Offsets in the header (sqlite.org/fileformat.html).
constexpr size_t kPageSizeAt = 16;
constexpr size_t kJournalModesAt = 18;
constexpr size_t kChangesAt = 24;
constexpr size_t kPagesAt = 28;
constexpr size_t kPagesValidForAt = 92;

constexpr std::uint64_t kSmallestRowBytes = 4;
// SQLite takes about 8 steps for each definition. Nsight Systems has up to 200, and rocprofv3 has 20 for each process.
constexpr int kMostStepsForDefinitions = 400'000;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

void refuse_if_cut(std::string_view header, std::uint64_t size) {
  constexpr std::uint64_t kLargestPage = 65'536;  // which is written as 1
  const std::uint64_t page = big_endian(header.substr(kPageSizeAt, 2));
  const std::uint64_t stated = big_endian(header.substr(kPagesAt, 4)) * (page == 1 ? kLargestPage : page);
  if (stated <= size || header.substr(kChangesAt, 4) != header.substr(kPagesValidForAt, 4)) return;
  throw Stop(Rule::file_malformed, {fmt::format("byte {}", size)},
             fmt::format("The database is cut short: its header says that it has {}.", counted(stated, "byte")));
}

// Empty unless the file is large and stored as it is.
std::string header_in_place(const Source& source) {
  std::string header(kHeaderBytes, '\0');
  const bool is_read = !source.bytes && std::ifstream(source.path, std::ios::binary).read(header.data(), kHeaderBytes);
  return is_read && header.starts_with(kMagic) ? header : "";
}

// An immutable file needs no lock, and no journal is looked for.
std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char byte : std::filesystem::absolute(path).string())
    uri += byte == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  return uri + "?immutable=1";
}

std::string identifier(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

std::string list_of(const std::vector<std::string>& columns) {
  std::vector<std::string> quoted;
  std::ranges::transform(columns, std::back_inserter(quoted), identifier);
  return join(quoted, ",");
}

std::string place_of_table(std::string_view name) { return "table " + in_quotes(name); }

std::string_view text_in(sqlite3_stmt* statement, int column) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return text == nullptr ? "" : std::string_view(text, static_cast<size_t>(sqlite3_column_bytes(statement, column)));
}

std::string readable(std::string_view text) {
  return find_invalid_utf8(text) == std::string_view::npos ? std::string(text) : printable(text);
}

Value cell_in(sqlite3_stmt* statement, int column, int type) {
  if (type == SQLITE_INTEGER) return make_number(fmt::format_int(sqlite3_column_int64(statement, column)).c_str());
  if (type == SQLITE_TEXT) return make_string(readable(text_in(statement, column)));
  if (type == SQLITE_FLOAT) {
    const double real = sqlite3_column_double(statement, column);
    if (std::isinf(real)) return make_string(real < 0 ? "-Infinity" : "Infinity");
    return make_number(to_string(shortest_decimal(real)));
  }
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return bytes_value({bytes, static_cast<size_t>(sqlite3_column_bytes(statement, column))});
}

Value row_in(sqlite3_stmt* statement, const std::vector<std::string>& columns) {
  Value row = make_object();
  row.items.reserve(columns.size());
  int column = 0;
  for (const std::string& name : columns) {
    if (const int type = sqlite3_column_type(statement, column); type != SQLITE_NULL)
      add(row, name, cell_in(statement, column, type));
    ++column;
  }
  return row;
}

}  // namespace

std::optional<std::int64_t> integer_in(const Value& cell) {
  const std::string_view text = cell.text;
  std::int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = cell.kind == Kind::number && problem == std::errc{} && end == text.data() + text.size();
  return is_whole ? std::optional(number) : std::nullopt;
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const Source& source) : limits_(source.limits) {
  open(source);
  sqlite3* connection = connection_.get();
  sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA,
                            SQLITE_DBCONFIG_DQS_DML})
    sqlite3_db_config(connection, feature, 0, nullptr);
  sqlite3_drop_modules(connection, nullptr);
  sqlite3_limit(connection, SQLITE_LIMIT_LENGTH,
                static_cast<int>(std::min<std::uint64_t>(limits_.document_bytes, std::numeric_limits<int>::max())));
  sqlite3_progress_handler(
      connection, kMostStepsForDefinitions, [](void*) { return 1; }, nullptr);
  step(prepare("PRAGMA cell_size_check = ON", "").get(), "");
  read_definitions();
  sqlite3_progress_handler(connection, 0, nullptr, nullptr);
}

void Database::open(const Source& source) {
  const std::string header = header_in_place(source);
  if (header.empty()) image_ = read_all(source);
  size_ = header.empty() ? image_.size() : std::filesystem::file_size(source.path);
  refuse_if_cut(header.empty() ? image_ : header, size_);
  sqlite3* opened = nullptr;
  int status = sqlite3_open_v2(header.empty() ? ":memory:" : uri_of(source.path).c_str(), &opened,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (status == SQLITE_OK && header.empty()) {
    image_.replace(kJournalModesAt, 2, "\1\1");  // a database in memory cannot have a write-ahead log
    const auto size = static_cast<sqlite3_int64>(size_);
    status = sqlite3_deserialize(opened, "main", reinterpret_cast<unsigned char*>(image_.data()), size, size,
                                 SQLITE_DESERIALIZE_READONLY);
  }
  if (status != SQLITE_OK)
    throw Stop(Rule::input_unreadable, {}, fmt::format("The database cannot be opened: {}.", sqlite3_errstr(status)));
}

void Database::read_definitions() {
  constexpr int kColumnName = 1;
  constexpr int kColumnHidden = 6;
  constexpr int kComputedWhenRead = 2;
  const std::string place = "the list of tables";
  const Statement listing = prepare("SELECT type, name, sql FROM sqlite_master", place);
  while (step(listing.get(), place)) {
    const Value& definition = definitions_.items.emplace_back(row_in(listing.get(), {"type", "name", "sql"}));
    const std::string name(text_in(listing.get(), 1));
    // SQLite writes these two words itself, and a virtual table has a third between them.
    if (!lower_case(member(definition, "sql").text).starts_with("create table")) continue;
    Table table{name};
    const Statement columns = prepare(fmt::format("PRAGMA table_xinfo({})", identifier(name)), place);
    while (step(columns.get(), place)) {
      if (sqlite3_column_int(columns.get(), kColumnHidden) != kComputedWhenRead)
        table.columns.emplace_back(text_in(columns.get(), kColumnName));
    }
    if (find_invalid_utf8(name + list_of(table.columns)) != std::string_view::npos)
      throw Stop(Rule::file_malformed, {place}, "The name of a table or a column is not UTF-8.");
    tables_.try_emplace(name, std::move(table));
  }
}

Database::Statement Database::prepare(const std::string& sql, const std::string& place) {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr);
  if (statement == nullptr) step(nullptr, place);
  return Statement(statement);
}

// Without a statement, it reports why there is none.
bool Database::step(sqlite3_stmt* statement, const std::string& place) {
  const int status = statement != nullptr ? sqlite3_step(statement) : sqlite3_errcode(connection_.get());
  if (statement != nullptr && (status == SQLITE_ROW || status == SQLITE_DONE)) return status == SQLITE_ROW;
  if (status == SQLITE_NOMEM) throw std::bad_alloc();
  if (status == SQLITE_TOOBIG) refuse(limits_, &Limits::document_bytes, {place});
  if (status == SQLITE_INTERRUPT) throw Stop(Rule::input_limit, {place}, "The database has too many tables.");
  throw Stop(Rule::file_malformed, {place},
             fmt::format("The database is damaged: {}.", abridge(printable(sqlite3_errmsg(connection_.get())))));
}

void Database::scan(const Table& table, const std::string& columns, const std::function<void(sqlite3_stmt*)>& visit) {
  const std::string place = place_of_table(table.name);
  const Statement rows = prepare(fmt::format("SELECT {} FROM {} NOT INDEXED", columns, identifier(table.name)), place);
  for (std::uint64_t count = 1; step(rows.get(), place); ++count) {
    stop_if_interrupted();
    if (count > limits_.events) refuse(limits_, &Limits::events, {place});
    if (count > size_ / kSmallestRowBytes)
      throw Stop(Rule::file_malformed, {place}, "The database is damaged: the table lists its pages more than once.");
    visit(rows.get());
  }
}

std::vector<std::string> Database::tables() const {
  std::vector<std::string> names;
  names.reserve(tables_.size());
  for (const auto& named : tables_) names.push_back(named.first);
  return names;
}

bool Database::has_column(std::string_view table, std::string_view column) const {
  const auto named = tables_.find(table);
  return named != tables_.end() && std::ranges::count(named->second.columns, column) > 0;
}

void Database::for_each_row(std::string_view table, const std::function<void(Value)>& visit) {
  const auto named = tables_.find(table);
  if (named == tables_.end()) return;
  const std::vector<std::string>& columns = named->second.columns;
  scan(named->second, list_of(columns), [&](sqlite3_stmt* row) { visit(row_in(row, columns)); });
}

void Database::make_addressable(Table& table) {
  if (std::exchange(table.is_addressable, true)) return;
  const std::string sql =
      fmt::format("SELECT {} FROM {} WHERE _rowid_ = ?", list_of(table.columns), identifier(table.name));
  sqlite3_stmt* statement = nullptr;
  if (!contains(lower_case(list_of(table.columns)), "_rowid_"))
    sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr);
  table.by_rowid.reset(statement);
  if (table.by_rowid)
    return scan(table, "_rowid_", [&](sqlite3_stmt* row) { table.rowids.push_back(sqlite3_column_int64(row, 0)); });
  for_each_row(table.name, [&](Value row) {
    for (const Value& cell : row.items) held_cells_ += 1 + cell.text.view().size() / sizeof(Value);
    if (held_cells_ > most_held_values(limits_)) refuse_held_values(limits_, {place_of_table(table.name)});
    table.held.push_back(std::move(row));
  });
}

Value Database::row_at(std::string_view name, size_t position) {
  const auto named = tables_.find(name);
  if (named == tables_.end()) return {};
  Table& table = named->second;
  make_addressable(table);
  if (!table.by_rowid) return table.held.at(position);
  sqlite3_reset(table.by_rowid.get());
  sqlite3_bind_int64(table.by_rowid.get(), 1, table.rowids.at(position));
  if (!step(table.by_rowid.get(), table.name))
    throw Stop(Rule::file_malformed, {place_of_table(name)}, "The database is damaged: its rows are out of order.");
  return row_in(table.by_rowid.get(), table.columns);
}

Value Database::find_row(std::string_view name, std::string_view column, const Value& key) {
  const auto wanted = integer_in(key);
  if (!wanted || !has_column(name, column)) return {};
  Table& table = tables_.find(name)->second;
  const auto [entry, is_new] = table.indexes.try_emplace(std::string(column));
  Index& index = entry->second;
  if (size_t position = 0; is_new) {
    scan(table, identifier(column), [&](sqlite3_stmt* row) {
      if (sqlite3_column_type(row, 0) == SQLITE_INTEGER) index.emplace_back(sqlite3_column_int64(row, 0), position);
      ++position;
    });
    std::ranges::sort(index);
  }
  const auto found = std::ranges::lower_bound(index, std::pair{*wanted, size_t{0}});
  return found != index.end() && found->first == *wanted ? row_at(name, found->second) : Value{};
}

}  // namespace tracegold::format::sqlite
