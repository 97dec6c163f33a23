// Where two accounts of one run contradict each other.
#pragma once

#include <string>

#include "checks/rule.hpp"
#include "model/account.hpp"

namespace tracegold {

// How the weights of the earlier account, "there", are set against those of the later one, "here".
struct Terms {
  double scale = 1;          // turns a weight there into one here
  bool by_shares = false;    // the scale is only the ratio of the totals
  double slack = 0;          // relative
  double rounding = 0;       // absolute, as a weight here
  bool are_related = false;  // they are known to be about one thing, even without a name in common
  std::string topic;         // for messages, such as ` of "cpu"`
};

struct Agreement {
  Findings findings;    // errors, placed in the later account
  size_t compared = 0;  // names and totals
  size_t contradictions = 0;
  bool totals_agree = false;
};

Agreement compare_accounts(const Account& there, const Account& here, const Terms& terms);

// Adds the findings at this severity, and counts what was compared for both files.
void record_agreement(const Account& there, const Account& here, const Agreement& agreement, Severity severity,
                      Verdict& verdict);

}  // namespace tracegold
