// Roles and arithmetic for a table of no known dialect, from its headers.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// Adds a view for each family of columns, and says in the profile's assumptions what was guessed.
// `totals` are figures near the table, one of which may be what its shares divide by.
void guess_views(Profile& profile, size_t table, const std::vector<Figure>& totals = {});

// Adds the tables found anywhere in the profile's JSON, with guessed quantities and views.
void guess_json_tables(Profile& profile);

// Makes one-row tables of the lines "label: number", so that the rules on numbers see them.
void add_labelled_figures(Profile& profile);

std::string_view describe(Role role);

}  // namespace tracegold
