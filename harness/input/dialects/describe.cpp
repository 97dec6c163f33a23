#include "input/dialects/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/dialects/guess/header_guess.hpp"

namespace tracegold {
namespace {

Quantity quantity_of(Role role) {
  switch (role) {
    case Role::name:
    case Role::category:
    case Role::rank:
      return Quantity::none;
    case Role::count:
      return Quantity::count;
    case Role::average:
    case Role::self_average:
    case Role::minimum:
    case Role::maximum:
    case Role::deviation:
      return Quantity::call_time;
    case Role::share:
    case Role::total_share:
    case Role::running_share:
      return Quantity::share;
    default:
      return Quantity::time;
  }
}

}  // namespace

bool is_trace(const Profile& profile) { return profile.trace != nullptr; }

Confidence by_share_of_events(const Profile& profile, const std::function<bool(const Label&)>& typical) {
  // A trace may well have more frames, flows and markers than events that give its profiler away.
  constexpr size_t kMostOthersForEach = 3;
  if (!has_label(profile, typical)) return Confidence::none;
  std::vector<char> is_typical;
  for (const Label& label : profile.trace->labels) is_typical.push_back(typical(label) ? 1 : 0);
  size_t typicals = 0;
  size_t others = 0;
  for (const Event& event : profile.trace->events) {
    if (event.is_occurrence()) ++(is_typical[event.label] != 0 ? typicals : others);
  }
  return others <= typicals * kMostOthersForEach ? Confidence::likely : Confidence::hint;
}

bool has_key(const Profile& profile, std::string_view top_level_key) {
  return profile.document->tree && find(*profile.document->tree, top_level_key) != nullptr;
}

bool has_label(const Profile& profile, const std::function<bool(const Label&)>& wanted) {
  return profile.trace && std::ranges::any_of(profile.trace->labels, wanted);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

TraceRoles blank_roles(const Trace& trace) {
  return {.clock = trace.clock,
          .session = trace.session,
          .labels = std::vector<SpanRole>(trace.labels.size()),
          .device_tracks = std::vector<bool>(trace.tracks.size()),
          .async_tracks = std::vector<bool>(trace.tracks.size())};
}

void set_span_roles(Profile& profile, const std::function<void(const Label&, SpanRole&)>& set) {
  for (size_t i = 0; i < profile.trace->labels.size(); ++i)
    set(profile.trace->labels[i], profile.roles.trace.labels[i]);
}

void vary_keys(Profile& profile, KeyRole role, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    KeyRole& known = profile.roles.keys[std::string(key)];
    known = {std::max(known.shape, role.shape), std::max(known.exact, role.exact)};
  }
}

std::optional<Window> window_of(const Trace& trace, const std::function<bool(const Label&)>& wanted) {
  std::vector<char> is_wanted;
  is_wanted.reserve(trace.labels.size());
  for (const Label& label : trace.labels) is_wanted.push_back(wanted(label) ? 1 : 0);
  std::optional<Window> window;
  for (const Event& event : trace.events) {
    if (is_wanted[event.label] == 0 || !event.timed) continue;
    const Time end = std::max(event.start(), event.end());
    window = window ? Window{std::min(window->begin, event.start()), std::max(window->end, end)}
                    : Window{event.start(), end};
  }
  return window;
}

std::vector<size_t> tables_with(const Profile& profile, std::initializer_list<std::string_view> headers) {
  std::vector<size_t> found;
  for (size_t i = 0; i < profile.roles.tables.size(); ++i) {
    const DescribedTable& table = profile.roles.tables[i];
    const auto has = [&](std::string_view header) { return find_column(table, header).has_value(); };
    if (std::ranges::all_of(headers, has)) found.push_back(i);
  }
  return found;
}

View make_view(Profile& profile, size_t table, std::initializer_list<ColumnRole> roles) {
  const DescribedTable& described = profile.roles.tables[table];
  View view{.table = table, .rows = std::vector<size_t>(described.columns.empty() ? 0 : described.rows.size())};
  std::iota(view.rows.begin(), view.rows.end(), 0);
  for (const ColumnRole& wanted : roles) {
    const auto column = find_column(described, wanted.header);
    if (column) set_role(profile, view, wanted.role, *column, wanted.unit);
  }
  return view;
}

void set_role(Profile& profile, View& view, Role role, size_t column, Unit unit) {
  view.columns[role] = column;
  Column& described = profile.roles.tables[view.table].columns[column];
  set_quantity(described, quantity_of(role), unit);
  if (role == Role::rank) described.varies = true;
}

size_t add_table(Profile& profile, Table table) {
  profile.roles.tables.emplace_back(std::move(table));
  return profile.roles.tables.size() - 1;
}

void set_quantity(Meaning& column, Quantity quantity, Unit unit) {
  column.quantity = quantity;
  column.unit = unit;
  column.truncated = false;
  column.varies = quantity != Quantity::none && quantity != Quantity::count;
}

Example blank_cell_at(const DescribedTable& table, size_t row, size_t column) {
  const Place place = place_of(table, row, column);
  return {place, place.path + " is blank."};
}

void note_blank_cells(Profile& profile, const View& view) {
  const DescribedTable& table = profile.roles.tables[view.table];
  Instances blanks;
  for (const size_t row : view.rows) {
    for (const auto& [role, column] : view.columns) {
      if (quantity_of(role) == Quantity::none || !table.rows[row].cells[column].text.empty()) continue;
      blanks.add([&, at = column] { return blank_cell_at(table, row, at); });
    }
  }
  blanks.report(
      profile.roles.faults, Rule::check_partial, Severity::warning,
      fmt::format("No rule could check {} where this profiler writes a number.", counted(blanks.count(), "blank cell")),
      "Look for a value that was lost when the table was written or edited.");
}

std::optional<Total> figure_at(const DescribedTable& table, size_t row, size_t column) {
  const auto value = reading(table, row, column);
  if (!value) return std::nullopt;
  const Row& at = table.rows[row];
  return Total{*value, at.cells[naming_column(table)].text.str(), at.cells[column].text.str(),
               place_of(table, row, column)};
}

std::optional<Total> total_of(const DescribedFigure& figure) {
  const auto value = reading(figure.cell, figure);
  if (!value) return std::nullopt;
  return Total{*value, figure.label, figure.cell.text.str(), figure.place};
}

std::span<const TextLine> lines_above(const Profile& profile, size_t table) {
  const std::vector<TextLine>& lines = profile.document->text.lines;
  return {std::ranges::lower_bound(lines, table, {}, &TextLine::tables_above),
          std::ranges::upper_bound(lines, table, {}, &TextLine::tables_above)};
}

std::optional<Total> footer_figure(const Profile& profile, size_t table, std::string_view label) {
  const auto below = std::ranges::lower_bound(profile.document->text.lines, table + 1, {}, &TextLine::tables_above);
  for (auto line = below; line != profile.document->text.lines.end() && line->tables_above == table + 1; ++line) {
    const auto parts = split_label(line->text);
    if (!parts || !equal_ignoring_case(parts->label, label)) continue;
    Cell cell = make_cell(std::string(parts->value));
    if (!cell.is_number) cell = make_cell(std::string(parts->value.substr(0, parts->value.find(' '))));
    return total_of(guess_figure({std::string(parts->label), std::move(cell), {in_quotes(parts->label), line->line}}));
  }
  return std::nullopt;
}

std::optional<Total> json_figure(const Value& number, Unit unit, std::string path) {
  const Cell cell = make_cell(number.text);
  if (!cell.is_number) return std::nullopt;
  return Total{
      exactly(cell.value() * size_of(unit)), number.key.str(), number.text.str(), {std::move(path), number.line}};
}

}  // namespace tracegold
