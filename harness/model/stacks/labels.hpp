// The samples of a call graph that have certain labels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/stacks/call_graph.hpp"

namespace tracegold {

// In a case, this stands for any value of a label.
constexpr std::string_view kAnyValue = "*";

// The value under that key. Null where there is none.
const std::string* value_of_label(const std::vector<StackLabel>& labels, std::string_view key);

// Whether `labels` have that one. A key may have several values.
bool has_stack_label(const std::vector<StackLabel>& labels, const StackLabel& wanted);

// For a label that no sample has: a line that says which keys, or which values of its key, there are.
std::string hint_at_label(const CallGraph& graph, const StackLabel& wanted);

// Why a graph of calls cannot be asked for labels.
constexpr const char* kOnlyCalls = "This profile has only calls, and no whole stacks to choose among.";

}  // namespace tracegold
