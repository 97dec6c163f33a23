// {"each": SQL, "holds": EXPRESSION}
#pragma once

#include "checks/sql/expectation.hpp"
#include "checks/sql/query.hpp"

namespace tracegold {

// These look at no output, and throw BadQuery. `has_run` says whether run_ns() has a value.
void vet_query(const std::string& sql, bool has_run);
void vet_expression(const QueryExpectation& expectation, bool has_run);

struct QueryVerdict {
  Findings findings;
  std::vector<size_t> outputs_read;
};

// A finding names the file of its first row, where that has a place. Throws as Query does.
QueryVerdict check_holds(const QueryExpectation& expectation, const Queried& queried, const QueryBounds& bounds);

}  // namespace tracegold
