// JSON Lines, read as the list of its lines: trace events, exports of spans, or any other records.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/formats/format.hpp"
#include "input/formats/json_likeness.hpp"
#include "input/io/line_reader.hpp"
#include "input/json/json.hpp"

namespace tracegold::format::json_lines {

namespace {

bool is_comment(std::string_view line) { return line.starts_with('#'); }

Confidence recognise(const Opening& opening) {
  if (opening.binary) return Confidence::none;
  const FirstLine first = first_line_of(opening.source);
  if (first.has_events) return Confidence::none;
  if (opening.name.ends_with(".jsonl") || opening.name.ends_with(".ndjson")) return Confidence::certain;
  if (!first.is_object || (first.is_last && !first.below_comment)) return Confidence::none;
  size_t records = 0;
  bool has_comment = false;
  for (LineReader lines(opening.source, LineEnds::line_feed); const auto next = lines.next();) {
    const std::string_view line = trim(*next);
    has_comment = has_comment || is_comment(line);
    if (line.empty() || is_comment(line)) continue;
    if (!line.starts_with('{') && !first.is_export) return Confidence::none;  // a log that has some records in it
    ++records;
  }
  // Two in a file that is named as one document are more likely a report that was appended to.
  const size_t enough = has_comment ? 1 : (opening.name.ends_with(".json") && !first.is_export ? 3 : 2);
  return records >= enough ? Confidence::certain : Confidence::none;
}

bool is_one_document(const Source& source) {
  Findings stops;
  return attempt(stops, "", [&] { read_json(source); });
}

// In the list, a line that is cut short would show only on the next one.
void verify_line(std::string_view line, std::uint32_t number, const Source& source) {
  try {
    read_json(memory_source(std::string(line), source.name, source.limits));
  } catch (const Stop& stop) {
    Finding finding = stop.finding();
    finding.place.line = number;
    if (finding.rule == Rule::json_syntax) {
      const std::string cause =
          is_one_document(source)
              ? "The file is one JSON document over several lines. Write a value on each line, or name the file .json."
              : finding.message;
      finding.message = fmt::format("Line {} is not one JSON value. {}", number, cause);
    }
    throw Stop(std::move(finding));
  }
}

// The records as one JSON list, with each on its own line still.
Source as_list(const Source& source) {
  const auto maker = [source] {
    return [lines = std::make_shared<LineReader>(source, LineEnds::line_feed), comma = std::string_view(),
            is_closed = false](std::string& list) mutable {
      if (is_closed) return false;
      list += lines->number() == 0 ? '[' : '\n';
      const auto next = lines->next();
      is_closed = !next;
      const std::string_view line = trim(next.value_or(""));
      if (!line.empty() && !is_comment(line)) list.append(std::exchange(comma, ",")).append(line);
      if (is_closed) list += ']';
      return true;
    };
  };
  return {.name = source.name, .limits = source.limits, .maker = maker};
}

Document read(const Source& source, const ReadOptions& options) {
  std::vector<Value> comments;
  for (LineReader lines(source, LineEnds::line_feed); const auto next = lines.next();) {
    const std::string_view line = trim(*next);
    if (is_comment(line)) {
      if (find_invalid_utf8(line) != std::string_view::npos)
        throw Stop(Rule::file_encoding, {"", lines.number()}, "This comment is not UTF-8. Save the file as UTF-8.");
      comments.push_back({.kind = Kind::string, .text = line, .line = lines.number()});
    } else if (!line.empty() && !is_whole_object(line)) {
      verify_line(line, lines.number(), source);
    }
  }
  Document document = format_named("json").read(as_list(source), options);
  document.format.clear();
  if (!document.records) std::ranges::move(comments, std::back_inserter(document.tree->items));
  return document;
}

}  // namespace

Format entry() { return {.name = "json-lines", .recognise = recognise, .read = read, .may_be_plain = true}; }

}  // namespace tracegold::format::json_lines
