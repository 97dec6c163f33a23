#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

std::string split_of(int heavy, int light) { return fmt::format("main;heavy {}\nmain;light {}\n", heavy, light); }

std::string changes(const std::string& expected, const std::string& actual, const std::string& settings = kByShape) {
  return rules_of(diff(expected, actual, settings));
}

// The loader and main both call copy.
std::string callgrind(int loader, int heavy) {
  return fmt::format(
      "# callgrind format\nevents: Ir\nfn=start\n1 1\ncfn=copy\ncalls=1 1\n1 {0}\ncfn=main\ncalls=1 1\n1 {2}\n"
      "fn=main\n1 5\ncfn=heavy\ncalls=3 1\n1 {1}\ncfn=copy\ncalls=1 1\n1 4\nfn=heavy\n1 {1}\n"
      "fn=copy\n1 2\ncfn=move\ncalls=2 1\n1 {3}\nfn=move\n1 {3}\ntotals: {4}\n",
      loader, heavy, heavy + 9, loader + 2, loader + heavy + 10);
}

TEST_CASE("the shape of samples has the paths of real weight") {
  CHECK(golden_of("main;heavy 100\nmain;heavy;heavy 49\nmain;light 50\nmain;rare 1\n", kByShape) ==
        "# tracegold shape 4\nsampled  measure=samples  samples=200\n  main  share=100%  light=0.5%\n    heavy  "
        "share=74.5%\n    "
        "light  share=25%\n");
}

TEST_CASE("shares may move by chance, and rare frames come and go") {
  const std::string golden = split_of(114, 36) + "main;nap 5\n";
  CHECK(changes(golden, split_of(98, 65) + "main;collect 6\n") == "case.samples?");
  CHECK(changes(golden, split_of(116, 35) + "main;collect 2\n").empty());
  CHECK(changes(golden, split_of(36, 114)) == "diff.share diff.share");
  CHECK(changes(golden, "main;heavy 114\nmain;other 36\n") == "diff.missing diff.extra");
  CHECK(changes(golden, "main;heavy 114\nlight 36\n") == "diff.extra diff.share");
  CHECK(changes(split_of(1140, 360), split_of(980, 650)) == "diff.share diff.share");
  CHECK(changes(split_of(1140, 360), split_of(980, 650), R"({"golden": "shape", "margin": "20%"})").empty());
  CHECK(changes(golden, split_of(300, 100) + "start;load 900\n", R"({"golden": "shape", "root": "main"})").empty());
}

TEST_CASE("a callee that moves to another caller is named, and drawn as changed") {
  const std::string rest = "main;a 200\nmain;b;own 300\n";
  const Findings findings = diff("main;a;leaf 500\n" + rest, "main;b;leaf 500\n" + rest, kByShape);
  REQUIRE(rules_of(findings) == "diff.share diff.share");
  CHECK_HAS(findings[0].message, R"("leaf" is gone from below "a", where its share was 50%.)");
  CHECK_HAS(findings[1].message, R"("leaf" seems to have moved from below "a" to below "b".)");
  std::vector<std::string> marked;
  for (const FlameGraph::Frame& frame : std::get<FlameGraph>(findings[0].picture).frames) {
    if (frame.at_fault) marked.push_back(frame.name);
  }
  CHECK(join(marked, " ") == "a leaf b leaf");
}

TEST_CASE("a callee is blamed only for most of a change") {
  const std::string was = "main;a;leaf 100\nmain;a 600\nmain;b 300\n";
  CHECK_FALSE(contains(messages_of(diff(was, "main;a;leaf 100\nmain;a 100\nmain;b 800\n", kByShape)), "leaf"));
  const std::string grown = messages_of(diff(was, "main;a;leaf 3000\nmain;a 600\nmain;b 400\n", kByShape));
  CHECK_HAS(grown, R"(The share of "leaf" was 10%, and is 75%.)");
  CHECK_FALSE(contains(grown, "moved"));
}

TEST_CASE("shapes of too few samples never plainly pass") {
  CHECK(changes(split_of(150, 50), split_of(8, 2)) == "case.samples");
  CHECK(changes(split_of(8, 2), split_of(150, 50)) == "case.samples");
  CHECK(changes(split_of(8, 2), split_of(8, 2)) == "case.samples?");
  CHECK(changes(split_of(8, 2), split_of(7, 3)) == "diff.share diff.share case.samples?");
  CHECK(changes(split_of(150, 50), split_of(153, 51), R"({"golden": "shape", "margin": "2%"})") == "case.samples");
}

TEST_CASE("an exact call tree leaves out what is outside its root") {
  const std::string rooted = R"({"root": "main"})";
  CHECK(golden_of("start;main;heavy 3\nstart;main 1.5\nstart;load 7\nmain;heavy 1\n", rooted) ==
        "# tracegold shape 4\ncounted  samples=5.5\n  main  samples=5.5\n    heavy  samples=4\n");
  CHECK(golden_of(callgrind(100, 30), rooted) ==
        "# tracegold shape 4\ncounted  Ir=39\n  main  Ir=39  (calls)=1  (self Ir)=5\n    copy  Ir=4  (calls)=1\n    "
        "heavy  Ir=30  (calls)=3\n");
  CHECK(changes(callgrind(100, 30), callgrind(200, 30), rooted).empty());
  CHECK(contains(changes(callgrind(100, 30), callgrind(100, 31), rooted), "diff.value"));
  CHECK(contains(changes(callgrind(100, 30), callgrind(200, 30)), "diff.value"));
}

TEST_CASE("a root that matches nothing is an error with a suggestion") {
  const Project project;
  project.write("stacks.folded", split_of(3, 1));
  const Ran ran = project.tracegold("show --frame mian stacks.folded");
  CHECK(ran.status == 2);
  CHECK(contains(ran.printed, R"(Did you mean "main"?)"));
}

TEST_CASE("a wrong share fails its case although another cannot be decided") {
  const Project project;
  project.add_shell_case(
      "a", "echo 'main;heavy 50'; echo 'main;light 150'",
      R"("outputs": {"stdout": {"golden": "none", "expect": [{"frame": "heavy", "share": "75%"}, {"frame": "x", "share": "1%"}]}})");
  CHECK(project.tracegold("run").status == 1);
}

TEST_CASE("update keeps a golden of shares that holds, and writes none from too few samples") {
  const Project project;
  project.add_shell_case("a", "cat ${root}/now.folded", R"("outputs": {"stdout": {"golden": "shape"}})");
  const auto update_from = [&](const std::string& stacks) {
    project.write("now.folded", stacks);
    return project.tracegold("update").status;
  };
  REQUIRE(update_from(split_of(150, 50)) == 0);
  const auto first = project.files("golden");
  CHECK(update_from(split_of(140, 70)) == 0);
  CHECK(update_from(split_of(2, 8)) == 2);
  CHECK(project.files("golden") == first);
  CHECK(update_from(split_of(50, 150)) == 0);
  CHECK(project.files("golden") != first);
}

}  // namespace
}  // namespace tracegold::testing
