#include "checks/agree/ledger.hpp"

#include "model/stacks/stack_subject.hpp"
#include "model/trace/nesting.hpp"

namespace tracegold {
namespace {

Ledger ledger_of_view(const Profile& profile, const View& view) {
  const DescribedTable& table = profile.roles.tables[view.table];
  Ledger ledger{&profile, &view, view.subject};
  ledger.lists_everything = view.lists_everything;
  ledger.assumed = view.assumed;
  if (view.total || !view.assumed) ledger.total = denominator(profile, view);
  if (const auto self = column_for(view, Role::self_time); self && view.total) {
    ledger.unlisted_time = (view.total->value - column_sum(profile, view, *self)).high;
  }
  for (const size_t row : view.key.empty() ? std::vector<size_t>{} : view.rows) {
    std::string key;
    for (const size_t column : view.key) {
      const std::string_view part = table.rows[row].cells[column].text;
      if (!part.empty()) key.append(key.empty() ? "" : " ").append(part);
    }
    const auto [at, added] = ledger.entries.try_emplace(key);
    if (added)
      at->second.place = {table.read->from_json ? table.rows[row].path.str() : place_of(table, row, view.key[0]).path,
                          table.rows[row].line};
    for (const Role role : {Role::count, Role::total_time, Role::self_time, Role::share}) {
      const auto value = reading(profile, view, row, role);
      const bool comparable = value && (role == Role::count || role == Role::share ||
                                        unit_of(table, row, view.columns.at(role)) != Unit::none);
      if (comparable) at->second.sums[role] = at->second.sums[role] + *value;
    }
    // A row without time stands for something other than a span, such as memory that was freed.
    const auto time = at->second.sums.find(Role::total_time);
    at->second.required = time == at->second.sums.end() || time->second.low > 0;
  }
  return ledger;
}

struct Tally {
  size_t count = 0;
  Time total;
  Time self;
  Time outermost;
  size_t open = 0;
  EventIndex first = 0;
};

// Counts the spans of each label as the profiler's own table does.
class Tabulator {
 public:
  // Labels whose spans share a row have one tally, that of the first. `names` are those of each label's row.
  Tabulator(const Profile& profile, const std::vector<std::string>& names)
      : trace_(*profile.trace), roles_(profile.roles.trace), tallies_(trace_.labels.size()) {
    std::map<std::pair<std::string_view, bool>, size_t> first;
    for (size_t label = 0; label < names.size(); ++label)
      rows_.push_back(first.try_emplace({names[label], roles_.labels[label].tabulated}, label).first->second);
  }

  std::vector<Tally> run() {
    const auto counts = [&](const Event& event) {
      const SpanRole& role = roles_.labels[event.label];
      return event.is_span() && !role.frame && (role.tabulated || !role.device);
    };
    for (const std::vector<EventIndex>& track : events_by_track(trace_, roles_.order, counts)) {
      walk_nested(
          trace_, roles_.order, track, [&](EventIndex index) { enter(index); }, [&](EventIndex) { leave(); });
    }
    return std::move(tallies_);
  }

 private:
  struct Open {
    EventIndex index = 0;
    size_t children = 0;
    EventIndex last_child = 0;
    Time in_children;
  };

  void enter(EventIndex index) {
    open_.push_back({index});
    ++tallies_[rows_[trace_.events[index].label]].open;
  }

  void leave() {
    const Open closed = open_.back();
    open_.pop_back();
    const Event& span = trace_.events[closed.index];
    Tally& tally = tallies_[rows_[span.label]];
    if (tally.count++ == 0) tally.first = closed.index;
    tally.total = tally.total + span.duration();
    if (--tally.open == 0) tally.outermost = tally.outermost + span.duration();
    tally.self = tally.self + span.duration() - closed.in_children;
    if (roles_.merges_only_child && closed.children == 1 &&
        rows_[trace_.events[closed.last_child].label] == rows_[span.label]) {
      --tally.count;
      tally.total = tally.total - trace_.events[closed.last_child].duration();
    }
    if (open_.empty()) return;
    ++open_.back().children;
    open_.back().last_child = closed.index;
    open_.back().in_children = open_.back().in_children + span.duration();
  }

  const Trace& trace_;
  const TraceRoles& roles_;
  std::vector<Tally> tallies_;
  std::vector<size_t> rows_;
  std::vector<Open> open_;
};

Ledger ledger_of_trace(const Profile& profile) {
  const Trace& trace = *profile.trace;
  Ledger ledger{&profile, nullptr, profile.roles.trace.subject};
  ledger.lists_everything = true;
  std::vector<std::string> names;
  for (const Label& label : trace.labels) {
    std::string& name = names.emplace_back(label.name);
    for (const Rewrite& rewrite : profile.roles.trace.table_names) rewrite.pattern.replace(name, rewrite.replacement);
  }
  const std::vector<Tally> tallies = Tabulator(profile, names).run();
  for (size_t label = 0; label < tallies.size(); ++label) {
    // Any other event may have a row too, but what the row counts is not known.
    Ledger::Entry& entry = ledger.entries.try_emplace(names[label], Ledger::Entry{.required = false}).first->second;
    const Tally& tally = tallies[label];
    if (!profile.roles.trace.labels[label].tabulated || tally.count == 0) continue;
    const auto count = static_cast<double>(tally.count);
    const Interval rounding = Interval{-count, count} * exactly(in_seconds(trace.tick));
    if (!entry.required) entry.place = place_of(trace, tally.first);
    entry.required = true;
    entry.sums[Role::count] = entry.sums[Role::count] + exactly(count);
    entry.sums[Role::total_time] = entry.sums[Role::total_time] + exactly(in_seconds(tally.total)) + rounding;
    entry.outermost_time = entry.outermost_time + exactly(in_seconds(tally.outermost)) + rounding;
    entry.least_self_time += in_seconds(tally.self) + rounding.low;
  }
  return ledger;
}

}  // namespace

std::vector<Ledger> ledgers_of(const Profile& profile) {
  std::vector<Ledger> ledgers;
  if (profile.trace && !profile.roles.trace.subject.empty()) ledgers.push_back(ledger_of_trace(profile));
  for (const View& view : profile.roles.views) {
    if (!view.subject.empty() && !measure_of_subject(view.subject)) ledgers.push_back(ledger_of_view(profile, view));
  }
  return ledgers;
}

}  // namespace tracegold
