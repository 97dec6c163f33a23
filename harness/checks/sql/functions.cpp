// The functions that tracegold adds to SQL.
#include <stdexcept>

#include "base/text/quoting.hpp"
#include "checks/sql/connection.hpp"

namespace tracegold {
namespace {

Datum sql_arg(SqlFunctions& functions, sqlite3_value** given) {
  if (sqlite3_value_type(given[0]) != SQLITE_INTEGER)
    throw std::invalid_argument("arg takes an id and then a key, as in arg(id, 'bytes')");
  const std::int64_t id = sqlite3_value_int64(given[0]);
  const std::string_view key = sql_text(given[1]);
  const QueriedOutput* output = functions.queried->output_with(id);
  std::optional<Datum> value = output != nullptr ? output->argument(id, key) : std::nullopt;
  auto seen = functions.keys_found.find(key);
  if (seen == functions.keys_found.end()) seen = functions.keys_found.emplace(key, false).first;
  seen->second = seen->second || value.has_value();
  return std::move(value).value_or(Datum());
}

Datum sql_run_ns(SqlFunctions& functions, sqlite3_value** /*given*/) {
  const std::optional<Time> run = functions.queried->run();
  return run ? integer_datum(whole_nanoseconds(*run)) : Datum{};
}

Datum sql_regexp(SqlFunctions& functions, sqlite3_value** given) {
  const std::string_view expression = sql_text(given[0]);
  try {
    if (!functions.last_pattern || functions.last_pattern->expression() != expression)
      functions.last_pattern = Pattern(expression);
  } catch (const std::invalid_argument& problem) {
    throw std::invalid_argument(in_quotes(expression) +
                                " is not a regular expression in RE2's syntax: " + problem.what());
  }
  return functions.last_pattern->found_in(sql_text(given[1]));
}

std::optional<Decimal> sql_decimal(sqlite3_value* value) {
  const Value given = value_from_sql(value);
  const bool bearable = given.text.size() <= static_cast<size_t>(kLargestExponent);
  return bearable ? parse_decimal(given.text) : std::nullopt;
}

Datum sql_decimal_cmp(SqlFunctions& /*functions*/, sqlite3_value** given) {
  const auto a = sql_decimal(given[0]);
  const auto b = sql_decimal(given[1]);
  if (!a || !b) return {};
  const int order = compare(*a, *b);
  return order < 0 ? -1 : std::min(order, 1);
}

Datum sql_decimal_sub(SqlFunctions& /*functions*/, sqlite3_value** given) {
  const auto a = sql_decimal(given[0]);
  const auto b = sql_decimal(given[1]);
  if (!a || !b) return {};
  Decimal difference = subtract(*a, *b);
  difference.plain_integer = a->plain_integer && b->plain_integer;
  return decimal_datum(difference);
}

void give_result(sqlite3_context* context, const Datum& result) {
  const auto give = [&]<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::int64_t>) {
      sqlite3_result_int64(context, held);
    } else if constexpr (std::is_same_v<Held, double>) {
      sqlite3_result_double(context, held);
    } else if constexpr (!std::is_same_v<Held, std::monostate>) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast
      sqlite3_result_text64(context, held.empty() ? "" : held.data(), held.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
  };
  std::visit(give, result.held);
}

// NULL in gives NULL out, and no exception passes through SQLite.
template <Datum (*Function)(SqlFunctions&, sqlite3_value**)>
void call_from_sql(sqlite3_context* context, int count, sqlite3_value** given) {
  for (int i = 0; i < count; ++i) {
    if (sqlite3_value_type(given[i]) == SQLITE_NULL) return;
  }
  try {
    give_result(context, Function(*static_cast<SqlFunctions*>(sqlite3_user_data(context)), given));
  } catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
  } catch (const std::exception& problem) {
    sqlite3_result_error(context, problem.what(), -1);
  }
}

}  // namespace

void add_sql_functions(sqlite3* database, SqlFunctions& functions) {
  const auto define = [&](const char* name, int count, void (*function)(sqlite3_context*, int, sqlite3_value**)) {
    require_sqlite(database,
                   sqlite3_create_function(database, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                           &functions, function, nullptr, nullptr));
  };
  define("arg", 2, call_from_sql<sql_arg>);
  define("run_ns", 0, call_from_sql<sql_run_ns>);
  define("regexp", 2, call_from_sql<sql_regexp>);
  define("decimal_cmp", 2, call_from_sql<sql_decimal_cmp>);
  define("decimal_sub", 2, call_from_sql<sql_decimal_sub>);
}

}  // namespace tracegold
