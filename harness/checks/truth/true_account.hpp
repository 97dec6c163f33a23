// A truth as an account, by one of its measures.
#pragma once

#include "model/account.hpp"
#include "model/truth.hpp"

namespace tracegold {

struct TrueAccount : Account {
  struct Traits {
    bool has_any_caller = false;
    bool is_recursive = false;
    bool has_callees = false;
    bool is_counted = true;
    size_t depth = 0;      // of its longest stack
    double own_calls = 0;  // that it made to itself
    double asleep = 0;     // of its own weight
    double least = 0;      // what its total would be on an idle machine
  };
  Basis basis = Basis::wall;
  std::map<std::string, Traits, std::less<>> traits;  // for each entry
};

// Without the functions that stand on a stack of more than `depth` frames, unless that is zero.
TrueAccount account_of_truth(const Truth& truth, Basis basis, size_t depth);

}  // namespace tracegold
