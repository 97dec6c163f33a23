// Roles and arithmetic for a table of no known dialect, from its headers.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// Adds a view for each family of columns, and says in the profile's assumptions what was guessed.
// `totals` are figures near the table, one of which may be what its shares divide by.
void guess_views(Profile& profile, size_t table, const std::vector<Total>& totals = {});

// Whether its last row is called "Total" or the like, in its first column or in the one that names the rows.
bool ends_with_total(const DescribedTable& table, size_t naming);

// Groups the figures from `first` on, which stand together, by their family.
void guess_figure_groups(Profile& profile, size_t first);

}  // namespace tracegold
