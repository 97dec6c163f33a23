#include "checks/agree/accounts.hpp"

#include <algorithm>
#include <limits>

#include "base/text/strings.hpp"
#include "model/stacks/call_graph_notes.hpp"
#include "model/stacks/stack_subject.hpp"
#include "model/stacks/stacks.hpp"
#include "model/table/names.hpp"
#include "model/trace/nesting.hpp"

namespace tracegold {
namespace {

struct Tally {
  size_t count = 0;
  Time total;
  Time self;
  Time outermost;
  size_t children = 0;
  size_t open = 0;
  EventIndex first = 0;
};

// Counts spans as the profiler's own table does. Labels that share a row there share a tally.
// Returns whether any span outlasts the one that it starts in.
bool tally_spans(const Trace& trace, const TraceRoles& roles, const std::vector<Tally*>& by_label) {
  struct Open {
    size_t children = 0;
    const Event* last_child = nullptr;
    Time in_children;
  };
  bool has_overlap = false;
  std::vector<Open> open(1);  // the first stands for the track
  const auto enter = [&](EventIndex index) {
    open.emplace_back();
    ++by_label[trace.events[index].label]->open;
  };
  const auto leave = [&](EventIndex index) {
    const Open closed = open.back();
    open.pop_back();
    const Event& span = trace.events[index];
    Tally& tally = *by_label[span.label];
    has_overlap = has_overlap ||
                  (closed.last_child != nullptr && closed.last_child->end() > span.end() + trace.tick + trace.tick);
    if (tally.count++ == 0) tally.first = index;
    tally.total = tally.total + span.duration();
    if (--tally.open == 0) tally.outermost = tally.outermost + span.duration();
    tally.self = tally.self + span.duration() - closed.in_children;
    tally.children += closed.children;
    if (roles.merges_only_child && closed.children == 1 && by_label[closed.last_child->label] == &tally) {
      --tally.count;
      tally.total = tally.total - closed.last_child->duration();
    }
    open.back() = {open.back().children + 1, &span, open.back().in_children + span.duration()};
  };
  const auto counts = [&](const Event& event) {
    const SpanRole& role = roles.labels[event.label];
    return event.is_span() && role.kind != SpanKind::frame && (role.tabulated || !role.is_on_device());
  };
  for (const std::vector<EventIndex>& track : events_by_track(trace, roles.order, counts))
    walk_nested(trace, roles.order, track, enter, leave);
  return has_overlap;
}

Account account_of_trace(const Profile& profile) {
  const Trace& trace = *profile.trace;
  const TraceRoles& roles = profile.roles.trace;
  std::map<std::pair<std::string, bool>, Tally> rows;  // by name, and by whether the table has such spans
  std::vector<Tally*> by_label;
  for (size_t label = 0; label < trace.labels.size(); ++label) {
    std::string name(trace.labels[label].name);
    for (const Rewrite& rewrite : roles.table_names) rewrite.pattern.replace(name, rewrite.replacement);
    // A printed table cannot show the blanks around a name.
    by_label.push_back(&rows[{std::string(trim(name)), roles.labels[label].tabulated}]);
  }
  const bool has_overlap = tally_spans(trace, roles, by_label);
  Account account{.file = profile.file, .subject = roles.subject, .is_complete = true};
  // A table takes other children off a span where there are frames or a device, and gives async work no self time.
  const auto is_plain = [](const SpanRole& role) {
    return role.kind != SpanKind::frame && !role.is_on_device() && role.gpu != GpuRole::kernel_launch;
  };
  const auto is_async = [&](const Label& label) {
    return std::ranges::any_of(profile.roles.shape.pools,
                               [&](const Pattern& task) { return task.found_in(label.name); });
  };
  const bool knows_self = std::ranges::all_of(roles.labels, is_plain) && std::ranges::none_of(trace.labels, is_async) &&
                          std::ranges::all_of(rows, [](const auto& row) { return row.second.self >= Time{}; }) &&
                          !has_overlap;
  Interval all_self;
  for (const auto& [row, tally] : rows) {
    // Any other event may have a row too, but what the row counts is not known.
    Account::Entry& entry = account.entries[row.first];
    if (!row.second || tally.count == 0) continue;
    const auto count = static_cast<double>(tally.count);
    const Interval rounding = Interval{-count, count} * exactly(in_seconds(trace.tick));
    // Its self time also shows that a row is missing.
    entry = {.calls = exactly(count),
             .total = exactly(in_seconds(tally.total)) + rounding,
             .outermost = exactly(in_seconds(tally.outermost)) + rounding,
             .required = true,
             .weight = exactly(in_seconds(tally.self) + rounding.low),
             .place = place_of(trace, tally.first)};
    const double ends = count + static_cast<double>(tally.children);
    if (knows_self)
      entry.self = exactly(in_seconds(tally.self)) + Interval{-ends, ends} * exactly(in_seconds(trace.tick));
    all_self = all_self + entry.self.value_or(Interval{});
  }
  if (knows_self && roles.subject != kUnknownSubject) account.total = all_self;
  return account;
}

Account account_of_operation_table(const Profile& profile, const View& view) {
  const DescribedTable& table = profile.roles.tables[view.table];
  Account account{.file = profile.file, .subject = view.subject, .is_summary = true};
  if (view.total || view.certainty == Certainty::known) account.total = denominator(profile, view);
  if (view.total) account.total_place = view.total->place;
  if (view.key.empty()) return account;

  account.is_complete = view.listed == Listed::everything;
  if (view.listed == Listed::parts_of_keys) account.cut_off = std::numeric_limits<double>::infinity();
  if (const auto self = column_for(view, Role::self_time); self && view.total)
    account.unlisted = std::max((view.total->value - column_sum(profile, view, *self)).high, 0.0);
  for (const size_t row : view.rows) {
    std::string key;
    for (const size_t column : view.key) {
      const std::string_view part = trim(table.rows[row].cells[column].text);
      if (!part.empty()) key.append(key.empty() ? "" : " ").append(part);
    }
    const auto [at, added] = account.entries.try_emplace(key);
    Account::Entry& entry = at->second;
    if (added)
      entry.place = {table.read->from_json ? table.rows[row].path.str() : place_of(table, row, view.key[0]).path,
                     table.rows[row].line};
    const auto time = [&](Role role) {
      const auto value = reading(profile, view, row, role);
      return value && unit_of(table, row, view.columns.at(role)) != Unit::none ? value : std::nullopt;
    };
    add_amount(entry.calls, reading(profile, view, row, Role::count));
    add_amount(entry.self, time(Role::self_time));
    add_amount(entry.total, time(Role::total_time));
    add_amount(entry.share, reading(profile, view, row, Role::share));
    // A row without time stands for something other than a span, such as memory that was freed.
    entry.required = !entry.total || entry.total->low > 0;
  }
  return account;
}

// "[libc.so.6]", "<unknown>", "(program)" or an address, which each output spells in its own way.
bool is_placeholder(std::string_view name) {
  return name.empty() || name.starts_with("0x") || (name.starts_with('[') && name.ends_with(']')) ||
         name == "<unknown>" || (name.starts_with('(') && name.ends_with(')'));
}

Account account_of_stacks(const Profile& profile, size_t measure) {
  // Mangled, or with parameters or template arguments.
  static const Pattern decorated(R"(^_Z|^_R|::.*[(<]|\w[(<]|\[.*\))");
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = profile.roles.stacks.measures[measure];
  const StackTotals totals = totals_of(profile, measure);
  const auto in_units = [&](Weight weight) { return approximately(weight) * size_of(kind.unit); };
  const double rounding = in_units(graph.measures[measure].rounding) * static_cast<double>(graph.nodes.size());
  const auto in_base = [&](Weight weight) { return exactly(in_units(weight)) + Interval{-rounding, rounding}; };
  Account account{.file = profile.file,
                  .of_functions = true,
                  .total = in_base(totals.total),
                  .measure = graph.measures[measure].name,
                  .dimension = dimension(kind.unit),
                  .is_exact = kind.counting == Counting::exact,
                  .period = in_units(kind.period)};
  account.unit_unknown = kind.unit == Unit::none && graph.measures.size() == 1 && !account.is_exact;
  if (graph.measures[measure].total) account.total_place = graph.measures[measure].total->place;
  // A viewer leaves out the frames that the profile tells it to drop, and gives their weight to their callers.
  if (find_note(graph, kDroppedFrames) != nullptr) return account;

  account.unlisted = 0;
  for (const auto& [name, total] : totals.functions) {
    if (total.inclusive == Weight{}) continue;
    const Interval self = in_base(total.self);
    Account::Entry entry{
        .self = self, .weight = self, .may_be_shortened = decorated.found_in(name), .place = {"", total.line}};
    account.names_may_change |= is_placeholder(name) || entry.may_be_shortened;
    // Without whole stacks, the inclusive weight in a cycle of calls is only a bound.
    if (graph.calls.empty() && profile.roles.stacks.complete) entry.total = in_base(total.inclusive);
    // Only some writers add a root frame for the process.
    entry.required = entry.total && entry.total->low > 0 && !overlap(*entry.total, *account.total);
    if (is_placeholder(name)) {
      *account.unlisted += self.high;
    } else {
      account.entries.emplace(name, std::move(entry));
    }
  }
  account.is_complete = !account.names_may_change;
  // Weights this large are no counts of samples, but times that may have been cut to a coarser unit.
  constexpr double kLeastRoundedWeight = 1000;
  const auto stacks = static_cast<double>(
      std::ranges::count_if(graph.measures[measure].self, [](Weight weight) { return weight != Weight{}; }));
  if (approximately(totals.total) >= stacks * kLeastRoundedWeight) account.rounding = stacks * size_of(kind.unit);

  return account;
}

std::optional<Account> account_of_function_table(const Profile& profile, const View& view) {
  const auto measure = measure_of_subject(view.subject);
  if (view.rows.empty() || (!measure && view.subject != kUnknownSubject)) return std::nullopt;
  const DescribedTable& table = profile.roles.tables[view.table];
  const auto weights =
      column_for(view, Role::self_time) ? column_for(view, Role::self_time) : column_for(view, Role::total_time);
  Account account{.file = profile.file,
                  .subject = view.subject,
                  .of_functions = true,
                  .is_summary = true,
                  .measure = std::string(measure.value_or("")),
                  .dimension = weights ? dimension(unit_of(table, view.rows[0], *weights)) : Dimension::none,
                  .only_shares = !weights};
  // A table of no known profiler has nothing but its unit to say what it measures.
  if (!measure && account.dimension == Dimension::none) return std::nullopt;
  if (view.total && measure) {
    account.total = view.total->value;
    account.total_place = view.total->place;
  }
  if (view.key.size() != 1) return account;

  const Interval whole = account.total.value_or(exactly(1));
  const auto weight = [&](size_t row, Role role, Role share) -> std::optional<Interval> {
    const auto value = reading(profile, view, row, weights ? role : share);
    return value && !weights ? *value * whole : value;
  };
  Interval listed;
  for (const size_t row : view.rows) {
    const std::string_view name = table.rows[row].cells[view.key[0]].text;
    const Account::Entry read{.self = weight(row, Role::self_time, Role::share),
                              .total = weight(row, Role::total_time, Role::total_share),
                              .place = {"", table.rows[row].line}};
    if (is_placeholder(name) || (!read.self && !read.total)) continue;
    listed = listed + read.self.value_or(Interval{});
    const auto [at, added] = account.entries.try_emplace(std::string(name), read);
    Account::Entry& entry = at->second;
    // One stack may pass through both rows, so their inclusive weights do not add up.
    if (!added) entry.total.reset();
    if (!added && entry.self) add_amount(entry.self, read.self);
    // A summary of an unknown profiler may have rows that are no functions.
    if (measure) entry.weight = entry.self;
    entry.required = entry.weight && weights && entry.total && entry.total->low > 0;
  }
  if (account.total || account.only_shares) account.unlisted = std::max((whole - listed).high, 0.0);
  if (view.listed == Listed::parts_of_keys) account.cut_off = account.unlisted.value_or(0);
  return account;
}

// A log may repeat a table many times; only an output's last word on a subject counts.
std::map<std::string_view, const View*> last_views(const Profile& profile) {
  std::map<std::string_view, const View*> last;
  for (const View& view : profile.roles.views) last[view.subject] = &view;
  return last;
}

}  // namespace

OutputAccounts accounts_of_operations(const Profile& profile) {
  std::map<std::string_view, const View*> views = last_views(profile);
  if (profile.trace) views.try_emplace(profile.roles.trace.subject, nullptr);
  OutputAccounts accounts;
  if (profile.roles.operations) {
    accounts.push_back({*profile.roles.operations, &profile});
    accounts.back().file = profile.file;
  }
  for (const auto& [subject, view] : views) {
    if (subject.empty() || measure_of_subject(subject)) continue;
    accounts.push_back(
        {view != nullptr ? account_of_operation_table(profile, *view) : account_of_trace(profile), &profile, view});
    if (subject != kUnknownSubject) continue;
    // A summary of an unknown profiler may have rows that are no spans, such as its idle time.
    for (auto& [name, entry] : accounts.back().entries) {
      if (!looks_idle(name) && std::ranges::count(profile.roles.pseudo_ops, name) == 0) continue;
      entry.required = false;
      entry.weight.reset();
    }
  }
  return accounts;
}

OutputAccounts accounts_of_functions(const Profile& profile) {
  if (profile.roles.operations) return {};
  OutputAccounts accounts;
  for (size_t measure = 0; profile.document->calls && measure < profile.roles.stacks.measures.size(); ++measure) {
    if (!profile.roles.stacks.measures[measure].may_be_signed)
      accounts.push_back({account_of_stacks(profile, measure), &profile});
  }
  for (const auto& [subject, view] : last_views(profile)) {
    if (auto account = account_of_function_table(profile, *view))
      accounts.push_back({std::move(*account), &profile, view});
  }
  return accounts;
}

OutputAccounts accounts_without_inlined_calls(const Profile& profile) {
  const std::optional<CallGraph>& graph = profile.document->calls;
  if (!graph || !graph->without_inlined_calls) return {};
  Profile merged{profile.file, std::make_shared<const Document>(Document{.calls = graph->without_inlined_calls()})};
  merged.roles.stacks = profile.roles.stacks;
  OutputAccounts accounts = accounts_of_functions(merged);
  for (OutputAccount& account : accounts) account.profile = &profile;
  return accounts;
}

}  // namespace tracegold
