#include "checks/agree/stack_account.hpp"

#include <algorithm>

#include "model/stacks/call_graph_notes.hpp"
#include "model/stacks/stack_subject.hpp"
#include "model/stacks/stacks.hpp"

namespace tracegold {
namespace {

// "[libc.so.6]", "<unknown>", "(program)" or an address, which each output spells in its own way.
bool is_placeholder(std::string_view name) {
  return name.empty() || name.starts_with("0x") || (name.starts_with('[') && name.ends_with(']')) ||
         name == "<unknown>" || (name.starts_with('(') && name.ends_with(')'));
}

StackAccount account_of_measure(const Profile& profile, size_t measure) {
  // Mangled, or with parameters or template arguments.
  static const Pattern decorated(R"(^_Z|^_R|::.*[(<]|\w[(<]|\[.*\))");
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = profile.roles.stacks.measures[measure];
  const StackTotals totals = totals_of(profile, measure);
  const auto in_base = [&](Weight weight) { return exactly(approximately(weight) * size_of(kind.unit)); };
  StackAccount account{&profile, nullptr, graph.measures[measure].name, dimension(kind.unit)};
  account.is_exact = kind.counting == Counting::exact;
  account.unit_unknown = kind.unit == Unit::none && graph.measures.size() == 1 && !account.is_exact;
  account.period = in_base(kind.period).low;
  account.total = in_base(totals.total);
  if (graph.measures[measure].total) account.total_place = graph.measures[measure].total->place;
  // A viewer leaves out the frames that the profile tells it to drop, and gives their weight to their callers.
  if (find_note(graph, kDroppedFrames) != nullptr) return account;

  account.unlisted = 0;
  for (const auto& [name, total] : totals.functions) {
    if (total.inclusive == Weight{}) continue;
    const bool may_be_shortened = decorated.found_in(name);
    account.names_may_change |= is_placeholder(name) || may_be_shortened;
    if (is_placeholder(name)) {
      *account.unlisted += in_base(total.self).high;
      continue;
    }
    // Without whole stacks, the inclusive weight in a cycle of calls is only a bound.
    const bool knows_inclusive = graph.calls.empty() && profile.roles.stacks.complete;
    account.entries[name] = {in_base(total.self),
                             knows_inclusive ? std::optional(in_base(total.inclusive)) : std::nullopt,
                             {"", total.line},
                             may_be_shortened};
  }
  // Weights this large are no counts of samples, but times that may have been cut to a coarser unit.
  constexpr double kLeastRoundedWeight = 1000;
  const auto stacks = static_cast<double>(
      std::ranges::count_if(graph.measures[measure].self, [](Weight weight) { return weight != Weight{}; }));
  if (approximately(totals.total) >= stacks * kLeastRoundedWeight) account.rounding = stacks * size_of(kind.unit);
  return account;
}

std::optional<StackAccount> account_of_view(const Profile& profile, const View& view) {
  const auto measure = measure_of_subject(view.subject);
  if (!measure && view.subject != kUnknownSubject) return std::nullopt;
  const DescribedTable& table = profile.roles.tables[view.table];
  StackAccount account{&profile, &view, std::string(measure.value_or(""))};
  const auto weights =
      column_for(view, Role::self_time) ? column_for(view, Role::self_time) : column_for(view, Role::total_time);
  account.only_shares = !weights;
  if (weights && !view.rows.empty()) account.dimension = dimension(unit_of(table, view.rows[0], *weights));
  // A table of no known profiler has nothing but its unit to say what it measures.
  if (view.rows.empty() || (!measure && account.dimension == Dimension::none)) return std::nullopt;
  if (view.total && measure) {
    account.total = view.total->value;
    account.total_place = view.total->place;
  }

  const Interval whole = account.total.value_or(exactly(1));
  const auto weight = [&](size_t row, Role role, Role share) -> std::optional<Interval> {
    const auto value = reading(profile, view, row, weights ? role : share);
    return value && !weights ? *value * whole : value;
  };
  Interval listed;
  for (const size_t row : view.key.size() == 1 ? view.rows : std::vector<size_t>{}) {
    const std::string_view name = table.rows[row].cells[view.key[0]].text;
    const StackAccount::Entry entry{weight(row, Role::self_time, Role::share),
                                    weight(row, Role::total_time, Role::total_share),
                                    {"", table.rows[row].line}};
    if (is_placeholder(name) || (!entry.self && !entry.inclusive)) continue;
    listed = listed + entry.self.value_or(Interval{});
    const auto [known, added] = account.entries.try_emplace(std::string(name), entry);
    if (added) continue;
    // One stack may pass through both rows, so their inclusive weights do not add up.
    known->second.inclusive.reset();
    if (known->second.self && entry.self) known->second.self = *known->second.self + *entry.self;
  }
  if (view.key.size() == 1 && (account.total || account.only_shares))
    account.unlisted = std::max((whole - listed).high, 0.0);
  return account;
}

}  // namespace

std::vector<StackAccount> stack_accounts_of(const Profile& profile) {
  std::vector<StackAccount> accounts;
  for (size_t measure = 0; profile.document->calls && measure < profile.roles.stacks.measures.size(); ++measure) {
    if (!profile.roles.stacks.measures[measure].may_be_signed) accounts.push_back(account_of_measure(profile, measure));
  }
  // A log may repeat a table; only its last word on a subject counts.
  std::map<std::string_view, const View*> last;
  for (const View& view : profile.roles.views) last[view.subject] = &view;
  for (const auto& entry : last) {
    if (auto account = account_of_view(profile, *entry.second)) accounts.push_back(std::move(*account));
  }
  return accounts;
}

std::vector<StackAccount> stack_accounts_without_inlined_calls(const Profile& profile) {
  const std::optional<CallGraph>& graph = profile.document->calls;
  if (!graph || !graph->without_inlined_calls) return {};
  Profile merged{.document = std::make_shared<const Document>(Document{.calls = graph->without_inlined_calls()})};
  merged.roles.stacks = profile.roles.stacks;
  std::vector<StackAccount> accounts = stack_accounts_of(merged);
  for (StackAccount& account : accounts) account.profile = &profile;
  return accounts;
}

}  // namespace tracegold
