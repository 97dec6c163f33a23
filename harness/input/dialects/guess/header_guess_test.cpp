#include "input/dialects/guess/header_guess.hpp"

#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "input/dialects/guess/view_guess.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

std::string guessed(std::string_view header) {
  const HeaderGuess guess = guess_header(header);
  return guess.role ? std::string(trim(fmt::format("{} {} {}", spell(*guess.role), symbol(guess.unit), guess.family)))
                    : "";
}

TEST_CASE("a plain header gives a role, a unit and a family") {
  CHECK(guessed("Min (ms)") == "minimum ms");
  CHECK(guessed("total_ns") == "total_time ns");
  CHECK(guessed("selfTimeUs") == "self_time us");
  CHECK(guessed("Avg GPU time [us]") == "average us gpu");
  CHECK(guessed("# of Calls") == "count");
  CHECK(guessed("Share (%)") == "share %");
  CHECK(guessed("Cumulative %") == "running_share %");
}

TEST_CASE("a doubtful header gives no role") {
  const std::string header =
      GENERATE("Max memory", "timeout_ms", "Thread id", "Max depth", "Delta (ms)", "p99 (ms)", "Start time");
  CHECK(guessed(header).empty());
}

}  // namespace
}  // namespace tracegold::testing
