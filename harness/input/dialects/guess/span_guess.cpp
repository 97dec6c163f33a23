#include "input/dialects/guess/span_guess.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/row_spans.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/header_words.hpp"
#include "input/dialects/guess/view_guess.hpp"

namespace tracegold {
namespace {

constexpr std::array kUnits{Unit::ns, Unit::us, Unit::ms, Unit::s};

// A column that may be the start, the end or the duration of its rows.
struct Candidate {
  size_t column = 0;
  std::string role;    // as SpanColumns has it
  std::string family;  // the other words of its header: "gpu" in gpu_start_ns
  bool timed = false;  // its header or its cells speak of time
  bool vague = false;  // "stop_ms" may as well be how long stopping took
};

const Cell* first_number(const DescribedTable& table, size_t column) {
  const auto row = std::ranges::find_if(
      table.rows, [&](const Row& each) { return each.cells[column].is_number && each.cells[column].value() > 0; });
  return row == table.rows.end() ? nullptr : &row->cells[column];
}

Unit stated_unit(const DescribedTable& table, size_t column) {
  const Cell* cell = first_number(table, column);
  const Unit unit = cell != nullptr ? unit_of(*cell, table.columns[column]) : table.columns[column].unit;
  return dimension(unit) == Dimension::time ? unit : Unit::none;
}

std::optional<Candidate> candidate_of(const DescribedTable& table, size_t index) {
  static const Pattern edge(
      R"(^(?:since |(.*?) ?)\b(start|started|begin|end|ended|finish|finished|stop)(?: unix)?(?: nano)?$)");
  static const Pattern duration_word("(?i)dur|elapsed|exec");
  const Column& column = table.columns[index];
  if (column.quantity != Quantity::moment && !is_duration(column.quantity)) return std::nullopt;
  Words words(column.header);
  words.take_time_unit();
  const bool stamp = words.take(Word::moment);
  const bool timed = words.take(Word::time) || stamp || stated_unit(table, index) != Unit::none;
  const std::string rest = words.rest();
  if (is_duration(column.quantity)) {
    if (!duration_word.found_in(column.header) || (!rest.empty() && rest != "exec")) return std::nullopt;
    return Candidate{index, "time", "", true};
  }
  const auto parts = edge.groups(rest);
  if (!parts || (!timed && !parts->front().empty())) return std::nullopt;
  return Candidate{index, is_one_of(parts->back(), {"start", "started", "begin"}) ? "start" : "end",
                   std::string(parts->front()), timed, parts->back() == "stop" && !stamp};
}

std::optional<size_t> column_named(const DescribedTable& table, const Pattern& header) {
  const auto column =
      std::ranges::find_if(table.columns, [&](const Column& each) { return header.matches_all_of(each.header); });
  return column == table.columns.end() ? std::nullopt : std::optional<size_t>(column - table.columns.begin());
}

Unit nearest_unit(double seconds) {
  return std::ranges::min(kUnits, {}, [&](Unit unit) { return std::abs(std::log(seconds / size_of(unit))); });
}

// How many of the start's units one of the duration's is, by the first row that has all three.
std::optional<double> scale_of_durations(const SpanTable& spans) {
  if (!spans.columns.contains("end") || !spans.columns.contains("time")) return std::nullopt;
  for (const Row& row : spans.table->rows) {
    const auto cell = [&](const char* role) -> const Cell& { return row.cells[spans.columns.at(role)]; };
    if (cell("start").is_number && cell("end").value() > cell("start").value() && cell("time").value() > 0) {
      const double scale = (cell("end").value() - cell("start").value()) / cell("time").value();
      if (std::isnormal(scale)) return scale;
    }
  }
  return std::nullopt;
}

// Returns whether the unit of the starts is known. Otherwise it is the smallest that holds their digits, in which no
// pause looks like another clock.
bool settle_units(SpanTable& spans) {
  const auto stated = [&](const char* role) {
    return spans.columns.contains(role) ? stated_unit(*spans.table, spans.columns.at(role)) : Unit::none;
  };
  const size_t start = spans.columns.at("start");
  const auto scale = scale_of_durations(spans);
  Unit edges = stated("start") != Unit::none ? stated("start") : stated("end");
  Unit durations = stated("time");
  if (edges == Unit::none && durations != Unit::none && scale) edges = nearest_unit(size_of(durations) / *scale);
  const Cell* first_start = first_number(*spans.table, start);
  const Unit as_date = first_start != nullptr ? unit_as_date(first_start->value()) : Unit::none;
  if (edges == Unit::none && as_date == durations) edges = as_date;
  // Whole numbers that are dates in any larger unit are also uptimes in nanoseconds.
  const bool is_known = edges != Unit::none || as_date == Unit::ns;
  const bool has_decimals =
      std::ranges::any_of(spans.table->rows, [&](const Row& row) { return row.cells[start].last_place < 0; });
  if (edges == Unit::none && !has_decimals) edges = Unit::ns;
  if (edges == Unit::none) edges = as_date != Unit::none ? as_date : Unit::us;
  if (durations == Unit::none) durations = scale ? nearest_unit(size_of(edges) * *scale) : edges;
  spans.units = {{"start", edges}, {"end", edges}, {"time", durations}};
  return is_known;
}

struct Found {
  SpanTable spans;
  bool plain = false;
};

std::optional<Found> spans_in(const Profile& profile, size_t index) {
  static const Pattern places(R"((?i).*(?:addr|size|byte|offset|line|file|page|chrom|perm|length|column|token).*)");
  static const Pattern track("(?i)tid|(?:thread|stream|queue)(?:[ _-]?id)?");
  static const Pattern name("(?i)(?:(?:kernel|span|op|event)[ _]?)?name|function");
  static const Pattern id("(?i)(?:span[ _]?)?id");
  static const Pattern parent("(?i)parent(?:[ _]?span)?(?:[ _]?id)?");
  const DescribedTable& table = profile.roles.tables[index];
  std::vector<Candidate> candidates;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (auto candidate = candidate_of(table, column)) candidates.push_back(std::move(*candidate));
  }
  std::ranges::stable_sort(candidates, {}, [](const Candidate& each) { return !each.family.empty(); });
  const auto start = std::ranges::find(candidates, "start", &Candidate::role);
  if (start == candidates.end() || table.rows.empty()) return std::nullopt;
  const auto partner = [&](std::string_view role) {
    return std::ranges::find_if(
        candidates, [&](const Candidate& each) { return each.role == role && each.family == start->family; });
  };
  const auto end = partner("end");
  const auto duration = partner("time");
  const bool has_end = end != candidates.end();
  const bool has_duration = duration != candidates.end();
  const bool timed = start->timed || has_duration || (has_end && end->timed);
  // Memory, files and text have starts and ends too.
  if ((!has_end && !has_duration) || (!timed && column_named(table, places))) return std::nullopt;

  Found found{{&table,
               {{"name", column_named(table, name).value_or(naming_column(profile, index))}, {"start", start->column}},
               "",
               true},
              timed && start->family.empty() && !(has_end && end->vague)};
  SpanColumns& columns = found.spans.columns;
  found.spans.has_footer = ends_with_total(table, columns.at("name"));
  if (has_end) columns["end"] = end->column;
  if (has_duration) columns["time"] = duration->column;
  for (const auto& [role, header] : {std::pair{"track", &track}, {"id", &id}, {"parent", &parent}}) {
    if (const auto column = column_named(table, *header)) columns[role] = *column;
  }
  return found;
}

// A record of JSON may rightly lack a key, and "-" or "N/A" is written on purpose. A blank cell may be a lost value.
void note_blank_times(const SpanTable& spans, Instances& rows) {
  if (spans.table->read->from_json) return;

  for (size_t row = 0; row < spans.spans(); ++row) {
    const auto is_blank = [&](const char* role) {
      return !spans.columns.contains(role) || spans.table->rows[row].cells[spans.columns.at(role)].text.empty();
    };
    // A row with no time at all is a heading, or carries on the row above it.
    if (is_blank("start") == (is_blank("end") && is_blank("time"))) continue;
    const char* length = spans.columns.contains("time") ? "time" : "end";
    rows.add([&] { return blank_cell_at(*spans.table, row, spans.columns.at(is_blank("start") ? "start" : length)); });
  }
}

}  // namespace

void guess_row_spans(Profile& profile) {
  std::vector<SpanTable> tables;
  bool plain = true;
  bool units_known = true;
  Instances blank_times;
  for (size_t index = 0; index < profile.roles.tables.size(); ++index) {
    auto found = spans_in(profile, index);
    if (!found) continue;
    note_blank_times(found->spans, blank_times);
    units_known = settle_units(found->spans) && units_known;
    // Tables of different kinds need not share a clock.
    plain =
        plain && found->plain && (tables.empty() || headers_of(*found->spans.table) == headers_of(*tables[0].table));
    tables.push_back(std::move(found->spans));
  }
  if (tables.empty()) return;
  blank_times.report(profile.roles.faults, Rule::check_partial, Severity::warning,
                     fmt::format("No rule could check the span of {}, for want of a start or a length.",
                                 counted(blank_times.count(), "row")),
                     "Write the time, or N/A where there is none.");
  profile.trace = std::make_shared<const Trace>(trace_of_rows(tables, profile.roles.faults));
  TraceRoles& roles = profile.roles.trace = blank_roles(*profile.trace);
  roles.async_tracks.assign(roles.async_tracks.size(), true);
  roles.spans_from = plain ? SpansFrom::rows : SpansFrom::doubtful_rows;
  roles.made_up_times = !units_known;  // so they cannot be set against the length of the run
  const SpanTable& first = tables.front();
  profile.roles.assumptions.push_back(fmt::format(
      "rows are spans that start at {}{}", in_quotes(first.table->columns[first.columns.at("start")].header),
      units_known ? "" : fmt::format(", in {}", symbol(first.units.at("start")))));
}

}  // namespace tracegold
