#include "judge/file_order.hpp"

#include <algorithm>

#include "base/text/strings.hpp"
#include "case/case.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

std::string labels_of(std::vector<FileOrigin> files) {
  std::ranges::reverse(files);
  std::vector<std::string> labelled;
  for (const LabelledFile& file : label_files(files)) {
    CHECK(is_golden_of_a_file(file.label + ".json", {.name = "*.json", .files = 1}));
    labelled.push_back(file.label + "=" + file.name);
  }
  return join(labelled, " ");
}

TEST_CASE("many files are numbered by what is steady in their names, and then by time") {
  const std::vector<std::string> names = GENERATE(values<std::vector<std::string>>({
      {"step9.json", "step10.json"},
      {"zeta_9001.1700000000000000001.pt.trace.json", "alpha_345.1700000000000000002.pt.trace.json"},
      {"worker_0.1700000009.json", "worker_1.1700000001.json"},
      {"p9001/2026-01-31_23-59-59.json", "p345/2026-02-01_00-00-00.json"},
      {"pid77-loader.json", "pid12-trainer.json"},
      {"ffffffff-0000-4000-8000-123456789abc.1.json", "00000000-0000-4000-8000-123456789abc.2.json"},
  }));
  CHECK(labels_of({{names[0]}, {names[1]}}) == "1=" + names[0] + " 2=" + names[1]);
}

TEST_CASE("many files that differ only in their process ids are numbered by their first events") {
  const auto origin = [](const std::string& pid, const std::string& ts) {
    return origin_of(memory_source(R"({"baseTimeNanoseconds": 1700000000000000000, "schemaVersion": 1, "traceEvents": [
      {"ph": "X", "cat": "cpu_op", "name": "a", "tid": 1, "dur": 1, "pid": )" +
                                       pid + R"(, "ts": )" + ts + "}]}",
                                   "t" + pid));
  };
  CHECK(labels_of({origin("32767", "10"), origin("301", "20")}) == "1=t32767 2=t301");
}

TEST_CASE("many files are named by rank only if each has one") {
  CHECK(labels_of({{"a", 10}, {"b", 2}}) == "rank2=b rank10=a");
  CHECK(labels_of({{"a", 1}, {"b", 0}, {"c", 0}}) == "rank0-1=b rank0-2=c rank1-1=a");
  CHECK(labels_of({{"a", 1}, {"b"}}) == "1=a 2=b");
  CHECK(rank_in_name("local_rank1/Rank-09.json") == 9);
  CHECK_FALSE(rank_in_name("frank2.json"));
  CHECK(origin_of(memory_source(R"({"distributedInfo": {"rank": 3}, "traceEvents": []})", "rank0.json")).rank == 3);
  CHECK(origin_of(memory_source("{", "rank4.json")).rank == 4);
}

}  // namespace
}  // namespace tracegold::testing
