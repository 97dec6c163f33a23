#include <set>

#include "base/text/strings.hpp"
#include "input/dialects/dialect.hpp"
#include "testing/catch.hpp"
#include "testing/gpu.hpp"
#include "testing/native_stacks.hpp"
#include "testing/outputs.hpp"
#include "testing/pprof.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

// A healthy output, and an edit to it that only this dialect's roles can show to be a fault.
struct Sample {
  std::string dialect;
  std::string bytes;
  std::string from;
  std::string to;
  std::string rules;
  std::optional<RunWindow> run;  // where the dialect knows no more than the clock
};

const RunWindow kRun{{kSecond * 1'750'000'000, kSecond * 1'750'000'001}, {Time{}, kSecond}};

const std::vector<Sample>& trace_samples() {
  static const std::vector<Sample> samples{
      {"kineto",
       kineto_trace_of({span("PyTorch Profiler (0)", "9000", "100", R"("cat": "Trace")"),
                        span("aten::add", "9010", "5", R"("cat": "cpu_op")")}),
       "9010", "10", "clock.mixed"},
      {"kineto", R"([{"name": "add", "ph": "X", "ts": 1, "dur": 5, "pid": "CPU functions", "tid": 1},
                    {"name": "k", "ph": "X", "ts": 2, "dur": 5, "pid": "CUDA functions", "tid": 0},
                    {"name": "k", "ph": "X", "ts": 9, "dur": 9, "pid": "CUDA functions", "tid": 0}])",
       "\"ts\": 9", "\"ts\": 4", "span.overlap?"},
      {"spans",
       R"({"spans": [{"traceID": "a", "spanID": "1", "operationName": "new", "startTime": 1750000000000000, "duration": 8},
                     {"traceID": "b", "spanID": "1", "operationName": "old", "startTime": 1749000000000000, "duration": 8}]})",
       R"("b")", R"("a")", "link.duplicate-id"},
      {"gpu-database", database_of(kNsightSql), "DeviceGetPCIBusId", "DeviceSynchronize", "clock.causality"},
      {"execution-trace", kExecutionTrace, "\"parent\":3", "\"parent\":9", "stack.reference"},
      {"jax",
       trace_of({R"({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "/host:CPU"}})",
                 span("train", "1", "50"), span("$frame", "20", "50")}),
       "$frame", "nap", "span.overlap"},
      {"xplane",
       R"({"xplane": {"profile_start_time": 1750000000000000000, "profile_stop_time": 1750000000001000000}, "traceEvents": [)" +
           span("nap", "500", "5") + "]}",
       "\"ts\": 500", "\"ts\": 5000", "clock.mixed"},
      {"viztracer",
       R"({"viztracer_metadata": {"overflow": false}, "traceEvents": [)" + span("f", "1", "5", R"("cat": "fee")") +
           "]}",
       "false", "true", "trace.incomplete?"},
      {"clang",
       trace_of({span("ExecuteCompiler", "9000", "100"), span("Total ExecuteCompiler", "0", "100"),
                 span("Total Frontend", "0", "9")}),
       "Total Frontend", "Frontend", "clock.mixed"},
      {"onnxruntime", "[" + span("model_run", "1", "50", R"("cat": "Session")") + "]", "\"ts\": 1,", "\"ts\": 5000000,",
       "clock.mixed", kRun},
      {"node", trace_of({span("V8.GCScavenger", "1", "5", R"("cat": "node,node.bootstrap")")}), "\"ts\": 1,",
       "\"ts\": 5000000,", "clock.mixed", kRun},
      {"cmake", R"([{"ph": "B", "cat": "cmake", "name": "set", "ts": 1}, {"ph": "E", "ts": 2}])",
       R"("ts": 1}, {"ph": "E", "ts": 2})", R"("ts": 5000001}, {"ph": "E", "ts": 5000002})", "clock.mixed", kRun},
      {"chrome",
       trace_of({span("RunTask", "1", "5", R"("cat": "toplevel")"), span("RunTask", "9", "5", R"("cat": "toplevel")"),
                 R"({"ph": "X", "cat": "toplevel", "name": "RunTask", "pid": 1, "tid": 1, "ts": 20})"}),
       R"("ts": 20})", R"("ts": 7})", "span.unclosed?"},
      {"perfetto", R"({"perfetto": {"to_monotonic_ns": 0}, "traceEvents": [)" + span("nap", "1", "5") + "]}",
       "\"ts\": 1,", "\"ts\": 5000000,", "clock.mixed", kRun},
      {"bazel",
       trace_of({span("Launch Blaze", "-9", "9", R"("cat": "build phase marker")"), span("Compiling", "1", "50"),
                 span("merged 32 events", "20", "50"),
                 span("queue", "40", "50", R"("cat": "Remote execution queuing time")")}),
       "merged 32 events", "Linking", "span.overlap"},
      {"uftrace",
       R"({"traceEvents": [{"ph": "B", "name": "main", "ts": 1}, {"ph": "E", "name": "main", "ts": 2}], "metadata": {"version": "uftrace v0.13"}})",
       R"(1}, {"ph": "E", "name": "main", "ts": 2})", R"(5000001}, {"ph": "E", "name": "main", "ts": 5000002})",
       "clock.mixed", kRun},
      {"heapprofile", R"({"head": {"callFrame": {"functionName": "keep"}, "selfSize": 64}})", "64", "-64",
       "time.negative"},
      {"speedscope",
       R"({"exporter": "py-spy@0.4.0", "shared": {"frames": [{"name": "f"}]}, "profiles": [{"type": "sampled", "unit": "seconds",
           "startValue": 0, "endValue": 0.02, "samples": [[0], [0]], "weights": [0.01, 0.01]}]})",
       "0.02", "0.2", "stack.total"},
      {"austin", "# austin: 3.7.0\n# interval: 100\nP1;T0:1;w.py:f:1 150\n# duration: 200\n", "150", "150000",
       "stack.session"},
      {"samplers", R"({"duration": 1.5, "sample_count": 3, "root_frame": {"function": "f", "time": 1.25}})", "1.25",
       "125", "stack.session"},
      {"heaptrack", "main (w.c);keep (w.c); 100\n", "100", "-100", "time.negative"},
      {"folded", "main (w.py:3);heavy (w.py:8) 114\n", "114", "nan", "number.non-finite"},
      {"cpuprofile",
       R"({"nodes": [{"id": 1, "callFrame": {"functionName": "spin"}}], "startTime": 9000, "endTime": 12000, "samples": [1, 1, 1], "timeDeltas": [900, -3, 1100]})",
       "1100", "110000", "clock.mixed"},
      {"trace-events",
       trace_of({span("launch", "10", "5", R"("args": {"correlation": 1})"),
                 span("gemm", "12", "5", R"("cat": "gpu", "tid": 2, "args": {"correlation": 1})")}),
       "\"ts\": 12", "\"ts\": 2", "clock.causality"},
  };
  return samples;
}

const std::vector<Sample>& table_samples() {
  static const std::vector<Sample> samples{
      {"google-benchmark", R"({"context": {}, "benchmarks": [
         {"name": "a", "run_name": "a", "run_type": "iteration", "iterations": 5, "real_time": 2, "time_unit": "us"},
         {"name": "a", "run_name": "a", "run_type": "iteration", "iterations": 5, "real_time": 4, "time_unit": "us"},
         {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 3, "time_unit": "us"},
         {"name": "a_cv", "run_name": "a", "run_type": "aggregate", "aggregate_unit": "percentage", "zero": NaN}]})",
       "\"real_time\": 3", "\"real_time\": 3.5", "table.arithmetic"},
      {"hyperfine", R"({"results": [{"command": "nap", "mean": 0.020, "stddev": 0.008, "median": 0.019, "user": 0.001,
         "system": 0.0, "min": 0.012, "max": 0.029, "times": [0.012, 0.019, 0.029]}]})",
       "\"median\": 0.019", "\"median\": 0.039", "table.arithmetic"},
      {"tvm-report", R"(Name        Duration (us)  Percent  Device  Count  Argument Shapes
fused_dense     41.463,85    82.93    cpu0      2   float32[1, 64]
fused_add        5.000,00    10.00    cpu0      1
----------
Sum             46.463,85    92.93              3
Total           50.000,00             cpu0      1
)",
       "46.463,85", "46.463,95", "table.arithmetic"},
      {"tvm-meta-schedule", R"(2023-10-23 21:10:18 [INFO] [task_scheduler.cc:377]
 ID |  Name |    FLOP | Weight | Speed (GFLOPS) | Latency (us) | Weighted Latency (us) | Trials | Done
-------------------------------------------------------------------------------------------------------
  0 | dense | 2000000 |      2 |       100.0000 |      20.0000 |               40.0000 |     64 |    Y
  1 |  conv |    1000 |      1 |            N/A |          N/A |                   N/A |     32 |
-------------------------------------------------------------------------------------------------------
Total trials: 64
Total latency (us): 40
)",
       "100.0000", "200.0000", "table.arithmetic"},
      {"xprof-tables",
       R"x([{"cols": [{"id": "selfTimePercent", "label": "Time (%)"}, {"id": "operation", "label": "Operation"}],
         "rows": [{"c": [{"v": 0.75}, {"v": "dense/MatMul"}]}, {"c": [{"v": 0.25}, {"v": "Relu"}]}]}])x",
       "0.75", "0.5", "idle.denominator"},
      {"xprof-op-profile",
       R"({"byCategory": {"name": "root", "metrics": {"rawTime": 100}, "children": [{"name": "IDLE", "metrics": {"rawTime": 60}}, {"name": "conv", "metrics": {"rawTime": 40}}]},
         "byCategoryExcludeIdle": {"name": "busy", "metrics": {"rawTime": 40}, "children": [{"name": "conv", "metrics": {"rawTime": 40}}]}})",
       R"("busy", "metrics": {"rawTime": 40})", R"("busy", "metrics": {"rawTime": 100})", "idle.denominator"},
      {"xprof-op-metrics",
       R"({"metricsDb": [{"name": "conv", "occurrences": 1, "timePs": "40", "selfTimePs": "40"}], "totalTimePs": "40", "totalOpTimePs": "40"})",
       R"("totalTimePs": "40")", R"("totalTimePs": "100")", "idle.denominator"},
      {"pytorch-table",
       R"(---------  ----------  --------  -----------  ---------  ------------  ---------  -----------  ----------  -------------  ----------
     Name  Self CPU %  Self CPU  CPU total %  CPU total  CPU time avg  Self CUDA  Self CUDA %  CUDA total  CUDA time avg  # of Calls
---------  ----------  --------  -----------  ---------  ------------  ---------  -----------  ----------  -------------  ----------
 aten::mm     100.00%   1.500ms      100.00%    1.500ms     750.000us   40.000us      100.00%    40.000us       20.000us           2
sgemm_128       0.00%   0.000us        0.00%    0.000us       0.000us   40.000us      100.00%    40.000us       10.000us           4
---------  ----------  --------  -----------  ---------  ------------  ---------  -----------  ----------  -------------  ----------
Self CPU time total: 1.500ms
Self CUDA time total: 40.000us
)",
       "10.000us", "10.000ms", "table.arithmetic"},
      {"pprof-top", kPprofTop, "30ms 75.00%  heavy", "20ms 50.00%  heavy", "table.arithmetic"},
      {"pprof", pprof_of(), wire::integer(12, 10'000'000), wire::integer(12, 20'000'000), "stack.session"},
      {"callgrind", kCallgrind, "totals: 75", "totals: 76", "stack.total"},
      {"perf-script", kPerfScript, "2000000", "-2000000", "time.negative"},
      {"pstats", pstats_of(), marshal::real(0.75), marshal::real(0.25), "stack.inclusive"},
      {"massif", kMassif, "n1: 300", "n1: 350", "stack.total"},
      {"dhat", kDhat, R"("gb":200)", R"("gb":400)", "stack.total"},
      {"rprof", kRprof, "1#2", "2#2", "stack.reference"},
      {"cprofile", R"(   ncalls  tottime  percall  cumtime  percall filename:lineno(function)
     25/1    0.500    0.020    0.500    0.500 demo.py:7(fibonacci)
123456789    1.000    0.000    1.000    0.000 {built-in method builtins.len}
)",
       "0.020", "0.050", "table.arithmetic"},
      {"gprof", R"(Flat profile:

  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
100.17      0.60     0.60        3   200.34   200.34  spin(int)
  0.00      0.60     0.00                             main
)",
       "        3   ", "        4   ", "table.arithmetic"},
      {"perf", R"(# Samples: 1K of event 'cpu-clock'
#
# Overhead  Command  Shared Object  Symbol
# ........  .......  .............  ........
#
    75.00%  demo     demo           [.] spin
    24.00%  demo     libc.so.6      [.] sqrt
)",
       "24.00", "26.00", "table.arithmetic"},
      {"uftrace-report", R"(  Total time   Total avg   Self time    Self avg       Calls  Function
  ==========  ==========  ==========  ==========  ==========  ========
   20.009 us    6.000 us   20.009 us    2.000 us          10  walk
)",
       "2.000 us", "3.000 us", "table.arithmetic"},
      {"nvprof", R"(==41== Profiling result:
            Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 GPU activities:  100.00%  8.0000ms         4  2.0000ms  1.5000ms  2.5000ms  scale(float*)
      API calls:   79.95%  4.0000ms         1  4.0000ms  4.0000ms  4.0000ms  cudaMalloc
                   19.99%  1.0000ms         2  500.00us  450.00us  550.00us  cudaFree
                    0.06%  3.0020us         3  1.0000us     900ns  1.1000us  cudaGetDevice
)",
       "  4  2.0", "  7  2.0", "table.arithmetic"},
      {"nsys", R"( Time(%)  Total Time (ns)  Num Calls  Average  Minimum  Maximum     Name
 -------  ---------------  ---------  -------  -------  -------  ----------
    75.0            9,000          2  4,500.0    4,000    5,000  cudaMalloc
    25.0            3,000          1  3,000.0    3,000    3,000  cudaFree
)",
       "4,500.0", "4,900.0", "table.arithmetic"},
      {"ncu", R"("ID","Kernel Name","Metric Name","Metric Unit","Metric Value"
"0","scale","Duration","usecond","7.25"
)",
       "7.25", "-7.25", "time.negative"},
      {"rocprof",
       "Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp\nscale,1,9100000000000001,9100000000000003\n",
       "9100000000000003", "9100000000000000", "time.negative"},
      {"google-benchmark-console", R"(Benchmark       Time       CPU   Time Old   Time New   CPU Old   CPU New
------------------------------------------------------------------------
BM_fill      -0.2500   -0.2000         80         60        75        60
)",
       " 80", "-80", "time.negative"},
      {"plain",
       R"({"ops": {"add": {"calls": 2, "total_ns": 10, "min_ns": 4}, "mul": {"calls": 1, "total_ns": 7, "min_ns": 7}}})",
       "\"calls\": 2", "\"calls\": 18446744073709551615", "number.sentinel"},
  };
  return samples;
}

TEST_CASE("each dialect is recognised, is quiet on a healthy output and sees its fault") {
  std::set<std::string> tried;
  for (const std::vector<Sample>* samples : {&trace_samples(), &table_samples()}) {
    for (const Sample& sample : *samples) {
      const Inspected healthy = inspected(sample.bytes, "{}", sample.run);
      const Findings faulty = check(edited(sample.bytes, sample.from, sample.to), "{}", sample.run);
      INFO(sample.dialect << "\n" << messages_of(healthy.findings) << messages_of(faulty));
      CHECK(healthy.inspection.dialect == sample.dialect);
      CHECK(healthy.findings.empty());
      CHECK(rules_of(faulty) == sample.rules);
      CHECK_FALSE(healthy.inspection.coverage.empty());
      // What the rules need to know of a call graph comes from its format.
      if (sample.dialect != "plain" && sample.dialect != "trace-events" && !healthy.profile->document->calls) {
        const std::string general =
            healthy.profile->trace ? R"({"dialect": "trace-events"})" : R"({"dialect": "plain"})";
        // The general dialect misses the fault, or cannot tell it from the healthy output, or gives another verdict.
        const std::string verdict = rules_of(check(edited(sample.bytes, sample.from, sample.to), general, sample.run));
        CHECK((verdict != sample.rules || verdict == rules_of(check(sample.bytes, general))));
      }
      // These have too few samples for shares, which a comparison says.
      CHECK(replace_all(rules_of(diff(sample.bytes, sample.bytes, kByShape)), "case.samples?", "").empty());
      CHECK(diff(sample.bytes, sample.bytes).empty());
      tried.insert(sample.dialect);
    }
  }
  CHECK(tried.size() == dialects().size());
}

TEST_CASE("one event of a dialect's category does not decide") {
  std::vector<std::string> events{span("cudaMalloc", "1", "2", R"("cat": "cuda_runtime")")};
  CHECK(inspected(trace_of(events)).inspection.dialect == "kineto");
  for (int i = 1; i < 10; ++i) events.push_back(span("frame", std::to_string(i * 10), "2"));
  CHECK(inspected(trace_of(events)).inspection.dialect == "trace-events");
}

TEST_CASE("gprof's table may have an empty header, and each unit in its header counts") {
  CHECK(
      rules_of(check_by(Rule::table_arithmetic, "% time,cumulative seconds,self seconds,calls,,name\n100,1,1,1,2,f\n"))
          .empty());
  const std::string table = " time seconds seconds calls ms/call ms/call name\n100.00 0.60 0.60 3 200.00 200.00 spin\n";
  CHECK(rules_of(diff(table, edited(table, "ms/call name", "us/call name"))) == "diff.renamed");
}

TEST_CASE("the levels of perf's hierarchy are not added up") {
  const std::string report =
      "# Samples: 9\n#     Overhead  Command / Symbol\n# ............  ................\n"
      "   100.00%      demo\n       100.00%      [.] main\n";
  CHECK(rules_of(check(report)).empty());
  CHECK(rules_of(check(edited(report, "Command / Symbol", "Symbol"))) == "table.arithmetic");
}

TEST_CASE("the docs list every dialect") {
  for (const std::string& name : dialect_names())
    CHECK(contains(read_source_file("docs/formats.md"), "`" + name + "`"));
}

TEST_CASE("a named dialect replaces the recognised one, or fails with file.dialect") {
  const std::string trace = trace_of({span("a", "1", "2")});
  CHECK(inspected(trace, R"({"dialect": "kineto"})").inspection.dialect == "kineto");
  CHECK(rules_of(check(trace, R"({"dialect": "gprof"})")) == "file.dialect");
}

}  // namespace
}  // namespace tracegold::testing
