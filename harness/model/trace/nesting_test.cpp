#include <algorithm>
#include <random>

#include "model/trace/nesting.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

void add_tree(std::vector<Window>& spans, Window within, std::mt19937_64& random) {
  for (Time at = within.begin + Time{1}; at + Time{4} < within.end && random() % 5 != 0;) {
    const Time end = at + Time{1 + static_cast<Int128>(random()) % ((within.end - at).ps - 1)};
    spans.push_back({at, end});
    add_tree(spans, {at, end}, random);
    at = end + Time{static_cast<Int128>(random() % 2)};
  }
}

// The shortest other span that holds it.
EventIndex naive_parent(const Trace& trace, EventIndex child) {
  EventIndex best = kNoEvent;
  for (EventIndex i = 0; i < trace.events.size(); ++i) {
    const Event& span = trace.events[i];
    const bool holds = i != child && span.track == trace.events[child].track &&
                       span.start() <= trace.events[child].start() && span.end() >= trace.events[child].end();
    if (holds && (best == kNoEvent || span.duration() < trace.events[best].duration())) best = i;
  }
  return best;
}

TEST_CASE("nesting finds the parents that a naive search does, in any file order") {
  std::mt19937_64 random(1);
  size_t nested = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Trace trace{.labels = {{}}, .tracks = {{}, {}}};
    for (std::uint32_t track = 0; track < 2; ++track) {
      std::vector<Window> spans;
      add_tree(spans, {Time{}, Time{300}}, random);
      for (const Window& window : spans) {
        Event& event = trace.events.emplace_back();
        event.kind = EventKind::span;
        event.timed = true;
        event.track = track;
        event.set_start(window.begin);
        event.set_duration(window.end - window.begin);
      }
    }
    std::ranges::shuffle(trace.events, random);
    size_t entered = 0;
    for (const auto& track : events_by_track(trace, FileOrder::unknown, [](const Event&) { return true; })) {
      std::vector<EventIndex> open{kNoEvent};
      const auto enter = [&](EventIndex index) {
        REQUIRE(open.back() == naive_parent(trace, index));
        nested += open.size() > 1 ? 1 : 0;
        open.push_back(index);
        ++entered;
      };
      walk_nested(trace, FileOrder::unknown, track, enter, [&](EventIndex) { open.pop_back(); });
    }
    CHECK(entered == trace.events.size());
  }
  CHECK(nested > 500);
}

TEST_CASE("spans that state their parents nest by them, and may run at once") {
  const std::string rows =
      "what,n,up,b,e\nserve,1,,0,100\nread,2,1,10,60\nwrite,3,1,20,120\nloop,4,5,200,210\npool,5,4,220,230\n";
  const std::string settings =
      R"({"golden": "shape", "roles": {"tables": [{"columns": {"what": "name", "n": "id", "up": "parent", "b": "start us", "e": "end us"}}]}})";
  CHECK(golden_of(rows, settings) == "# tracegold shape 4\ntrack\n  serve\n    read\n    write\n  loop\n    pool\n");
  CHECK(rules_of(check_by(Rule::time_negative, rows, settings)).empty());
  CHECK(rules_of(check(rows, edited(settings, "\"parent\"", "\"none\""))) == "span.overlap");
}

}  // namespace
}  // namespace tracegold::testing
