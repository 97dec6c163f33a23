// What the shares of a table are of.
#pragma once

#include "model/profile.hpp"

namespace tracegold {

// A view's shares may be of another column than its time, such as the calls. They then leave it, for a view of their
// own.
std::optional<View> part_with_foreign_shares(const Profile& profile, View& view);

// Columns such as %usr, %sys and %idle, which divide each row's whole between them.
std::optional<View> view_of_parts(const Profile& profile, size_t table);

}  // namespace tracegold
