// A format says how sure it is of some bytes, and reads them into a Document. It knows no profiler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/io/source.hpp"
#include "input/table/number_locale.hpp"
#include "input/table/table_scan.hpp"
#include "model/document.hpp"

namespace tracegold {

// Of a format or a dialect. The surest one is taken, and of equals the one that is registered first.
enum class Confidence : std::uint8_t {
  none,
  hint,      // something points to it, though less than it takes to beat the general one
  fallback,  // the general one, for what nothing else claims
  likely,    // most of the content fits
  certain,   // the file says so itself
};

// What a format sees of a file before one is chosen.
struct Opening {
  const Source& source;
  std::string name;       // in lower case, without ".gz" or the like
  std::string_view head;  // its first few thousand bytes
  std::string_view text;  // the same without a byte-order mark and blanks
  bool binary = false;    // they have control characters
};

struct ReadOptions {
  // Text and JSON stay so, also where they could be read as stacks or spans.
  bool plain = false;
  // Without this, only the tree, the records and the text are wanted, as for an exact comparison.
  bool typed = true;
  // The keys of the events' arguments that are wanted, unless all are.
  std::optional<std::vector<std::string>> only_arguments;
  // Gets each of the records, which saves replaying them.
  EventSink records;

  Unit unit = Unit::us;  // of a trace's times, where the format leaves that open
  DecimalMark decimal = DecimalMark::unknown;
  std::vector<RowLayout> layouts;
  // With any, the file is text, and the lines that match each make a table.
  std::vector<Pattern> row_patterns;
  // Only what is typed will be looked at, so the tree need not have the lists that a format calls its bulk.
  bool spares_bulk = false;
};

// Either of bytes, or of a tree that another format has read, such as JSON with certain keys. Reading throws Stop for
// malformed input and past a limit.
struct Format {
  std::string_view name;

  Confidence (*recognise)(const Opening& opening) = nullptr;
  Document (*read)(const Source& source, const ReadOptions& options) = nullptr;

  Confidence (*recognise_tree)(const Value& tree) = nullptr;
  void (*read_tree)(Document& document) = nullptr;
  bool may_be_plain = false;  // a case can have it read as the text or JSON that it is
  bool any_depth = false;     // its tree of calls is not held to the limits on depth and events
  bool (*is_bulk)(std::string_view key, std::string_view outer_key) = nullptr;  // as in BulkLists
};

const std::vector<Format>& formats();
// Of a format that is registered.
const Format& format_named(std::string_view name);

// The start of a file, decompressed.
std::string head_of(const Source& source);
// Whether that has control characters.
bool is_binary(const Source& source);

// In the surest format. Throws Stop also for an empty file, and for bytes that no format reads.
Document read_document(const Source& source, const ReadOptions& options = {});

}  // namespace tracegold
