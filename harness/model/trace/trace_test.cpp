#include "model/trace/trace.hpp"

#include "testing/catch.hpp"
#include "testing/outputs.hpp"

namespace tracegold::testing {
namespace {

TEST_CASE("a mark says which GPU its stream is on") {
  const Inspected read = inspected(R"([
    {"ph": "M", "name": "process_labels", "pid": 1, "args": {"labels": "GPU 1"}},
    {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "python"}},
    {"ph": "M", "name": "thread_name", "pid": 0, "tid": 7, "args": {"name": "stream 7"}},
    {"ph": "M", "name": "thread_name", "pid": 1, "tid": 7, "args": {"name": "stream 7"}},
    {"ph": "X", "name": "gemm", "pid": 0, "tid": 7, "ts": 1, "dur": 2},
    {"ph": "X", "name": "gemm", "pid": 1, "tid": 7, "ts": 1, "dur": 2}])");
  CHECK(mark_of(*read.profile->trace, 4, false).process == "process 0, thread 7");
  CHECK(mark_of(*read.profile->trace, 5, false).process == "GPU 1, process 1, thread 7 (python)");
}

TEST_CASE("a track without a name is called by the ids that it has") {
  CHECK(spell(Track{"3", "4"}) == "process 3, thread 4");
  CHECK(spell(Track{"", "4"}) == "thread 4");
  CHECK(spell(Track{}) == "unnamed track");
}

}  // namespace
}  // namespace tracegold::testing
