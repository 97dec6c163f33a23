// OpenTelemetry's spans as protobuf. The tree is the one that OTLP's JSON would have, and is then read as that.
// A file is one export, or a row of them with a length before each. The collector's file exporter writes that length
// in four bytes, highest first, and can compress each export. Protobuf's own libraries write it as a varint.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "input/formats/format.hpp"
#include "input/io/decompressor.hpp"
#include "input/io/held_size.hpp"
#include "input/json/json.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold::format::otlp_protobuf {
namespace {

using proto::Field;
using proto::Wire;

// The messages come after the scalars.
enum class Type : std::uint8_t {
  text,
  bytes,
  boolean,
  count,
  integer,
  flags,
  time,
  real,
  request,
  resource_spans,
  resource,
  scope_spans,
  scope,
  span,
  event,
  link,
  status,
  key_value,
  any_value,
  values,
  key_values,
};

struct Declared {
  Type owner;
  std::uint32_t number;
  std::string_view key;
  Type type;
  bool repeats = false;
};

enum : std::uint16_t { kResources = 1, kScopes = 2, kOlderScopes = 1000, kSpans = 2, kStart = 7, kEnd = 8 };

// From trace.proto, resource.proto and common.proto of opentelemetry-proto.
constexpr auto kSchema = std::to_array<Declared>({
    {Type::request, kResources, "resourceSpans", Type::resource_spans, true},
    {Type::resource_spans, 1, "resource", Type::resource},
    {Type::resource_spans, kScopes, "scopeSpans", Type::scope_spans, true},
    {Type::resource_spans, kOlderScopes, "instrumentationLibrarySpans", Type::scope_spans, true},
    {Type::resource_spans, 3, "schemaUrl", Type::text},
    {Type::resource, 1, "attributes", Type::key_value, true},
    {Type::resource, 2, "droppedAttributesCount", Type::count},
    {Type::scope_spans, 1, "scope", Type::scope},
    {Type::scope_spans, kSpans, "spans", Type::span, true},
    {Type::scope_spans, 3, "schemaUrl", Type::text},
    {Type::scope, 1, "name", Type::text},
    {Type::scope, 2, "version", Type::text},
    {Type::scope, 3, "attributes", Type::key_value, true},
    {Type::scope, 4, "droppedAttributesCount", Type::count},
    {Type::span, 1, "traceId", Type::bytes},
    {Type::span, 2, "spanId", Type::bytes},
    {Type::span, 3, "traceState", Type::text},
    {Type::span, 4, "parentSpanId", Type::bytes},
    {Type::span, 16, "flags", Type::flags},
    {Type::span, 5, "name", Type::text},
    {Type::span, 6, "kind", Type::count},
    {Type::span, kStart, "startTimeUnixNano", Type::time},
    {Type::span, kEnd, "endTimeUnixNano", Type::time},
    {Type::span, 9, "attributes", Type::key_value, true},
    {Type::span, 10, "droppedAttributesCount", Type::count},
    {Type::span, 11, "events", Type::event, true},
    {Type::span, 12, "droppedEventsCount", Type::count},
    {Type::span, 13, "links", Type::link, true},
    {Type::span, 14, "droppedLinksCount", Type::count},
    {Type::span, 15, "status", Type::status},
    {Type::event, 1, "timeUnixNano", Type::time},
    {Type::event, 2, "name", Type::text},
    {Type::event, 3, "attributes", Type::key_value, true},
    {Type::event, 4, "droppedAttributesCount", Type::count},
    {Type::link, 1, "traceId", Type::bytes},
    {Type::link, 2, "spanId", Type::bytes},
    {Type::link, 3, "traceState", Type::text},
    {Type::link, 4, "attributes", Type::key_value, true},
    {Type::link, 5, "droppedAttributesCount", Type::count},
    {Type::link, 6, "flags", Type::flags},
    {Type::status, 2, "message", Type::text},
    {Type::status, 3, "code", Type::count},
    {Type::key_value, 1, "key", Type::text},
    {Type::key_value, 2, "value", Type::any_value},
    {Type::any_value, 1, "stringValue", Type::text},
    {Type::any_value, 2, "boolValue", Type::boolean},
    {Type::any_value, 3, "intValue", Type::integer},
    {Type::any_value, 4, "doubleValue", Type::real},
    {Type::any_value, 5, "arrayValue", Type::values},
    {Type::any_value, 6, "kvlistValue", Type::key_values},
    {Type::any_value, 7, "bytesValue", Type::bytes},
    {Type::values, 1, "values", Type::any_value, true},
    {Type::key_values, 1, "values", Type::key_value, true},
});

Wire wire_of(Type type) {
  if (type == Type::boolean || type == Type::count || type == Type::integer) return Wire::varint;
  if (type == Type::time || type == Type::real) return Wire::fixed64;
  return type == Type::flags ? Wire::fixed32 : Wire::delimited;
}

Value scalar_of(const Field& field, Type type) {
  const std::span bytes(reinterpret_cast<const unsigned char*>(field.bytes.data()), field.bytes.size());
  switch (type) {
    case Type::text:
      return text_value(field.bytes);
    case Type::bytes:
      return make_string(fmt::format("{:02x}", fmt::join(bytes, "")));
    case Type::boolean:
      return {.kind = Kind::boolean, .text = field.bits != 0 ? "true" : "false"};
    case Type::integer:
      return make_string(std::to_string(static_cast<std::int64_t>(field.bits)));
    case Type::time:
      return make_string(std::to_string(field.bits));
    case Type::real:
      return real_value(std::bit_cast<double>(field.bits));
    default:
      return make_number(std::to_string(field.bits));
  }
}

// Logs, metrics and profiles are wrapped in the same way as spans, but have no times in these fields.
bool is_span(const Field& record) {
  return std::ranges::any_of(Message::start_of(record.bytes).fields(), [](const Field& field) {
    return key(field) == proto::fixed64(kStart) || key(field) == proto::fixed64(kEnd);
  });
}

enum class Content : std::uint8_t { other, no_records, spans };

// Of an export that may be cut short.
Content content_of(std::string_view request) {
  Content content = Content::no_records;
  const auto is_message = [](const Field& field) { return field.wire == Wire::delimited; };
  for (const Message resources = Message::start_of(request); const Field& resource : resources.fields()) {
    if (resource.number != kResources) continue;
    const Message scopes = Message::start_of(resource.bytes);
    if (!is_message(resource) || (!scopes.fields().empty() && !is_message(scopes.fields()[0]))) return Content::other;
    for (const Field& scope : scopes.fields()) {
      if (scope.number != kScopes && scope.number != kOlderScopes) continue;
      for (const Message records = Message::start_of(scope.bytes); const Field& record : records.fields()) {
        if (record.number != kSpans) continue;
        if (is_span(record)) return Content::spans;
        content = Content::other;
      }
    }
  }
  return content;
}

enum class Framing : std::uint8_t { none, four_bytes, varint };

// Takes the length before an export. Without a whole one, it gives more than is left.
std::uint64_t take_length(std::string_view& rest, Framing framing) {
  constexpr size_t kLengthBytes = 4;
  constexpr unsigned kByteBits = 8;
  if (framing == Framing::none) return rest.size();
  std::uint64_t length = 0;
  if (framing == Framing::four_bytes) {
    if (rest.size() < kLengthBytes) return kLengthBytes;
    for (const char byte : rest.substr(0, kLengthBytes))
      length = length << kByteBits | static_cast<unsigned char>(byte);
    rest.remove_prefix(kLengthBytes);
    return length;
  }
  try {
    const char* at = rest.data();
    length = protozero::decode_varint(&at, rest.data() + rest.size());
    rest.remove_prefix(static_cast<size_t>(at - rest.data()));
    return length;
  } catch (const protozero::exception&) {
    return rest.size() + 1;
  }
}

// A resource's attributes, or the exports of other signals, may fill much more than a file's opening.
constexpr size_t kLongStart = 1 << 20;

bool is_compressed(std::string_view request) { return decompressor_for(request) != nullptr; }

bool starts_export(std::string_view bytes, Framing framing) {
  take_length(bytes, framing);
  return bytes.starts_with('\n') || (framing == Framing::four_bytes && is_compressed(bytes));
}

bool has_spans(std::string_view rest, Framing framing) {
  while (starts_export(rest, framing)) {
    const std::uint64_t length = take_length(rest, framing);
    const std::string_view request = rest.substr(0, length);
    rest.remove_prefix(request.size());
    if (!is_compressed(request)) {
      if (content_of(request) == Content::spans) return true;
      continue;
    }
    std::string start;
    Findings damage;  // reading reports it
    attempt(damage, "", [&] { ByteReader(memory_source(std::string(request), "")).append_to(start, kLongStart); });
    if (start.starts_with(R"({"resourceSpans")") || content_of(start) == Content::spans) return true;
    if (start.size() == kLongStart) return false;
  }
  return false;
}

std::optional<Framing> framing_of(const Source& source, std::string_view head) {
  std::string start;
  for (const Framing framing : {Framing::none, Framing::four_bytes, Framing::varint}) {
    if (!starts_export(head, framing)) continue;
    if (start.empty()) ByteReader(source).append_to(start, kLongStart);
    if (has_spans(start, framing)) return framing;
  }
  return std::nullopt;
}

Confidence recognise(const Opening& opening) {
  return opening.binary && framing_of(opening.source, opening.head) ? Confidence::certain : Confidence::none;
}

class TreeMaker {
 public:
  explicit TreeMaker(const Source& source) : source_(source), file_(read_all(source)) {}

  Value read(Framing framing, Findings& faults) {
    if (framing == Framing::none) return object_of(Message(file_, file_), Type::request, 1);
    Value exports = make_array();
    for (std::string_view rest = file_; !rest.empty();) {
      const Place place{fmt::format("byte {}", file_.size() - rest.size())};
      const std::uint64_t length = take_length(rest, framing);
      if (length > rest.size())
        throw Stop(Rule::file_malformed, place, "The file ends early: the export that starts here is cut short.");
      exports.items.push_back(export_of(rest.substr(0, length), place, faults));
      rest.remove_prefix(length);
    }
    return exports;
  }

 private:
  Value export_of(std::string_view bytes, const Place& place, Findings& faults) {
    if (!is_compressed(bytes)) return request_of(bytes, file_);
    try {
      const std::string inner = read_all(memory_source(std::string(bytes), source_.name, source_.limits));
      decompressed_ += inner.size();
      if (decompressed_ > source_.limits.document_bytes) refuse(source_.limits, &Limits::document_bytes, {});
      if (!inner.starts_with('{')) return request_of(inner, inner);
      JsonDocument json = read_json(memory_source(inner, source_.name, source_.limits));
      append(faults, std::move(json.faults));
      hold(static_cast<size_t>(std::ranges::count_if(inner, [](char c) { return c == ',' || c == '{' || c == '['; })));
      return std::move(json.root);
    } catch (const Stop& stop) {  // its place is within the export
      throw Stop(stop.finding().rule, place, stop.finding().message);
    }
  }

  Value request_of(std::string_view bytes, std::string_view whole) {
    // No field is declared for a scalar, so all of another signal's are kept by number.
    return object_of(Message(bytes, whole), content_of(bytes) == Content::other ? Type::bytes : Type::request, 1);
  }

  void hold(size_t values) {
    held_ += values;
    if (held_ > most_held_values(source_.limits)) refuse_held_values(source_.limits, {});
  }

  Value object_of(const Message& message, Type type, size_t depth) {
    if (depth > source_.limits.depth) refuse(source_.limits, &Limits::depth, {});
    std::vector<Field> fields = message.fields();
    hold(fields.size() + 1);
    Value object = make_object();
    for (const Declared& declared : kSchema) {
      if (declared.owner != type) continue;
      const auto fits = [&](const Field& field) { return key(field) == key(declared.number, wire_of(declared.type)); };
      const auto take = [&](Field& field) {
        field.taken = true;
        return declared.type < Type::request ? scalar_of(field, declared.type)
                                             : object_of(message.open(field.bytes), declared.type, depth + 1);
      };
      const auto last = std::find_if(fields.rbegin(), fields.rend(), fits);
      if (last == fields.rend()) continue;
      Value value = declared.repeats ? make_array() : take(*last);  // of a single field, the last one counts
      for (Field& field : fields) {
        if (declared.repeats && fits(field)) value.items.push_back(take(field));
      }
      add(object, declared.key, std::move(value));
    }
    keep_other_fields(object, Message(std::move(fields)).rest());
    object.items.shrink_to_fit();
    return object;
  }

  const Source& source_;
  std::string file_;
  std::uint64_t held_ = 0;
  std::uint64_t decompressed_ = 0;
};

void read_tree(Document& document) { format_named("otlp").read_tree(document); }

Document read(const Source& source, const ReadOptions& options) {
  Document document{.binary = true};
  const Framing framing = framing_of(source, head_of(source)).value_or(Framing::none);
  document.tree = TreeMaker(source).read(framing, document.faults);
  if (options.typed) read_tree(document);
  if (document.trace && document.trace->events.size() > source.limits.events)
    refuse(source.limits, &Limits::events, {});
  return document;
}

}  // namespace

Format entry() { return {.name = "otlp-protobuf", .recognise = recognise, .read = read, .read_tree = read_tree}; }

}  // namespace tracegold::format::otlp_protobuf
