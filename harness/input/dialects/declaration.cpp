#include "input/dialects/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"
#include "input/builders/row_spans.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/span_guess.hpp"
#include "input/json/json_tables.hpp"
#include "input/table/matched_rows.hpp"
#include "model/stacks/sample_count.hpp"

namespace tracegold {
namespace {

constexpr size_t kViewRoles = static_cast<size_t>(Role::deviation) + 1;

[[noreturn]] void matches_nothing(std::uint32_t line, const std::string& message) {
  throw Stop(error_stated_at(line, Rule::case_selector, message));
}

const Value& value_at(const Profile& profile, const std::string& pointer, std::uint32_t line) {
  const Value* value = profile.document->tree ? follow(*profile.document->tree, pointer) : nullptr;
  if (value == nullptr) matches_nothing(line, fmt::format("The output has nothing at {}.", in_quotes(pointer)));
  return *value;
}

size_t find_table(Profile& profile, const DeclaredTable& declared) {
  const std::vector<size_t> tables = tables_with(profile, {});
  if (declared.lines) {
    const auto matched = std::ranges::find(tables, headers_of(*declared.lines),
                                           [&](size_t table) { return headers_of(profile.roles.tables[table]); });
    if (matched != tables.end()) return *matched;
    matches_nothing(declared.line,
                    fmt::format("No line of the output matches {}.", in_quotes(declared.lines->expression())));
  }
  if (!declared.at.starts_with('/')) {
    const size_t number = declared.at.empty() ? 1 : std::stoul(declared.at);
    if (number <= tables.size()) return tables[number - 1];
    matches_nothing(declared.line, fmt::format("Roles are declared for table {}, but the output has {}.", number,
                                               counted(tables.size(), "table")));
  }
  const std::vector<JsonRecord> records = records_in(value_at(profile, declared.at, declared.line), declared.at);
  const auto known = std::ranges::find_if(tables, [&](size_t table) {
    const std::span<const Row> rows = profile.roles.tables[table].rows;
    return !rows.empty() && !records.empty() && rows[0].path == records[0].path;
  });
  if (known != tables.end()) return *known;
  guess_quantities(profile.roles.tables.emplace_back(table_of_records(records)));
  return profile.roles.tables.size() - 1;
}

void declare_column(Profile& profile, View& view, const DeclaredColumn& declared, SpanColumns& span_columns) {
  DescribedTable& table = profile.roles.tables[view.table];
  const auto column = find_column(table, declared.header);
  if (!column && table.rows.empty()) return;
  if (!column) {
    matches_nothing(declared.line, fmt::format("The table has no column {}.{}", in_quotes(declared.header),
                                               suggest(declared.header, headers_of(table))));
  }
  for (View& other : profile.roles.views) {
    if (other.table == view.table)
      std::erase_if(other.columns, [&](const auto& entry) { return entry.second == *column; });
  }
  const Unit unit =
      declared.unit != Unit::none || declared.role.ends_with("share") ? declared.unit : table.columns[*column].unit;
  const std::vector<std::string> roles = declarable_roles();
  const auto index = static_cast<size_t>(std::ranges::find(roles, declared.role) - roles.begin());
  span_columns[declared.role] = *column;
  Column& described = table.columns[*column];
  if (index < kViewRoles) {
    set_role(profile, view, static_cast<Role>(index), *column, unit);
  } else {
    const bool is_moment = declared.role == "start" || declared.role == "end";
    set_quantity(described, is_moment ? Quantity::moment : Quantity::none, unit);
  }
  if (table.read->from_json)
    profile.roles.keys[key_of(described)].shape = described.varies ? InShape::masked : InShape::shown;
}

std::optional<Total> find_total(const Profile& profile, const View& view, const DeclaredTable& declared) {
  if (!declared.total.starts_with('/')) return footer_figure(profile, view.table, declared.total);
  const Value& number = value_at(profile, declared.total, declared.line);
  Unit unit = guess_header(number.key).unit;
  if (const auto basis = share_basis(view); basis && unit == Unit::none)
    unit = profile.roles.tables[view.table].columns[*basis].unit;
  return total_of({{number.key.str(), make_cell(number.text), {declared.total, number.line}}, {.unit = unit}});
}

void declare_table(Profile& profile, const DeclaredTable& declared, std::vector<SpanTable>& span_tables) {
  const size_t table = find_table(profile, declared);
  if (std::ranges::count(profile.roles.views, table, &View::table) == 0)
    profile.roles.views.push_back(make_view(profile, table));
  View& view = *std::ranges::find(profile.roles.views, table, &View::table);
  SpanColumns span_columns{{"name", naming_column(profile.roles.tables[table])}};
  for (const DeclaredColumn& column : declared.columns) declare_column(profile, view, column, span_columns);
  for (const Role role : {Role::average, Role::self_average}) {
    // printf of an integer division, as in strace and ltrace.
    if (const auto column = column_for(view, role); column && declared.lines)
      profile.roles.tables[table].columns[*column].truncated = true;
  }
  if (const size_t name = span_columns["name"]; name < profile.roles.tables[table].columns.size()) {
    view.columns.emplace(Role::name, name);
    view.key = {view.columns[Role::name]};
  }
  if (view.subject.empty()) view.subject = kUnknownSubject;
  view.certainty = Certainty::known;
  view.stored = profile.roles.tables[table].read->from_json;
  view.overlapping = !column_for(view, Role::self_time) && !declared.complete && !declared.row_limit;
  view.complete = view.complete || declared.complete || (declared.row_limit && view.rows.size() < *declared.row_limit);
  for (View& other : profile.roles.views) {
    if (other.table == table) other.idle = declared.idle.value_or(other.idle);
  }
  if (!declared.total.empty()) {
    view.total = find_total(profile, view, declared);
    if (!view.total)
      matches_nothing(declared.line,
                      fmt::format("The output has no number {} for the total.", in_quotes(declared.total)));
  }
  if (span_columns.contains("start")) {
    view.subject.clear();

    span_tables.push_back(
        {&profile.roles.tables[table], span_columns, declared.at.starts_with('/') ? declared.at : ""});
  }
}

// Its counters, their readings, and the keys beside its events.
std::set<std::string> left_out_of_trace(const Profile& profile) {
  const Trace& trace = *profile.trace;
  std::set<std::string> names{std::string(kKeptDurations)};
  trace.arguments.for_each([&](EventIndex event, const ArgumentStore::Row& row) {
    if (trace.events[event].kind != EventKind::counter) return;
    names.insert(name_of(trace, event));
    names.insert(trace.arguments.keys_of(row.form).begin(), trace.arguments.keys_of(row.form).end());
  });
  for (size_t i = 0; profile.document->tree && i < profile.document->tree->items.size(); ++i) {
    const std::string_view key = profile.document->tree->items[i].key;
    if (child_path("", key) != trace.path) names.emplace(key);
  }
  return names;
}

void keep(const Kept& kept, Profile& profile) {
  std::vector<std::string> varying = masked_keys(profile.roles);
  profile.roles.keys[kept.name].shape = InShape::kept;
  for (DescribedTable& table : profile.roles.tables) {
    for (Column& column : table.columns) {
      if (column.varies) varying.push_back(column.header);
      if (column.header == kept.name || key_of(column) == kept.name) column.varies = false;
    }
  }
  for (DescribedFigure& figure : profile.roles.figures) {
    if (figure.label == kept.name) figure.varies = false;
  }
  for (const TextLine& line : profile.document->text.lines) {
    if (const auto parts = split_label(line.text)) varying.emplace_back(parts->label);
  }
  if (profile.trace) std::ranges::copy(left_out_of_trace(profile), std::back_inserter(varying));
  const bool lacks_arguments = profile.trace && !profile.trace->arguments.keeps_all();  // read for the rules alone
  if (lacks_arguments || std::ranges::count(varying, kept.name) > 0) return;
  profile.roles.unkept.push_back(
      error_stated_at(kept.line, Rule::case_selector,
                      fmt::format("The shape leaves out nothing named {}, so there is nothing to keep.{}",
                                  in_quotes(kept.name), suggest(kept.name, varying))));
  profile.roles.unkept.back().key = kept.name;
}

void declare_weights(const DeclaredWeights& declared, Profile& profile) {
  if (!profile.document->calls)
    matches_nothing(declared.line, "Roles are declared for weights, but the output has no stacks.");
  add_implied_measure(profile, declared.measure);
  std::vector<MeasureKind>& measures = profile.roles.stacks.measures;
  MeasureKind& kind = measures[find_measure(profile, declared.measure, declared.line)];
  for (MeasureKind& measure : measures) measure.counting = declared.counting.value_or(measure.counting);
  kind.unit = declared.unit.value_or(kind.unit);
  if (!declared.period) return;
  if (!declared.counting) kind.counting = Counting::sampled;
  const Amount& period = *declared.period;
  if (period.unit == Unit::none) {
    kind.period = parse_weight(to_string(period.number)).value();
  } else if (kind.unit == Unit::none) {
    kind.period = whole_weight(1);  // the weights count samples
  } else if (dimension(kind.unit) == dimension(period.unit)) {
    kind.period = parse_weight(fmt::format("{:.12g}", to_double(in_base_unit(period)) / size_of(kind.unit)))
                      .value_or(kImpossibleWeight);
  } else {
    matches_nothing(declared.line, fmt::format("The period's unit does not fit weights in {}.", symbol(kind.unit)));
  }
}

void declare_trace(const Declaration& declaration, Profile& profile) {
  const bool only_clock = declaration.session.empty() && declaration.device_categories.empty();
  if (!profile.trace && profile.document->calls && only_clock) {
    profile.roles.trace.made_up_times = declaration.clock == Clock::unknown;
    return;
  }
  if (!profile.trace)
    matches_nothing(0, "A clock, session or device category is declared, but the output is not a trace.");
  TraceRoles& roles = profile.roles.trace;
  roles.clock = declaration.clock.value_or(roles.clock);
  roles.made_up_times = declaration.clock == Clock::unknown;
  if (declaration.clock) std::erase(profile.roles.assumptions, kClockNotKnown);
  std::vector<std::string> names;
  std::vector<std::string> categories;
  set_span_roles(profile, [&](const Label& label, SpanRole& role) {
    names.push_back(label.name);
    categories.push_back(label.category);
    if (std::ranges::count(declaration.device_categories, label.category) > 0 && !role.is_launched())
      role.gpu = GpuRole::work;
  });
  for (const std::string& category : declaration.device_categories) {
    if (std::ranges::count(categories, category) > 0) continue;
    matches_nothing(
        0, fmt::format("No event has the device category {}.{}", in_quotes(category), suggest(category, categories)));
  }
  if (declaration.session.empty()) return;
  roles.session = window_of(*profile.trace, [&](const Label& label) { return label.name == declaration.session; });
  if (!roles.session) {
    matches_nothing(0, fmt::format("No event is named {}, the session.{}", in_quotes(declaration.session),
                                   suggest(declaration.session, names)));
  }
}

}  // namespace

std::vector<std::string> declarable_roles() {
  std::vector<std::string> roles;
  for (size_t i = 0; i < kViewRoles; ++i) roles.emplace_back(spell(static_cast<Role>(i)));
  roles.insert(roles.end(), {"start", "end", "track", "id", "parent", "none"});
  return roles;
}

void apply_declaration(const Declaration& declaration, Profile& profile) {
  profile.roles.pseudo_ops.insert(profile.roles.pseudo_ops.end(), declaration.pseudo_ops.begin(),
                                  declaration.pseudo_ops.end());
  std::vector<SpanTable> span_tables;
  for (const DeclaredTable& table : declaration.tables) declare_table(profile, table, span_tables);
  if (!span_tables.empty()) {
    profile.trace = std::make_shared<const Trace>(trace_of_rows(span_tables, profile.roles.faults));
    profile.roles.trace = blank_roles(*profile.trace);
  }
  if (declaration.weights) declare_weights(*declaration.weights, profile);
  if (!profile.trace && !profile.document->calls) guess_row_spans(profile);
  for (const Kept& kept : declaration.kept) keep(kept, profile);
  if (declaration.clock || !declaration.session.empty() || !declaration.device_categories.empty())
    declare_trace(declaration, profile);
}

}  // namespace tracegold
