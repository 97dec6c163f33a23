// What was called how often and what it weighs, name by name, in a form that can be set against another such statement.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/findings/finding.hpp"
#include "base/numbers/interval.hpp"
#include "base/numbers/unit.hpp"

namespace tracegold {

// Weights are in seconds, bytes or a count. An entry has only the amounts that are known.
struct Account {
  struct Entry {
    std::optional<Interval> calls;
    std::optional<Interval> self;
    std::optional<Interval> total;      // with its callees
    std::optional<Interval> share;      // as a fraction
    std::optional<Interval> outermost;  // the total without the calls that it makes to itself

    bool required = false;           // a complete account must have it
    std::optional<Interval> weight;  // and so must any other that leaves less than this unlisted
    bool may_be_shortened = false;   // its name, in a summary
    Place place;
    // Only where it is set against a truth: what it weighs under each caller, "" being none, and where it ran.
    std::map<std::string, double> callers;
    std::set<std::string> threads;
  };
  using Amount = std::optional<Interval> Entry::*;

  std::string file;
  std::string subject;        // such as "PyTorch operators"
  bool of_functions = false;  // its names are the functions of stacks, and not operations that were timed one by one
  std::map<std::string, Entry, std::less<>> entries;
  std::optional<Interval> total;
  Place total_place;

  bool is_summary = false;         // it was worked out from a recording, as a viewer's table is
  bool is_complete = false;        // it leaves out no name
  bool names_may_change = false;   // a summary shortens some of its names, or finds names for its addresses
  std::optional<double> unlisted;  // the most self weight that names without an entry can have
  double cut_off = 0;              // the most that an entry can lack, where some rows of one name may be left out

  std::string measure;  // of functions, such as "cpu"; empty where that is not said
  Dimension dimension = Dimension::none;
  bool unit_unknown = false;  // the weights may be a count, a time or bytes
  bool only_shares = false;   // they were computed from shares
  bool is_exact = false;      // every event was counted
  double period = 0;          // what one sample weighs, where that is stated
  double rounding = 0;        // the most by which a sum is off, if each stack's weight was cut to a whole number
};

// Those that are compared, in order.
inline constexpr std::array kAmounts{&Account::Entry::calls, &Account::Entry::self, &Account::Entry::total,
                                     &Account::Entry::share};

// An amount that is not known yet starts at zero.
inline void add_amount(std::optional<Interval>& sum, const std::optional<Interval>& more) {
  if (more) sum = sum.value_or(Interval{}) + *more;
}

}  // namespace tracegold
