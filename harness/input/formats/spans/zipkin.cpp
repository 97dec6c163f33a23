// Zipkin's v2 JSON (zipkin-api, zipkin2-api.yaml): a list of spans, or a list of such lists. Times are microseconds.
// A server may share the id of its client, and a span may be sent in parts. Both are put together as Zipkin does.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "base/text/strings.hpp"
#include "input/builders/span_tree.hpp"
#include "input/formats/format.hpp"

namespace tracegold::format::zipkin {
namespace {

constexpr RecordKeys kKeys{.start = "timestamp", .duration = "duration", .arguments = "tags", .parent = "parentId"};

// Logs and other tracers also have records with "traceId" and "id", but with keys of their own beside them.
bool is_span(const Value& record) {
  static constexpr std::array<std::string_view, 12> kKnown{"traceId",        "id",        "parentId", "name",
                                                           "kind",           "timestamp", "duration", "tags",
                                                           "remoteEndpoint", "shared",    "debug",    "annotations"};
  if (find(record, "traceId") == nullptr) return false;
  if (member(record, "localEndpoint").kind == Kind::object) return true;
  const auto is_known = [](const Value& field) { return std::ranges::count(kKnown, field.key.view()) > 0; };
  const auto is_of_v1 = [](const Value& annotation) { return find(annotation, "endpoint") != nullptr; };
  return find(record, "id") != nullptr && member(record, kKeys.start).kind == Kind::number &&
         std::ranges::all_of(record.items, is_known) &&
         std::ranges::none_of(member(record, "annotations").items, is_of_v1);
}

Confidence recognise(const Value& tree) {
  const auto has_span = [](const Value& item) {
    return item.kind == Kind::array ? std::ranges::any_of(item.items, is_span) : is_span(item);
  };
  return tree.kind == Kind::array && std::ranges::any_of(tree.items, has_span) ? Confidence::likely : Confidence::none;
}

struct Record {
  const Value* value;
  std::string path;
  SpanId id;  // in plain spelling, apart from the parent
  std::string service;
  std::string kind;
  std::vector<const Record*> later_parts;
  bool is_part = false;
};

bool has_duration(const Record& record) { return member(*record.value, kKeys.duration).kind != Kind::null; }
bool says_shared(const Record& record) { return member(*record.value, "shared").text == "true"; }

class ZipkinReader {
 public:
  Trace read(const Value& tree, Findings& faults) {
    list_records(tree, "");
    join_parts();
    for (const Record& record : records_) {
      if (!record.is_part && !says_shared(record) && record.kind != "server")
        clients_.emplace(record.id.scope, record.id.own);
    }
    for (const Record& record : records_) {
      if (!record.is_part && shares_id(record)) servers_.emplace(record.id.scope, record.id.own, record.service);
    }
    for (const Record& record : records_) {
      if (!record.is_part) read_span(record);
    }
    return builder_.finish("", faults);
  }

 private:
  using IdKey = std::pair<std::string_view, std::string_view>;                          // trace and span
  using ServiceKey = std::tuple<std::string_view, std::string_view, std::string_view>;  // and service

  void list_records(const Value& list, const std::string& list_path) {
    static const Pattern trace_id("[0-9a-f]{16}(?:[0-9a-f]{16})?");
    static const Pattern span_id("[0-9a-f]{16}");
    for (size_t i = 0; i < list.items.size(); ++i) {
      const Value& item = list.items[i];
      const std::string path = fmt::format("{}/{}", list_path, i);
      if (item.kind == Kind::array && list_path.empty()) {
        list_records(item, path);
      } else if (item.kind == Kind::object) {
        builder_.check_id(member(item, "traceId"), trace_id, "16 or 32 lower-case", path);
        for (const char* key : {"id", "parentId"}) builder_.check_id(member(item, key), span_id, "16 lower-case", path);
        records_.push_back({&item,
                            path,
                            {plain_id(member(item, "traceId").text.str()), plain_id(member(item, "id").text.str()),
                             member(item, kKeys.parent).text.str()},
                            member(member(item, "localEndpoint"), "serviceName").text.str(),
                            lower_case(member(item, "kind").text)});
      } else if (item.kind != Kind::string || !item.text.starts_with("#")) {  // which is a comment of JSON Lines
        builder_.note_malformed({path, item.line}, fmt::format("A span must be an object, not {}.", spell(item.kind)));
      }
    }
  }

  // A record without a duration adds to the span of its id, unless it names another service or kind.
  void join_parts() {
    std::map<ServiceKey, Record*> spans;
    const auto offer = [&](Record& span) {
      spans.try_emplace({span.id.scope, span.id.own, span.service}, &span);
      spans.try_emplace({span.id.scope, span.id.own, ""}, &span);
    };
    for (Record& record : records_) {
      if (has_duration(record)) offer(record);
    }
    for (Record& record : records_) {
      if (has_duration(record) || record.id.own.empty()) continue;
      const auto span = spans.find({record.id.scope, record.id.own, record.service});
      record.is_part = span != spans.end() && (record.kind.empty() || record.kind == span->second->kind);
      if (record.is_part) {
        span->second->later_parts.push_back(&record);
      } else {
        offer(record);
      }
    }
  }

  // Older tracers do not write the flag.
  [[nodiscard]] bool shares_id(const Record& record) const {
    return (says_shared(record) || record.kind == "server") && clients_.contains({record.id.scope, record.id.own});
  }

  // A server that shares its client's id gets "ID in SERVICE", and stands between the client and its children.
  [[nodiscard]] SpanId id_in_tree(const Record& record) const {
    const auto of_server = [&](const std::string& id) { return fmt::format("{} in {}", id, record.service); };
    if (shares_id(record)) return {record.id.scope, of_server(record.id.own), record.id.own};
    const std::string parent = plain_id(record.id.parent);
    if (!servers_.contains({record.id.scope, parent, record.service})) return record.id;
    return {record.id.scope, record.id.own, of_server(parent)};
  }

  void read_span(const Record& record) {
    const Value& value = *record.value;
    std::vector<const Record*> parts{&record};
    parts.insert(parts.end(), record.later_parts.begin(), record.later_parts.end());
    TreeRecord span{.category = record.service,
                    .duration = builder_.time_of(member(value, kKeys.duration), record.path),
                    .place = {record.path, value.line},
                    .may_lack_start = true};
    std::set<std::string_view> keys;
    for (const Record* part : parts) {
      if (span.name.empty()) span.name = member(*part->value, kKeys.name).text;
      if (!span.start) span.start = builder_.time_of(member(*part->value, kKeys.start), part->path);
      for (const Value& tag : tags_of(*part)) {
        if (keys.insert(tag.key).second) span.arguments.items.push_back(tag);
      }
    }
    if (!record.kind.empty()) add(span.arguments, "(kind)", make_string(record.kind));
    if (const Value& remote = member(member(value, "remoteEndpoint"), "serviceName"); !remote.text.empty())
      add(span.arguments, "(remote)", make_string(remote.text));
    builder_.add_span(span, id_in_tree(record), says_shared(record));
    for (const Record* part : parts) read_annotations(*part, record.service);
  }

  const std::vector<Value>& tags_of(const Record& record) {
    static const std::vector<Value> none;
    const Value& tags = member(*record.value, kKeys.arguments);
    if (tags.kind == Kind::object || tags.kind == Kind::null) return tags.items;
    builder_.note_malformed({record.path + "/tags", tags.line},
                            fmt::format("\"tags\" is {}, not an object.", spell(tags.kind)));
    return none;
  }

  void read_annotations(const Record& record, const std::string& service) {
    size_t index = 0;
    for (const Value& annotation : builder_.elements_of(member(*record.value, "annotations"), record.path)) {
      const std::string path = fmt::format("{}/annotations/{}", record.path, index++);
      builder_.add_event({.name = member(annotation, "value").text.str(),
                          .category = service,
                          .start = builder_.time_of(member(annotation, kKeys.start), path),
                          .place = {path, annotation.line}});
    }
  }

  SpanTreeBuilder builder_{Unit::us, kKeys};
  std::vector<Record> records_;
  std::set<IdKey> clients_;       // the spans whose id a server could share
  std::set<ServiceKey> servers_;  // those that do share one
};

void read(Document& document) { document.trace = ZipkinReader().read(*document.tree, document.faults); }

}  // namespace

Format entry() { return {.name = "zipkin", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::zipkin
