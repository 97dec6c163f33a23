// One output of a profiler: what was read, and what it means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/document.hpp"
#include "model/roles.hpp"
#include "model/run_window.hpp"

namespace tracegold {

struct Profile {
  std::string file;
  std::shared_ptr<const Document> document;
  Roles roles;
  // The document's, or that of rows which are declared to be spans. Null where there is neither.
  std::shared_ptr<const Trace> trace;
  // For the rules, where a file of stacks is read as plain text or JSON because its case speaks of rows.
  std::shared_ptr<const Profile> as_stacks;
};

// Of the reading and of the describing.
Findings faults_of(const Profile& profile);

// The reading of a row's cell with that role, if the view has the role and the cell a number.
std::optional<Interval> reading(const Profile& profile, const View& view, size_t row, Role role);
std::string_view row_name(const Profile& profile, const View& view, size_t row);
bool is_pseudo_op(const Profile& profile, const View& view, size_t row);

// As a view of the table says, or else as the table suggests.
size_t naming_column(const Profile& profile, size_t table);

// Over the rows that hold a number.
Interval column_sum(const Profile& profile, const View& view, size_t column);

// The view's total where it states one, else the one that its largest share implies, else the sum of a complete view.
std::optional<Interval> denominator(const Profile& profile, const View& view);

// Whether the view's shares or self times show that rows are left out.
bool is_cut_off(const Profile& profile, const View& view);

}  // namespace tracegold
