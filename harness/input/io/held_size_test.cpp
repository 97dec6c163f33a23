#include "input/io/held_size.hpp"

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("text with too many cells is refused before they are made, unless the limit is raised") {
  std::string text = "a\n";
  while (text.size() < size_t{16} << 20) text += text;
  CHECK(stop_of([&] { check_held_cells(text, true, {}); }).empty());
  text += "a\n";
  const Findings refusal = stop_of([&] { check_held_cells(text, true, {}); });
  CHECK(rules_of(refusal) == "input.limit");
  CHECK_HAS(messages_of(refusal), "--limit document-bytes=N");
  CHECK(stop_of([&] { check_held_cells(text, true, {.document_bytes = 1ULL << 30}); }).empty());
}

TEST_CASE("the number of JSON values grows with document-bytes, and does not shrink") {
  CHECK(most_held_values({.document_bytes = 100}) == 16'777'216);
  CHECK(most_held_values({.document_bytes = 1ULL << 30}) == 134'217'728);
}

TEST_CASE("a row with too many columns is refused, and not cut short") {
  std::string text = "name,calls,total_us\n";
  for (int i = 0; i < 60; ++i) text += "load,2,30\n";
  const Findings findings = check(text + std::string(kMostHeldColumns, ',') + "x\n");
  CHECK(rules_of(findings) == "input.limit");
  CHECK_HAS(messages_of(findings), "more than 200000 columns");
}

}  // namespace
}  // namespace tracegold::testing
