#include "fuzz/targets.hpp"

#include <fstream>

#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {

TEST_CASE("the seeds of the fuzzers, and what they found, do no harm") {
  size_t inputs = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("harness/fuzz/inputs"))) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    INFO(entry.path());
    CHECK_NOTHROW(fuzz(entry.path().parent_path().filename().string(), {std::istreambuf_iterator<char>(file), {}}));
    ++inputs;
  }
  CHECK(inputs > 0);
}

}  // namespace tracegold::testing
