// The tracks of a Perfetto trace, from its descriptors: processes, threads, counters, and children of any of these.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/numbers/time.hpp"

namespace tracegold::perfetto {

struct Counter {
  std::uint64_t track = 0;
  std::string label;  // its name and unit, such as "thread_time (ns)"
  std::int64_t multiplier = 1;
  bool incremental = false;
  bool is_time = false;
  bool is_thread_time = false;
};

struct TrackDescription {
  std::string pid;  // its own or its nearest ancestor's; empty where there is none
  std::string tid;  // of a thread. Any other track has "#" and its uuid, and a further thread of one tid has both.
  std::string name;
  std::uint64_t parent = 0;
  std::optional<Counter> counter;
  bool in_thread = false;    // it or an ancestor is a thread
  std::string bad_ancestry;  // why viewers cannot place it, if so
};

struct ThreadDescription {
  std::string pid;
  std::string tid;
  std::string name;
  Time reference;  // from which the oldest writers count their times
};

ThreadDescription parse_thread(std::string_view bytes);
std::string tid_of_track(std::uint64_t uuid);

struct BadDescriptor {
  std::string text;
  bool conflicts = false;  // it is valid by itself, and the earlier one counts
};

// A descriptor may be repeated, and may come after the events on its track.
struct Tracks {
  // Returns what is wrong with the descriptor, if anything.
  std::optional<BadDescriptor> add_track(std::string_view descriptor);
  // Returns its pid.
  std::string add_process(std::string_view descriptor);
  void add_thread(const ThreadDescription& thread);
  // After the last descriptor.
  void follow_parents();
  // The thread that a track's descriptor names, if any.
  [[nodiscard]] std::optional<ThreadDescription> thread_of(std::string_view descriptor) const;

  std::unordered_map<std::uint64_t, TrackDescription> by_uuid{{0, {.tid = tid_of_track(0), .name = "(global)"}}};
  std::map<std::string, std::string> process_names;
  std::map<std::pair<std::string, std::string>, std::string> thread_names;  // by pid and tid

 private:
  struct Parts;
  // All that a repeated descriptor must leave as it is: the parent, the pid, the tid and whether it is a counter.
  using Identity = std::tuple<std::uint64_t, std::string, std::string, bool>;

  void describe(std::uint64_t uuid, const Parts& parts);

  std::unordered_map<std::uint64_t, Identity> identities_;
  std::map<std::pair<std::string, std::string>, std::uint64_t> first_tracks_;  // of each pid and tid
};

}  // namespace tracegold::perfetto
