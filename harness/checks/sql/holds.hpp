// {"each": SQL, "holds": EXPRESSION}
#pragma once

#include "checks/sql/expectation.hpp"
#include "checks/sql/query.hpp"

namespace tracegold {

// These look at no output, and throw BadQuery. `has_run` says whether run_ns() has a value.
// They return whether it is called.
bool vet_query(const std::string& sql, bool has_run);
bool vet_expression(const QueryExpectation& expectation, bool has_run);

struct QueryVerdict {
  Findings findings;
  std::vector<size_t> outputs_read;
};

// Without a run, only rows that are false whatever its length fail.
// A finding names the file of its first row, where that has a place. Throws as Query does.
QueryVerdict check_holds(const QueryExpectation& expectation, const Queried& queried, const QueryBounds& bounds);

}  // namespace tracegold
