// The specimen: a small profiler that really times work, with a switch for each founding fault.
// It shares no code with tracegold's readers or rules, so that a mistake there cannot cancel one here.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace specimen {

enum class Fault : std::uint8_t {
  none,
  mixed_clock,
  float32,
  six_decimals,
  seventeen_decimals,
  sentinel,
  idle_row,
  idle_denominator
};

struct Span {
  std::string name;
  std::int64_t start_ns = 0;
  std::int64_t duration_ns = 0;
  int step = 0;
  bool is_operation = false;  // as opposed to a step or the session
};

class Recorder {
 public:
  // With a scripted clock no time passes unless `spend` says so, which makes every run the same.
  Recorder(bool scripted, Fault fault) : scripted_(scripted), fault_(fault) {}

  void record(const std::string& name, int step, bool is_operation, const std::function<void()>& work);

  // On the real clock this does `work`; on the scripted one it lets that much time pass.
  void spend(std::int64_t scripted_ns, const std::function<void()>& work);

  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

 private:
  [[nodiscard]] std::int64_t system_ns() const;
  [[nodiscard]] std::int64_t steady_ns() const;

  bool scripted_;
  Fault fault_;
  std::int64_t scripted_ns_ = 0;
  std::vector<Span> spans_;
};

// Three steps of load, matmul, relu, nap and store, with idle time between them. The last span is the session.
std::vector<Span> profile_workload(bool scripted, Fault fault);

}  // namespace specimen
