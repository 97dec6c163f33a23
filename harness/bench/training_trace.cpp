#include "bench/training_trace.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

namespace tracegold {
namespace {

struct Operator {
  std::string_view outer;
  std::string_view inner;
  std::string_view kernel;
};

constexpr std::array<Operator, 5> kOperators{{
    {"aten::linear", "aten::addmm", "ampere_sgemm_128x64_tn"},
    {"aten::layer_norm", "aten::native_layer_norm",
     "void at::native::vectorized_layer_norm_kernel<float, float>(int, float)"},
    {"aten::relu", "aten::clamp_min", "void at::native::vectorized_elementwise_kernel<4, launch_clamp_scalar>(int)"},
    {"aten::matmul", "aten::bmm", "ampere_sgemm_128x128_nn"},
    {"aten::softmax", "aten::_softmax", "void softmax_warp_forward<float, float, float, 9, false>(float*, int)"},
}};

constexpr int kLayers = 12;
constexpr int kProcess = 493459;
constexpr std::int64_t kStartNs = 4'203'669'603'771'648;

// Kineto writes all operators first, so the same run is played once for each part of the file.
enum class Part : std::uint8_t { operators, device };

class Player {
 public:
  Player(std::ostream& out, const Training& training, Part part) : out_(out), random_(training.seed), part_(part) {}

  void play_step(std::uint64_t step) {
    const std::int64_t begin = pass(3000);
    for (const int thread : {kProcess, kProcess + 81}) {
      for (int layer = 0; layer < kLayers; ++layer) {
        for (const Operator& called : kOperators) play_operator(called, thread, 64 << layer % 4);
      }
    }
    const std::int64_t wait = pass(2000);
    now_ = std::max(now_, device_free_);
    add(Part::device, "cuda_runtime", "cudaDeviceSynchronize", kProcess, kProcess, wait, pass(4000),
        fmt::format(R"("cbid": 165, "correlation": {})", ++id_));
    add(Part::operators, "user_annotation", fmt::format("ProfilerStep#{}", step), kProcess, kProcess, begin, pass(1000),
        host_ids());
  }

  void end_session() {
    add(part_, "Trace", "PyTorch Profiler (0)", 2, 2, kStartNs, pass(9000), R"("Op count": 0)");
    out_ << fmt::format(R"(  {{
    "name": "thread_name", "ph": "M", "ts": 0, "pid": 0, "tid": 7,
    "args": {{
      "name": "stream 7"
    }}
  }},
  {{
    "name": "Record Window End", "ph": "i", "s": "g", "pid": "", "tid": "", "ts": {}
  }}
)",
                        microseconds(pass(1000)));
  }

 private:
  static std::string microseconds(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

  // Lets at least that much time pass, and at most twice as much.
  std::int64_t pass(std::int64_t ns) {
    return now_ += ns + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(ns));
  }

  std::string host_ids() {
    ++id_;
    return fmt::format(R"("External id": {},"Record function id": 0, "Ev Idx": {})", id_, id_ - 1);
  }

  void play_operator(const Operator& called, int thread, int width) {
    const std::string inputs =
        fmt::format(R"(, "Input type": ["float", "float"], "Input Dims": [[32, {0}], [{0}, {0}]])", width);
    const std::int64_t outer = pass(2000);
    const std::int64_t inner = pass(1500);
    const std::int64_t launch = pass(4000);
    const std::int64_t launched = pass(5000);
    const std::uint64_t correlation = ++id_;
    const std::int64_t kernel = std::max(device_free_ + 1024, launch + 3000);
    device_free_ = kernel + 2000 + static_cast<std::int64_t>(random_() % 50'000);

    const std::int64_t inner_end = pass(1000);
    add(Part::operators, "cpu_op", called.outer, kProcess, thread, outer, pass(700), host_ids() + inputs);
    add(Part::operators, "cpu_op", called.inner, kProcess, thread, inner, inner_end, host_ids() + inputs);
    add(Part::device, "kernel", called.kernel, 0, 7, kernel, device_free_,
        fmt::format(R"("External id": {0},
      "queued": 0, "device": 0, "context": 1,
      "stream": 7, "correlation": {0},
      "registers per thread": 122,
      "blocks per SM": 0.592593,
      "grid": [{1}, 1, 1],
      "block": [128, 1, 1])",
                    correlation, width));
    add_flow('f', correlation, 0, 7, kernel);
    add(Part::device, "cuda_runtime", "cudaLaunchKernel", kProcess, thread, launch, launched,
        fmt::format(R"("External id": {0}, "cbid": 211, "correlation": {0})", correlation));
    add_flow('s', correlation, kProcess, thread, launch);
  }

  void add(Part part, std::string_view category, std::string_view name, int process, int thread, std::int64_t begin,
           std::int64_t end, std::string_view arguments) {
    if (part != part_) return;
    out_ << fmt::format(R"(  {{
    "ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": {},
    "ts": {}, "dur": {},
    "args": {{
      {}
    }}
  }},
)",
                        category, name, process, thread, microseconds(begin), microseconds(end - begin), arguments);
  }

  void add_flow(char phase, std::uint64_t id, int process, int thread, std::int64_t at) {
    if (part_ != Part::device) return;
    out_ << fmt::format(R"(  {{
    "ph": "{}", "id": {}, "pid": {}, "tid": {}, "ts": {},
    "cat": "ac2g", "name": "ac2g"{}
  }},
)",
                        phase, id, process, thread, microseconds(at), phase == 'f' ? R"(, "bp": "e")" : "");
  }

  std::ostream& out_;
  std::mt19937_64 random_;
  Part part_;
  std::int64_t now_ = kStartNs;
  std::int64_t device_free_ = kStartNs;
  std::uint64_t id_ = 0;
};

}  // namespace

void write_training_trace(std::ostream& out, const Training& training) {
  out << R"({
  "schemaVersion": 1,
  "deviceProperties": [{"id": 0, "name": "NVIDIA A100", "numSms": 108}],
  "baseTimeNanoseconds": 1727743122000000000,
  "traceEvents": [
)";
  for (const Part part : {Part::operators, Part::device}) {
    Player player(out, training, part);
    for (std::uint64_t step = 0; step < training.steps; ++step) player.play_step(step);
    if (part == Part::device) player.end_session();
  }
  out << "  ],\n  \"displayTimeUnit\": \"ms\"\n}\n";
}

}  // namespace tracegold
