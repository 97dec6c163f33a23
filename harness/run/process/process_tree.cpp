#include "run/process/process_tree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <string>

namespace tracegold {
namespace {

// Empty for a thread that is gone.
std::string status_of_thread(int thread) {
  std::string text;
  std::ifstream file(fmt::format("/proc/{0}/task/{0}/status", thread));
  std::getline(file, text, '\0');
  return text;
}

std::string_view field_in(std::string_view status, std::string_view name) {
  const size_t at = status.find(fmt::format("\n{}:\t", name));
  return at == std::string_view::npos ? "" : status.substr(at + name.size() + 3);
}

std::uint64_t number_in(std::string_view text, int base = 10) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

bool is_at_work(std::string_view status) {
  const std::string_view state = field_in(status, "State");
  return state.starts_with('R') || state.starts_with('D');
}

std::vector<int> ids_in(const std::string& folder) {
  std::vector<int> ids;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    if (const auto id = static_cast<int>(number_in(entry->path().filename().native())); id > 0) ids.push_back(id);
  }
  return ids;
}

}  // namespace

bool ProcessTree::descends(int process) {
  if (const auto known = known_.find(process); known != known_.end()) return known->second;
  const auto parent = static_cast<int>(number_in(field_in(status_of_thread(process), "PPid")));
  const bool has_keeper = keepers_.contains(parent) &&
                          static_cast<int>(number_in(field_in(status_of_thread(parent), "PPid"))) == ::getpid();
  return known_[process] = parent != 0 && (has_keeper || descends(parent));
}

void ProcessTree::refresh() {
  const std::vector<int> ids = ids_in("/proc");
  const std::set<int> living(ids.begin(), ids.end());
  std::erase_if(known_, [&](const auto& process) { return !living.contains(process.first); });
  for (const int id : ids) descends(id);
}

// Asked afresh, since a signal may follow and the id may have gone to another process.
bool ProcessTree::has(int process) {
  known_.erase(process);
  return descends(process);
}

std::optional<std::vector<ProcessTree::Sleeper>> ProcessTree::sleepers(const std::set<int>& ignored) {
  if (last_busy_ != 0 && !ignored.contains(last_busy_) && is_at_work(status_of_thread(last_busy_))) return std::nullopt;
  last_busy_ = 0;
  refresh();
  std::vector<Sleeper> found;
  for (const auto& [process, is_ours] : known_) {
    for (const int thread : is_ours ? ids_in(fmt::format("/proc/{}/task", process)) : std::vector<int>{}) {
      if (ignored.contains(thread)) continue;
      const std::string status = status_of_thread(thread);
      if (is_at_work(status)) last_busy_ = thread;
      if (last_busy_ != 0 || status.empty()) return std::nullopt;
      found.push_back({thread, number_in(field_in(status, "voluntary_ctxt_switches"))});
    }
  }
  return found;
}

bool is_signal_pending(int thread, int signal) {
  const std::string status = status_of_thread(thread);
  constexpr int kHexadecimal = 16;
  const std::uint64_t pending =
      number_in(field_in(status, "SigPnd"), kHexadecimal) | number_in(field_in(status, "ShdPnd"), kHexadecimal);
  return ((pending >> (signal - 1)) & 1) != 0;
}

}  // namespace tracegold
