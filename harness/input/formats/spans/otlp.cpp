// OpenTelemetry's spans as JSON (opentelemetry-proto, trace/v1/trace.proto): one export, or a list of them.
// Protobuf's JSON mapping allows either spelling of a key and 64-bit integers as text, and leaves out what is zero.
// A null stands for a field that is left out, and a field that is not known is ignored.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/span_tree.hpp"
#include "input/formats/format.hpp"
#include "input/json/json_tables.hpp"

namespace tracegold::format::otlp {
namespace {

const Value& first_of(const Value& object, std::initializer_list<std::string_view> keys) {
  const auto* const key =
      std::ranges::find_if(keys, [&](std::string_view each) { return member(object, each).kind != Kind::null; });
  return member(object, key == keys.end() ? *keys.begin() : *key);
}

const Value& scopes_of(const Value& resource) {
  return first_of(resource,
                  {"scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans"});
}

// Tempo calls them batches, as do programs that have nothing to do with spans.
const Value* resources_of(const Value& request) {
  if (const Value& list = first_of(request, {"resourceSpans", "resource_spans"}); list.kind == Kind::array)
    return &list;
  if (const Value* list = find(request, "resourceSpans"); list != nullptr && list->kind == Kind::null) return list;
  const Value& batches = member(request, "batches");
  const auto has_scopes = [](const Value& batch) { return scopes_of(batch).kind == Kind::array; };
  return batches.kind == Kind::array && std::ranges::any_of(batches.items, has_scopes) ? &batches : nullptr;
}

// The query APIs of Jaeger and Tempo wrap an export. A collector's file also has exports of metrics and logs.
std::vector<JsonRecord> resource_lists(const Value& tree) {
  std::vector<JsonRecord> lists;
  for (JsonRecord request : tree.kind == Kind::array ? records_in(tree, "") : std::vector<JsonRecord>{{&tree, ""}}) {
    if (const Value& inner = first_of(*request.value, {"result", "trace"}); resources_of(inner) != nullptr)
      request = {&inner, child_path(request.path, inner.key)};
    if (const Value* list = resources_of(*request.value)) lists.push_back({list, child_path(request.path, list->key)});
  }
  return lists;
}

Value attributes_of(const Value& list);

// An AnyValue has one member, which names its type.
Value plain_value(const Value& any) {
  if (any.kind != Kind::object) return any;
  const Value& held = first_of(
      any, {"stringValue", "string_value", "intValue", "int_value", "boolValue", "bool_value", "doubleValue",
            "double_value", "arrayValue", "array_value", "kvlistValue", "kvlist_value", "bytesValue", "bytes_value"});
  if (held.kind == Kind::null) return {};
  if (held.key.starts_with("kvlist")) return attributes_of(member(held, "values"));
  if (held.key.starts_with("array")) {
    Value list = make_array();
    for (const Value& item : member(held, "values").items) list.items.push_back(plain_value(item));
    return list;
  }
  const bool is_number = held.key.starts_with("int") || held.key.starts_with("double");
  return is_number && parse_decimal(held.text) ? make_number(held.text)
                                               : Value{.kind = held.kind, .text = held.text, .items = held.items};
}

Value attributes_of(const Value& list) {
  Value object = make_object();
  for (const Value& pair : list.items) add(object, member(pair, "key").text, plain_value(member(pair, "value")));
  return object;
}

// An enumeration is written as its number or as its name, such as SPAN_KIND_SERVER. Empty for its zero.
template <size_t N>
std::string name_in(const std::array<std::string_view, N>& names, const Value& value) {
  std::string word = lower_case(split(value.text, '_').back());
  for (size_t i = 0; i < N; ++i) {
    if (word == names[i] || word == std::to_string(i)) return std::string(i == 0 ? "" : names[i]);
  }
  return word;
}

bool has_remote_parent(const Value& span) {
  constexpr std::uint64_t kKnownAndRemote = 0x300;
  return (std::strtoull(member(span, "flags").text.str().c_str(), nullptr, 10) & kKnownAndRemote) == kKnownAndRemote;
}

constexpr RecordKeys kCamelKeys{.start = "startTimeUnixNano",
                                .duration = "endTimeUnixNano",
                                .arguments = "attributes",
                                .end = "endTimeUnixNano",
                                .parent = "parentSpanId"};
constexpr RecordKeys kSnakeKeys{.start = "start_time_unix_nano",
                                .duration = "end_time_unix_nano",
                                .arguments = "attributes",
                                .end = "end_time_unix_nano",
                                .parent = "parent_span_id"};

class OtlpReader {
 public:
  Trace read(Document& document) {
    const std::vector<JsonRecord> lists = resource_lists(*document.tree);
    Findings& faults = document.faults;
    for (const JsonRecord& list : lists) {
      for (size_t i = 0; i < list.value->items.size(); ++i)
        read_resource(list.value->items[i], fmt::format("{}/{}", list.path, i));
    }
    if (!document.binary) note_unread_lines(*document.tree, faults);
    if (document.replay_bulk) {
      document.replay_bulk([&](const Value& span, const std::string& list, size_t index) {
        const auto owner = owners_.find(list);
        if (owner == owners_.end()) return;
        std::tie(service_, scope_) = owner->second;
        read_span(span, fmt::format("{}/{}", list, index));
      });
    }
    dropped_.report(faults, Rule::trace_incomplete, Severity::warning,
                    fmt::format("The writer says in {} that it dropped attributes, events or links.",
                                counted(dropped_.count(), "place")),
                    "Raise its limits, such as OTEL_SPAN_EVENT_COUNT_LIMIT, or record less.");
    Trace trace = builder_.finish(lists.empty() ? "" : lists.front().path.str(), faults);
    if (is_snake_case_) trace.keys = kSnakeKeys;
    return trace;
  }

 private:
  // A collector's file may also have exports of other signals.
  static void note_unread_lines(const Value& tree, Findings& faults) {
    Instances unread;
    for (size_t i = 0; tree.kind == Kind::array && i < tree.items.size(); ++i) {
      const Value& line = tree.items[i];
      const bool is_comment = line.kind == Kind::string && line.text.starts_with("#");
      const auto is_of_export = [](const Value& field) {
        return field.key.starts_with("resource") || field.key == "batches" || field.key == "result" ||
               field.key == "trace";
      };
      if (is_comment ||
          (line.kind == Kind::object && (line.items.empty() || std::ranges::any_of(line.items, is_of_export))))
        continue;
      unread.add([&] { return Example{{fmt::format("/{}", i), line.line}, abridge(to_json(line))}; });
    }
    unread.report(faults, Rule::check_partial, Severity::warning,
                  fmt::format("No rule looks at {} beside the exports.", counted(unread.count(), "record")));
  }

  template <class Read>
  void for_each_in(const Value& list, const std::string& owner_path, const Read& read_one) {
    size_t index = 0;
    for (const Value& item : builder_.elements_of(list, owner_path))
      read_one(item, fmt::format("{}/{}/{}", owner_path, list.key, index++));
  }

  void read_resource(const Value& resource, const std::string& path) {
    service_ = member(attributes_of(member(member(resource, "resource"), "attributes")), "service.name").text;
    note_dropped(member(resource, "resource"), path + "/resource");
    for_each_in(scopes_of(resource), path, [&](const Value& scope, const std::string& scope_path) {
      scope_ = member(first_of(scope, {"scope", "instrumentationLibrary", "instrumentation_library"}), "name").text;
      note_dropped(member(scope, "scope"), scope_path + "/scope");
      owners_[scope_path + "/spans"] = {service_, scope_};
      for_each_in(member(scope, "spans"), scope_path,
                  [&](const Value& span, const std::string& span_path) { read_span(span, span_path); });
    });
  }

  void read_span(const Value& span, const std::string& path) {
    constexpr std::array<std::string_view, 6> kKinds{"unspecified", "internal", "server",
                                                     "client",      "producer", "consumer"};
    constexpr std::array<std::string_view, 3> kStatuses{"unset", "ok", "error"};
    is_snake_case_ = is_snake_case_ || find(span, kSnakeKeys.start) != nullptr;
    TreeRecord record = record_of(span, first_of(span, {kCamelKeys.start, kSnakeKeys.start}), path);
    const auto end = time_of(first_of(span, {kCamelKeys.end, kSnakeKeys.end}), path);
    if (record.start && end && *end != Time{}) record.duration = *end - *record.start;
    const auto note = [&](const char* key, const std::string& text) {
      if (!text.empty()) add(record.arguments, key, make_string(text));
    };
    const std::string kind = name_in(kKinds, member(span, "kind"));
    note("(kind)", kind == "internal" ? "" : kind);
    note("(scope)", scope_);
    note("(status)", name_in(kStatuses, member(member(span, "status"), "code")));
    builder_.add_span(record, id_of_span(span), has_remote_parent(span));
    check_ids(span, path);
    for_each_in(member(span, "events"), path, [&](const Value& event, const std::string& event_path) {
      builder_.add_event(record_of(event, first_of(event, {"timeUnixNano", "time_unix_nano"}), event_path));
    });
    for_each_in(member(span, "links"), path, [&](const Value& link, const std::string& link_path) {
      const SpanId target = id_of_span(link);
      builder_.add_reference(target.scope, target.own);
      check_ids(link, link_path);
      note_dropped(link, link_path);
    });
  }

  // OTLP asks for hexadecimal. Protobuf's own mapping to JSON, which Tempo uses, gives base64.
  void check_ids(const Value& span, const std::string& path) {
    static const Pattern of_16_bytes(R"([[:xdigit:]]{32}|[\w+/-]{22}==)");
    static const Pattern of_8_bytes(R"([[:xdigit:]]{16}|[\w+/-]{11}=)");
    builder_.check_id(first_of(span, {"traceId", "trace_id"}), of_16_bytes, "32", path);
    builder_.check_id(first_of(span, {"spanId", "span_id"}), of_8_bytes, "16", path);
    builder_.check_id(first_of(span, {kCamelKeys.parent, kSnakeKeys.parent}), of_8_bytes, "16", path);
  }

  void note_dropped(const Value& owner, const std::string& path) {
    static const Pattern counter("dropped_?(?i:attributes|events|links)_?[Cc]ount");
    for (const Value& count : owner.items) {
      if (!count.key.starts_with("dropped") || !counter.matches_all_of(count.key) ||
          std::strtod(count.text.str().c_str(), nullptr) <= 0)
        continue;
      dropped_.add([&] {
        const std::string_view name = member(owner, "name").text;
        return Example{{child_path(path, count.key), count.line},
                       fmt::format("{} is {}{}.", in_quotes(count.key), abridge(count.text),
                                   name.empty() ? "" : " in " + in_quotes(name))};
      });
    }
  }

  static SpanId id_of_span(const Value& span) {
    return {first_of(span, {"traceId", "trace_id"}).text.str(), first_of(span, {"spanId", "span_id"}).text.str(),
            first_of(span, {kCamelKeys.parent, kSnakeKeys.parent}).text.str()};
  }

  TreeRecord record_of(const Value& value, const Value& start, const std::string& path) {
    note_dropped(value, path);
    return {.name = member(value, "name").text.str(),
            .category = service_,
            .start = time_of(start, path),
            .arguments = attributes_of(member(value, "attributes")),
            .place = {path, value.line}};
  }

  // Some releases of the JavaScript SDK write a 64-bit integer as its two halves.
  std::optional<Time> time_of(const Value& value, const std::string& path) {
    if (find(value, "low") == nullptr || find(value, "high") == nullptr) return builder_.time_of(value, path);
    const auto half = [&](std::string_view key) {
      return Int128{static_cast<std::uint32_t>(std::strtoll(member(value, key).text.str().c_str(), nullptr, 10))};
    };
    return Time{(half("high") << 32 | half("low")) * kNanosecond.ps};
  }

  SpanTreeBuilder builder_{Unit::ns, kCamelKeys};
  std::string service_;
  std::string scope_;
  std::map<std::string, std::pair<std::string, std::string>> owners_;  // those two for each list of spans
  bool is_snake_case_ = false;
  Instances dropped_;
};

Confidence recognise(const Value& tree) {
  return resource_lists(tree).empty() ? Confidence::none : Confidence::certain;
}

void read(Document& document) { document.trace = OtlpReader().read(document); }

bool is_bulk(std::string_view key, std::string_view outer_key) {
  return key == "spans" && (outer_key == "scopeSpans" || outer_key == "scope_spans");
}

}  // namespace

Format entry() {
  return {.name = "otlp", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true, .is_bulk = is_bulk};
}

}  // namespace tracegold::format::otlp
