#include "rules/expect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "numbers/unit_slip.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"
#include "text/suggestion.hpp"

namespace tracegold {
namespace {

// With "regex", the name of the parent may be an expression too. One such as "operator[]" is only a name.
std::optional<Pattern> parent_pattern(const Expectation& expectation) {
  if (!expectation.pattern) return std::nullopt;
  try {
    return Pattern(expectation.inside);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

// Of a cell such as "4.00 MB", whose neighbour may be "400 B".
Unit own_unit(const Cell& cell) { return parse_amount(cell.text).value_or(Amount{}).unit; }

class ExpectationCheck {
 public:
  ExpectationCheck(const Expectation& expectation, const Profile& profile, const RuleContext& context,
                   Findings& findings)
      : wanted_(expectation), profile_(profile), context_(context), findings_(findings) {}

  void run() {
    if (!(wanted_.target == Expectation::Target::row ? find_rows() : find_events())) return;
    check_count();
    out_of_bounds_.report(findings_, Rule::expect_bounds, Severity::error,
                          fmt::format("{} is out of bounds in {} of {}.", in_quotes(wanted_.name),
                                      out_of_bounds_.count(), counted(found_, "place")));
    if (wanted_.target == Expectation::Target::row) tell_of_unread_rows();
  }

 private:
  [[nodiscard]] bool matches(const std::string& name) const {
    return wanted_.pattern ? wanted_.pattern->matches_all_of(name) : name == wanted_.name;
  }

  bool refuse(std::string message) {
    findings_.push_back(error(Rule::case_selector, {}, std::move(message)));
    return false;
  }

  void found(const Place& place) {
    if (found_++ == 0) first_ = place;
  }

  bool find_events() {
    if (!profile_.trace)
      return refuse("An event is expected, but the output is not a trace. For a table, expect a \"row\".");
    const Trace& trace = *profile_.trace;
    std::vector<bool> labels;
    for (const Label& label : trace.labels) {
      names_.push_back(wanted_.target == Expectation::Target::event ? label.name : label.category);
      labels.push_back(matches(names_.back()));
    }
    const auto is_wanted = [&](const Event& event) { return labels[event.label] && event.is_occurrence(); };
    for (EventIndex index = 0; index < trace.events.size(); ++index) {
      const Event& event = trace.events[index];
      if (!is_wanted(event)) continue;
      found(place_of(trace, index));
      const Interval duration{in_seconds(event.duration() - trace.tick), in_seconds(event.duration() + trace.tick)};
      if (wanted_.min || wanted_.max)
        check_bounds(duration, Unit::none, "It lasts " + spell(event.duration()), place_of(trace, index));
    }
    if (!wanted_.inside.empty()) check_inside(is_wanted);
    if (found_ == 0 && wanted_.inside.empty() && !wanted_.min && !wanted_.max) find_flows_and_metadata(labels);
    return true;
  }

  // These count only where nothing else has the name, since a flow is often named after its span. A flow counts once,
  // whichever of its parts were recorded.
  void find_flows_and_metadata(const std::vector<bool>& labels) {
    const Trace& trace = *profile_.trace;
    size_t metadata = 0;
    size_t starts = 0;
    size_t ends = 0;
    for (EventIndex index = 0; index < trace.events.size(); ++index) {
      const Event& event = trace.events[index];
      if (!labels[event.label] || (!event.is_flow() && event.kind != EventKind::metadata)) continue;
      found(place_of(trace, index));
      metadata += event.kind == EventKind::metadata ? 1 : 0;
      starts += event.kind == EventKind::flow_start ? 1 : 0;
      ends += event.kind == EventKind::flow_end ? 1 : 0;
    }
    if (found_ > 0) found_ = std::max<size_t>(metadata + std::max(starts, ends), 1);
  }

  // A line outside the tables that starts with the name and goes on to a number.
  [[nodiscard]] const TextLine* unread_row() const {
    static const Pattern first_cell(R"(^[| ]*([^|,;]*?)(?: ?[|,;].*| -?)\d)");
    for (const TextLine& line : profile_.document->text.lines) {
      const auto cell = first_cell.groups(line.text);
      if (cell && matches(std::string(cell->front()))) return &line;
    }
    return nullptr;
  }

  void tell_of_unread_rows() {
    const Findings& faults = profile_.document->faults;
    const auto fault = std::ranges::find(faults, Rule::table_syntax, &Finding::rule);
    const TextLine* line = unread_row();
    if (line == nullptr && fault == faults.end()) return;
    const std::string why =
        line != nullptr
            ? fmt::format("Line {} looks like such a row, but could not be read as part of a table.", line->line)
            : "Some rows of the table could not be read, and this may be among them.";
    if (!findings_.empty()) {
      findings_.front().message += "\n" + why;
    } else if (wanted_.at_most || !wanted_.column.empty()) {
      const Place place = line != nullptr ? Place{"", line->line} : fault->place;
      const std::string message =
          fmt::format("What is expected of {} was not checked in full. {}", in_quotes(wanted_.name), why);
      findings_.push_back(line != nullptr && fault != faults.end() ? error(Rule::case_nothing, place, message)
                                                                   : warning(Rule::check_partial, place, message));
    }
  }

  void check_inside(const std::function<bool(const Event&)>& is_wanted) {
    const Trace& trace = *profile_.trace;
    const FileOrder order = profile_.roles.trace.order;
    const std::optional<Pattern> pattern = parent_pattern(wanted_);
    std::vector<bool> parent_labels;
    for (const Label& label : trace.labels)
      parent_labels.push_back(label.name == wanted_.inside || (pattern && pattern->matches_all_of(label.name)));
    Instances outside;
    for (const auto& track : events_by_track(trace, order, [](const Event&) { return true; })) {
      std::vector<EventIndex> parents;
      const auto enter = [&](EventIndex index) {
        const Event& event = trace.events[index];
        // A child that names its parent may outlive it.
        const auto holds = [&](EventIndex parent) {
          return !trace.parents.empty() || event.end() <= trace.events[parent].end() + trace.tick;
        };
        if (is_wanted(event) && std::ranges::none_of(parents, holds)) {
          outside.add([&] { return Example{place_of(trace, index), fmt::format("Event {} is not.", index)}; });
        }
        if (parent_labels[event.label]) parents.push_back(index);
      };
      walk_nested(trace, order, track, enter, [&](EventIndex index) {
        if (!parents.empty() && parents.back() == index) parents.pop_back();
      });
    }
    if (std::ranges::any_of(trace.events, [&](const Event& event) {
          return event.kind == EventKind::async_begin && is_wanted(event);
        })) {
      refuse("\"inside\" is for spans of one thread, and this event is async.");
    }
    outside.report(findings_, Rule::expect_inside, Severity::error,
                   fmt::format("{} should always be inside {}.", in_quotes(wanted_.name), in_quotes(wanted_.inside)));
  }

  bool find_rows() {
    bool has_table = false;
    for (size_t index = 0; index < profile_.roles.tables.size(); ++index) {
      const DescribedTable& table = profile_.roles.tables[index];
      if (table.columns.empty()) continue;
      has_table = true;
      const size_t naming = naming_column(profile_, index);
      for (size_t row = 0; row < table.rows.size(); ++row) {
        names_.push_back(table.rows[row].cells[naming].text.str());
        if (!matches(names_.back())) continue;
        found(place_of(table, row, naming));
        if (!wanted_.column.empty() && !check_cell(table, row)) return false;
      }
    }
    if (has_table) return true;
    refuse("A row is expected, but no table could be read in the output. For a trace, expect an \"event\".");
    tell_of_unread_rows();
    return false;
  }

  bool check_cell(const DescribedTable& table, size_t row) {
    const auto column = find_column(table, wanted_.column);
    if (!column)
      return refuse(fmt::format("The table has no column {}.{}", in_quotes(wanted_.column),
                                suggest(wanted_.column, headers_of(table))));
    const Unit unit = unit_of(table, row, *column);
    const Place place = place_of(table, row, *column);
    const std::string said =
        fmt::format("{} is {}", in_quotes(wanted_.column), in_quotes(table.rows[row].cells[*column].text));
    const auto value = reading(table, row, *column);
    if (!value) {
      out_of_bounds_.add([&] { return Example{place, said + ", which is no number."}; });
      return true;
    }
    for (const std::optional<Bound>& bound : {wanted_.min, wanted_.max}) {
      const Dimension given =
          bound && bound->is_run ? Dimension::time : dimension(bound ? bound->amount.unit : Unit::none);
      const bool fraction = given == Dimension::share && table.columns[*column].quantity == Quantity::share;
      if (given == Dimension::none || given == dimension(unit) || fraction) continue;
      return refuse(
          fmt::format("The unit of the bound does not fit column {}. Give a bare number, or declare the column's unit "
                      "in \"roles\".",
                      in_quotes(wanted_.column)));
    }
    // Where each cell picks its unit, a bare bound must not mean something else in each row.
    const Unit own = own_unit(table.rows[row].cells[*column]);
    const Unit shared = table.columns[*column].unit;
    const auto is_bare = [](const std::optional<Bound>& bound) {
      return bound && !bound->is_run && bound->amount.unit == Unit::none && to_double(bound->amount.number) != 0;
    };
    if (dimension(own) == Dimension::time && shared == Unit::none && (is_bare(wanted_.min) || is_bare(wanted_.max)) &&
        found_ == 1) {
      findings_.push_back(
          warning(Rule::expect_bounds, place,
                  fmt::format("Each cell of column {} has its own unit, so the bound needs one too, as in \"20{}\".",
                              in_quotes(wanted_.column), symbol(own))));
    }
    Unit of_bare_bound = own != Unit::none && dimension(shared) == dimension(own) ? shared : unit;
    if (dimension(own) == Dimension::memory && shared == Unit::none) of_bare_bound = Unit::byte;
    check_bounds(*value, of_bare_bound, said, place);
    return true;
  }

  // A bound without a unit is in `unit`.
  void check_bounds(Interval value, Unit unit, const std::string& said, const Place& place) {
    const auto in_base = [&](const Bound& bound) {
      if (bound.is_run) return in_seconds(elapsed(context_.run.value()));
      return to_double(bound.amount.number) * size_of(bound.amount.unit == Unit::none ? unit : bound.amount.unit);
    };
    constexpr double kEndless = std::numeric_limits<double>::max() / 2;
    const Interval allowed{wanted_.min ? in_base(*wanted_.min) : -kEndless,
                           wanted_.max ? in_base(*wanted_.max) : kEndless};
    if (overlap(value, allowed)) return;
    const bool too_small = below(value, allowed);
    const Bound& bound = too_small ? *wanted_.min : *wanted_.max;
    // Of an open range, only the part next to the bound speaks for a slip: a thousandth of anything is below a maximum.
    constexpr double kNearMinimum = 10;
    constexpr double kNearMaximum = 500;
    const Interval near_minimum{allowed.low, std::min(allowed.high, allowed.low * kNearMinimum)};
    std::string slip = wanted_.min ? unit_slip_hint(value, near_minimum) : "";
    if (slip.empty() && !too_small)
      slip = unit_slip_hint(value, {std::max(allowed.low, allowed.high / kNearMaximum), allowed.high});
    out_of_bounds_.add([&] {
      const std::string limit = bound.is_run ? "the whole run, " + spell_seconds(allowed.high)
                                             : to_string(bound.amount.number).append(symbol(bound.amount.unit));
      return Example{place, fmt::format("{}, which is {} than {}.{}", said, too_small ? "less" : "more", limit, slip)};
    });
  }

  void check_count() {
    const size_t least = wanted_.at_least.value_or(wanted_.at_most ? 0 : 1);
    const size_t most = wanted_.at_most.value_or(std::numeric_limits<size_t>::max());
    if (found_ >= least && found_ <= most) return;
    std::string should =
        fmt::format("{} {}", found_ < least ? "at least" : "at most", counted(found_ < least ? least : most, "time"));
    if (least == most) should = most == 0 ? "not at all" : counted(most, "time");

    Finding finding = error(
        most == 0 ? Rule::expect_absent : Rule::expect_count, first_,
        fmt::format("{} should occur {}, but occurs {}.{}", in_quotes(wanted_.name), should, counted(found_, "time"),
                    found_ == 0 ? replace_all(suggest(wanted_.name, names_), "Did you mean", "Is it") : ""));
    finding.expected = should;
    finding.actual = std::to_string(found_);
    findings_.push_back(std::move(finding));
  }

  const Expectation& wanted_;
  const Profile& profile_;
  const RuleContext& context_;
  Findings& findings_;
  size_t found_ = 0;
  Place first_;
  std::vector<std::string> names_;
  Instances out_of_bounds_;
};

}  // namespace

void check_expectation(const Expectation& expectation, const Profile& profile, const RuleContext& context,
                       Verdict& verdict) {
  Findings findings;
  ExpectationCheck(expectation, profile, context, findings).run();
  for (Finding& finding : findings) finding.stated_line = expectation.line;
  append(verdict.findings, std::move(findings), profile.file);
  ++verdict.looked_at["expect"];
}

}  // namespace tracegold
