#include <fmt/format.h>

#include "testing/catch.hpp"
#include "testing/gpu.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kRpdSql = R"(
  CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string);
  INSERT INTO rocpd_string VALUES (1, ''), (2, 'hipLaunchKernel'), (3, 'gemm'), (4, 'KernelExecution'), (5, 'UserMarker'), (6, 'step');
  CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, pid, tid, start, end, apiName_id, args_id);
  INSERT INTO rocpd_api VALUES (1, 5, 9, 10001, 15003, 2, 1), (2, 5, 9, 9001, 16003, 5, 6);
  CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId, queueId, start, end, description_id, opType_id);
  INSERT INTO rocpd_op VALUES (8, 0, 7, 20011, 40013, 3, 4);
  CREATE TABLE rocpd_api_ops (id INTEGER PRIMARY KEY, api_id, op_id);
  INSERT INTO rocpd_api_ops VALUES (1, 1, 8);
  CREATE TABLE rocpd_kernelapi (api_ptr_id INTEGER PRIMARY KEY, gridX);
  INSERT INTO rocpd_kernelapi VALUES (1, 64);
)";

const std::string kRocpdShared = R"(
  CREATE TABLE rocpd_string_a1 (id INTEGER PRIMARY KEY, string);
  INSERT INTO rocpd_string_a1 VALUES (1, 'HIP_RUNTIME_API_EXT'), (2, 'hipLaunchKernel'), (3, 'MARKER_CORE_RANGE_API'), (4, 'roctxThreadRangeA');
  CREATE TABLE rocpd_info_process_a1 (id INTEGER PRIMARY KEY, pid);
  INSERT INTO rocpd_info_process_a1 VALUES (1, 5);
  CREATE TABLE rocpd_info_kernel_symbol_a1 (id INTEGER PRIMARY KEY, kernel_name, display_name);
  INSERT INTO rocpd_info_kernel_symbol_a1 VALUES (3, '_Z4gemmv.kd', 'gemm');
  CREATE TABLE rocpd_event_a1 (id INTEGER PRIMARY KEY, category_id, stack_id, correlation_id, extdata);
  INSERT INTO rocpd_event_a1 VALUES (1, 1, 7, 0, '{}'), (2, NULL, 7, 0, '{}'), (3, 3, 6, 0, '{"message": "step"}');
  CREATE VIEW rocpd_region AS SELECT * FROM rocpd_region_a1;
)";

const std::string kRocpd3Sql = kRocpdShared + R"(
  CREATE TABLE rocpd_region_a1 (id INTEGER PRIMARY KEY, pid, tid, start, end, name_id, event_id);
  INSERT INTO rocpd_region_a1 VALUES (1, 1, 9, 10001, 15003, 2, 1), (2, 1, 9, 9001, 16003, 4, 3);
  CREATE TABLE rocpd_kernel_dispatch_a1 (id, pid, agent_id, kernel_id, queue_id, stream_id, start, end, event_id);
  INSERT INTO rocpd_kernel_dispatch_a1 VALUES (1, 1, 0, 3, 2, 7, 20011, 40013, 2);
)";

const std::string kRocpd4Sql = kRocpdShared + R"(
  CREATE TABLE rocpd_timestamp_a1 (id INTEGER PRIMARY KEY, value);
  INSERT INTO rocpd_timestamp_a1 VALUES (1, 10001), (2, 15003), (3, 20011), (4, 40013);
  CREATE TABLE rocpd_info_category_a1 (id INTEGER PRIMARY KEY, name) WITHOUT ROWID;
  INSERT INTO rocpd_info_category_a1 VALUES (1, 'HIP_RUNTIME_API');
  CREATE TABLE rocpd_track_a1 (id INTEGER PRIMARY KEY, pid, tid, agent_id, queue_id, stream_id);
  INSERT INTO rocpd_track_a1 VALUES (1, 1, 9, NULL, NULL, NULL), (2, 1, 9, 0, 2, 7);
  CREATE TABLE rocpd_region_a1 (id INTEGER PRIMARY KEY, track_id, start_id, end_id, name_id, event_id);
  INSERT INTO rocpd_region_a1 VALUES (1, 1, 1, 2, 2, 1);
  CREATE TABLE rocpd_kernel_dispatch_a1 (id, track_id, kernel_id, start_id, end_id, event_id);
  INSERT INTO rocpd_kernel_dispatch_a1 VALUES (1, 2, 3, 3, 4, 2);
)";

std::string found_in(const std::string& sql) { return rules_of(check(database_of(sql))); }

TEST_CASE("each tool's database links a launch to its kernel") {
  const std::string sql = GENERATE(as<std::string>{}, kNsightSql, kRpdSql, kRocpd3Sql, kRocpd4Sql);
  const std::string bytes = database_of(sql);
  CHECK(messages_of(check_by(Rule::clock_causality, bytes)).empty());
  CHECK(messages_of(check_by(Rule::link_launch, gzipped(bytes))).empty());
  CHECK(found_in(edited(sql, "20011", "5011")) == "clock.causality");
  CHECK(found_in(edited(sql, "40013", "20001")) == "time.negative");
  CHECK(found_in(edited(sql, "40013", "'soon'")).starts_with("trace.malformed"));
  const std::string shape = golden_of(bytes, kByShape);
  CHECK_HAS(shape, "gemm [kernel]");
  CHECK_HAS(shape, "LaunchKernel -> gemm");
  CHECK_HAS(shape, "track GPU 0 stream 7");
  CHECK(diff(bytes, database_of(edited(sql, "40013", "50013")), kByShape).empty());
  CHECK(rules_of(diff(bytes, database_of(edited(sql, "40013", "40014")))).starts_with("diff.value"));
}

TEST_CASE("ROCm's markers are named by their message") {
  for (const std::string& sql : {kRpdSql, kRocpd3Sql})
    CHECK_HAS(golden_of(database_of(sql), kByShape), "step [user_annotation]");
}

TEST_CASE("each process of an Nsight Systems export has its own ids and streams") {
  const std::string sql = kNsightSql + R"(
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1001, 2003, 6 << 24 | 6, 7, 1);
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (3001, 30003, 0, 7, 7, 6 << 24, 2, 1), (11, 503, 0, 7, 3, 6 << 24, 2, 1);)";
  CHECK(found_in(sql).empty());
  CHECK(found_in(edited(sql, "7, 3, 6 <<", "7, 9, 6 <<")) == "link.launch?");
}

TEST_CASE("NVTX ranges nest unless they are free, and a long pause is healthy") {
  const std::string sql = kNsightSql + R"(
    CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid, domainId);
    INSERT INTO NVTX_EVENTS VALUES (0, NULL, 75, 'NCCL', 5 << 24 | 9, 1), (1001, 9003, 59, 'a, op_id = 31', 5 << 24 | 9, 0),
      (5001, 12003, 60, 'b', 5 << 24 | 9, 0), (90000000001, NULL, 34, 'done', 5 << 24 | 9, 0);)";
  CHECK(found_in(sql).empty());
  CHECK(found_in(edited(sql, ", 60, ", ", 59, ")) == "span.overlap?");
  CHECK(diff(database_of(sql), database_of(edited(sql, "= 31", "= 32")), kByShape).empty());
}

TEST_CASE("the exact golden of a database has every cell and definition") {
  const std::string sql = kNsightSql + R"(
    CREATE TABLE "odd ""one" (a, b, c, d); INSERT INTO "odd ""one" VALUES (0.1, x'00ff', NULL, 'one');
    CREATE VIEW top AS SELECT 12;)";
  CHECK(diff(database_of(sql), database_of(sql)).empty());
  const auto [from, to] = GENERATE(table<std::string, std::string>({{"0.1", "0.10000000000000002"},
                                                                    {"00ff", "00fe"},
                                                                    {"NULL", "''"},
                                                                    {"'one'", "'two'"},
                                                                    {"SELECT 12", "SELECT 13"},
                                                                    {"_v7000", "_v7001"},
                                                                    {"| 9, 8", "| 9 | 1 << 56, 8"},
                                                                    {"2, 64", "2, 65"}}));
  CHECK(has_error(diff(database_of(sql), database_of(edited(sql, from, to)))));
}

TEST_CASE("none of a database's own SQL runs") {
  const std::string endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
  CHECK(found_in(kNsightSql + "CREATE VIEW NVTX_EVENTS AS " + endless).empty());
  CHECK(found_in(kNsightSql + "ALTER TABLE StringIds ADD COLUMN large AS (printf('%.*c', 200000000, 'x'))").empty());
  CHECK(found_in("CREATE VIEW rocpd_api AS " + endless + "; CREATE TABLE rocpd_op (id)") == "input.unsupported");
}

TEST_CASE("a damaged database is a finding that says where") {
  const std::string bytes = database_of(kNsightSql);
  CHECK_HAS(messages_of(check(bytes.substr(0, bytes.size() - 100))), "cut short");
  CHECK(rules_of(check(bytes.substr(0, 50))) == "file.malformed");
  const Findings overwritten = check(std::string(bytes).replace(512, 512, 512, 'x'));
  CHECK(rules_of(overwritten) == "file.malformed");
  CHECK_HAS(overwritten.at(0).place.path, "StringIds");
  CHECK_HAS(messages_of(check(database_of(edited(kNsightSql, "(2, 'gemm')", "(4, 'gemm')")))),
            "no id in \"StringIds\"");
  CHECK(found_in(kRpdSql + "DELETE FROM rocpd_api; DELETE FROM rocpd_op") == "trace.empty");
}

TEST_CASE("a database is read in place within the limits, and leaves no file beside it") {
  const Project project;
  for (const int padding : {1, 300'000}) {
    std::string bytes = database_of(kNsightSql + fmt::format("CREATE TABLE pad AS SELECT zeroblob({}) AS b", padding));
    bytes.replace(18, 2, "\2\2");  // it has a write-ahead log
    project.write("in/a?b%20#.db", bytes);
    CHECK_HAS(project.tracegold("query --format csv \"SELECT duration_ns FROM spans WHERE category = 'kernel'\" in/*")
                  .printed,
              "20002");
    CHECK(project.files("in").size() == 1);
    CHECK_HAS(project.tracegold("check --limit events=4 in/*").printed, "input.limit");
  }
  project.write("in/a?b%20#.db-wal", "rows");
  CHECK_HAS(project.tracegold("check in/*.db").printed, "check.partial");
}

}  // namespace
}  // namespace tracegold::testing
