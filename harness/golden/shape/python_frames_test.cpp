#include <fmt/format.h>

#include "base/text/strings.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

constexpr const char* kWithLines = R"({"golden": "shape", "line_numbers": true})";

std::string trace_with(const std::string& frame) {
  return trace_of(
      {span(frame, "10", "50"), span("aten::mm", "20", "5", R"("args": {"Call stack": ")" + frame + ";\"}")});
}

// As key_averages(group_by_stack_n=2) prints it: the second frame has a line of its own.
std::string table_with(const std::string& first, const std::string& second) {
  const std::string rule = fmt::format("{0:-<10}  {0:-<10}  {0:-<10}  {0:-<70}\n", "");
  const auto row = [](const char* name, const char* time, const char* calls, const std::string& frame) {
    return fmt::format("{:>10}  {:>10}  {:>10}  {:<70}\n", name, time, calls, frame);
  };
  return rule + row("Name", "Self CPU", "# of Calls", "Source Location") + rule +
         row("aten::mm", "3.000us", "1", first) + row("", "", "", second) + row("aten::add", "2.000us", "1", first) +
         rule;
}

TEST_CASE("moving a function in its file changes no shape, and renaming it does") {
  for (const char* frame : {"nn/linear.py(99): step", "<frozen runpy>(99): step", "<eval_with_key>.3(99): step",
                            "Model.step (/w/train.py:99)", "$train.py:99 step", "train.py:99(step)"}) {
    CAPTURE(frame);
    const std::string moved = trace_with(edited(frame, "99", "104"));
    CHECK(diff(trace_with(frame), moved, kByShape).empty());
    CHECK(!diff(trace_with(frame), moved, kWithLines).empty());
    CHECK_HAS(messages_of(diff(trace_with(frame), trace_with(edited(frame, "step", "stride")), kByShape)), "stride");
  }
  const std::string trace = trace_with("a.py(9): step");
  CHECK_HAS(golden_of(trace, kByShape), "  a.py: step\n    aten::mm  Call stack=\"a.py: step;\"\n");
  CHECK(!diff(trace, trace_with("b.py(9): step"), kByShape).empty());
  CHECK(!diff(trace, trace_of({span("aten::mm", "20", "5", R"("args": {"Call stack": "a.py(9): step;"})")}), kByShape)
             .empty());
}

TEST_CASE("numbers that are no lines of Python frames stay in a shape") {
  for (const char* name :
       {"layer(99): forward", "batch (size:99)", "load a.py:99", "vector<int>(99)", "$cost:99 each"}) {
    CAPTURE(name);
    CHECK(!diff(trace_with(name), trace_with(edited(name, "99", "104")), kByShape).empty());
  }
}

TEST_CASE("a shape has neither the address of a method's object nor pybind11's ABI") {
  const auto method = [](const char* name, const char* type, const char* address) {
    return trace_with(fmt::format("<built-in method {} of {} object at {}>", name, type, address));
  };
  const std::string old = method("stop", "PyCapsule", "0x7f42d6df43f0");
  const char* const abi = "pybind11_builtins.pybind11_detail_function_record_v1_system_libstdcpp_gxx_abi_1xxx";
  CHECK_HAS(golden_of(old, kByShape), "<built-in method stop of pybind11>\n");
  CHECK(diff(old, method("stop", abi, "0x55aa00112233"), kWithLines).empty());
  CHECK(!diff(old, method("start", abi, "0x7f42d6df43f0"), kByShape).empty());
  CHECK(!diff(old, method("stop", "dict", "0x7f42d6df43f0"), kByShape).empty());
}

TEST_CASE("lines count neither in a table's stacks nor in exported stacks") {
  const std::string table = table_with("a.py(9): step", "a.py(20): main");
  CHECK(diff(table, table_with("a.py(12): step", "a.py(23): main"), kByShape).empty());
  CHECK(!diff(table, table_with("a.py(9): step", "a.py(20): run"), kByShape).empty());
  CHECK_HAS(golden_of("a.py(9):_step;<built-in_method_sum_of_Tensor_object_at_0x7ff33f569450> 900\n"
                      "a.py(9):_step;b.py(4):_f 300\n",
                      kByShape),
            "a.py:_step  share=100%\n    <built-in_method_sum_of_Tensor>  share=75%");
}

TEST_CASE("a frame with as many words as its table has columns stays one cell") {
  CHECK_HAS(golden_of(table_with("a.py(9): step", "<built-in function of mine>"), kByShape),
            "Source Location=<built-in function of mine>");
}

TEST_CASE("masks and names that a case wrote with line numbers still apply") {
  const std::string trace = trace_with("a.py(9): step");
  CHECK_HAS(golden_of(trace, R"x({"golden": "shape", "mask_text": ["py\\((\\d+)\\)"]})x"), "a.py(<masked>): step");
  CHECK_HAS(golden_of(trace, R"x({"golden": "shape", "mask_text": ["py: (step)"]})x"), "a.py: <masked>");
  for (const char* name : {R"(a.py\\(\\d+\\): step)", "a.py: step"})
    CHECK(!contains(golden_of(trace, fmt::format(R"({{"golden": "shape", "ignore": ["{}"]}})", name)), "step\n"));
}

}  // namespace
}  // namespace tracegold::testing
