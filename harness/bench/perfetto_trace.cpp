#include "bench/perfetto_trace.hpp"

#include <protozero/pbf_writer.hpp>

#include <array>
#include <random>
#include <string>
#include <utility>

namespace tracegold {
namespace {

using Writer = protozero::pbf_writer;

constexpr std::uint32_t kThreads = 4;
constexpr std::uint32_t kNames = 40;
constexpr std::uint32_t kCallsPerTask = 6;
constexpr std::uint64_t kStartNs = 800'000'000'000;
constexpr std::uint32_t kThreadTimeTracks = 100;  // added to a thread's number, which is also its track and sequence
constexpr std::uint32_t kCounterTrack = 200;
enum Type : std::uint8_t { kBegin = 1, kEnd = 2, kCounter = 4 };

// Field numbers are those of protos/perfetto/trace/, and the names of the variables say which message has them.
class TraceWriter {
 public:
  void start(std::uint32_t thread) {
    packet(thread, 1, [&](Writer& packet) {
      write_defaults(Writer(packet, 59), thread);
      write_snapshot(Writer(packet, 6));
      write_interned(Writer(packet, 12));
    });
    track(thread, thread, [&](Writer& track) {
      Writer descriptor(track, 4);
      descriptor.add_uint32(1, 7000);
      descriptor.add_uint32(2, 7000 + thread);
      descriptor.add_string(5, "worker");
    });
    track(thread, kThreadTimeTracks + thread, [&](Writer& track) {
      track.add_uint32(5, thread);
      Writer counter(track, 8);
      counter.add_uint32(1, 1);
      counter.add_bool(5, true);
    });
    track(thread, kCounterTrack, [&](Writer& track) {
      track.add_string(2, "heap");
      Writer(track, 8).add_uint32(3, 3);
    });
  }

  void task(std::uint32_t thread) {
    begin(thread, 1, [&](Writer& event) {
      if (tasks_ > 0) event.add_fixed64(48, tasks_);
      event.add_fixed64(47, ++tasks_);
      Writer annotation(event, 4);
      annotation.add_string(10, "posted_from");
      annotation.add_string(6, "third_party/renderer/scheduler/main_thread/frame_scheduler.cc");
    });
    for (std::uint32_t call = 0; call < kCallsPerTask; ++call) {
      begin(thread, 2 + random_() % (kNames - 1), [&](Writer& event) {
        Writer annotation(event, 4);
        annotation.add_uint32(1, 1);
        annotation.add_uint64(4, random_() % 100'000);
      });
      event(thread, kEnd, [](Writer&) {});
    }
    event(thread, kCounter, [&](Writer& event) {
      event.add_uint32(11, kCounterTrack);
      event.add_uint64(30, random_());
    });
    event(thread, kEnd, [](Writer&) {});
  }

  std::string take() { return std::exchange(bytes_, {}); }

 private:
  static void write_defaults(Writer defaults, std::uint32_t thread) {
    defaults.add_uint32(58, 64);
    Writer event(defaults, 11);
    event.add_uint32(11, thread);
    event.add_uint32(31, kThreadTimeTracks + thread);
  }

  static void write_snapshot(Writer snapshot) {
    for (const std::uint32_t id : {6U, 64U}) {
      Writer clock(snapshot, 1);
      clock.add_uint32(1, id);
      clock.add_uint64(2, kStartNs);
      clock.add_bool(3, id == 64);
    }
  }

  static void write_interned(Writer interned) {
    const auto entry = [&](std::uint32_t table, std::uint32_t id, const std::string& text) {
      Writer written(interned, table);
      written.add_uint32(1, id);
      written.add_string(2, text);
    };
    entry(1, 1, "rendering");
    entry(3, 1, "items");
    for (std::uint32_t id = 1; id <= kNames; ++id) entry(2, id, "Compositor::DrawLayer" + std::to_string(id));
  }

  template <class Fill>
  void packet(std::uint32_t thread, std::uint32_t flags, const Fill& fill) {
    Writer trace(bytes_);
    Writer packet(trace, 1);
    packet.add_uint32(3, 1000);
    packet.add_uint32(10, thread);
    packet.add_uint32(13, flags);
    fill(packet);
  }

  template <class Fill>
  void track(std::uint32_t thread, std::uint32_t uuid, const Fill& fill) {
    packet(thread, 2, [&](Writer& packet) {
      Writer track(packet, 60);
      track.add_uint32(1, uuid);
      fill(track);
    });
  }

  template <class Fill>
  void event(std::uint32_t thread, Type type, const Fill& fill) {
    const std::uint64_t step = 100 + random_() % 20'000;
    now_ += step;
    packet(thread, 2, [&](Writer& packet) {
      packet.add_uint64(8, now_ - std::exchange(latest_[thread - 1], now_));
      Writer event(packet, 11);
      event.add_uint32(9, type);
      event.add_uint64(12, step / 2);
      fill(event);
    });
  }

  template <class Fill>
  void begin(std::uint32_t thread, std::uint64_t name, const Fill& fill) {
    event(thread, kBegin, [&](Writer& event) {
      event.add_uint32(3, 1);
      event.add_uint64(10, name);
      fill(event);
    });
  }

  std::string bytes_;
  std::minstd_rand random_{1};
  std::uint64_t now_ = 0;
  std::array<std::uint64_t, kThreads> latest_{};
  std::uint64_t tasks_ = 0;
};

}  // namespace

void write_perfetto_trace(std::ostream& out, std::uint64_t bytes) {
  TraceWriter writer;
  for (std::uint32_t thread = 1; thread <= kThreads; ++thread) writer.start(thread);
  for (std::uint64_t written = 0; written < bytes && out;) {
    for (std::uint32_t thread = 1; thread <= kThreads; ++thread) writer.task(thread);
    const std::string round = writer.take();
    out << round;
    written += round.size();
  }
}

}  // namespace tracegold
