// What one output says of a truth's functions. Frames of the runtime or the profiler between them are passed over.
#pragma once

#include <optional>

#include "model/account.hpp"
#include "model/profile.hpp"

namespace tracegold {

struct Claims : Account {
  enum class Form : std::uint8_t {
    stacks,  // or nested spans. An entry's self weight is all in which it is the innermost of the truth's functions.
    calls,   // who calls whom. Its callers are all that can reach it; `direct` has those that call it themselves.
    rows,
  };
  Form form = Form::stacks;
  std::map<std::string, std::set<std::string>> direct;
  std::optional<double> samples_per_weight;  // where the output says how many samples it has
  bool is_sampled = false;                   // by its own account
  bool threads_are_ids = false;              // and not names, which several may share
  size_t longest_stack = 0;
  std::vector<std::string> other_names;
};

// None for an output that has no trace, no stacks and no table of names with weights.
std::optional<Claims> claims_of(const Profile& profile, const std::set<std::string>& functions);

}  // namespace tracegold
