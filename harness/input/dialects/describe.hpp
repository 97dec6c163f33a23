// The words in which dialects describe traces and tables.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "input/dialects/dialect.hpp"

namespace tracegold {

// An assumption, which a dialect or a case that knows the clock takes back.
constexpr std::string_view kClockNotKnown = "the clock is not known";

constexpr Confidence certain_if(bool shown) { return shown ? Confidence::certain : Confidence::none; }
constexpr Confidence likely_if(bool shown) { return shown ? Confidence::likely : Confidence::none; }
// Likely where a good part of the events have such a label. One or two are only a hint: any profiler may record them.
Confidence by_share_of_events(const Profile& profile, const std::function<bool(const Label&)>& typical);

bool is_trace(const Profile& profile);
bool has_key(const Profile& profile, std::string_view top_level_key);
bool has_label(const Profile& profile, const std::function<bool(const Label&)>& wanted);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

// Every event an ordinary host span.
TraceRoles blank_roles(const Trace& trace);
void set_span_roles(Profile& profile, const std::function<void(const Label&, SpanRole&)>& set);

// Of gprof and of Go, whose tables give only seconds.
constexpr double kUsualSamplesInASecond = 100;

constexpr KeyRole kVarying{.shape = InShape::masked};
constexpr KeyRole kRenumbered{.exact = InExact::renumbered};
constexpr KeyRole kUnsteady{InShape::masked, InExact::masked};
// Adds to what is already known of each key.
void vary_keys(Profile& profile, KeyRole role, std::initializer_list<std::string_view> keys);

// From the first start to the last end of the wanted events.
std::optional<Window> window_of(const Trace& trace, const std::function<bool(const Label&)>& wanted);

// The tables that have all these columns.
std::vector<size_t> tables_with(const Profile& profile, std::initializer_list<std::string_view> headers);

struct ColumnRole {
  Role role;
  std::string_view header;  // or id; passed over where the table lacks it
  Unit unit = Unit::none;
};

// Over all rows of the table, or none where it has no columns, as when it is made of empty records.
View make_view(Profile& profile, size_t table, std::initializer_list<ColumnRole> roles = {});

// Gives a column a role in a view, and the quantity that goes with it.
void set_role(Profile& profile, View& view, Role role, size_t column, Unit unit);
// Returns its index.
size_t add_table(Profile& profile, Table table);
void set_quantity(Meaning& column, Quantity quantity, Unit unit = Unit::none);

Example blank_cell_at(const DescribedTable& table, size_t row, size_t column);
// For a profiler that fills every cell of the view's times, counts and shares: says which rows no rule can check.
void note_blank_cells(Profile& profile, const View& view);

std::optional<Total> figure_at(const DescribedTable& table, size_t row, size_t column);

std::optional<Total> total_of(const DescribedFigure& figure);
// Those between a table and the one before it.
std::span<const TextLine> lines_above(const Profile& profile, size_t table);
// From the line "label: number" below a table.
std::optional<Total> footer_figure(const Profile& profile, size_t table, std::string_view label);

// A JSON number that is not rounded for print.
std::optional<Total> json_figure(const Value& number, Unit unit, std::string path);

}  // namespace tracegold
