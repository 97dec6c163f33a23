// Roles and arithmetic for a table of no known dialect, from its headers.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// Adds a view for each family of columns, and says in the profile's assumptions what was guessed.
// `totals` are figures near the table, one of which may be what its shares divide by.
void guess_views(Profile& profile, size_t table, const std::vector<Figure>& totals = {});

// Makes one-row tables of the lines "label: number", so that the rules on numbers see them.
void add_labelled_figures(Profile& profile);

}  // namespace tracegold
