#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("each row that differs from a query's golden is listed with --all") {
  const Project project;
  project.add_case("c", R"({"outputs": {"t.json": {"golden": "none"}}, "queries": {"q": "SELECT name FROM spans"}})");
  const auto give_spans = [&](const std::string& prefix) {
    std::vector<std::string> spans;
    for (int i = 0; i < 9; ++i) spans.push_back(span(prefix + std::to_string(i), std::to_string(i * 10), "5"));
    project.write("cases/c/t.json", trace_of(spans));
  };
  give_spans("old");
  REQUIRE(project.tracegold("update").status == 0);
  CHECK(project.tracegold("run --all").status == 0);

  give_spans("new");
  const std::string grouped = project.tracegold("run").printed;
  CHECK_HAS(grouped, "lacks 9 rows");
  CHECK_FALSE(contains(grouped, "old8"));
  const std::string all = project.tracegold("run --all").printed;
  CHECK_HAS(all, "diff.missing  golden/c/q.query:11");
  CHECK_HAS(all, "old8");
  CHECK_HAS(all, "new8");
}

}  // namespace
}  // namespace tracegold::testing
