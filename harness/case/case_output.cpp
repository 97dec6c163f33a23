#include "case/case_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/findings/catalogue.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "base/text/utf8.hpp"
#include "case/case_queries.hpp"
#include "case/case_stacks.hpp"
#include "input/dialects/dialect.hpp"
#include "input/table/matched_rows.hpp"

namespace tracegold {
namespace {

// For a check that reports through std::invalid_argument.
template <class Check>
void check_at(const CaseField& field, const Check& check) {
  try {
    check();
  } catch (const std::invalid_argument& problem) {
    field.fail(problem.what());
  }
}

ToleranceRule read_tolerance(const CaseField& field, std::optional<Time> tick) {
  field.allow({"absolute", "relative", "ulps", "ticks"});
  if (field.members().empty()) field.fail("A tolerance needs \"absolute\", \"relative\", \"ulps\" or \"ticks\".");
  const auto size = [](const CaseField& bound) {
    const Amount amount = bound.amount();
    if (amount.number.negative) bound.fail("A tolerance cannot be below zero.");
    return amount;
  };
  ToleranceRule rule{Selector(field.key(), field.line())};
  if (const auto absolute = field["absolute"]) {
    rule.tolerance.absolute = size(*absolute).number;
    rule.absolute_unit = size(*absolute).unit;
  }
  if (const auto relative = field["relative"]) {
    const Amount share = size(*relative);
    if (share.unit != Unit::none && share.unit != Unit::percent)
      relative->fail("A relative tolerance is a fraction, or a percentage such as \"5%\".");
    if (share.unit == Unit::none && to_double(share.number) >= 1)
      relative->fail(fmt::format(R"(This would allow {0} times the value. For a percentage, write "{0}%".)",
                                 to_string(share.number)));
    rule.tolerance.relative = in_base_unit(share);
  }
  if (const auto ticks = field["ticks"]) {
    if (!tick || field["absolute"])
      ticks->fail(R"("ticks" needs "clocks": "scripted", and stands in the place of "absolute".)");
    rule.tolerance.absolute = multiply(parse_decimal(std::to_string(ticks->whole_number())).value(),
                                       parse_decimal(spell_in(*tick, Unit::ns)).value());
    rule.absolute_unit = Unit::ns;
  }
  if (const auto ulps = field["ulps"]) rule.tolerance.ulps = ulps->whole_number();
  return rule;
}

KeyRule read_key(const CaseField& fields, std::optional<Selector> at) {
  std::vector<std::string> names = fields.is(Kind::array) ? fields.texts() : std::vector{fields.name()};
  if (names.empty()) fields.fail("A key needs at least one field or column.");
  return {Statement(at ? at->text() + "/*/" + join(names, ", ") : join(names, ", "), fields.line()), std::move(at),
          std::move(names)};
}

Leeway read_leeway(const CaseField& output, std::optional<Time> tick) {
  Leeway leeway{.tick = tick};
  for (const CaseField& key : output.elements_of("renumber")) {
    if (!tick) key.fail(R"("renumber" needs "clocks": "scripted".)");
    leeway.renumbered.emplace_back(key.name(), key.line());
  }
  for (const CaseField& mask : output.elements_of("mask")) leeway.masks.emplace_back(mask.name(), mask.line());
  for (const CaseField& mask : output.elements_of("mask_text"))
    leeway.text_masks.push_back({Statement(mask.name(), mask.line()), mask.pattern()});
  for (const CaseField& name : output.elements_of("ignore"))
    add_ignored(leeway, {Statement(name.name(), name.line()), name.pattern()});
  for (const CaseField& name : output.elements_of("drop"))
    leeway.dropped.push_back({Statement(name.name(), name.line()), name.pattern()});
  if (const auto depth = output["depth"]) {
    leeway.depth = depth->whole_number();
    if (leeway.depth == 0) depth->fail("The outermost spans have depth 1.");
  }
  if (const auto lines = output["line_numbers"]) leeway.line_numbers = lines->flag();
  for (const CaseField& tolerance : output.members_of("tolerance"))
    leeway.tolerances.push_back(read_tolerance(tolerance, tick));
  if (const auto key = output["key"]; key && key->is(Kind::object)) {
    for (const CaseField& list : key->members())
      leeway.keys.push_back(read_key(list, Selector(list.key(), list.line())));
  } else if (key) {
    leeway.keys.push_back(read_key(*key, std::nullopt));
  }
  return leeway;
}

DeclaredColumn read_column(const CaseField& field) {
  const std::string written = field.name();
  const std::vector<std::string_view> words = split_words(written);
  const std::vector<std::string> roles = declarable_roles();
  DeclaredColumn column{field.key(), std::string(words[0]), Unit::none, field.line()};
  if (std::ranges::count(roles, column.role) == 0) {
    field.fail(fmt::format("There is no role {}.{}\nRoles: {}.", in_quotes(column.role), suggest(column.role, roles),
                           join(roles, ", ")));
  }
  if (words.size() > 1) column.unit = parse_unit(words[1]).value_or(Unit::none);
  if (words.size() > 2 || (words.size() == 2 && column.unit == Unit::none))
    field.fail("After the role, give a unit such as ns, us, ms, s or %.");
  return column;
}

// A group that is named as a role has it, unless "columns" gives it another or a unit.
void read_row_pattern(const CaseField& lines, DeclaredTable& table) {
  if (!table.at.empty()) lines.fail(R"(Give either "at" or "lines".)");
  table.lines = lines.pattern();
  const std::vector<std::string> groups = headers_of(*table.lines);
  if (groups.empty()) lines.fail(R"(Name a group for each column, as in (?P<name>\\w+).)");
  for (const std::string& group : groups) {
    if (std::ranges::count(declarable_roles(), group) > 0 &&
        std::ranges::count(table.columns, group, &DeclaredColumn::header) == 0)
      table.columns.push_back({group, group, Unit::none, lines.line()});
  }
}

DeclaredTable read_table_roles(const CaseField& field) {
  field.allow({"at", "lines", "columns", "total", "idle", "complete", "row_limit"});
  DeclaredTable table{.line = field.line()};
  if (const auto at = field["at"]) {
    table.at = at->is(Kind::number) ? std::to_string(at->whole_number()) : at->name();
    if (at->is(Kind::number) ? table.at == "0" : !table.at.starts_with('/'))
      at->fail("This must be a JSON pointer such as \"/ops\", or a table's number from 1.");
  }
  for (const CaseField& column : field.members_of("columns")) table.columns.push_back(read_column(column));
  if (const auto lines = field["lines"]) read_row_pattern(*lines, table);
  if (const auto total = field["total"]) table.total = total->name();
  if (const auto idle = field["idle"])
    table.idle = idle->choice({"included", "excluded"}) == 0 ? Idle::included : Idle::excluded;
  if (const auto complete = field["complete"]) table.complete = complete->flag();
  if (const auto limit = field["row_limit"]) table.row_limit = limit->whole_number();
  return table;
}

Declaration read_declaration(const CaseField& output) {
  Declaration declaration;
  if (const auto dialect = output["dialect"]) declaration.dialect = dialect_names()[dialect->choice(dialect_names())];
  if (const auto mark = output["decimal"])
    declaration.decimal = mark->choice({"point", "comma"}) == 0 ? DecimalMark::point : DecimalMark::comma;
  for (const CaseField& name : output.elements_of("keep")) declaration.kept.push_back({name.name(), name.line()});
  const auto roles = output["roles"];
  if (!roles) return declaration;
  roles->allow({"clock", "unit", "session", "device_categories", "pseudo_ops", "tables", "measure", "counting",
                "period", "weight_unit"});
  declaration.weights = read_weight_roles(*roles);
  if (const auto clock = (*roles)["clock"])
    declaration.clock = static_cast<Clock>(clock->choice({"unknown", "system", "steady", "relative"}));
  if (const auto unit = (*roles)["unit"])
    declaration.unit = static_cast<Unit>(static_cast<size_t>(Unit::ps) + unit->choice({"ps", "ns", "us", "ms", "s"}));
  if (const auto session = (*roles)["session"]) declaration.session = session->name();
  if (const auto categories = (*roles)["device_categories"]) declaration.device_categories = categories->texts();
  if (const auto names = (*roles)["pseudo_ops"]) declaration.pseudo_ops = names->texts();
  for (const CaseField& table : roles->elements_of("tables")) declaration.tables.push_back(read_table_roles(table));
  return declaration;
}

template <class Counted>
void read_counts(const CaseField& field, Counted& expectation) {
  const auto count = field["count"];
  const auto absent = field["absent"];
  if ((count || absent) && (field["at_least"] || field["at_most"] || (count && absent))) {
    field.fail("Give one of \"count\", \"absent\", or \"at_least\" and \"at_most\".");
  }
  if (count) expectation.at_least = expectation.at_most = count->whole_number();
  if (absent && absent->flag()) expectation.at_most = 0;
  if (const auto least = field["at_least"]) expectation.at_least = least->whole_number();
  if (const auto most = field["at_most"]) expectation.at_most = most->whole_number();
}

MatchExpectation read_expectation(const CaseField& field, bool has_run) {
  const std::vector<std::string> targets{"event", "category", "row"};
  const auto names_target = [&](const std::string& key) { return field[key].has_value(); };
  field.allow({"event", "category", "row", "regex", "count", "at_least", "at_most", "absent", "inside", "column", "min",
               "max", "line", "args"});
  if (std::ranges::count_if(targets, names_target) != 1)
    field.fail("An expectation needs exactly one of \"event\", \"category\", \"row\" and \"line\".");
  const auto target = std::ranges::find_if(targets, names_target);
  MatchExpectation expectation{static_cast<MatchExpectation::Target>(target - targets.begin()), field[*target]->text()};
  expectation.line = field.line();
  if (const auto regex = field["regex"]; regex && regex->flag()) expectation.pattern = field[*target]->pattern();
  read_counts(field, expectation);
  const bool of_event = *target != "row";
  expectation.min = read_bound(field["min"], of_event, has_run);
  expectation.max = read_bound(field["max"], of_event, has_run);
  if (const auto inside = field["inside"]) expectation.inside = inside->name();
  if (const auto column = field["column"]) expectation.column = column->name();
  for (const CaseField& argument : field.members_of("args")) {
    if (!of_event) argument.fail("\"args\" goes with events.");
    expectation.arguments.push_back(argument.value());
  }
  if (!(of_event ? expectation.column : expectation.inside).empty())
    field.fail("\"inside\" goes with events, and \"column\" with rows.");
  if (!of_event && expectation.column.empty() == (expectation.min || expectation.max))
    field.fail("For a row, \"column\" goes together with \"min\" or \"max\".");
  return expectation;
}

LineExpectation read_line_expectation(const CaseField& field) {
  const std::vector<std::string> keys{"line", "count", "at_least", "at_most", "absent"};
  for (const CaseField& member : field.members()) {
    if (std::ranges::count(keys, member.key()) == 0)
      member.fail(
          fmt::format("An expectation on a line takes only {}.{}", join(keys, ", "), suggest(member.key(), keys)));
  }
  LineExpectation expectation{.pattern = field["line"]->pattern(), .line = field.line()};
  read_counts(field, expectation);
  return expectation;
}

std::vector<Pattern> read_names(const CaseField& owner) {
  std::vector<Pattern> names;
  for (const CaseField& name : owner.elements_of("names")) names.push_back(name.pattern());
  if (names.empty()) owner.fail(R"("names" needs an expression for at least one event or row.)");
  return names;
}

Pin read_pin(const CaseField& field) {
  const bool is_named = field.is(Kind::object);
  if (is_named) field.allow({"rule", "names"});
  const std::optional<CaseField> rule = is_named ? field["rule"] : field;
  if (!rule) field.fail(R"(A pin needs its "rule".)");
  Pin pin{Statement(rule->text(), rule->line())};
  check_at(*rule, [&] { pin.rules = select_rules(rule->text(), can_pin); });
  if (is_named) pin.names = read_names(field);
  return pin;
}

size_t read_file_count(const CaseField& files, const Output& output) {
  const std::uint64_t count = files.whole_number();
  if (count == 0) files.fail("A glob has to match at least one file.");
  if (output.name.find_first_of("*?[") == std::string::npos)
    files.fail(R"("files" goes with a glob, such as "traces/*.json".)");
  return count;
}

// A key that has no effect on this kind of golden would seem to check something that it does not.
void refuse_idle_keys(const CaseField& field, GoldenKind golden) {
  for (const char* key : {"tolerance", "key", "renumber"}) {
    if (field[key] && golden == GoldenKind::shape)
      field[key]->fail("This applies to exact goldens only. A shape has no times, and its rows are sorted.");
  }
  for (const char* key : {"keep", "ignore", "drop", "line_numbers", "arrange", "depth"}) {
    if (field[key] && golden != GoldenKind::shape) field[key]->fail("This applies only where \"golden\" is \"shape\".");
  }
}

}  // namespace

std::optional<Bound> read_bound(const std::optional<CaseField>& field, bool of_event, bool has_run) {
  if (!field) return std::nullopt;
  if (field->text_or_number() == "run") {
    if (!has_run) field->fail("\"run\" stands for the length of the run, but this case runs nothing.");
    return Bound{.is_run = true};
  }
  const Amount amount = field->amount();
  if (of_event && dimension(amount.unit) != Dimension::time)
    field->fail("A bound on a duration needs its unit, as in \"20ms\".");
  return Bound{amount};
}

void read_rule_settings(const CaseField& owner, Output& output) {
  for (const CaseField& rule : owner.members_of("off")) {
    std::set<Rule> rules;
    check_at(rule, [&] { rules = select_rules(rule.key(), can_switch_off); });
    const bool is_named = rule.is(Kind::object);
    if (is_named) rule.allow({"names", "reason"});
    const std::optional<CaseField> reason = is_named ? rule["reason"] : rule;
    if (!reason || !reason->is(Kind::string) || trim(reason->text()).empty())
      rule.fail("Give the reason why this rule is off, as text.");
    if (is_named) {
      output.off_for_names.push_back({Statement(rule.key(), rule.line()), rules, read_names(rule)});
    } else {
      output.off.merge(rules);
    }
  }
  for (const CaseField& threshold : owner.members_of("thresholds")) {
    check_at(threshold, [&] { set_threshold(output.thresholds, threshold.key(), threshold.text_or_number()); });
  }
}

Output read_output(const CaseField& field, const Output& defaults, bool has_run) {
  field.allow({"golden",       "expect", "must_flag",  "mask",    "mask_text",  "tolerance", "key",
               "renumber",     "keep",   "ignore",     "arrange", "round_trip", "dialect",   "decimal",
               "roles",        "off",    "thresholds", "root",    "measures",   "margin",    "drop",
               "line_numbers", "files",  "labels",     "depth"});
  Output output = defaults;
  output.name = field.key();
  output.line = field.line();
  const std::vector<std::string_view> parts = split(output.name, '/');
  if (std::ranges::count(parts, "") + std::ranges::count(parts, "..") > 0 || printable(output.name) != output.name ||
      output.name == ".") {
    field.fail(
        "An output's name is a path inside the working directory: not absolute, and without \"..\" or control "
        "characters.");
  }
  if (output.name == kStandardOutput && !has_run) field.fail("A case without \"run\" has no standard output.");
  if (const auto files = field["files"]) output.files = read_file_count(*files, output);
  if (const auto golden = field["golden"])
    output.golden = static_cast<GoldenKind>(golden->choice({"exact", "shape", "none"}));
  output.declaration = read_declaration(field);
  read_stack_choice(field, output);
  refuse_idle_keys(field, output.golden);
  if (const auto arrange = field["arrange"])
    output.arrangement = static_cast<Arrangement>(arrange->choice({"tree", "counts", "list"}));
  output.leeway = read_leeway(field, defaults.leeway.tick);
  output.leeway.trace_unit = output.declaration.unit;
  read_rule_settings(field, output);
  for (const CaseField& expectation : field.elements_of("expect")) {
    if (is_about_frames(expectation)) {
      output.expectations.emplace_back(read_frame_expectation(expectation, output.declaration, has_run));
    } else if (is_query_expectation(expectation)) {
      output.expectations.emplace_back(read_query_expectation(expectation, has_run));
      output.queried = true;
    } else if (expectation.is(Kind::object) && expectation["line"]) {
      output.expectations.emplace_back(read_line_expectation(expectation));
    } else {
      output.expectations.emplace_back(read_expectation(expectation, has_run));
      if (expectation["args"]) output.queried = true;
      if (expectation["row"]) output.declaration.expects_rows = true;
    }
  }

  for (const CaseField& pin : field.elements_of("must_flag")) output.must_flag.push_back(read_pin(pin));
  if (const auto trip = field["round_trip"]) {
    trip->allow({"doubles", "integers"});
    if (trip->members().empty()) trip->fail("Say where the \"doubles\" or \"integers\" come back.");
    for (const CaseField& where : trip->members()) {
      output.round_trips.push_back({where.key() == "doubles" ? HardValues::doubles : HardValues::integers,
                                    Selector(where.name(), where.line())});
    }
  }
  return output;
}

}  // namespace tracegold
