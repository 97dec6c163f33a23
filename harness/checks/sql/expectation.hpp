// What a case file says in SQL.
#pragma once

#include <cstdint>
#include <string>

namespace tracegold {

// The query has rows, and the expression is true of each.
struct QueryExpectation {
  std::string each;
  std::string holds;
  std::uint32_t line = 0;
  bool needs_run = false;  // it calls run_ns()
};

// A query whose result is a golden.
struct GoldenQuery {
  std::string name;
  std::string sql;
  std::uint32_t line = 0;
};

}  // namespace tracegold
