#include "checks/number/number_roundtrip.hpp"

#include <fmt/format.h>

#include "base/numbers/hard_values.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

Findings through_writer(HardValues kind, std::string_view form, std::uint64_t seed) {
  const std::vector<std::string> sent = kind == HardValues::doubles ? hard_doubles(seed) : hard_integers(seed);
  std::vector<Returned> returned;
  returned.reserve(sent.size());
  for (const std::string& text : sent)
    returned.push_back({fmt::format(fmt::runtime(form), to_double(parse_decimal(text).value()))});
  Verdict verdict;
  check_round_trip(kind, sent, returned, verdict);
  return verdict.findings;
}

TEST_CASE("hard values expose a lossy writer under every seed, and pass a faithful one") {
  const std::uint64_t seed = GENERATE(range(1U, 21U));
  CHECK_HAS(messages_of(through_writer(HardValues::doubles, "{:.6f}", seed)), "keeps 6 decimals");
  CHECK_HAS(messages_of(through_writer(HardValues::doubles, "{:.17f}", seed)), "keeps 17 decimals");
  CHECK_HAS(messages_of(through_writer(HardValues::doubles, "{:.16g}", seed)), "at most 16 significant digits");
  CHECK_HAS(messages_of(through_writer(HardValues::integers, "{:.0f}", seed)), "past 2^53");
  CHECK(through_writer(HardValues::doubles, "{:.17g}", seed).empty());
  CHECK(through_writer(HardValues::doubles, "{}", seed).empty());
}

TEST_CASE("a round trip that returns too few values, or none, does not pass") {
  CHECK(rules_of(check(R"({"times": [1]})", R"({"round_trip": {"doubles": "/times/*"}})")) == "number.roundtrip");
  CHECK(rules_of(check(R"({"times": [1]})", R"({"round_trip": {"doubles": "/time/*"}})")) == "case.selector");
}

}  // namespace
}  // namespace tracegold::testing
