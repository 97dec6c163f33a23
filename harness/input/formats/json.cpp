// JSON. Where it has a list of trace events, they are typed as they stream by, and the rest is the tree.
#include <fmt/format.h>

#include <memory>

#include "base/text/pattern.hpp"
#include "input/formats/format.hpp"
#include "input/formats/json_likeness.hpp"
#include "input/formats/trace_events/trace_events.hpp"
#include "input/json/json.hpp"

namespace tracegold::format::json {
namespace {

Confidence recognise(const Opening& opening) {
  // A log line such as "[INFO] ..." or "[2023-10-23 21:10]" also starts with a bracket.
  static const Pattern start(R"(^(?:\{|\[\s*(?:[\[{"]|\]\s*$|$|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|\]\s*$))))");
  // Binary formats can start with a brace too. JSON with a control character in it has got as far as a key.
  static const Pattern start_with_key(R"(^[\[\s]*\{\s*"[ -~]{0,200}")");
  const bool starts = opening.binary && !is_text_with_zeros(opening) ? start_with_key.found_in(opening.text)
                                                                     : start.found_in(opening.text);
  const bool named = opening.name.ends_with(".json") || opening.name.ends_with(".cpuprofile") ||
                     opening.name.ends_with(".heapprofile");
  if (!named && !starts) return Confidence::none;
  const FirstLine first = first_line_of(opening.source);
  if (first.has_events) return Confidence::certain;
  if (is_json_lines(opening.source, first)) return Confidence::none;
  return named || !only_begins_like_json(opening, first) ? Confidence::likely : Confidence::none;
}

// The format has room for samples and for the kernel's events beside its list.
void note_unread_records(Document& document) {
  for (const std::string_view key : {"samples", "systemTraceEvents"}) {
    const Value* records = find(*document.tree, key);
    if (records == nullptr || (records->items.empty() && (records->kind != Kind::string || records->text.empty())))
      continue;
    document.trace->has_unread_records = true;
    document.faults.push_back(warning(Rule::check_partial, {fmt::format("/{}", key), records->line},
                                      fmt::format("No rule looks at the records under \"{}\".", key)));
  }
}

Records records_of(const Source& source, std::string path) {
  return {std::move(path),
          {},
          [source](const EventSink& sink) { read_json(source, {.events = sink}); },
          [source, cursor = std::shared_ptr<EventCursor>()](std::uint64_t offset, std::uint32_t line) mutable {
            if (!cursor) cursor = std::make_shared<EventCursor>(source);
            return cursor->at(offset, line);
          }};
}

bool is_bulk(std::string_view key, std::string_view outer_key) {
  return std::ranges::any_of(
      formats(), [&](const Format& format) { return format.is_bulk != nullptr && format.is_bulk(key, outer_key); });
}

bool has_non_finite(const Value& value) {
  return value.kind == Kind::number ? is_non_finite(value.text) : std::ranges::any_of(value.items, has_non_finite);
}

Document read(const Source& source, const ReadOptions& options) {
  TraceEventReader events(options);
  const auto take = [&](const RawEvent& event) {
    if (options.typed) events.add(event);
    if (options.records) options.records(event);
  };
  bool has_bulk = false;
  // A bare NaN is a fault that is looked for in the tree.
  bool needs_tree = false;
  const auto pass_over = [&](const Value& element, const std::string& /*list*/, size_t /*index*/) {
    has_bulk = true;
    needs_tree = needs_tree || has_non_finite(element);
  };
  JsonDocument json =
      read_json(source, {.events = take, .bulk = options.spares_bulk ? BulkLists{is_bulk, pass_over} : BulkLists{}});
  const auto takes_bulk = [&](const Format& format) {
    return format.is_bulk != nullptr && format.recognise_tree(json.root) == Confidence::certain;
  };
  if (has_bulk && (needs_tree || json.events_path || std::ranges::none_of(formats(), takes_bulk))) {
    ReadOptions whole = options;
    whole.spares_bulk = false;
    return read(source, whole);
  }
  Document document{.tree = std::move(json.root), .faults = std::move(json.faults)};
  if (has_bulk) document.replay_bulk = [source](const auto& sink) { read_json(source, {.bulk = {is_bulk, sink}}); };
  if (json.events_path) {
    document.format = "trace-events";
    document.records = records_of(source, *json.events_path);
    if (options.typed) {
      document.trace = events.finish(*json.events_path, document.faults);
      note_unread_records(document);
    }
  } else if (const Value* list = find(*document.tree, "traceEvents"); list != nullptr && options.typed) {
    throw Stop(Rule::trace_malformed, {"/traceEvents", list->line},
               fmt::format("The events must be a list, not {}.", spell(list->kind)));
  }
  return document;
}

}  // namespace

Format entry() { return {"json", recognise, read}; }

}  // namespace tracegold::format::json
