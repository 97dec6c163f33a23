// Stacks with weights, as a tree in which each node is one function under one chain of callers.
//
// Some formats have no whole stacks, only what each function costs and what it calls. There every node is a root, and
// `calls` joins them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/findings/finding.hpp"
#include "base/numbers/weight.hpp"

namespace tracegold {

using FunctionIndex = std::uint32_t;
using NodeIndex = std::uint32_t;

enum class Counting : std::uint8_t {
  unknown,
  sampled,  // the weights are estimates, and differ between runs
  timed,    // every call was measured, with a clock
  exact,    // every event was counted, so equal runs give equal weights
};

// What the weights of one measure are. A format says what it can, and a dialect or a case may know more.
struct MeasureKind {
  Unit unit = Unit::none;  // a time or bytes; none for a count, or where it is not known
  Counting counting = Counting::unknown;
  Weight period;               // what one sample weighs, where that is stated
  bool may_be_signed = false;  // as in the difference of two profiles
};

// What a profiler says of a sample besides its stack, such as its thread or the request that it served.
struct StackLabel {
  std::string key;
  std::string value;
};

// The key for a sample's thread. Its value is the thread's name, or its id where it has no name.
constexpr const char* kThreadLabel = "thread";

struct CallGraph {
  static constexpr NodeIndex kNoParent = std::numeric_limits<NodeIndex>::max();

  struct Function {
    std::string name;               // as it is written
    std::string file;               // where the format has that apart
    std::uint32_t source_line = 0;  // likewise. A function is here once for each of its lines.
  };

  struct Node {
    FunctionIndex function = 0;
    NodeIndex parent = kNoParent;  // always an earlier node
    std::uint32_t line = 0;        // of the output, where it first appears
    std::uint64_t samples = 0;     // that end here, without those of its callees
  };

  // The samples of one node that have the same labels. Those without any are in no part.
  struct Part {
    NodeIndex node = 0;
    std::uint32_t labels = 0;  // in `label_sets`
    std::uint64_t samples = 0;
  };

  // A number as the file has it.
  struct Written {
    std::string text;
    Place place;
  };

  struct Measure {
    std::string name;  // "cpu", "alloc_space", "Ir"
    MeasureKind kind;
    std::deque<Weight> self;       // for each node
    std::optional<Written> total;  // that the file states for all of them
    // A few of each sort of single weight that is negative, not finite or impossibly large. Only the negative ones are
    // in `self` too.
    std::vector<Written> oddities;
    std::deque<Weight> of_parts;  // for each part: its share of its node's `self`
    Weight rounding;              // how far each node's weight may be off, where the file rounds it
    // How many samples lie behind these weights, where the format can tell and Node::samples does not.
    std::optional<double> samples;
    // What viewers divide by, where the file states less than its weights add up to and its format tolerates that.
    std::optional<Weight> short_total;
  };

  struct Call {
    NodeIndex caller = 0;
    NodeIndex callee = 0;
    std::uint64_t count = 0;
    std::vector<Weight> inclusive;  // for each measure
    std::uint32_t line = 0;
  };

  std::vector<Function> functions;
  std::deque<Node> nodes;
  std::deque<Part> parts;
  std::vector<std::vector<StackLabel>> label_sets;
  std::vector<Measure> measures;  // at least one
  size_t main_measure = 0;        // that viewers show first
  std::vector<Call> calls;
  // For each node, where samples are only counted but have times: the seconds until the next sample, as viewers show.
  std::vector<double> seconds;
  bool counts_samples = false;  // Node::samples is known; weights alone do not tell how many samples they stand for

  std::optional<Time> duration;                            // of the session, as the file states it
  std::optional<Time> wall_start;                          // likewise, on the system clock
  std::vector<std::string> threads;                        // that it names, apart from its stacks
  std::vector<std::pair<std::string, std::string>> notes;  // what else it says of itself, such as its writer

  // Where it marks some calls as inlined: reads the graph again with each of those as part of its caller. The functions
  // and measures are the same.
  std::function<CallGraph()> without_inlined_calls;
};

}  // namespace tracegold
