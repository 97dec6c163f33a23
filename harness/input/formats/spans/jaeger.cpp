// Jaeger's JSON (model/json/model.go): a trace, a list of them, or either under "data". Times are microseconds.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/span_tree.hpp"
#include "input/formats/format.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::format::jaeger {
namespace {

constexpr RecordKeys kKeys{
    .name = "operationName", .start = "startTime", .duration = "duration", .arguments = "tags", .parent = "references"};

std::vector<JsonRecord> traces_in(const Value& tree) {
  const Value* data = find(tree, "data");
  const JsonRecord top = data != nullptr ? JsonRecord{data, "/data"} : JsonRecord{&tree, ""};
  return top.value->kind == Kind::array ? records_in(*top.value, top.path.str()) : std::vector{top};
}

// The query API's answer where it found no trace.
bool is_empty_answer(const Value& tree) {
  const Value& data = member(tree, "data");
  const auto has = [&](std::string_view key) { return find(tree, key) != nullptr; };
  return (data.kind == Kind::null || data.kind == Kind::array) && data.items.empty() && has("data") && has("total") &&
         has("limit") && has("offset") && has("errors");
}

Confidence recognise(const Value& tree) {
  if (is_empty_answer(tree)) return Confidence::likely;
  const auto is_span = [](const Value& span) { return find(span, "spanID") && find(span, kKeys.name); };
  const auto is_trace = [&](const JsonRecord& trace) {
    return std::ranges::any_of(member(*trace.value, "spans").items, is_span) ||
           (find(*trace.value, "spans") && find(*trace.value, "traceID") && find(*trace.value, "processes"));
  };
  return std::ranges::any_of(traces_in(tree), is_trace) ? Confidence::certain : Confidence::none;
}

Value object_of(const Value& pairs) {
  Value object = make_object();
  for (const Value& pair : pairs.items) add(object, member(pair, "key").text, member(pair, "value"));
  return object;
}

class JaegerReader {
 public:
  Trace read(const std::vector<JsonRecord>& traces, Findings& faults) {
    for (const JsonRecord& trace : traces) {
      services_.clear();
      for (const Value& process : member(*trace.value, "processes").items)
        services_.emplace(process.key, member(process, "serviceName").text);
      size_t index = 0;
      for (const Value& span : builder_.elements_of(member(*trace.value, "spans"), trace.path.str()))
        read_span(span, *trace.value, fmt::format("{}/spans/{}", trace.path, index++));
    }
    return builder_.finish(traces.empty() ? "/data" : traces.front().path.str() + "/spans", faults);
  }

 private:
  void read_span(const Value& span, const Value& trace, const std::string& path) {
    const TreeRecord record{.name = member(span, kKeys.name).text.str(),
                            .category = service_of(span, trace, path),
                            .start = builder_.time_of(member(span, kKeys.start), path),
                            .duration = builder_.time_of(member(span, kKeys.duration), path),
                            .arguments = object_of(member(span, "tags")),
                            .place = {path, span.line}};
    const std::string scope = member(find(span, "traceID") != nullptr ? span : trace, "traceID").text.str();
    const auto scope_of = [&](const Value& reference) {
      return find(reference, "traceID") != nullptr ? member(reference, "traceID").text.str() : scope;
    };
    // As in Jaeger itself, the parent is the first CHILD_OF within the trace, or else the first FOLLOWS_FROM.
    const std::vector<Value>& references = builder_.elements_of(member(span, kKeys.parent), path);
    const auto first = [&](std::string_view type) {
      return std::ranges::find_if(references, [&](const Value& reference) {
        return member(reference, "refType").text == type && scope_of(reference) == scope;
      });
    };
    const auto parent = first("CHILD_OF") != references.end() ? first("CHILD_OF") : first("FOLLOWS_FROM");
    // The older "parentSpanID" is rightly zero in a root.
    builder_.add_span(record, {scope, member(span, "spanID").text.str(),
                               parent != references.end() ? member(*parent, "spanID").text.str()
                                                          : plain_id(member(span, "parentSpanID").text.str())});
    for (auto other = references.begin(); other != references.end(); ++other) {
      if (other != parent) builder_.add_reference(scope_of(*other), member(*other, "spanID").text.str());
    }
    size_t index = 0;
    for (const Value& log : builder_.elements_of(member(span, "logs"), path))
      read_log(log, record.category, fmt::format("{}/logs/{}", path, index++));
  }

  void read_log(const Value& log, const std::string& service, const std::string& path) {
    TreeRecord event{.name = "log",
                     .category = service,
                     .start = builder_.time_of(member(log, "timestamp"), path),
                     .arguments = object_of(member(log, "fields")),
                     .place = {path, log.line}};
    if (const Value* name = find(event.arguments, "event")) event.name = name->text;
    std::erase_if(event.arguments.items, [](const Value& field) { return field.key == "event"; });
    builder_.add_event(event);
  }

  std::string service_of(const Value& span, const Value& trace, const std::string& path) {
    if (const Value& own = member(span, "process"); own.kind == Kind::object)
      return member(own, "serviceName").text.str();
    const std::string_view id = member(span, "processID").text;
    if (const auto listed = services_.find(id); listed != services_.end()) return std::string(listed->second);
    if (find(trace, "processes") != nullptr)
      builder_.note_malformed({path, span.line}, fmt::format("The trace lists no process {}.", in_quotes(id)));
    return "";
  }

  SpanTreeBuilder builder_{Unit::us, kKeys};
  std::unordered_map<std::string_view, std::string_view> services_;  // of the present trace, by process id
};

void read(Document& document) { document.trace = JaegerReader().read(traces_in(*document.tree), document.faults); }

}  // namespace

Format entry() { return {.name = "jaeger", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::jaeger
