// Under scripted clocks every time repeats, but ids, addresses and races still do not. This takes those out of a
// document without losing which events share an id, so that all the rest can be compared exactly.
//
//   "pid": 18100, "ts": 7417.5   ->   "pid": "#1", "ts": 7417.5
//   "pid": 18100, "ts": 7420.6   ->   "pid": "#1", "ts": "+3.1"
//
// A start counts from the one before it, so one more read of the clock changes a few lines and not all later ones.
#pragma once

#include "golden/form/leeway.hpp"
#include "model/profile.hpp"

namespace tracegold {

// Has only a tree, records and text.
Document steadied(const Profile& profile, const Leeway& leeway);

}  // namespace tracegold
