// What a reader is told of many differences, or of long ones, through the real binary.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/text/strings.hpp"
#include "golden/form.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

std::string told(const std::string& expected, const std::string& actual, const std::string& flags = "") {
  const Project project;
  project.write("a", expected);
  project.write("b", actual);
  return project.tracegold("diff a b " + flags).printed;
}

std::ptrdiff_t lines_with(const std::string& printed, std::string_view part) {
  return std::ranges::count_if(split(printed, '\n'), [&](std::string_view line) { return contains(line, part); });
}

std::string table_of_ops(const std::vector<int>& ops) {
  std::string table = "Op name,Calls\n";
  for (const int op : ops) table += fmt::format("op{},{}\n", op, op);
  return table;
}

std::vector<int> first_ops(size_t count) {
  std::vector<int> ops(count);
  std::iota(ops.begin(), ops.end(), 0);
  return ops;
}

std::string long_kernel(const std::string& type) { return std::string(250, 'k') + type + std::string(250, 'z'); }

TEST_CASE("hundreds of dropped rows are counted as just those") {
  const std::vector<int> ops = first_ops(3000);
  std::vector<int> fewer = ops;
  std::erase_if(fewer, [](int op) { return op % 4 == 1; });
  const std::string printed = told(table_of_ops(ops), table_of_ops(fewer));
  CHECK_HAS(printed, "750 items are gone.");
  CHECK_HAS(printed, "There are 750 differences in all.");
}

TEST_CASE("rows in another order are one finding, which advises no weaker check") {
  const std::vector<int> ops = first_ops(GENERATE(4U, 1500U));
  std::vector<int> shuffled = ops;
  std::shuffle(shuffled.begin(), shuffled.end() - 2, std::mt19937(1));
  std::ranges::reverse(shuffled);
  const std::string was = table_of_ops(ops);
  const std::string is = table_of_ops(shuffled);
  const std::string printed = told(was, is);
  CHECK(lines_with(printed, "error diff.") == 1);
  CHECK_HAS(printed, fmt::format("of {} rows moved, and none is new or gone.", ops.size()));
  CHECK_FALSE(contains(printed, "key"));
  CHECK_HAS(told(was, is, "--key 'Op name'"), "PASS");

  const std::string all = told(was, is, "--all");
  CHECK(lines_with(all, "error diff.") == lines_with(all, "error diff.moved"));
  CHECK_HAS(printed, fmt::format(" {} of ", lines_with(all, "error diff.moved")));
  CHECK_FALSE(contains(told(was, edited(is, "op1,1\n", "op1,2\n")), "none is new or gone"));
}

TEST_CASE("both of two swapped rows have moved, but not those that a moved row only shifts") {
  const auto [order, moved] = GENERATE(table<std::vector<int>, std::vector<int>>({
      {{2, 1, 0}, {0, 2}},
      {{1, 0, 2}, {0, 1}},
      {{3, 2, 1, 0}, {0, 1, 2, 3}},
      {{1, 2, 3, 0}, {0}},
  }));
  const std::string was = table_of_ops(first_ops(order.size()));
  CHECK_HAS(told(was, table_of_ops(order)), fmt::format("{} of {} rows moved", moved.size(), order.size()));
  const std::string all = told(was, table_of_ops(order), "--all");
  for (const int op : order) CHECK(lines_with(all, fmt::format("\"op{}\"", op)) == std::ranges::count(moved, op));
}

std::string trace_of_ops(const std::string& prefix, int step) {
  std::vector<std::string> spans;
  for (int i = 0; i < 60; i += step)
    spans.push_back(span(fmt::format("{}add{}", prefix, i), std::to_string(10 * i), "5"));
  return trace_of(spans);
}

TEST_CASE("one change to many names of a shape is one finding, and another renaming stays apart") {
  const std::string plain = trace_of_ops("", 1);
  const std::string printed = told(plain, edited(trace_of_ops("aten::", 1), "aten::add59", "mul"), "--shape");
  CHECK(lines_with(printed, "error diff.renamed") == 2);
  CHECK_HAS(printed, "59 names gained \"aten::\".");
  CHECK_HAS(printed, "\"add59\" was renamed to \"mul\"");
  CHECK_HAS(told(trace_of_ops("aten::", 1), plain, "--shape"), "60 names lost \"aten::\".");
  CHECK_HAS(told(trace_of_ops("aten::", 1), trace_of_ops("at::", 1), "--shape"),
            R"(60 names have "at" in place of "aten".)");
}

TEST_CASE("differences of one kind are joined whatever their keys, where they are too many to list") {
  const std::string halved = told(trace_of_ops("", 1), trace_of_ops("", 2), "--shape");
  CHECK(lines_with(halved, "error diff.missing") == 1);
  CHECK_HAS(halved, "30 items are gone.");
  const auto object_of = [](int keys, const char* value) {
    std::vector<std::string> members;
    for (const int key : first_ops(static_cast<size_t>(keys)))
      members.push_back(fmt::format("\"k{}\": {}", key, value));
    return "{" + join(members, ",") + "}";
  };
  CHECK_HAS(told(object_of(30, "\"1\""), object_of(30, "1")), "30 values have another type.");
  CHECK(lines_with(told(object_of(5, "\"1\""), object_of(5, "1")), "error diff.type") == 5);
}

TEST_CASE("long keys in the shape of JSON keep the part that differs") {
  const auto with = [](const std::string& type) { return fmt::format(R"({{"{}": 3}})", long_kernel(type)); };
  const Findings findings = diff(with("<float>"), with("<half>"), kByShape);
  REQUIRE(findings.size() == 2);
  CHECK_HAS(findings[0].message, "k<float>z");
  CHECK_HAS(findings[1].message, "k<half>z");
}

TEST_CASE("records in another order are one finding, and a value that is out of tolerance is still told") {
  const std::string was = R"([{"name": "a", "n": 100}, {"name": "b", "n": 200}])";
  const std::string is = R"([{"name": "b", "n": 200}, {"name": "a", "n": 100}])";
  CHECK_HAS(told(was, is), "2 of 2 records moved");
  Output output = output_with(R"({"tolerance": {"n": {"relative": "5%"}}})");
  output.leeway.listing = Listing::grouped;
  const auto form = [&](const std::string& bytes) { return read_form(memory_source(bytes, ""), output); };
  const Findings findings =
      compare_forms(form(was), form(edited(edited(is, "100", "150"), "200", "201")), output.leeway);
  CHECK(rules_of(findings) == "diff.moved diff.value");
}

TEST_CASE("each occurrence of one change to a shape is listed with its place under --all") {
  std::vector<std::string> steps;
  std::vector<std::string> with_adds;
  for (int i = 0; i < 3; ++i) {
    steps.push_back(span("step", std::to_string(100 * i), "50"));
    with_adds.insert(with_adds.end(), {steps.back(), span("add", std::to_string(100 * i + 1), "5")});
  }
  CHECK_HAS(told(trace_of(with_adds), trace_of(steps), "--shape"), "This occurs 3 times.");
  const std::string all = told(trace_of(with_adds), trace_of(steps), "--shape --all");
  CHECK(lines_with(all, "\"add\" was dropped from \"step\".") == 3);
  CHECK_HAS(all, "track N > step (number 3)\n");
  CHECK_FALSE(contains(all, "occurs"));
}

TEST_CASE("spans were re-parented only if as many arrived as left") {
  const auto with_two_at = [](const char* first, const char* second) {
    return trace_of({span("p", "0", "90"), span("q", "100", "90"), span("x", first, "1"), span("x", second, "1")});
  };
  const std::string both = with_two_at("110", "120");
  CHECK(rules_of(diff(with_two_at("10", "20"), both, kByShape)) == "diff.moved");
  const Findings one_lost = diff(with_two_at("10", "20"), edited(both, span("x", "110", "1") + ",", ""), kByShape);
  CHECK(rules_of(one_lost) == "diff.missing diff.extra");
  CHECK_HAS(messages_of(one_lost), "\"x\" (x2) was dropped");
}

TEST_CASE("a long name that is gone keeps the part that tells it from one that stays") {
  const std::string gone = long_kernel("<float>");
  const std::string stays = long_kernel("<half>");
  const std::string kept = span(stays, "0", "1");
  const auto [was, is] = GENERATE_COPY(table<std::string, std::string>({
      {trace_of({kept, span(gone, "2", "1")}), trace_of({kept})},
      {fmt::format(R"({{"{}": 1, "{}": 2}})", stays, gone), fmt::format(R"({{"{}": 1}})", stays)},
      {fmt::format("Name,Calls\n{},1\n{},2\n", stays, gone), fmt::format("Name,Calls\n{},1\n", stays)},
      {stays + "\n" + gone + "\n", stays + "\n"},
  }));
  const Findings findings = diff(was, is);
  CHECK(rules_of(findings) == "diff.missing");
  CHECK_HAS(messages_of(findings), "k<float>z");
}

TEST_CASE("long names of functions keep the part that differs where shares are compared") {
  const auto stacks = [](const std::string& type) { return "main;" + long_kernel(type) + " 500\nmain;rest 500\n"; };
  const Findings findings = diff(stacks("<float>"), stacks("<half>"), kByShape);
  REQUIRE(rules_of(findings) == "diff.missing diff.extra");
  CHECK_HAS(findings[0].message, "k<float>z");
  CHECK_HAS(findings[1].message, "k<half>z");
}

TEST_CASE("the expected and actual texts of a very long value keep the part that differs") {
  const auto with = [](const char* part) {
    return fmt::format(R"({{"v": "{0}{1}{0}"}})", std::string(3000, 'x'), part);
  };
  const Findings findings = diff(with("old"), with("new"));
  REQUIRE(rules_of(findings) == "diff.value");
  CHECK_HAS(findings[0].expected.value_or(""), "xoldx");
  CHECK_HAS(findings[0].actual.value_or(""), "xnewx");
}

}  // namespace
}  // namespace tracegold::testing
