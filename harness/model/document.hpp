// What a format read from one output. It is never changed afterwards, and says nothing of any profiler.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/stacks/call_graph.hpp"
#include "model/table/table.hpp"
#include "model/trace/trace.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// A trace's events with every field that the file gives them, for exact goldens. They need not be in memory.
struct Records {
  std::string path;  // of the list in Document::tree, which is left empty there
  RecordKeys keys;
  std::function<void(const EventSink&)> replay;
  // Given what a sink saw. Rising offsets are fastest.
  std::function<Value(std::uint64_t offset, std::uint32_t line)> fetch;
};

Records hold_records(std::string path, std::vector<PackedValue> records);

struct Document {
  std::string format;
  bool binary = false;  // it has no lines, and its tree is tracegold's own rendering

  std::optional<Trace> trace;
  std::optional<CallGraph> calls;
  Text text;
  std::vector<Figure> figures;
  // With `records`, all that JSON or a binary format holds, whether it is also typed above or not.
  std::optional<Value> tree;
  std::optional<Records> records;

  // Set where the reader was allowed to leave long lists of the tree empty, and did. It reads their elements again,
  // each with the pointer of its list and its index there.
  std::function<void(const std::function<void(const Value&, const std::string&, size_t)>&)> replay_bulk;
  Findings faults;  // malformed parts that did not stop the reading
};

// With the records in their place.
Value whole_tree(const Document& document);

}  // namespace tracegold
