// The processes that descend from a run's keepers, and whether any of their threads is at work. It reads /proc.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace tracegold {

class ProcessTree {
 public:
  struct Sleeper {
    int thread = 0;
    std::uint64_t times_blocked = 0;

    bool operator==(const Sleeper&) const = default;
  };

  void add_keeper(int id) { keepers_.insert(id); }

  // All threads but the `ignored`, unless one of them runs or waits for a disk.
  std::optional<std::vector<Sleeper>> sleepers(const std::set<int>& ignored);

  bool has(int process);

 private:
  void refresh();
  bool descends(int process);

  std::set<int> keepers_;
  std::map<int, bool> known_;  // every process of the machine, and whether it is one of these
  int last_busy_ = 0;
};

// For that thread or its process.
bool is_signal_pending(int thread, int signal);

}  // namespace tracegold
