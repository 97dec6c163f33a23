#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"
#include "input/dialects/dialect.hpp"

namespace tracegold {

// One line for each dialect, naming the namespace in which its file defines entry(). The general ones come last.
// clang-format off
#define TRACEGOLD_DIALECTS(DIALECT) \
  DIALECT(samplers)                 \
  DIALECT(perfetto)                 \
  DIALECT(spans)                    \
  DIALECT(gpu_database)             \
  DIALECT(execution_trace)          \
  DIALECT(xplane)                   \
  DIALECT(jax)                      \
  DIALECT(viztracer)                \
  DIALECT(clang_time_trace)         \
  DIALECT(kineto)                   \
  DIALECT(onnxruntime)              \
  DIALECT(node)                     \
  DIALECT(cmake)                    \
  DIALECT(bazel)                    \
  DIALECT(uftrace)                  \
  DIALECT(chrome)                   \
  DIALECT(cpuprofile)               \
  DIALECT(heapprofile)              \
  DIALECT(speedscope)               \
  DIALECT(austin)                   \
  DIALECT(heaptrack)                \
  DIALECT(folded)                   \
  DIALECT(google_benchmark)         \
  DIALECT(hyperfine)                \
  DIALECT(pprof)                    \
  DIALECT(callgrind)                \
  DIALECT(perf_script)              \
  DIALECT(pstats)                   \
  DIALECT(massif)                   \
  DIALECT(dhat)                     \
  DIALECT(rprof)                    \
  DIALECT(tvm_report)               \
  DIALECT(tvm_meta_schedule)        \
  DIALECT(xprof_tables)             \
  DIALECT(xprof_op_profile)         \
  DIALECT(xprof_op_metrics)         \
  DIALECT(pytorch_table)            \
  DIALECT(cprofile)                 \
  DIALECT(gprof)                    \
  DIALECT(pprof_top)                \
  DIALECT(perf_report)              \
  DIALECT(uftrace_report)           \
  DIALECT(nvprof)                   \
  DIALECT(nsys)                     \
  DIALECT(ncu)                      \
  DIALECT(rocprof)                  \
  DIALECT(google_benchmark_console) \
  DIALECT(trace_events)             \
  DIALECT(plain)
// clang-format on

namespace dialect {
#define TRACEGOLD_DECLARE(name) \
  namespace name {              \
  Dialect entry();              \
  }
TRACEGOLD_DIALECTS(TRACEGOLD_DECLARE)
}  // namespace dialect

const std::vector<Dialect>& dialects() {
#define TRACEGOLD_CALL(name) dialect::name::entry(),
  static const std::vector<Dialect> all{TRACEGOLD_DIALECTS(TRACEGOLD_CALL)};
  return all;
}

std::vector<std::string> dialect_names() {
  std::vector<std::string> names;
  for (const Dialect& known : dialects()) names.emplace_back(known.name);
  return names;
}

const Dialect& dialect_named(std::string_view name) {
  const auto named = std::ranges::find(dialects(), name, &Dialect::name);
  if (named != dialects().end()) return *named;
  throw Stop(Rule::usage_invalid, {},
             fmt::format("There is no dialect {}.{}", in_quotes(name), suggest(name, dialect_names())));
}

}  // namespace tracegold
