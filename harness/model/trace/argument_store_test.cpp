#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/text/strings.hpp"
#include "input/json/json.hpp"
#include "model/trace/argument_store.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("the argument store gives back what it was given") {
  const std::vector<std::string> values{
      "0",     "-0",   "7",        "-999999999999999999", "999999999999999999", "18446744073709551615", "1.5",
      "\"7\"", "null", "[1, [2]]", R"({"a": false})"};
  std::mt19937_64 random(1);
  ArgumentStore store;
  ArgumentStore filtered({{"k2"}});
  std::vector<Value> given;
  for (int event = 0; event < 300; ++event) {
    std::vector<std::string> members(random() % 20);
    for (size_t i = 0; i < members.size(); ++i)
      members[i] = fmt::format(R"("k{}": {})", i, values[random() % values.size()]);
    given.push_back(read_json(memory_source(event % 50 == 0 ? "[1, 2]" : "{" + join(members, ", ") + "}", "")).root);
    std::vector<FlatValue> flat;
    flatten(given.back(), flat);
    store.append(flat.data());
    filtered.append(flat.data());
  }
  size_t rows = 0;
  store.for_each([&](std::uint32_t event, const ArgumentStore::Row& row) {
    CHECK(to_json(store.value_of(row)) == to_json(given[event]));
    ++rows;
  });
  CHECK(rows == given.size());
  std::ptrdiff_t kept = 0;
  filtered.for_each_value("k2", [&](std::uint32_t event, ArgumentStore::Code code) {
    CHECK(to_json(filtered.value_of(code)) == to_json(member(given[event], "k2")));
    ++kept;
  });
  CHECK(kept == std::ranges::count_if(given, [](const Value& value) { return find(value, "k2") != nullptr; }));
  CHECK(filtered.forms() == 2);
}

}  // namespace
}  // namespace tracegold::testing
