#include "testing/catch.hpp"
#include "testing/kineto.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("link.flow follows a flow from an operator to its backward") {
  const std::string healthy =
      session_of({on_host("cpu_op", "aten::add", 10, 5, R"("Sequence number": 4)"),
                  on_host("cpu_op", "AddBackward0", 50, 5, R"("Sequence number": 4, "Fwd thread id": 1)"),
                  backward_flow('s', 10), backward_flow('f', 50)});
  CHECK(rules_of(check_by(Rule::link_flow, healthy)).empty());
  const std::string broken = edited(healthy, R"("f", "id": 1)", R"("f", "id": 2)");
  CHECK(rules_of(check(broken)) == "link.flow");
  CHECK_HAS(messages_of(check(broken)), "2 flow events without the other end");
  CHECK_HAS(messages_of(check(edited(healthy, R"(50, "cat")", R"(70, "cat")"))), "leads nowhere");
  CHECK_HAS(messages_of(check(edited(healthy, R"(4, "Fwd)", R"(5, "Fwd)"))),
            R"(from "aten::add" (4) to "AddBackward0" (5))");
  CHECK(rules_of(check(kineto_trace_of({backward_flow('s', 10), on_host("cpu_op", "a", 10, 5)}))) == "link.flow?");
}

TEST_CASE("link.flow warns of an unknown profiler's flows that never join, but not of those that the edges cut") {
  const auto ending_at = [](const std::string& end) {
    return trace_of({span("a", "0", "100"), R"({"ph": "s", "name": "f", "id": 1, "ts": 50})",
                     R"({"ph": "f", "name": "f", "id": 2, "ts": )" + end + "}"});
  };
  CHECK(rules_of(check(ending_at("60"))) == "link.flow?");
  CHECK(rules_of(check_by(Rule::link_flow, ending_at("40"))).empty());
}

TEST_CASE("link.launch warns of work without a launch, unless that was before the session") {
  const auto with_work = [](int id) {
    return session_of({call("cudaLaunchKernel", 10, 5), kernel(20, 5, 5), kernel(30, 5, id)});
  };
  CHECK(rules_of(check(with_work(0))) == "link.launch?");
  CHECK(rules_of(check(with_work(6))) == "link.launch?");
  CHECK(rules_of(check_by(Rule::link_launch, with_work(4))).empty());
}

TEST_CASE("link.launch warns of a missing kernel, unless it may be queued or captured") {
  const auto before = [](std::string_view name) {
    return session_of(
        {call("cudaLaunchKernel", 10, 5), kernel(20, 5, 5), call("cudaLaunchKernel", 30, 6), call(name, 50, 7)});
  };
  CHECK(rules_of(check(before("cudaDeviceSynchronize"))) == "link.launch?");
  CHECK(rules_of(check_by(Rule::link_launch, before("cudaMalloc"))).empty());
  CHECK_HAS(messages_of(check(session_of({call("cudaLaunchKernel", 10, 5)}))), "no device work at all");
  CHECK(rules_of(check(session_of({call("cudaStreamBeginCapture", 1, 4), call("cudaLaunchKernel", 10, 5)}))).empty());
}

TEST_CASE("link.wait wants an earlier record of an event") {
  const auto waiting_for = [](const std::string& id) {
    return session_of({call("cudaEventRecord", 10, 5), call("cudaMalloc", 20, 6), call("cudaStreamWaitEvent", 30, 7),
                       on_device("cuda_sync", "Stream Wait Event", 31, 1,
                                 correlation(7) + R"(, "wait_on_cuda_event_record_corr_id": )" + id),
                       call("cudaEventRecord", 40, 8)});
  };
  CHECK(rules_of(check_by(Rule::link_wait, waiting_for("5"))).empty());
  CHECK(rules_of(check_by(Rule::link_wait, waiting_for("2"))).empty());
  CHECK(rules_of(check(waiting_for("8"))) == "link.wait");
  CHECK_HAS(messages_of(check(waiting_for("6"))), "a call that records no event");
}

TEST_CASE("link.parent wants a caller that was running on the same thread") {
  const auto called_by = [](const std::string& id) {
    return session_of({on_host("python_function", "setup", 1, 5, R"("Python id": 1, "Python parent id": null)"),
                       on_host("python_function", "main", 10, 50, R"("Python id": 2, "Python parent id": null)"),
                       on_host("python_function", "step", 20, 5, R"("Python id": 3, "Python parent id": )" + id)});
  };
  CHECK(rules_of(check_by(Rule::link_parent, called_by("2"))).empty());
  CHECK(rules_of(check(called_by("3"))) == "link.parent");
  CHECK_HAS(messages_of(check(called_by("1"))), "\"setup\", which was not running then");
  CHECK_HAS(messages_of(check(called_by("9"))), "9, which is not on its thread");
  CHECK(rules_of(check_by(Rule::link_parent, edited(called_by("9"), "PyTorch Profiler (0)", "cut"))).empty());
}

TEST_CASE("link.duplicate-id fires within a process, but not on a launch that has its operator's id") {
  for (const std::string id : {R"("Ev Idx": 3)", R"("External id": 3)"}) {
    const std::string first = on_host("cpu_op", "a", 10, 9, id);
    const std::string second = on_host("cpu_op", "b", 30, 9, id);
    CHECK(rules_of(check(session_of({first, second}))) == "link.duplicate-id");
    CHECK(rules_of(check(kineto_trace_of({first, second}))) == "link.duplicate-id?");
    CHECK(rules_of(check(session_of({first, edited(second, R"("pid": 1)", R"("pid": 2)")}))).empty());
  }
  const std::string id = R"("External id": 3)";
  CHECK(rules_of(check_by(Rule::link_duplicate_id, session_of({on_host("cpu_op", "a", 10, 9, id),
                                                               on_host("cuda_runtime", "cudaMalloc", 11, 2, id)})))
            .empty());
}

TEST_CASE("link.process warns of a host thread in a device's process") {
  const auto with = [](const std::string& frame) {
    return session_of({call("cudaLaunchKernel", 10, 5), kernel(20, 5, 5), frame});
  };
  const std::string frame = on_host("python_function", "wait", 100, 5);
  CHECK(rules_of(check_by(Rule::link_process, with(frame))).empty());
  CHECK(rules_of(check(with(edited(frame, R"("pid": 1)", R"("pid": 0)")))) == "link.process?");
}

}  // namespace
}  // namespace tracegold::testing
