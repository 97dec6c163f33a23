// Runs one SELECT on the outputs, in a database in memory that holds only the columns that it reads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks/sql/queried.hpp"
#include "model/limits.hpp"

namespace tracegold {

// The fault is the query's. The message has the cause, the place in the SQL and a suggestion.
class BadQuery : public std::runtime_error {
 public:
  struct UnknownColumn {
    std::string name;
    std::string pointer;  // lines that point into the SQL, each after a line break
  };

  explicit BadQuery(const std::string& message, std::optional<UnknownColumn> column = std::nullopt)
      : std::runtime_error(message), column_(std::move(column)) {}

  // Where that is the cause, for a caller who knows better which columns there are.
  [[nodiscard]] const std::optional<UnknownColumn>& unknown_column() const { return column_; }

 private:
  std::optional<UnknownColumn> column_;
};

struct QueryBounds {
  Limits limits;
  bool (*interrupted)() = nullptr;
};

// NULL, numbers and text.
using AnswerRow = std::vector<Value>;

// Only one exists at a time, and another thread's waits: SQLite's limit on memory is one for the whole process.
class Query {
 public:
  // Reads no output yet. Throws BadQuery.
  Query(const std::string& sql, const Queried& queried, const QueryBounds& bounds);
  ~Query();

  // Without a closing semicolon, so that it can stand inside another.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<std::string>& columns() const;
  [[nodiscard]] bool calls(const std::string& function) const;

  // Once. A row is made only if `wanted` holds of the truth of its last column. Throws BadQuery, and Stop at a limit.
  void run(const std::function<bool(bool)>& wanted, const std::function<void(AnswerRow)>& take);

  // These are for after the run.
  // The ids in the row, or else that of the only row of a table which has these values.
  [[nodiscard]] std::vector<std::int64_t> ids_in(const AnswerRow& row) const;
  // The positions of the outputs that had a row in a table which it reads.
  [[nodiscard]] const std::vector<size_t>& outputs_read() const;
  // Those that arg() was asked for and never found.
  [[nodiscard]] std::vector<std::string> missing_keys() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Answer {
  std::vector<std::string> columns;
  std::vector<AnswerRow> rows;
  std::vector<size_t> outputs_read;
};

// Throws as Query does.
Answer answer_to(const std::string& sql, const Queried& queried, const QueryBounds& bounds);

}  // namespace tracegold
