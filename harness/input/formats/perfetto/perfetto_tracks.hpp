// The tracks of a Perfetto trace, from its descriptors: processes, threads, counters, and children of any of these.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/numbers/time.hpp"

namespace tracegold::perfetto {

struct Counter {
  std::string label;  // its name and unit, such as "thread_time (ns)"
  std::int64_t multiplier = 1;
  bool incremental = false;
  bool is_time = false;
  bool is_thread_time = false;
};

struct TrackDescription {
  std::string pid;  // its own or its nearest ancestor's; empty where there is none
  std::string tid;  // of a thread. Any other track has "#" and its uuid.
  std::string name;
  std::uint64_t parent = 0;
  std::optional<Counter> counter;
};

struct ThreadDescription {
  std::string pid;
  std::string tid;
  std::string name;
  Time reference;  // from which the oldest writers count their times
};

ThreadDescription parse_thread(std::string_view bytes);
std::string tid_of_track(std::uint64_t uuid);

// A descriptor may be repeated, and may come after the events on its track.
struct Tracks {
  void add_track(std::string_view descriptor);
  // Returns its pid.
  std::string add_process(std::string_view descriptor);
  ThreadDescription add_thread(std::string_view descriptor);
  // After the last descriptor.
  void find_processes();

  std::unordered_map<std::uint64_t, TrackDescription> by_uuid{{0, {.tid = tid_of_track(0), .name = "(global)"}}};
  std::map<std::string, std::string> process_names;
  std::map<std::pair<std::string, std::string>, std::string> thread_names;  // by pid and tid
};

// The thread that a track's descriptor names, if any.
std::optional<std::string_view> thread_in(std::string_view descriptor);

}  // namespace tracegold::perfetto
