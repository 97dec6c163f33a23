// perf report --stdio. Overhead is a share of the event count, which samples do not weigh equally.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "model/stacks/stack_subject.hpp"

namespace tracegold::dialect::perf_report {
namespace {

std::vector<size_t> reports(const Profile& profile) {
  std::vector<size_t> tables = tables_with(profile, {"Overhead"});
  const std::vector<size_t> with_children = tables_with(profile, {"Children", "Self"});
  tables.insert(tables.end(), with_children.begin(), with_children.end());
  return tables;
}

Confidence recognise(const Profile& profile) {
  const auto counts_samples = [](const TextLine& line) { return line.text.starts_with("# Samples:"); };
  return likely_if(!reports(profile).empty() && (!tables_with(profile, {"Shared Object"}).empty() ||
                                                 std::ranges::any_of(profile.document->text.lines, counts_samples)));
}

std::string of_event(std::string_view header, size_t event) {
  return event == 0 ? std::string(header) : fmt::format("{} {}", header, event + 1);
}

// With --group, a cell has a number for each event. Each gets a column of its own. Returns how many events there are.
size_t part_events(DescribedTable& described) {
  // A group is counted at once, by the few counters of a processor. Each event widens every row.
  constexpr size_t kMostEvents = 64;
  const size_t events = described.rows.empty() ? 0 : split_words(described.rows[0].cells[0].text).size();
  if (events < 2 || events > kMostEvents) return 1;
  Table table = *described.read;
  for (const std::string_view header : {"Overhead", "Children", "Self", "Samples", "Period"}) {
    const auto column = find_column(table, header);
    if (!column) continue;
    for (size_t event = 1; event < events; ++event) table.columns.push_back({of_event(header, event)});
    for (Row& row : table.rows) {
      const std::string text = row.cells[*column].text.str();
      const std::vector<std::string_view> parts = split_words(text);
      if (parts.size() == events) {
        row.cells[*column] = make_cell(std::string(parts[0]));
        for (size_t event = 1; event < events; ++event) row.cells.push_back(make_cell(std::string(parts[event])));
      }
      row.cells.resize(table.columns.size());
    }
  }
  described = DescribedTable(std::move(table));
  guess_quantities(described);
  return events;
}

// Adds a column of symbols as other formats name them: without the "[.]" or "[k]" that says whose code it is.
std::optional<size_t> add_bare_symbols(DescribedTable& described) {
  const auto symbols = find_column(described, "Symbol");
  if (!symbols) return std::nullopt;
  static const Pattern side(R"(^\[.\] )");
  Table table = *described.read;
  table.columns.push_back({"Function"});
  for (Row& row : table.rows) {
    std::string name = row.cells[*symbols].text.str();
    row.cells.push_back({side.replace(name, "") ? name : ""});
  }
  described = DescribedTable(std::move(table));
  guess_quantities(described);
  return described.columns.size() - 1;
}

// From the lines above the table.
void state_event(const Profile& profile, View& view) {
  static const Pattern event(R"(^# Samples: .* of event '(.*)'$)");
  static const Pattern count(R"(^# Event count \(approx\.\): (\d+)$)");
  view.subject = stack_subject("");
  view.listed = Listed::parts_of_keys;  // by command and shared object
  for (const TextLine& line : lines_above(profile, view.table)) {
    if (const auto name = event.groups(line.text)) view.subject = stack_subject(name->front());
    if (const auto number = count.groups(line.text)) {
      const Cell cell = make_cell(std::string(number->front()));
      if (cell.value() > 0) view.total = Total{exactly(cell.value()), "Event count", cell.text.str(), {"", line.line}};
    }
  }
}

// perf cuts the number to thousands or millions.
double samples_stated(const Profile& profile, const View& view) {
  static const Pattern stated(R"(^# Samples: (\d{1,9})([KMG]?) )");
  for (const TextLine& line : lines_above(profile, view.table)) {
    if (const auto parts = stated.groups(line.text))
      return std::stod(std::string(parts->at(0))) * (parts->at(1).empty() ? 1 : 1000);
  }
  const auto count = column_for(view, Role::count);
  return count ? middle(column_sum(profile, view, *count)) : 0;
}

void describe(Profile& profile) {
  for (const size_t index : reports(profile)) {
    DescribedTable& table = profile.roles.tables[index];
    // With --hierarchy, each level has all the samples again, and one header names them all: "Command / Symbol".
    const bool hierarchy = contains(table.columns.back().header, " / ");
    const size_t events = hierarchy ? 1 : part_events(table);
    const bool is_comparable = !hierarchy && events == 1;
    const auto functions = is_comparable ? add_bare_symbols(table) : std::nullopt;
    for (size_t event = 0; event < events; ++event) {
      View view = make_view(profile, index,
                            {{Role::name, "Symbol"},
                             {Role::count, of_event("Samples", event)},
                             {Role::share, of_event("Overhead", event)},
                             {Role::share, of_event("Self", event)},
                             {Role::total_share, of_event("Children", event)}});
      view.overlapping = hierarchy;
      if (is_comparable) state_event(profile, view);
      if (functions) view.key = {*functions};
      if (const auto samples = column_for(view, Role::count)) table.columns[*samples].varies = true;
      if (is_comparable && profile.roles.views.empty() && view.columns.contains(Role::name) &&
          view.columns.contains(Role::share))
        profile.roles.shape.samples = {0, std::string(measure_of_subject(view.subject).value_or("")),
                                       samples_stated(profile, view)};
      profile.roles.views.push_back(std::move(view));
    }
  }
  profile.roles.shape.varying_lines = {Pattern(R"(# (?:\(|Samples:|Event count).*)")};
  profile.roles.shape.unstable = "it is sampled, so symbols come and go";
}

}  // namespace

Dialect entry() { return {"perf", recognise, describe}; }

}  // namespace tracegold::dialect::perf_report
