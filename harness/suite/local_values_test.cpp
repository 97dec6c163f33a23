#include "suite/local_values.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

constexpr const char* kTrace =
    R"(echo '[{"ph":"X","name":"s","ts":1,"dur":5,"pid":1,"tid":1,"args":{"key":"'$API_TOKEN'","file":"'$HOME'/x.py"}}]' >t.json)";

std::string with_names(const Variables& variables, std::string_view text) {
  return rewritten(rewrites_for(secrets_of(variables)), text);
}

TEST_CASE("a value is a secret by its name or by its look") {
  CHECK(with_names({{"db_password", "hunter2"}}, "login hunter2, not hunter22") ==
        "login ${db_password}, not hunter22");
  CHECK(with_names({{"api_key", "k3y/a+b.c*"}}, "?key=k3y/a+b.c*&") == "?key=${api_key}&");
  CHECK(with_names({{"remote", "https://me:pw@host/x"}}, "from https://me:pw@host/x") == "from ${remote}");
  CHECK(with_names({{"x", "ghp_0123456789abcdefgh"}}, "ghp_0123456789abcdefgh") == "${x}");
}

TEST_CASE("a setting is no secret, whatever its name") {
  const auto [name, value] = GENERATE(table<std::string, std::string>({{"max_tokens", "40960000"},
                                                                       {"TOKENIZERS_PARALLELISM", "false"},
                                                                       {"author", "someone"},
                                                                       {"keyboard", "american"},
                                                                       {"token_file", "/dev/null"},
                                                                       {"model", "resnet50-large"}}));
  CHECK(with_names({{name, value}}, "a " + value) == "a " + value);
}

TEST_CASE("a golden has names for the token and the home folder, and holds on another machine") {
  const std::string golden = GENERATE("exact", "shape");
  const Project project;
  project.add_shell_case("demo", kTrace, R"("outputs": {"t.json": {"golden": ")" + golden + R"("}})");
  REQUIRE(project.shell("HOME=/home/alice API_TOKEN=first-0123 tracegold update").status == 0);
  const std::string written = project.files("golden").begin()->second;
  CHECK_HAS(written, "${API_TOKEN}");
  CHECK_HAS(written, "${HOME}/x.py");
  CHECK(project.shell("HOME=/home/ci API_TOKEN=other-4567 tracegold run").status == 0);
}

TEST_CASE("a golden of format 3 that has the home folder in the clear still passes there") {
  const Project project;
  project.add_shell_case("demo", "echo at $HOME/x.py",
                         R"("outputs": {"stdout": {}}, "queries": {"q": "SELECT text FROM lines"})");
  project.write("golden/demo/stdout.txt", "# tracegold text 3\n> at /home/alice/x.py\n");
  project.write("golden/demo/q.query", "# tracegold text 3\n\"text\"\n\"at /home/alice/x.py\"\n");
  CHECK_HAS(project.shell("HOME=/home/alice tracegold run").printed, "1 passed");
}

TEST_CASE("a failure prints no token, and its kept folder records only those that it holds") {
  const Project project;
  project.add_shell_case("differs", kTrace, R"("outputs": {"t.json": {"expect": [{"event": "s", "count": 1}]}})");
  project.add_shell_case("names", R"(echo "name,calls"; echo "$API_TOKEN,-1")",
                         R"("outputs": {"stdout": {"golden": "none", "expect": [{"line": "-1", "absent": true}]}})");
  project.add_shell_case("dies", "echo denied for $API_TOKEN >&2; exit 3");
  const Ran ran = project.shell(
      "API_TOKEN=first-0123 OTHER_SECRET=unseen-0123 tracegold run --scratch out --junit j.xml --html r.html");
  CHECK_HAS(ran.printed, "denied for ${API_TOKEN}");
  for (const std::string& report : {ran.printed, project.read("j.xml"), project.read("r.html")})
    CHECK_FALSE(contains(report, "first-0123"));
  CHECK(project.shell("grep -rq unseen-0123 out").status == 1);
  CHECK(project.tracegold("update --from out differs").status == 0);
  CHECK_HAS(project.read("golden/differs/t.json"), "${API_TOKEN}");
}

TEST_CASE("new writes no secret of its command into the case file") {
  const Project project;
  const std::string command = R"( -- sh -c 'printf "Name,Calls\n$0,1\n"' $API_TOKEN)";
  CHECK_HAS(project.shell("export API_TOKEN=first-0123; tracegold new a" + command).printed,
            "holds the value of API_TOKEN");
  CHECK(
      project.shell("export API_TOKEN=first-0123; tracegold new a --runs 2 --var secret=$API_TOKEN" + command).status ==
      0);
  CHECK_HAS(project.read("cases/a/case.json"), "${secret}");
  CHECK(project.shell("grep -rq first-0123 cases golden").status == 1);
}

TEST_CASE("report files have names for the values of --var, and the terminal for those that are secret") {
  const Project project;
  project.add_shell_case("demo", "echo no ${host} >&2; exit 3");
  const Ran ran =
      project.tracegold("run --var host=build.internal --var n=7 --var 'password=a b c' --junit j.xml --html r.html");
  CHECK_HAS(ran.printed, R"(--var host=build.internal --var n=7 --var password="${password}")");
  for (const std::string& report : {project.read("j.xml"), project.read("r.html")}) {
    CHECK_HAS(report, "no ${host}");
    for (const char* value : {"build.internal", "n=7", "a b c"}) CHECK_FALSE(contains(report, value));
  }
}

}  // namespace
}  // namespace tracegold::testing
