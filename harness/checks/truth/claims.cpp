#include "checks/truth/claims.hpp"

#include <algorithm>
#include <numeric>

#include "base/text/strings.hpp"
#include "checks/truth/frame_matching.hpp"
#include "model/stacks/frames.hpp"
#include "model/stacks/labels.hpp"
#include "model/stacks/sample_count.hpp"
#include "model/trace/nesting.hpp"

namespace tracegold {
namespace {

constexpr size_t kNoVisit = std::numeric_limits<size_t>::max();

// One of the truth's functions at one place of a tree, which is a node of a call graph or a span.
struct Visit {
  const std::string* function;
  size_t caller;
  double weight;
  Place place;
};

std::vector<std::string> match_and_note(const std::vector<std::string>& written, const std::set<std::string>& functions,
                                        Claims& claims) {
  std::vector<std::string> matched = match_frames(written, functions);
  for (size_t i = 0; i < written.size(); ++i) {
    if (matched[i].empty()) claims.other_names.push_back(written[i]);
  }
  return matched;
}

Account::Entry& entry_for(Claims& claims, const std::string& function, const Place& place) {
  return claims.entries.try_emplace(function, Account::Entry{.place = place}).first->second;
}

// Callers come before their callees, in any order.
void add_visits(const std::vector<Visit>& visits, Claims& claims) {
  for (const Visit& visit : visits) {
    Account::Entry& entry = entry_for(claims, *visit.function, visit.place);
    size_t above = visit.caller;
    while (above != kNoVisit && *visits[above].function != *visit.function) above = visits[above].caller;
    add_amount(entry.total, exactly(above == kNoVisit ? visit.weight : 0));
    add_amount(entry.self, exactly(visit.weight));
    entry.callers[visit.caller == kNoVisit ? "" : *visits[visit.caller].function] += visit.weight;
    if (visit.caller != kNoVisit)
      add_amount(claims.entries[*visits[visit.caller].function].self, exactly(-visit.weight));
  }
}

void claim_spans(const Profile& profile, const std::set<std::string>& functions, Claims& claims) {
  const Trace& trace = *profile.trace;
  std::vector<std::string> written;
  for (const Label& label : trace.labels) written.push_back(label.name);
  const std::vector<std::string> matched = match_and_note(written, functions, claims);
  claims.dimension = Dimension::time;
  claims.threads_are_ids = !trace.ids && !profile.roles.trace.is_from_rows();
  std::vector<Visit> visits;
  std::vector<size_t> open{kNoVisit};
  const auto enter = [&](EventIndex index) {
    const Event& span = trace.events[index];
    claims.longest_stack = std::max(claims.longest_stack, open.size());
    open.push_back(open.back());
    const std::string& function = matched[span.label];
    if (function.empty()) return;
    Account::Entry& entry = entry_for(claims, function, place_of(trace, index));
    add_amount(entry.calls, exactly(1));
    if (claims.threads_are_ids) entry.threads.insert(trace.tracks[span.track].pid + " " + trace.tracks[span.track].tid);
    visits.push_back({&function, open.back(), in_seconds(span.duration())});
    open.back() = visits.size() - 1;
  };
  const FileOrder order = profile.roles.trace.order;
  const auto is_call = [&](const Event& event) {
    return event.is_span() && profile.roles.trace.labels[event.label].is_activity();
  };
  for (const std::vector<EventIndex>& track : events_by_track(trace, order, is_call))
    walk_nested(trace, order, track, enter, [&](EventIndex) { open.pop_back(); });
  add_visits(visits, claims);
}

void claim_stacks(const CallGraph& graph, const std::vector<std::string>& matched, double unit, Claims& claims) {
  std::vector<double> weights = graph.seconds;
  for (size_t i = weights.size(); i < graph.nodes.size(); ++i)
    weights.push_back(approximately(graph.measures[graph.main_measure].self[i]) * unit);
  for (size_t i = weights.size(); i-- > 0;) {
    if (graph.nodes[i].parent != CallGraph::kNoParent) weights[graph.nodes[i].parent] += weights[i];
  }
  std::vector<Visit> visits;
  std::vector<size_t> innermost;
  std::vector<size_t> depths;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const CallGraph::Node& node = graph.nodes[i];
    const bool is_root = node.parent == CallGraph::kNoParent;
    innermost.push_back(is_root ? kNoVisit : innermost[node.parent]);
    claims.longest_stack = std::max(claims.longest_stack, depths.emplace_back(is_root ? 1 : depths[node.parent] + 1));
    if (matched[node.function].empty() || weights[i] <= 0) continue;
    visits.push_back({&matched[node.function], innermost[i], weights[i], {"", node.line}});
    innermost[i] = visits.size() - 1;
  }
  add_visits(visits, claims);
  for (const CallGraph::Part& part : graph.parts) {
    const std::string* thread = value_of_label(graph.label_sets[part.labels], kThreadLabel);
    if (thread != nullptr && innermost[part.node] != kNoVisit)
      claims.entries[*visits[innermost[part.node]].function].threads.insert(*thread);
  }
}

// One function of the runtime may stand between many pairs of ours, so a way through it is only a possibility.
void claim_calls(const CallGraph& graph, const std::vector<std::string>& matched, double unit, Claims& claims) {
  claims.form = Claims::Form::calls;
  const auto function_at = [&](NodeIndex node) -> const std::string& { return matched[graph.nodes[node].function]; };
  std::vector<std::vector<NodeIndex>> callees(graph.nodes.size());
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    if (function_at(node).empty()) continue;
    add_amount(entry_for(claims, function_at(node), {"", graph.nodes[node].line}).total,
               exactly(approximately(graph.measures[graph.main_measure].self[node]) * unit));
  }
  std::map<std::string, double> under_callers;
  for (const CallGraph::Call& call : graph.calls) {
    callees[call.caller].push_back(call.callee);
    const std::string& caller = function_at(call.caller);
    const std::string& callee = function_at(call.callee);
    if (!caller.empty() && caller != callee)
      add_amount(claims.entries[caller].total, exactly(approximately(call.inclusive[graph.main_measure]) * unit));
    if (!callee.empty() && call.count > 0 && !claims.is_sampled)
      add_amount(claims.entries[callee].calls, exactly(static_cast<double>(call.count)));
    if (!callee.empty() && !caller.empty()) claims.direct[callee].insert(caller);
    if (!callee.empty() && caller != callee)
      under_callers[callee] += approximately(call.inclusive[graph.main_measure]) * unit;
  }
  // A function's time may include callees that the profile leaves out, such as built-in ones.
  for (const auto& [function, weight] : under_callers) {
    std::optional<Interval>& total = claims.entries[function].total;
    total = exactly(std::max(middle(*total), weight));
  }
  for (NodeIndex start = 0; start < graph.nodes.size(); ++start) {
    if (function_at(start).empty()) continue;
    std::set<NodeIndex> seen;
    for (std::vector<NodeIndex> pending = callees[start]; !pending.empty();) {
      const NodeIndex node = pending.back();
      pending.pop_back();
      if (!function_at(node).empty()) {
        claims.entries[function_at(node)].callers[function_at(start)];
      } else if (seen.insert(node).second) {
        pending.insert(pending.end(), callees[node].begin(), callees[node].end());
      }
    }
  }
}

void claim_graph(const Profile& profile, const std::set<std::string>& functions, Claims& claims) {
  const CallGraph& graph = *profile.document->calls;
  const MeasureKind& kind = profile.roles.stacks.measures[graph.main_measure];
  const std::vector<std::string> matched = match_and_note(profile.roles.stacks.names, functions, claims);
  const SampleCount count = count_samples(profile, graph.main_measure);
  const bool has_times = !graph.seconds.empty();
  const double total = has_times ? std::reduce(graph.seconds.begin(), graph.seconds.end())
                                 : approximately(total_weight(graph, graph.main_measure)) * size_of(kind.unit);
  claims.dimension = has_times ? Dimension::time : dimension(kind.unit);
  if (const auto& stated = graph.measures[graph.main_measure].short_total)
    claims.total = exactly(approximately(*stated) * size_of(kind.unit));
  claims.is_sampled = count.counting == Counting::sampled;
  if (claims.is_sampled && !count.at_least && total > 0) claims.samples_per_weight = count.samples / total;
  (graph.calls.empty() ? claim_stacks : claim_calls)(graph, matched, size_of(kind.unit), claims);
}

// Higher for a view that says more. Zero for one that weighs no names.
int worth_of(const View& view) {
  const auto has = [&](Role role) { return view.columns.contains(role) ? 1 : 0; };
  const int weights = 4 * has(Role::total_time) + 2 * (has(Role::self_time) | has(Role::time)) +
                      (has(Role::share) | has(Role::total_share));
  return has(Role::name) * weights * (1 + has(Role::count));
}

bool is_of_single_calls(const Profile& profile, const View& view) {
  const std::optional<size_t> column = column_for(view, Role::time);
  return column && contains(lower_case(profile.roles.tables[view.table].columns[*column].header), "latency");
}

void claim_rows(const Profile& profile, const View& view, const std::set<std::string>& functions, Claims& claims) {
  const DescribedTable& table = profile.roles.tables[view.table];
  std::vector<std::string> written;
  for (const size_t row : view.rows) written.emplace_back(row_name(profile, view, row));
  const std::vector<std::string> matched = match_and_note(written, functions, claims);
  const auto first_of = [&](std::initializer_list<Role> roles) -> std::optional<Role> {
    const auto* found = std::ranges::find_if(roles, [&](Role role) { return view.columns.contains(role); });
    return found == roles.end() ? std::nullopt : std::optional(*found);
  };
  const std::optional<Role> timed = first_of({Role::total_time, Role::self_time, Role::time});
  const std::optional<Role> self = first_of({timed ? Role::self_time : Role::share});
  const std::optional<Role> total = timed ? first_of({Role::total_time}) : first_of({Role::total_share});
  // A column that is only called "time" may be either, which is the same for a function that calls nothing.
  const std::optional<Role> either = self || total ? std::nullopt : timed;
  const std::optional<size_t> count = column_for(view, Role::count);
  const bool counts_samples = count && contains(lower_case(table.columns[*count].header), "sample");
  claims.form = Claims::Form::rows;
  claims.is_complete = !is_cut_off(profile, view) && profile.roles.shape.unstable.empty();
  claims.is_sampled = counts_samples || !count;
  if (timed && !view.rows.empty()) claims.dimension = dimension(unit_of(table, view.rows[0], view.columns.at(*timed)));
  for (size_t i = 0; i < view.rows.size(); ++i) {
    if (matched[i].empty()) continue;
    const size_t row = view.rows[i];
    Account::Entry& entry = entry_for(claims, matched[i], place_of(table, row, view.columns.at(Role::name)));
    if (self || either) add_amount(entry.self, reading(profile, view, row, self ? *self : *either));
    if (total) add_amount(entry.total, reading(profile, view, row, *total));
    if (!counts_samples) add_amount(entry.calls, reading(profile, view, row, Role::count));
  }
}

}  // namespace

std::optional<Claims> claims_of(const Profile& profile, const std::set<std::string>& functions) {
  Claims blank;
  blank.file = profile.file;
  blank.is_complete = true;
  Claims claims = blank;
  if (profile.document->calls) {
    claim_graph(profile, functions, claims);
    return claims;
  }
  if (profile.trace) {
    claim_spans(profile, functions, claims);
    return claims;
  }
  std::optional<Claims> best;
  int best_worth = 0;
  for (const View& view : profile.roles.views) {
    if (worth_of(view) == 0 || is_of_single_calls(profile, view)) continue;
    claims = blank;
    claim_rows(profile, view, functions, claims);
    if (best && std::pair(claims.entries.size(), worth_of(view)) <= std::pair(best->entries.size(), best_worth))
      continue;
    best = claims;
    best_worth = worth_of(view);
  }
  return best;
}

}  // namespace tracegold
