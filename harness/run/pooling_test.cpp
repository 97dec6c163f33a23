#include <fmt/format.h>

#include <random>

#include "golden/form.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

using Shares = std::vector<double>;

Form sampled_run(const Shares& shares, std::mt19937& random) {
  std::discrete_distribution<size_t> pick(shares.begin(), shares.end());
  std::vector<int> counts(shares.size());
  for (int i = 0; i < 200; ++i) ++counts[pick(random)];
  Shape paths;
  Shape::Runs callees;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0)
      callees.push_back({paths.add_node(paths.add_written_head(fmt::format("f{}  share={}%", i, counts[i] / 2.0))), 1});
  }
  paths.roots = {{paths.add_node(paths.add_written_head("sampled  measure=samples  samples=200"), callees), 1}};
  return {.shape = heavy_paths(paths), .shares = ShareDetail{paths}};
}

struct Simulated {
  int failures = 0;
  int runs = 0;
};

// As `update` and `run` go about it, with a new golden for every ten verdicts.
Simulated simulate(const Shares& before, const Shares& after, int verdicts) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Simulated simulated;
  Form golden;
  for (int verdict = 0; verdict < verdicts; ++verdict) {
    if (verdict % 10 == 0) {
      Form pooled = sampled_run(before, random);
      for (int run = 1; run < 8; ++run) pool_shares(pooled, sampled_run(before, random));
      golden = {.shape = pooled.shape};
    }
    Form form = sampled_run(after, random);
    Findings findings = compare_forms(golden, form, {});
    int runs = 1;
    for (; runs < 8 && !findings.empty() && !has_error(findings); ++runs) {
      pool_shares(form, sampled_run(after, random));
      findings = compare_forms(golden, form, {});
    }
    simulated = {simulated.failures + (has_error(findings) ? 1 : 0), simulated.runs + runs};
  }
  return simulated;
}

TEST_CASE("at 200 samples a run, a move of 15 points or a lost tenth fails, and chance does not", "[stress]") {
  CHECK(simulate({50, 40, 10}, {35, 55, 10}, 1000).failures >= 950);
  CHECK(simulate({75, 25}, {60, 40}, 1000).failures >= 950);
  CHECK(simulate({50, 40, 10}, {55, 45, 0}, 1000).failures >= 950);
  const Simulated healthy = simulate({40, 30, 20, 10}, {40, 30, 20, 10}, 10'000);
  CHECK(healthy.failures <= 1);
  CHECK(healthy.runs <= 20'000);
}

TEST_CASE("update pools runs for a golden, and run repeats a scenario only while in doubt") {
  const Project project;
  project.add_shell_case("c", R"(echo >>${root}/runs; printf 'main;a %s\nmain;b %s\n' $A $((200 - A)))",
                         R"("outputs": {"stdout": {"golden": "shape"}})");
  const auto runs_of = [&](const std::string& line, int status) {
    project.write("runs", "");
    CHECK(project.shell(line).status == status);
    return project.read("runs").size();
  };
  CHECK(runs_of("A=100 tracegold update", 0) == 8);
  CHECK_HAS(project.read("golden/c/stdout.shape"), "samples=1600");
  CHECK(runs_of("A=104 tracegold update", 0) == 1);
  CHECK(runs_of("A=104 tracegold run", 0) == 1);
  CHECK(runs_of("A=115 tracegold run", 0) == 2);
  CHECK(runs_of("A=130 tracegold run", 1) == 3);
  CHECK(runs_of("A=180 tracegold run", 1) == 1);
}

}  // namespace
}  // namespace tracegold::testing
