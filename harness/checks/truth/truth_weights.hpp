// Whether an output gives a truth's functions their weights, allowing a sampler its chance and a tracer its overhead.
#pragma once

#include "checks/truth/claims.hpp"
#include "checks/truth/true_account.hpp"

namespace tracegold {

// One function's weight, in the truth and as claimed.
struct Weighed {
  std::string name;
  double truth = 0;
  double claimed = 0;
};

struct Weighing {
  std::vector<Weighed> wrong;  // the worst first
  bool by_shares = false;      // these are parts of one, and not seconds or bytes
  std::optional<Weighed> wrong_total;
  double true_total = 0;  // of the functions that the output has
  double claimed_total = 0;
  double samples = 0;    // in those; zero where every call or byte was measured
  double deviation = 0;  // the largest, as a part of the total
};

// `counts_calls` is for an output that sees every call. `only_leaves` leaves out the functions that call others.
Weighing weigh(const TrueAccount& truth, const Claims& claims, bool counts_calls, bool only_leaves);

// Whether chance cannot explain that a function of this true weight has none.
bool must_show(double weight, const Weighing& weighing);

}  // namespace tracegold
