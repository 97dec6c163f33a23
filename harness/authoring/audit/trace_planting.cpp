// Faults in a trace's spans: another clock or unit, float32, a sentinel, and spans that are lost, doubled or renamed.
#include <fmt/format.h>

#include <algorithm>

#include "authoring/audit/planting.hpp"
#include "authoring/audit/trace_editor.hpp"
#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "golden/shape/python_frames.hpp"

namespace tracegold {
namespace {

class TracePlanter {
 public:
  TracePlanter(const Profile& profile, const std::vector<bool>& out_of_scope)
      : profile_(profile), trace_(*profile.trace) {
    for (EventIndex index = 0; index < trace_.events.size(); ++index) {
      const Event& event = trace_.events[index];
      const SpanRole& role = profile.roles.trace.labels[event.label];

      if (event.is_span() && role.is_activity() && !is_racy_event(profile, index)) {
        spans_.push_back(index);
        if (out_of_scope.empty() || !out_of_scope[index]) in_scope_.push_back(index);
      }
    }
  }

  std::vector<Planting> run() {
    for (const EventIndex index : spread(in_scope_)) plant_in_event(index);
    if (spans_.empty()) return {};
    plant_unit_slips();
    plant_float32();
    if (spans_.size() > 2 &&
        std::ranges::any_of(spans_, [&](EventIndex index) { return trace_.events[index].duration() != Time{}; })) {
      add("a dead timer", "every span lasts 0", std::string(kGoldenAdvice),
          [spans = spans_, &trace = trace_](TraceEditor& editor) {
            for (const EventIndex index : spans) editor.move(index, trace.events[index].start(), Time{});
          });
    }
    return std::move(plantings_);
  }

 private:
  void plant_unit_slips() {
    const EventIndex longest =
        std::ranges::max(spans_, {}, [&](EventIndex index) { return trace_.events[index].duration(); });
    const Time usual = trace_.events[longest].duration();
    if (usual == Time{}) {
      plantings_.push_back({.fault = "a unit slip", .advice = "every span lasts 0"});
      return;
    }
    const std::string bounds = fmt::format(
        R"("expect": [{{"event": {}, "min": "{}us", "max": "{}us"}}], or better a known sleep and "max": "run")",
        json_string(name_of(trace_, longest)), spell_in(usual / 100, Unit::us), spell_in(usual * 100, Unit::us));
    rescale("a unit slip", "every duration divided by 1000", bounds, [](Time duration) { return duration / 1000; });
    rescale("a unit slip", "every duration multiplied by 1000", bounds, [](Time duration) { return duration * 1000; });
  }

  void add(std::string fault, std::string where, std::string advice, const std::function<void(TraceEditor&)>& edit) {
    plantings_.push_back({std::move(fault), std::move(where), std::move(advice), edited_by(*profile_.document, edit)});
  }

  void rescale(const std::string& fault, const std::string& where, const std::string& advice,
               const std::function<Time(Time)>& change) {
    add(fault, where, advice, [change, spans = spans_, &trace = trace_](TraceEditor& editor) {
      for (const EventIndex index : spans)
        editor.move(index, trace.events[index].start(), change(trace.events[index].duration()));
    });
  }

  // A float moves a time by one part in 16 million, which shows only in enough long spans, whatever the case says.
  void plant_float32() {
    const auto through_float = [](Time duration) {
      const auto nanoseconds = static_cast<std::int64_t>(duration.ps / kNanosecond.ps);
      return duration + kNanosecond * (static_cast<std::int64_t>(static_cast<float>(nanoseconds)) - nanoseconds);
    };
    Trace rounded = trace_;
    bool changed = false;
    for (const EventIndex index : spans_) {
      Event& event = rounded.events[index];
      changed = changed || through_float(event.duration()) != event.duration();
      event.set_duration(through_float(event.duration()));
    }
    Profile planted = profile_;
    planted.trace = std::make_shared<const Trace>(std::move(rounded));
    Verdict verdict;
    check_number_float32(planted, {}, verdict);
    if (verdict.findings.empty()) {
      plantings_.push_back(
          {.fault = "float32", .advice = "it takes about ten spans of more than 150 ms, timed in nanoseconds"});
    } else if (changed) {
      rescale("float32", "every duration", "number.float32 switched on", through_float);
    }
  }

  void plant_in_event(EventIndex index) {
    const Event event = trace_.events[index];
    const std::string& name = name_of(trace_, index);
    const std::string where = name_and_place(trace_, index);
    const auto count = std::ranges::count_if(trace_.events, [&](const Event& other) {
      return other.is_occurrence() && trace_.labels[other.label].name == name;
    });
    const std::string counting =
        fmt::format(R"("expect": [{{"event": {}, "count": {}}}], or {})", json_string(name), count, kGoldenAdvice);
    const auto move_to = [&](Time start, Time duration) {
      return [=](TraceEditor& editor) { editor.move(index, start, duration); };
    };
    constexpr Time kEpoch = kSecond * 1'700'000'000;
    const bool dated = event.start() + profile_.roles.trace.origin > kEpoch / 2;
    add("another clock", where, R"("roles": {"clock": "steady"} or "system", and clock.mixed switched on)",
        move_to(dated ? event.start() - kEpoch : event.start() + kEpoch, event.duration()));
    const Time unsigned_minus_one = kNanosecond * (std::int64_t{1} << 62) * 4 - kNanosecond;  // 2^64 - 1 ns
    add("a sentinel", where, kSentinelAdvice, move_to(event.start(), unsigned_minus_one));
    add("a lost event", where, counting, [=](TraceEditor& editor) { editor.remove(index); });
    add("a doubled event", where, counting, [=](TraceEditor& editor) { editor.repeat(index); });
    add("a renamed event", where, counting, [=](TraceEditor& editor) { editor.rename(index, "renamed " + name); });
    if (!trace_.ids || trace_.parents[index] == kNoEvent) return;
    // A span that shares the id of its parent has no field that names it.
    if (const SpanId& id = (*trace_.ids)[index]; id.own.starts_with(id.parent + " ")) return;
    add("a lost parent", where,
        fmt::format(R"("expect": [{{"event": {}, "inside": {}}}], or {})", json_string(name),
                    json_string(name_of(trace_, trace_.parents[index])), kGoldenAdvice),
        [=](TraceEditor& editor) { editor.cut_from_parent(index); });
  }

  const Profile& profile_;
  const Trace& trace_;
  std::vector<EventIndex> spans_;
  std::vector<EventIndex> in_scope_;
  std::vector<Planting> plantings_;
};

}  // namespace

bool is_racy_event(const Profile& profile, EventIndex event) {
  std::string name = name_of(*profile.trace, event);
  remove_line_numbers(name);
  return std::ranges::any_of(profile.roles.shape.racy_events,
                             [&](const Pattern& racy) { return racy.matches_all_of(name); });
}

std::string name_and_place(const Trace& trace, EventIndex event) {
  return fmt::format("{} at {}", in_quotes(name_of(trace, event)), place_of(trace, event).path);
}

std::vector<Planting> plant_in_trace(const Profile& profile, const std::vector<bool>& out_of_scope) {
  std::vector<Planting> plantings = TracePlanter(profile, out_of_scope).run();
  std::ranges::move(plant_in_links(profile), std::back_inserter(plantings));
  return plantings;
}

}  // namespace tracegold
