// All that is asked of a case's outputs: rules, expectations, agreement, pinned faults, and the goldens.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "golden/store/golden_store.hpp"
#include "judge/inspection.hpp"
#include "run/scenario.hpp"

namespace tracegold {

struct Judgement {
  Findings findings;
  std::vector<Inspection> inspections;
  std::vector<Golden> stale;  // what `update` would write; filled in only where it is asked for
  size_t outdated_goldens = 0;
};

enum class Purpose : std::uint8_t {
  check,
  update,
  check_and_draft,  // as check; where only goldens differ, `stale` is filled in too, from the same reading
};

// For a pin of which no rule fired. Its key is the pin's text.
Finding unmet_pin(const Pin& pin);

// Whether there is an error that new goldens would not mend.
bool has_fault_beyond_goldens(Findings findings);

// What `audit` puts in the place of the output with that position in the case.
struct Planted {
  size_t output = 0;
  std::shared_ptr<const Document> document;
  std::optional<Form>* golden = nullptr;  // keeps that output's golden from one planted fault to the next
  std::string text;                       // undecorated, for `line` expectations
};

Judgement judge(const Suite& suite, const Case& test, const Scenario& scenario, Purpose purpose,
                const Planted* planted = nullptr);

// Findings that are about the case itself name its file; the others get it as the place that states what was expected.
void attribute_to_case(Findings& findings, const Suite& suite, const std::string& case_name);

}  // namespace tracegold
