// The parts of a case file that are SQL. It is checked here, before any scenario runs.
#pragma once

#include "case/case.hpp"
#include "case/case_field.hpp"

namespace tracegold {

bool is_query_expectation(const CaseField& field);
QueryExpectation read_query_expectation(const CaseField& field, bool has_run);

// The case's own "expect" and "queries", once its outputs are read.
void read_case_queries(const CaseField& root, Case& parsed);

// In the case's folder under golden/.
std::string golden_name(const GoldenQuery& query);

}  // namespace tracegold
