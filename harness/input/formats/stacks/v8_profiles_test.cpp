#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/stacks.hpp"

namespace tracegold::testing {
namespace {

std::string times(size_t count, const std::string& number) { return join(std::vector(count, number), ","); }

const std::string kCpu =
    R"j({"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "hitCount": 0, "children": [2]},
  {"id": 2, "callFrame": {"functionName": ""}, "hitCount": 0, "children": [3]}, {"id": 3, "callFrame": {"functionName": "spin"}, "hitCount": 29}],
  "startTime": 5000000, "endTime": 5031000, "samples": [)j" +
    times(30, "3") + R"(], "timeDeltas": [)" + times(30, "1001") + "]}";
const std::string kOlder =
    R"j({"head": {"functionName": "(root)", "id": 1, "hitCount": 0, "children": [{"functionName": "a", "id": 2, "hitCount": 1,
  "children": [{"functionName": "b", "id": 3, "hitCount": 5}]}]}, "startTime": 7, "endTime": 7, "samples": [2, 3, 3], "timestamps": [7500000, 7501000, 7502000, 7503000]})j";
const std::string kHeap =
    R"j({"head": {"callFrame": {"functionName": "(root)"}, "selfSize": 0, "id": 1, "children": [{"callFrame": {"functionName": "keep"},
  "selfSize": 900, "id": 4, "children": []}]}, "samples": [{"size": 350, "nodeId": 4}, {"size": 351, "nodeId": 4}]})j";

TEST_CASE("each form of V8's profiles is read") {
  const auto [bytes, weights] = GENERATE(table<std::string, std::string>({
      {kCpu, "(anonymous) 0/30 spin 30/30"},
      {edited(edited(kCpu, R"(, "children": [3])", ""), R"("id": 3,)", R"("id": 3, "parent": 2,)"),
       "(anonymous) 0/30 spin 30/30"},
      {kCpu.substr(0, kCpu.find(R"(, "samples")")) + "}", "(anonymous) 0/29 spin 29/29"},
      {kOlder, "a 1/3 b 2/2"},
      {kOlder.substr(0, kOlder.find(R"(, "samples")")) + "}", "a 1/6 b 5/5"},
      {kHeap, "keep 900/900"},
      {kHeap.substr(0, kHeap.find(R"(, "samples")")) + "}", "keep 900/900"},
  }));
  INFO(bytes);
  CHECK(messages_of(check_by(Rule::time_negative, bytes)).empty());
  CHECK(weights_of(bytes) == weights);
}

TEST_CASE("each fault in V8's profiles is one finding") {
  const auto [bytes, rules] = GENERATE(table<std::string, std::string>({
      {edited(kCpu, "[3]", "[3, 9]"), "stack.reference"},
      {edited(kCpu, "29}", R"(29}, {"id": 3})"), "stack.reference"},
      {edited(kCpu, "[2]", "[2, 3]"), "stack.cycle"},
      {edited(kCpu, "29", "290"), "stack.total"},
      {edited(edited(kCpu, "29", "290"), "spin", "(program)"), ""},
      {edited(kCpu, "29", "-29"), "time.negative"},
      {replace_all(kCpu, "1001", "1"), "stack.session"},
      {edited(kCpu, "5031000", "5900000"), ""},
      {edited(kCpu, "5031000", "7000000"), "stack.session?"},
      {edited(kOlder, "[2, 3, 3]", "[2, 3]"), "stack.length"},
      {edited(kOlder, "7502000", "7400000"), "time.negative"},
      {edited(kHeap, "900", "-900"), "time.negative"},
      {edited(kHeap, "900", "18446744073709551615"), "number.sentinel"},
      {edited(kHeap, "900", "9000"), "stack.total"},
      {edited(kHeap, "900", "20"), ""},
      {edited(kHeap, R"({"size": 350, "nodeId": 4})", times(30, R"({"size": 99000, "nodeId": 4})")), "stack.total"},
      {edited(kHeap, "351", "-351"), "time.negative"},
      {edited(kHeap, R"(351, "nodeId": 4)", R"(351, "nodeId": 3)"), "stack.reference"},
      {edited(kHeap, R"(4}]})", R"(4}, {"size": 9, "nodeId": 5}]})"), ""},
      {R"({"head": {"callFrame": {}, "selfSize": 0, "children": []}})", "trace.empty"},
  }));
  INFO(bytes);
  CHECK(rules_of(check(bytes)) == rules);
}

TEST_CASE("a cpuprofile may lack hit counts, samples or their times") {
  const auto file = [](const std::string& hits, const std::string& more) {
    return R"({"nodes": [{"id": 1, "callFrame": {"functionName": "f"})" + hits +
           R"(}], "startTime": 1, "endTime": 900)" + more + "}";
  };
  for (const std::string& bytes :
       {file(R"(, "hitCount": 2)", R"(, "samples": [], "timeDeltas": [])"),
        file(R"(, "hitCount": 2)", R"(, "samples": null, "timeDeltas": null)"), file("", R"(, "samples": [1, 1])")}) {
    CHECK(check(bytes).empty());
    CHECK(weights_of(bytes) == "f 2/2");
  }
  CHECK(rules_of(check(file("", R"(, "samples": [1, 2])"))) == "trace.malformed");
  CHECK(rules_of(check(file("", ""))) == "trace.empty");
}

}  // namespace
}  // namespace tracegold::testing
