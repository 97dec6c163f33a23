#include "input/dialects/guess/header_words.hpp"
#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

std::string shouted(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

TEST_CASE("every header word has its meaning in any letter case, and leaves other words alone") {
  for (const WordList& list : header_words()) {
    for (const std::string_view spelling : split(list.spellings, ' ')) {
      const std::string word(spelling);
      for (const std::string& written : {word, shouted(word), shouted(word.substr(0, 1)) + word.substr(1)}) {
        INFO(written);
        Words words("gpu_" + written);
        CHECK(words.take(list.meaning));
        CHECK(words.rest() == "gpu");
      }
    }
  }
}

TEST_CASE("a header that lost its capitals is taken apart only where all of it is known") {
  CHECK(Words("TOTALDURATIONNS").rest() == "total duration ns");
  CHECK(Words("averagens").rest() == "average ns");
  CHECK(Words("maxpool").rest() == "maxpool");
  CHECK(Words("mind").rest() == "mind");
}

TEST_CASE("a header's unit is found however it is written") {
  const std::string header = GENERATE("Time (us)", "TIME (US)", "Time (uS)", "Time (usecond)", "Time\uff08us\uff09");
  CHECK(Words(header).take_time_unit() == Unit::us);
}

TEST_CASE("a table gives one verdict in any letter case") {
  const std::string table =
      GENERATE("Name,Calls,TotalTimeNs,AvgNs\nadd,2,10,7\n", "Name,Calls,Total,Avg\nadd,2,1.0ms,700us\n");
  CHECK(rules_of(check(table)) == "table.arithmetic");
  CHECK(rules_of(check(shouted(table))) == "table.arithmetic");
  CHECK(rules_of(check(lower_case(table))) == "table.arithmetic");
}

TEST_CASE("a negative value is an error only under a header that plainly holds times") {
  CHECK(rules_of(check("Name,Calls,End-to-end latency (ms)\nadd,1,-3\n")) == "time.negative");
  CHECK(rules_of(check("name,calls,min,max\nadd,2,-0.5,0.5\n")) == "time.negative");
  CHECK(rules_of(check("name,min,max\nbias,-0.5,0.5\n")) == "time.negative?");
  CHECK(rules_of(check(R"({"min": -0.5, "max": 0.5})")) == "time.negative?");
  CHECK(rules_of(check("name,calls,time (ms)\nadd,1,+0.5\nmul,1,-0.5\n")).empty());
}

TEST_CASE("a share of self time is not set against a total time") {
  const std::string table = "name,calls,total,% self\nmain,1,8.0,10.0\nstep,2,6.0,100.0\n";
  CHECK(rules_of(check(table)).empty());
  CHECK_FALSE(check(edited(table, "total", "self")).empty());
}

TEST_CASE("arithmetic on headers that are not plain gives a warning") {
  const std::string calls = "Name,Time,Calls,Avg\nadd,6.0ms,3,2.0ms\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, calls)).empty());
  CHECK(rules_of(check(edited(calls, ",3,", ",30,"))) == "table.arithmetic?");
  const std::string shares = "name,host_ms,device_ms,percent,cumulative percent\na,1,7,70.0,70.0\nb,2,3,30.0,100.0\n";
  CHECK(rules_of(check_by(Rule::table_arithmetic, shares)).empty());
  CHECK(rules_of(check(edited(shares, "100.0", "90.0"))) == "table.arithmetic?");
}

}  // namespace
}  // namespace tracegold::testing
