// One output of a profiler: what was read, and what it means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/roles.hpp"
#include "model/trace.hpp"
#include "model/value.hpp"

namespace tracegold {

struct Profile {
  std::string file;
  std::optional<Value> json;  // for a trace, with an empty event array
  std::optional<Trace> trace;
  Text text;        // a dialect adds the tables that it finds in JSON
  Findings faults;  // malformed parts that did not stop the reading

  std::string dialect;
  std::vector<std::string> assumptions;
  std::vector<std::string> pseudo_ops{"IDLE"};
  bool writes_bare_nan = false;  // on purpose, where a statistic is undefined
  TraceRoles trace_roles;
  std::vector<View> views;
  ShapeRoles shape_roles;
};

// The reading of a row's cell with that role, if the view has the role and the cell a number.
std::optional<Interval> reading(const Profile& profile, const View& view, size_t row, Role role);
const std::string& row_name(const Profile& profile, const View& view, size_t row);
bool is_pseudo_op(const Profile& profile, const View& view, size_t row);

// As a view of the table says, or else as the table suggests.
size_t naming_column(const Profile& profile, size_t table);

// Over the rows that hold a number.
Interval column_sum(const Profile& profile, const View& view, size_t column);

// The view's total where it states one, else the one that its largest share implies, else the sum of a complete view.
std::optional<Interval> denominator(const Profile& profile, const View& view);

// Whether the view's shares or self times show that rows are left out.
bool is_cut_off(const Profile& profile, const View& view);

// The clocks, read around a scenario.
struct RunWindow {
  Window system;
  Window steady;
};

inline Time elapsed(const RunWindow& run) { return run.steady.end - run.steady.begin; }

}  // namespace tracegold
