#include "checks/sql/query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <mutex>

#include "base/text/strings.hpp"
#include "checks/sql/connection.hpp"
#include "checks/sql/tables.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kOnlySelect = "A query is one SELECT. It cannot write, attach a file or change a setting.";

std::mutex one_query_at_a_time;

Time thread_time() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return kSecond * now.tv_sec + kNanosecond * now.tv_nsec;
}

// These reach outside the outputs: into libraries, memory, chance or the present time.
bool is_barred_function(std::string_view name) {
  static const Pattern barred(
      "(?i)load_extension|fts3_tokenizer|random(blob)?|current_\\w+|date|time|datetime|timediff|julianday|strftime|"
      "unixepoch");
  return barred.matches_all_of(name);
}

}  // namespace

struct Query::State {
  struct ColumnOrigin {
    std::string table;  // empty for a column that is computed
    std::string column;
  };

  State(const Queried& asked, const QueryBounds& given) : queried(asked), bounds(given), functions{&asked} {}

  void open();
  SqlStatement prepare_guarded(const std::string& sql, const char** rest);
  void prepare(const std::string& sql);
  int authorize(int action, std::string_view first, std::string_view second);
  void stop_if_due() const;

  // Turns what ends SQLite's work into the finding that says why.
  template <class Work>
  void within_bounds(const Work& work) {
    try {
      work();
    } catch (const std::bad_alloc&) {
      refuse(bounds.limits, &Limits::query_bytes, {});
    } catch (const BadQuery&) {
      stop_if_due();
      throw;
    }
  }
  [[nodiscard]] bool is_interrupted() const { return bounds.interrupted != nullptr && bounds.interrupted(); }
  [[nodiscard]] bool is_overdue() const { return deadline && thread_time() > *deadline; }

  const std::lock_guard<std::mutex> turn{one_query_at_a_time};
  const Queried& queried;
  QueryBounds bounds;
  SqlFunctions functions;
  SqlDatabase database;
  SqlStatement statement;

  bool guarded = false;  // the SQL at hand is the user's
  std::string refusal;
  std::optional<Time> deadline;

  std::string text;
  std::vector<std::string> columns;
  std::vector<ColumnOrigin> origins;
  ColumnsRead read;
  std::set<std::string> called;
  std::vector<size_t> outputs_read;
};

void Query::State::open() {
  constexpr int kStepsBetweenLooks = 2000;
  constexpr int kLongestText = 256 << 20;
  sqlite3_hard_heap_limit64(static_cast<sqlite3_int64>(bounds.limits.query_bytes));
  sqlite3_soft_heap_limit64(static_cast<sqlite3_int64>(bounds.limits.query_bytes));
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(":memory:", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database.reset(opened);
  require_sqlite(opened, status);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kLongestText);
  // Or a misspelt "column" would be text, which is never NULL and is above every number.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  // A large sort would spill into a temporary file. SQLite sets up json_each with what looks like a write.
  execute_own(opened,
              "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF; SELECT 1 FROM json_each(1), json_tree(1)");
  create_query_tables(opened);
  add_sql_functions(opened, functions);
  const auto ask = [](void* state, int action, const char* first, const char* second, const char*, const char*) {
    return static_cast<State*>(state)->authorize(action, first != nullptr ? first : "",
                                                 second != nullptr ? second : "");
  };
  sqlite3_set_authorizer(opened, ask, this);
  const auto is_due = [](void* state) {
    return static_cast<State*>(state)->is_interrupted() || static_cast<State*>(state)->is_overdue() ? 1 : 0;
  };
  sqlite3_progress_handler(opened, kStepsBetweenLooks, is_due, this);
}

int Query::State::authorize(int action, std::string_view first, std::string_view second) {
  if (!guarded || action == SQLITE_SELECT || action == SQLITE_RECURSIVE) return SQLITE_OK;
  if (action == SQLITE_READ) {
    read[lower_case(first)].emplace(second);
    return SQLITE_OK;
  }
  if (action == SQLITE_FUNCTION && !is_barred_function(second)) {
    called.insert(lower_case(second));
    return SQLITE_OK;
  }
  refusal = action == SQLITE_FUNCTION ? fmt::format("A query reads only the outputs, so it cannot call {}.", second)
                                      : std::string(kOnlySelect);
  return SQLITE_DENY;
}

void Query::State::stop_if_due() const {
  if (is_interrupted()) throw Stop(Rule::input_interrupted, {}, "Interrupted during a query.");
  if (is_overdue()) refuse(bounds.limits, &Limits::query_seconds, {});
}

SqlStatement Query::State::prepare_guarded(const std::string& sql, const char** rest) {
  sqlite3_stmt* prepared = nullptr;
  guarded = true;
  const int status = sqlite3_prepare_v2(database.get(), sql.c_str(), -1, &prepared, rest);
  guarded = false;
  if (status == SQLITE_NOMEM) throw std::bad_alloc();
  if (status != SQLITE_OK) throw refusal.empty() ? explain_bad_sql(database.get(), sql) : BadQuery(refusal);
  return SqlStatement(prepared);
}

void Query::State::prepare(const std::string& sql) {
  const char* rest = nullptr;
  statement = prepare_guarded(sql, &rest);
  sqlite3_stmt* prepared = statement.get();
  if (prepared == nullptr) throw BadQuery("The query is empty.");
  if (sqlite3_stmt_readonly(prepared) == 0 || sqlite3_column_count(prepared) == 0 ||
      sqlite3_stmt_isexplain(prepared) != 0)
    throw BadQuery(std::string(kOnlySelect));
  if (prepare_guarded(rest, nullptr)) throw BadQuery("A query is one SELECT, but another follows the semicolon.");
  if (sqlite3_bind_parameter_count(prepared) > 0) throw BadQuery("The query has a parameter, which nothing fills in.");
  text.assign(sql.c_str(), rest);
  if (text.ends_with(';')) text.pop_back();

  const auto or_empty = [](const char* name) { return std::string(name != nullptr ? name : ""); };
  for (int i = 0; i < sqlite3_column_count(prepared); ++i) {
    columns.push_back(or_empty(sqlite3_column_name(prepared, i)));
    origins.push_back(
        {or_empty(sqlite3_column_table_name(prepared, i)), or_empty(sqlite3_column_origin_name(prepared, i))});
  }
  // The authorizer is not told of the columns that these joins compare.
  static const Pattern implicit_join(R"((?i)\b(?:using|natural)\b)");
  if (!implicit_join.found_in(text)) return;
  for (const QueryTable* table : tables_named_in(text))
    read[std::string(table->name)].insert(table->columns.begin(), table->columns.end());
}

Query::Query(const std::string& sql, const Queried& queried, const QueryBounds& bounds)
    : state_(std::make_unique<State>(queried, bounds)) {
  state_->within_bounds([&] {
    state_->open();
    state_->prepare(sql);
  });
}

Query::~Query() = default;

const std::string& Query::text() const { return state_->text; }
const std::vector<std::string>& Query::columns() const { return state_->columns; }
bool Query::calls(const std::string& function) const { return state_->called.contains(function); }
const std::vector<size_t>& Query::outputs_read() const { return state_->outputs_read; }

void Query::run(const std::function<bool(bool)>& wanted, const std::function<void(AnswerRow)>& take) {
  State& state = *state_;
  sqlite3* database = state.database.get();
  state.within_bounds([&] {
    state.outputs_read = fill_query_tables(database, state.queried, state.read, [&] { state.stop_if_due(); });
    index_query_tables(database, state.read, state.text);
    state.statement = state.prepare_guarded(state.text, nullptr);
    sqlite3_stmt* statement = state.statement.get();
    const int width = sqlite3_column_count(statement);
    state.deadline = thread_time() + kSecond * static_cast<std::int64_t>(state.bounds.limits.query_seconds);
    state.guarded = true;
    int status = SQLITE_ROW;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      const bool last = sqlite3_column_type(statement, width - 1) == SQLITE_INTEGER &&
                        sqlite3_column_int64(statement, width - 1) != 0;
      if (!wanted(last)) continue;
      AnswerRow row;
      row.reserve(static_cast<size_t>(width));
      for (int i = 0; i < width; ++i) row.push_back(value_from_sql(sqlite3_column_value(statement, i)));
      take(std::move(row));
    }
    state.guarded = false;
    if (status == SQLITE_NOMEM) throw std::bad_alloc();
    if (status != SQLITE_DONE)
      throw BadQuery(state.refusal.empty() ? fmt::format("The query failed: {}.", sqlite3_errmsg(database))
                                           : state.refusal);
    state.deadline.reset();
  });
}

std::vector<std::int64_t> Query::ids_in(const AnswerRow& row) const {
  std::vector<std::int64_t> ids;
  std::string table;
  std::vector<std::string> conditions;
  std::vector<Datum> values;
  for (size_t i = 0; i < row.size(); ++i) {
    const State::ColumnOrigin& origin = state_->origins[i];
    if (holds_ids(origin.column) && origin.column != "parent" && row[i].kind == Kind::number) {
      const Datum id = value_datum(row[i]);
      if (const auto* integer = std::get_if<std::int64_t>(&id.held)) ids.push_back(*integer);
    }
    if (table.empty()) table = origin.table;
    if (table.empty() || origin.table != table) continue;
    conditions.push_back(origin.column + " IS ?");
    values.push_back(value_datum(row[i]));
  }
  const auto known = std::ranges::find(query_tables(), table, &QueryTable::name);
  if (!ids.empty() || known == query_tables().end() || known->columns[1] != "id") return ids;
  state_->within_bounds([&] {
    const SqlStatement alike = prepare_own(
        state_->database.get(), fmt::format("SELECT id FROM {} WHERE {} LIMIT 2", table, join(conditions, " AND ")));
    for (size_t i = 0; i < values.size(); ++i) bind_datum(alike.get(), static_cast<int>(i + 1), values[i]);
    while (sqlite3_step(alike.get()) == SQLITE_ROW) ids.push_back(sqlite3_column_int64(alike.get(), 0));
  });
  if (ids.size() > 1) ids.clear();
  return ids;
}

std::vector<std::string> Query::missing_keys() const {
  std::vector<std::string> keys;
  for (const auto& entry : state_->functions.keys_found) {
    if (!entry.second) keys.push_back(entry.first);
  }
  return keys;
}

Answer answer_to(const std::string& sql, const Queried& queried, const QueryBounds& bounds) {
  Query query(sql, queried, bounds);
  if (query.calls("run_ns") && !queried.run())
    throw BadQuery("run_ns() is the length of the run, but nothing was run.");
  Answer answer{query.columns()};
  std::uint64_t bytes = 0;
  query.run([](bool) { return true; },
            [&](AnswerRow row) {
              for (const Value& value : row) bytes += sizeof(Value) + value.text.size();
              if (bytes > bounds.limits.query_bytes) refuse(bounds.limits, &Limits::query_bytes, {});
              answer.rows.push_back(std::move(row));
            });
  answer.outputs_read = query.outputs_read();
  return answer;
}

}  // namespace tracegold
