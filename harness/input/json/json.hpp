// JSON through RapidJSON's SAX reader. RapidJSON never converts a number: each keeps its text.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "input/io/source.hpp"
#include "model/tree/flat_value.hpp"

namespace tracegold {

// Lists that hold nearly all of a file, such as the spans of OTLP, and need not stay in memory.
struct BulkLists {
  // By the list's own key, and that of the list whose element has it.
  std::function<bool(std::string_view key, std::string_view outer_key)> is_one;
  // Receives their elements, each with the pointer of its list and its index there. The lists stay empty.
  std::function<void(const Value& element, const std::string& list, size_t index)> take;
};

struct JsonOptions {
  // Receives the elements of a trace's event array, which then stays empty in the value that is returned.
  EventSink events;
  bool handwritten = false;        // allow comments and trailing commas
  size_t block_bytes = 256 << 10;  // events are parsed in parallel in blocks of this size
  BulkLists bulk;
};

struct JsonDocument {
  Value root;
  std::optional<std::string> events_path;  // of a trace: "/traceEvents", or "" in the array form
  Findings faults;                         // repeated keys and bad UTF-8, which do not stop the reading
};

// Throws Stop for malformed JSON and past a limit.
JsonDocument read_json(const Source& source, const JsonOptions& options = {});

class JsonStream;

// Reads single events again, given the offsets that an EventSink saw. Rising offsets are fastest.
class EventCursor {
 public:
  explicit EventCursor(const Source& source);
  Value at(std::uint64_t offset, std::uint32_t line);

 private:
  Limits limits_;
  std::shared_ptr<JsonStream> stream_;
};

// Whether a number's text is within the limits on length and exponent; if not, which it passes.
std::optional<Limit> number_past_limit(std::string_view number, const Limits& limits);

}  // namespace tracegold
