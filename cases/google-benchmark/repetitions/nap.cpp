#include <benchmark/benchmark.h>
#include <unistd.h>

static void nap(benchmark::State& state) {
  while (state.KeepRunning()) usleep(5000);
  state.counters["always_zero"] = 0;  // its coefficient of variation is NaN, which is healthy
}

BENCHMARK(nap)->Iterations(2)->Repetitions(3)->Unit(benchmark::kMicrosecond);
BENCHMARK_MAIN();
