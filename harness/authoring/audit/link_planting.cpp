// Faults that leave a trace's spans in place: in flows, ids, memory records and counters.
#include <fmt/format.h>

#include <algorithm>

#include "authoring/audit/planting.hpp"
#include "authoring/audit/trace_editor.hpp"
#include "base/text/quoting.hpp"
#include "model/trace/launches.hpp"

namespace tracegold {
namespace {

class LinkPlanter {
 public:
  explicit LinkPlanter(const Profile& profile)
      : profile_(profile), trace_(*profile.trace), roles_(profile.roles.trace) {}

  std::vector<Planting> run() {
    if (roles_.links) plant_in_flows(roles_.links->flow_key);
    plant_in_launches();
    if (roles_.links) plant_in_ids(*roles_.links);
    if (roles_.memory) plant_in_memory(*roles_.memory);
    plant_in_counters();
    return std::move(plantings_);
  }

 private:
  static constexpr std::int64_t kFarOff = 1'000'000'000;  // beyond the ids of any trace that can be audited

  struct Argument {
    EventIndex event;
    std::int64_t value;
  };

  static std::string rule_advice(Rule rule) { return fmt::format("{} switched on, or {}", id_of(rule), kGoldenAdvice); }

  [[nodiscard]] const SpanRole& role_of(EventIndex event) const { return roles_.labels[trace_.events[event].label]; }

  [[nodiscard]] bool is_racy(EventIndex event) const { return is_racy_event(profile_, event); }

  [[nodiscard]] std::vector<Argument> integers(const std::string& key, bool (*wanted)(const SpanRole&)) const {
    std::vector<Argument> found;
    trace_.arguments.for_each_value(key, [&](EventIndex event, ArgumentStore::Code code) {
      const auto value = ArgumentStore::integer_of(code);
      if (value && wanted(role_of(event))) found.push_back({event, *value});
    });
    return found;
  }

  [[nodiscard]] std::string where(EventIndex event) const { return name_and_place(trace_, event); }

  void add(std::string fault, std::string place, std::string_view advice,
           const std::function<void(TraceEditor&)>& edit) {
    plantings_.push_back(
        {std::move(fault), std::move(place), std::string(advice), edited_by(*profile_.document, edit)});
  }

  void change(std::string fault, EventIndex event, const std::string& key, std::int64_t value,
              std::string_view advice) {
    add(std::move(fault), fmt::format("{} of {}", in_quotes(key), where(event)), advice,
        [=](TraceEditor& editor) { editor.set_argument(event, key, make_number(std::to_string(value))); });
  }

  void plant_in_flows(const std::string& key) {
    std::vector<EventIndex> ends;
    for (const Link& flow : trace_.flows) {
      if (role_of(flow.to).flow_ends == FlowEnds::whole) ends.push_back(flow.to);
    }
    const std::vector<Argument> numbered = integers(key, [](const SpanRole&) { return true; });
    for (const EventIndex end : spread(ends)) {
      add("a broken flow", where(end), rule_advice(Rule::link_flow), [=](TraceEditor& editor) { editor.remove(end); });
      std::vector<Argument> spans;
      std::ranges::copy_if(numbered, std::back_inserter(spans), [&](const Argument& number) {
        const Event& span = trace_.events[number.event];
        return span.track == trace_.events[end].track && span.start() == trace_.events[end].start();
      });
      if (spans.empty()) continue;
      add("a flow to the wrong span", fmt::format("{} of {}", in_quotes(key), where(spans.front().event)),
          rule_advice(Rule::link_flow), [=](TraceEditor& editor) {
            for (const Argument& span : spans)
              editor.set_argument(span.event, key, make_number(std::to_string(span.value + kFarOff)));
          });
    }
  }

  void plant_in_launches() {
    std::vector<EventIndex> work;
    for (const Link& launch : launches_of(profile_)) {
      if (!is_racy(launch.from) && !is_racy(launch.to)) work.push_back(launch.to);
    }
    for (const EventIndex event : spread(work))
      change("work without its launch", event, roles_.correlation_key, 0, kGoldenAdvice);

    std::vector<EventIndex> kernels;
    for (EventIndex index = 0; index < trace_.events.size(); ++index) {
      const Event& event = trace_.events[index];
      if (event.is_span() && event.duration() > Time{} && role_of(index).is_launched()) kernels.push_back(index);
    }
    if (kernels.empty()) return;
    add("kernels that last 0", "all device work", kGoldenAdvice, [kernels, &trace = trace_](TraceEditor& editor) {
      for (const EventIndex kernel : kernels) editor.move(kernel, trace.events[kernel].start(), {});
    });
  }

  void plant_duplicate(const std::string& key, bool (*wanted)(const SpanRole&)) {
    std::vector<Argument> ids = integers(key, wanted);
    std::erase_if(ids, [](const Argument& id) { return id.value <= 0; });
    const auto process_of = [&](const Argument& id) -> const std::string& {
      return trace_.tracks[trace_.events[id.event].track].pid;
    };
    std::vector<Argument> taken;
    for (size_t i = 1; i < ids.size(); ++i) {
      if (process_of(ids[i]) == process_of(ids[i - 1])) taken.push_back({ids[i].event, ids[i - 1].value});
    }
    for (const Argument& id : spread(taken))
      change("a repeated id", id.event, key, id.value, rule_advice(Rule::link_duplicate_id));
  }

  void plant_in_ids(const LinkRoles& keys) {
    plant_duplicate(keys.record_key, [](const SpanRole& role) { return role.runs_on == RunsOn::host; });
    plant_duplicate(keys.operator_key,
                    [](const SpanRole& role) { return role.runs_on == RunsOn::host && role.tabulated; });
    const auto is_frame = [](const SpanRole& role) { return role.kind == SpanKind::frame; };
    for (const Argument& caller : spread(integers(keys.caller_key, is_frame)))
      change("a wrong parent", caller.event, keys.caller_key, caller.value + kFarOff, rule_advice(Rule::link_parent));
  }

  void plant_in_memory(const MemoryRoles& keys) {
    const auto is_allocation = [](const SpanRole& role) { return role.kind == SpanKind::allocation; };
    const std::vector<Argument> totals = integers(keys.total_key, is_allocation);
    if (totals.size() < 2) return;
    for (const Argument& total : spread(totals))
      change("a wrong memory total", total.event, keys.total_key, total.value + 1, rule_advice(Rule::memory_total));
    std::vector<Argument> frees = integers(keys.size_key, is_allocation);
    std::erase_if(frees, [](const Argument& size) { return size.value >= 0; });
    for (const Argument& size : spread(frees))
      change("a free of the wrong size", size.event, keys.size_key, size.value * 2, rule_advice(Rule::memory_free));
  }

  void plant_in_counters() {
    std::vector<std::pair<EventIndex, std::string>> readings;
    trace_.arguments.for_each([&](EventIndex event, const ArgumentStore::Row& row) {
      const std::vector<std::string>& keys = trace_.arguments.keys_of(row.form);
      if (trace_.events[event].kind == EventKind::counter && !keys.empty() &&
          trace_.arguments.kind_of(row.codes.front()) == Kind::number && !is_racy(event))
        readings.emplace_back(event, keys.front());
    });
    for (const auto& reading : spread(readings)) {
      add("a null counter", where(reading.first), kGoldenAdvice,
          [=](TraceEditor& editor) { editor.set_argument(reading.first, reading.second, {}); });
    }
  }

  const Profile& profile_;
  const Trace& trace_;
  const TraceRoles& roles_;
  std::vector<Planting> plantings_;
};

}  // namespace

std::vector<Planting> plant_in_links(const Profile& profile) { return LinkPlanter(profile).run(); }

}  // namespace tracegold
