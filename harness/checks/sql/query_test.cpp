#include "checks/sql/query.hpp"

#include "checks/sql/answer_text.hpp"
#include "input/dialects/load.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

const std::string kTrace = R"({"note": {"rank": 3}, "traceEvents": [
{"ph": "M", "name": "thread_name", "pid": 1, "tid": 2, "args": {"name": "main"}},
{"ph": "B", "name": "step", "pid": 1, "tid": 2, "ts": 1712195495505582.123, "args": {"n": 9007199254740993}},
{"ph": "X", "name": "op", "cat": "c", "pid": 1, "tid": 2, "ts": 1712195495505582.124, "dur": 2.5, "tts": 4, "args": {"n": 18446744073709551615, "dims": [2, 3]}},
{"ph": "i", "name": "mark", "pid": 1, "tid": 2, "ts": 1712195495505583.123},
{"ph": "s", "name": "f", "cat": "f", "id": 1, "pid": 1, "tid": 2, "ts": 1712195495505584.123},
{"ph": "E", "pid": 1, "tid": 2, "ts": 1712195495505592.123, "args": {"late": true}},
{"ph": "X", "name": "work", "pid": 1, "tid": 3, "ts": 1712195495505590.123, "dur": 1},
{"ph": "f", "bp": "e", "name": "f", "cat": "f", "id": 1, "pid": 1, "tid": 3, "ts": 1712195495505590.123},
{"ph": "C", "name": "heap", "pid": 1, "ts": 1712195495505591.123, "args": {"used": 0.1}}]})";
const std::string kEndless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) ";

// The rows as CSV, or what is wrong with the SQL.
std::string asked(const std::string& sql, const std::vector<std::string>& outputs = {kTrace},
                  const QueryBounds& bounds = {}) {
  std::deque<Profile> loaded;
  std::vector<const Profile*> profiles;
  for (const std::string& bytes : outputs) {
    profiles.push_back(&loaded.emplace_back(load_profile(memory_source(bytes, ""), {}, {.all_arguments = true})));
    loaded.back().file = std::to_string(loaded.size());
  }
  try {
    const std::string csv = answer_as_csv(answer_to(sql, Queried(profiles), bounds));
    return csv.substr(csv.find('\n') + 1);
  } catch (const BadQuery& problem) {
    return problem.what();
  }
}

TEST_CASE("a query sees each part of a trace") {
  CHECK(asked("SELECT id, parent, process, track, name, category, start_ns, duration_ns, track_name FROM spans") ==
        "2,,1,2,step,\"\",0,10000,main\n3,2,1,2,op,c,1,2500,main\n7,,1,3,work,\"\",8000,1000,\"\"\n");
  CHECK(asked("SELECT name FROM spans WHERE track = 3 AND process = '1'") == "work\n");
  CHECK(asked("SELECT name, parent, start_ns FROM instants") == "mark,3,1000\n");
  CHECK(asked("SELECT kind, from_id, to_id, from_ns, to_ns FROM links") == "flow,3,7,2000,8000\n");
  CHECK(asked("SELECT name, key, start_ns, value FROM counters") == "heap,used,9000,0.1\n");
  CHECK(asked("SELECT name, key, value ->> 'rank' FROM metadata WHERE name IS NULL") == ",note,3\n");
  CHECK(asked("SELECT track, key, value FROM metadata WHERE name = 'thread_name'") == "2,name,main\n");
  CHECK(asked("SELECT id, value FROM fields WHERE key = 'tts'") == "3,4\n");
  CHECK(asked("SELECT path, arg(parent, 'rank') FROM json WHERE value = 3") == "/note/rank,3\n");
  CHECK(asked("SELECT arg(2, 'late'), arg(3, 'late'), arg(99, 'n'), arg(-1, 'n')") == "1,,,\n");
  CHECK(asked("SELECT sum(d.value) FROM spans, json_each(arg(spans.id, 'dims')) d WHERE name REGEXP '^o'") == "5\n");
  CHECK(asked("SELECT count(*) FROM spans JOIN args USING (id)") == "4\n");
}

TEST_CASE("a query sees stacks and tables") {
  CHECK(asked("SELECT stack, self, total FROM stacks", {"main;a 3\nmain;a;b 4\nmain 1\n"}) ==
        "main,1,8\nmain;a,3,7\nmain;a;b,4,4\n");
  const std::string table =
      "Name   Calls   Total\n-----  -----  ------\nmm         2   1.5ms\nadd        1     N/A\n\nWall time: 2.5 s\n";
  CHECK(asked("SELECT row_no, name, text, value, unit, ns FROM cells WHERE header = 'Total'", {table}) ==
        "1,mm,1.5ms,1.5,ms,1500000\n2,add,N/A,,,\n");
  CHECK(asked("SELECT name, ns FROM figures", {table}) == "Wall time,2500000000\n");
  CHECK(asked("SELECT line_no, text FROM lines", {table}) == "6,Wall time: 2.5 s\n");
}

TEST_CASE("a query keeps times and integers exact") {
  CHECK(asked("SELECT origin_ns FROM outputs") == "1712195495505582123\n");
  CHECK(asked("SELECT arg(2, 'n'), arg(2, 'n') = 9007199254740992, arg(3, 'n')") ==
        "9007199254740993,0,18446744073709551615\n");
  CHECK(asked("SELECT decimal_sub(arg(3, 'n'), '18446744073709551614'), decimal_cmp(arg(3, 'n'), "
              "'18446744073709551616')") == "1,-1\n");
  CHECK(asked("SELECT start_ns, duration_ns FROM spans",
              {trace_of({span("a", "0", "1"), span("b", "18446744073709551.615", "18446744073709551.613")})}) ==
        "0,1000\n18446744073709551615,18446744073709551613\n");
}

TEST_CASE("a query tells the arguments of several outputs apart") {
  const auto with = [](const char* start, const char* value) {
    return trace_of({span("a", start, "1", std::string(R"("args": {"k": )") + value + "}")});
  };
  CHECK(asked("SELECT output, arg(id, 'k'), origin_ns + start_ns FROM spans JOIN outputs USING (output) ORDER BY 1",
              {with("5", "10"), with("7", "20")}) == "1,10,5000\n2,20,7000\n");
}

TEST_CASE("a query's joins by parent and by argument are not quadratic") {
  std::vector<std::string> spans;
  for (int i = 0; i < 2000; ++i) {
    spans.push_back(span(i % 2 == 0 ? "a" : "b", std::to_string(i / 2 * 10 + i % 2), i % 2 == 0 ? "9" : "1",
                         R"("args": {"k": )" + std::to_string(i / 2) + "}"));
  }
  // SQLite looks for an interrupt after each 2000 steps, so the looks count its work.
  static int looks = 0;
  const QueryBounds counting{{}, [] { return ++looks < 0; }};
  for (const char* join :
       {"JOIN spans b ON arg(a.id, 'k') = arg(b.id, 'k') WHERE a.name = 'a' AND b.name = 'b'",
        "WHERE EXISTS (SELECT 1 FROM spans b WHERE b.parent = a.id)",
        "JOIN args x ON x.id = a.id JOIN args y ON y.value = x.value AND y.key = x.key WHERE y.id > x.id"}) {
    INFO(join);
    looks = 0;
    CHECK(asked(std::string("SELECT count(*) FROM spans a ") + join, {trace_of(spans)}, counting) == "1000\n");
    CHECK(looks < 400);
  }
}

TEST_CASE("a query can only read the outputs") {
  for (const char* sql : {"ATTACH ':memory:' AS other", "PRAGMA temp_store = FILE", "DELETE FROM spans", "VACUUM",
                          "BEGIN", "CREATE TABLE t(a)", "SELECT 1; SELECT 2", "SELECT 1; DROP TABLE spans",
                          "SELECT * FROM pragma_database_list"}) {
    INFO(sql);
    CHECK_HAS(asked(sql), "A query is one SELECT");
  }
  CHECK_HAS(asked("SELECT load_extension('none')"), "cannot call load_extension");
  CHECK_HAS(asked("SELECT date('now')"), "cannot call date");
  CHECK(asked("SELECT 1; -- done") == "1\n");
}

TEST_CASE("a query stops at its limits and at an interrupt") {
  const auto end_of_query = [](const std::string& sql, const QueryBounds& bounds) {
    return messages_of(stop_of([&] { asked(kEndless + sql, {kTrace}, bounds); }));
  };
  CHECK_HAS(end_of_query("SELECT count(*) FROM r", {{.query_seconds = 1}}), "--limit query-seconds");
  CHECK_HAS(end_of_query("SELECT n FROM r ORDER BY -n", {{.query_bytes = 4 << 20}}), "--limit query-bytes");
  CHECK_HAS(end_of_query("SELECT n FROM r", {{.query_bytes = 4 << 20}}), "--limit query-bytes");
  static int looks = 0;
  CHECK_HAS(end_of_query("SELECT count(*) FROM r", {{}, [] { return ++looks > 50; }}), "Interrupted");
}

TEST_CASE("bad SQL gets a place and a suggestion") {
  CHECK_HAS(asked("SELECT nmae FROM spans"), "Did you mean \"name\"?");
  CHECK_HAS(asked("SELECT nmae FROM spans"), "| SELECT nmae FROM spans\n|        ^");
  CHECK_HAS(asked("SELECT * FROM span"), "Did you mean \"spans\"?");
  CHECK_HAS(asked("SELECT argg(id, 'n') FROM spans"), "Did you mean \"arg\"?");
  CHECK_HAS(asked("SELECT * FROM spans WHERE name = \"op\""), "single quotes");
  CHECK_HAS(asked("SELECT arg('n', id) FROM spans"), "arg takes an id and then a key");
}

Ran run_expecting(const std::string& each, const std::string& holds) {
  const Project project;
  project.write("cases/c/t.json", kTrace);
  project.add_case("c", R"({"outputs": {"t.json": {"golden": "none", "expect": [{"each": )" + json_string(each) +
                            R"(, "holds": )" + json_string(holds) + "}]}}}");
  return project.tracegold("run");
}

TEST_CASE("expect.holds needs rows, and an expression that is true of each") {
  CHECK(run_expecting("SELECT * FROM spans; -- all", "duration_ns >= 1000 -- ns").status == 0);
  CHECK(run_expecting("SELECT id FROM spans WHERE name = 'op'", "arg(id, 'dims') = '[2, 3]'").status == 0);
  const Ran short_span = run_expecting("SELECT name, duration_ns FROM spans", "duration_ns > 1000");
  CHECK(short_span.status == 1);
  CHECK_HAS(short_span.printed, "t.json:8 /traceEvents/6  name=\"work\" duration_ns=1000");
  CHECK_HAS(run_expecting("SELECT * FROM spans WHERE name = 'none'", "1").printed, "has none");
  CHECK_HAS(run_expecting("SELECT id FROM spans", "arg(id, 'dim') <> 1").printed,
            "key \"dim\". Did you mean \"dims\"?");
}

TEST_CASE("an expression that cannot be about one row breaks its case") {
  const std::map<std::string, std::string> advice{{"count(*) >= 0", "about one row"},
                                                  {"duration_ns > 0", "\"each\" selects: name."},
                                                  {"row_number() OVER () > 0", "about one row"},
                                                  {"name = \"op\"", "single quotes"},
                                                  {"run_ns() > 0", "runs nothing"}};
  for (const auto& entry : advice) {
    const Ran ran = run_expecting("SELECT name FROM spans", entry.first);
    CHECK(ran.status == 2);
    CHECK_HAS(ran.printed, "/outputs/t.json/expect/0/holds");
    CHECK_HAS(ran.printed, entry.second);
  }
}

TEST_CASE("a case's query can be pinned, and catches planted faults") {
  const Project project;
  project.write("cases/c/t.json", trace_of({span("a", "0", "5"), span("b", "10", "5")}));
  const std::string pinned = R"({"outputs": {"t.json": {"golden": "none", "must_flag": ["expect.holds"]}},
      "expect": [{"each": "SELECT count(*) AS n FROM spans", "holds": "n = 3"}]})";
  project.add_case("c", pinned);
  CHECK(project.tracegold("run").status == 0);
  project.add_case("c", edited(pinned, "n = 3", "n = 2"));
  CHECK_HAS(project.tracegold("run").printed, "expect.must-flag");
  project.add_case("c", edited(edited(pinned, "n = 3", "n = 2"), R"("expect.holds")", ""));
  CHECK_HAS(project.tracegold("audit").printed, "(expect.holds)");
}

TEST_CASE("a query's result is a golden that update writes and prunes") {
  const Project project;
  const std::string test =
      R"({"outputs": {"t.json": {"golden": "none"}}, "queries": {"order": "SELECT name FROM spans ORDER BY start_ns"}})";
  const auto run_on = [&](const char* first, const char* second) {
    project.write("cases/c/t.json", trace_of({span(first, "0", "5"), span(second, "10", "5")}));
    return project.tracegold("run").printed;
  };
  project.add_case("c", test);
  CHECK_HAS(run_on("b", "a"), "diff.no-golden");
  CHECK(project.tracegold("update --prune").status == 0);
  CHECK(project.has("golden/c/order.query"));
  CHECK_HAS(run_on("a", "b"), "diff.moved");
  CHECK_HAS(run_on("b", "c"), "diff.missing  golden/c/order.query:4");
  project.write("golden/c/order.query", replace_all(project.read("golden/c/order.query"), "\n", "\r\n"));
  CHECK_HAS(run_on("b", "a"), "PASS");
  project.add_case("c", edited(test, "\"order\"", "\"names\""));
  CHECK(project.tracegold("update --prune").status == 0);
  CHECK_FALSE(project.has("golden/c/order.query"));
}

TEST_CASE("the query command prints CSV and JSON, and lists the tables") {
  const Project project;
  project.write("t.json", trace_of({span("a,b", "0", "5")}));
  CHECK(project.tracegold("query --format csv 'SELECT name, parent, duration_ns FROM spans' t.json").printed ==
        "name,parent,duration_ns\n\"a,b\",,5000\n");
  CHECK(to_json(member(project.json_report("query 'SELECT duration_ns FROM spans' t.json"), "result")) ==
        R"({"columns": ["duration_ns"], "rows": [[5000]]})");
  CHECK_HAS(project.tracegold("query t.json").printed, "spans        1  output, id, parent");
  CHECK(project.tracegold("query 'SELECT nothing' t.json").status == 2);
  CHECK_HAS(project.tracegold("query absent.json").printed, "absent.json");
  CHECK(project.tracegold("query 'SELECT 1' absent.json").status == 2);
}

TEST_CASE("text in CSV is no formula to a spreadsheet, and a negative number stays a number") {
  const Project project;
  project.write("a.json", "{}");
  CHECK(project.tracegold(R"(query --format csv "SELECT '=1+1' AS '@a', '+b' AS b, '-c' AS c, -1 AS d" a.json)")
            .printed == "'@a,b,c,d\n'=1+1,'+b,'-c,-1\n");
}

}  // namespace
}  // namespace tracegold::testing
