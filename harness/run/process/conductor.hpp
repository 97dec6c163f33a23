// Moves a script's time over sleeps, and lets waits and timers come due one at a time.
//
// It acts only while every thread of the run is blocked. So no thread is ever ahead of another, and the order of events
// is the order of their deadlines, however the machine schedules them.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "run/clocks/shared_state.hpp"
#include "run/process/process_tree.hpp"

namespace tracegold {

class Conductor {
 public:
  explicit Conductor(clocks::SharedState& shared);
  Conductor(const Conductor&) = delete;
  Conductor& operator=(const Conductor&) = delete;
  ~Conductor();

  void add_keeper(int id);

  [[nodiscard]] std::chrono::nanoseconds since_last_read() const;

 private:
  struct Deadline;

  void conduct();
  [[nodiscard]] Deadline next_deadline() const;
  bool is_quiet();
  void release(const Deadline& deadline);
  void fire(clocks::Timer& timer);

  clocks::SharedState& shared_;
  std::mutex tree_lock_;
  ProcessTree tree_;

  std::atomic<bool> stops_ = false;
  std::atomic<std::int64_t> real_last_read_ns_ = 0;
  std::thread thread_;
};

}  // namespace tracegold
