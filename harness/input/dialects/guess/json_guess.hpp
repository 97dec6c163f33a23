// Finds the tables in JSON of no known dialect: lists of records, maps of records, lists of numbers, loose figures.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// Adds the tables found anywhere in the profile's JSON, with guessed quantities and views.
void guess_json_tables(Profile& profile);

// The trace's arguments that are plainly times, rates or addresses.
void guess_varying_keys(Profile& profile);

}  // namespace tracegold
