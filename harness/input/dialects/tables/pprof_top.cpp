// What `pprof -top` and -text print. Flat and cum are self and inclusive weight: time, bytes or a count.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "model/stacks/stack_subject.hpp"

namespace tracegold::dialect::pprof_top {
namespace {

enum : std::uint8_t { kFlat, kFlatShare, kRunningShare, kCum, kCumShare, kName };

std::vector<size_t> reports(const Profile& profile) {
  std::vector<size_t> tables = tables_with(profile, {"flat", "flat%", "sum%", "cum", "cum%", "name", "inlined"});
  std::erase_if(tables, [&](size_t table) { return find_column(profile.roles.tables[table], "name") != kName; });
  return tables;
}

// A weight is rounded to two decimals, and ".00" is left out. Zero has no unit, though it is rounded in `unit`.
Cell weight_cell(std::string_view text, Unit unit) {
  struct Spelling {
    std::string_view suffix;
    Unit unit;
    double factor;
  };
  constexpr std::array<Spelling, 6> kSpellings{{{"kB", Unit::kilobyte, 1},
                                                {"TB", Unit::gigabyte, 0x1p10},
                                                {"PB", Unit::gigabyte, 0x1p20},
                                                {"mins", Unit::min, 1},
                                                {"hrs", Unit::h, 1},
                                                {"days", Unit::h, 24}}};
  const auto own = std::ranges::find_if(kSpellings, [&](const Spelling& it) { return text.ends_with(it.suffix); });
  Cell cell = make_cell(std::string(text));
  int last_place = -2;
  if (own != kSpellings.end()) {
    if (const Cell number = make_cell(std::string(text.substr(0, text.size() - own->suffix.size()))); number.is_number)
      cell = make_cell(fmt::format("{:.2f}{}", number.value() * own->factor, symbol(own->unit)));
    last_place += static_cast<int>(std::ceil(std::log10(own->factor)));
  }
  if (!cell.is_number) return cell;
  cell.last_place = last_place;
  if (cell.value() == 0 && cell.unit == Unit::none) cell.unit = unit;
  return cell;
}

// "100%" is anything within 0.05 of it, and a share below 1 % has two digits, so "0%" is exact.
Cell share_cell(Cell cell) {
  constexpr int kExact = -9;
  if (!cell.is_number || cell.last_place != 0) return cell;
  cell.last_place = cell.value() == 100 ? -1 : -2;
  if (cell.value() == 0) cell.last_place = kExact;
  return cell;
}

std::optional<Total> total_from(const Cell& cell, std::string label, std::uint32_t line) {
  const auto value = reading(cell, {});
  return value ? std::optional(Total{*value, std::move(label), cell.text.str(), {"", line}}) : std::nullopt;
}

// What the lines above a table say.
struct Legend {
  std::string measure;
  bool filtered = false;
  Unit unit = Unit::none;
  std::optional<Total> total;
  std::optional<Total> sampled;  // the total again, beside the duration
  std::optional<Total> shown;
  std::optional<Total> shown_share;
};

Legend legend_of(const Profile& profile, size_t table) {
  static const Pattern accounting(R"(^Showing nodes accounting for (\S+), (\S+%) of (\S+) total$)");
  static const Pattern accounting_until_2017(R"(^(\S+) of (\S+) total \( ?(\S+%)\)$)");
  static const Pattern sampled(R"(^Duration: .*, Total samples = (\S+))");
  Legend legend;
  for (const TextLine& line : lines_above(profile, table)) {
    if (line.text.starts_with("Type: ")) legend.measure = split_words(line.text).back();
    legend.filtered |= line.text == "Active filters:";
    if (const auto parts = sampled.groups(line.text))
      legend.sampled = total_from(weight_cell(parts->front(), Unit::none), "Total samples", line.line);
    auto parts = accounting.groups(line.text);
    if (const auto older = accounting_until_2017.groups(line.text)) parts = {(*older)[0], (*older)[2], (*older)[1]};
    if (!parts) continue;
    const Cell total = weight_cell((*parts)[2], Unit::none);
    legend.unit = total.unit;
    legend.total = total_from(total, "total", line.line);
    legend.shown = total_from(weight_cell((*parts)[0], total.unit), "accounting for", line.line);
    legend.shown_share = total_from(share_cell(make_cell(std::string((*parts)[1]))), "accounting for", line.line);
  }
  return legend;
}

void read_cells_as_printed(DescribedTable& described, Unit unit) {
  Table table = *described.read;
  for (Row& row : table.rows) {
    for (const size_t column : {kFlat, kCum}) {
      if (unit == Unit::none) unit = weight_cell(row.cells[column].text, Unit::none).unit;
      row.cells[column] = weight_cell(row.cells[column].text, unit);
    }
    for (const size_t column : {kFlatShare, kRunningShare, kCumShare})
      row.cells[column] = share_cell(row.cells[column]);
  }
  described = DescribedTable(std::move(table));
}

// Of two profiles. Its shares have no sign, so a lone wrong sign shows in the running sum.
bool is_difference(const Profile& profile, const View& view) {
  const DescribedTable& table = profile.roles.tables[view.table];
  const auto has_negative = [&](size_t column) {
    return std::ranges::any_of(table.rows, [&](const Row& row) { return row.cells[column].value() < 0; });
  };
  if (!view.total || !(has_negative(kFlat) || has_negative(kCum))) return false;
  Interval sum = column_sum(profile, view, kFlat);
  if (!has_negative(kFlat) && !below(sum, view.total->value)) return false;
  if (middle(sum) < 0) sum = Interval{} - sum;
  const auto running = reading(table, table.rows.size() - 1, kRunningShare);
  return running && overlap(sum / view.total->value, *running);
}

// With -lines, -addresses or -files, a row is not a function.
bool names_functions(const DescribedTable& table) {
  static const Pattern position(R"(:\d+$|^[0-9a-f]{16}\b|\.(?:go|c|cc|cpp|h|hpp|s|S|rs|py|java|js|src)$)");
  const auto positions =
      std::ranges::count_if(table.rows, [](const Row& row) { return position.found_in(row.cells[kName].text); });
  return static_cast<size_t>(positions) * 2 < table.rows.size();
}

void describe_report(Profile& profile, size_t index) {
  const Legend legend = legend_of(profile, index);
  DescribedTable& table = profile.roles.tables[index];
  read_cells_as_printed(table, legend.unit);
  View view = make_view(profile, index,
                        {{Role::name, "name"},
                         {Role::self_time, "flat"},
                         {Role::share, "flat%"},
                         {Role::running_share, "sum%"},
                         {Role::total_time, "cum"},
                         {Role::total_share, "cum%"}});
  view.total = legend.total;
  const bool are_means = legend.measure.starts_with("mean_");
  view.overlapping = are_means;
  // Rows are often cut off with `head`, so too small a sum is only a warning.
  if (legend.shown)
    view.footers.push_back({kFlat, *legend.shown, !below(column_sum(profile, view, kFlat), legend.shown->value)});

  if (is_difference(profile, view)) {
    for (const size_t column : {kFlat, kCum}) {
      set_quantity(table.columns[column], Quantity::ratio);
      table.columns[column].may_be_signed = true;
    }
    view.columns = {{Role::name, kName}};
    view.total.reset();
    for (View::Footer& footer : view.footers) footer.certain = false;
    profile.roles.assumptions.emplace_back("it is the difference of two profiles, so only the sum of flat is checked");
  } else {
    if (legend.shown && legend.shown_share && legend.total &&
        overlap(column_sum(profile, view, kFlat), legend.shown->value) &&
        !overlap(legend.shown->value / legend.total->value, legend.shown_share->value))
      view.footers.push_back({kFlatShare, *legend.shown_share});
    if (!legend.filtered && !are_means) view.subject = stack_subject(legend.measure);
    if (names_functions(table)) view.key = {kName};
  }
  if (legend.sampled && legend.total && !overlap(legend.sampled->value, legend.total->value)) {
    profile.roles.faults.push_back(error(Rule::table_arithmetic, legend.sampled->place,
                                         fmt::format("\"Total samples\" is {}, but the total below it is {}.",
                                                     legend.sampled->text, legend.total->text)));
  }
  if (dimension(legend.unit) == Dimension::time || legend.measure == "samples")
    profile.roles.shape.unstable = "it is sampled, so functions come and go";
  if (!profile.roles.shape.unstable.empty() && profile.roles.views.empty() && view.total &&
      view.columns.contains(Role::share)) {
    const double samples = middle(view.total->value) * (legend.measure == "samples" ? 1 : kUsualSamplesInASecond);
    profile.roles.shape.samples = {0, legend.measure, samples};
  }
  profile.roles.views.push_back(std::move(view));
}

void describe(Profile& profile) {
  for (const size_t index : reports(profile)) describe_report(profile, index);
  profile.roles.shape.varying_lines = {
      Pattern(R"((?:Time:|Duration:|Build ID:|Showing |Dropped |\S+ of \S+ total).*)")};
}

}  // namespace

Dialect entry() {
  // The names have no header.
  const RowLayout layout{
      Pattern(R"(^\s*flat\s+flat%\s+sum%\s+cum\s+cum%\s*$)"),
      Pattern(R"(^\s*(\S+)\s+(\S+%)\s+(\S+%)\s+(\S+)\s+(\S+%)(?:\s+(.*?))??(?: \(((?:partial-)?inline)\))?\s*$)"),
      {"flat", "flat%", "sum%", "cum", "cum%", "name", "inlined"}};
  return {.name = "pprof-top",
          .recognise = [](const Profile& profile) { return likely_if(!reports(profile).empty()); },
          .describe = describe,
          .layouts = {layout}};
}

}  // namespace tracegold::dialect::pprof_top
