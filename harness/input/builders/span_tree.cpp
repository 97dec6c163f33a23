#include "input/builders/span_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"

namespace tracegold {

std::string plain_id(const std::string& id) {
  if (id.ends_with('=') && id.find_first_not_of("A=") == std::string::npos) return "";
  if (id.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) return id;
  return lower_case(id.substr(std::min(id.find_first_not_of('0'), id.size())));
}

std::optional<Time> SpanTreeBuilder::time_of(const Value& value, const std::string& record_path) {
  if (value.kind == Kind::null) return std::nullopt;
  const auto time = parse_time(value.text, unit_);
  if (!time) {
    note_malformed({child_path(record_path, value.key), value.line},
                   fmt::format("{} is {}, not a time.", in_quotes(value.key), abridge(to_json(value))));
  }
  return time;
}

const std::vector<Value>& SpanTreeBuilder::elements_of(const Value& list, const std::string& owner_path) {
  static const std::vector<Value> none;
  if (list.kind == Kind::array) return list.items;
  if (list.kind != Kind::null) {
    note_malformed({child_path(owner_path, list.key), list.line},
                   fmt::format("{} is {}, not a list.", in_quotes(list.key), spell(list.kind)));
  }
  return none;
}

void SpanTreeBuilder::note_malformed(Place place, std::string what) {
  malformed_.add([&] { return Example{std::move(place), std::move(what)}; });
}

void SpanTreeBuilder::check_id(const Value& id, const Pattern& valid, std::string_view wanted,
                               const std::string& record_path) {
  if (plain_id(id.text.str()).empty() || (id.kind == Kind::string && valid.matches_all_of(id.text))) return;
  invalid_ids_.add([&] {
    return Example{
        {child_path(record_path, id.key), id.line},
        fmt::format("{} is {}, not {} hexadecimal digits.", in_quotes(id.key), abridge(to_json(id)), wanted)};
  });
}

void SpanTreeBuilder::add_span(const TreeRecord& span, const SpanId& id, bool parent_elsewhere) {
  SpanId plain{plain_id(id.scope), plain_id(id.own), plain_id(id.parent)};
  if (plain.scope.empty() || plain.own.empty()) {
    note_malformed(span.place, fmt::format("{} has no {} id, or one of zeros.", in_quotes(span.name),
                                           plain.own.empty() ? "span" : "trace"));
  }
  if (plain.parent.empty() && !id.parent.empty()) {
    zero_parents_.add([&] {
      return Example{span.place, fmt::format("{} names {}.", in_quotes(span.name), in_quotes(id.parent))};
    });
  }
  last_span_ = static_cast<EventIndex>(builder_.size());
  if (parent_elsewhere) with_parent_elsewhere_.push_back(last_span_);
  add(span, EventKind::span, std::move(plain), kNoEvent);
}

void SpanTreeBuilder::add_event(const TreeRecord& event) { add(event, EventKind::instant, {}, last_span_); }

void SpanTreeBuilder::add_reference(const std::string& scope, const std::string& id) {
  references_.push_back({last_span_, plain_id(scope), plain_id(id)});
}

void SpanTreeBuilder::add(const TreeRecord& record, EventKind kind, SpanId id, EventIndex parent) {
  if (!record.start) {
    (record.may_lack_start ? without_start_ : malformed_).add([&] {
      return Example{record.place, fmt::format("{} has no time.", in_quotes(record.name))};
    });
  }
  const bool is_span = kind == EventKind::span;
  flat_.clear();
  flatten(record.arguments, flat_);
  builder_.add({.kind = kind,
                .written_kind = is_span ? 'X' : 'i',
                .name = record.name,
                .category = record.category,
                .start = record.start,
                .duration = record.start ? record.duration : std::nullopt,
                .lacks_duration = is_span && record.start && !record.duration,
                .arguments = record.arguments.items.empty() ? nullptr : flat_.data(),
                .line = record.place.line});
  ids_.push_back(std::move(id));
  parents_.push_back(parent);
  paths_.push_back(record.place.path);
}

Trace SpanTreeBuilder::finish(std::string path, Findings& faults) {
  malformed_.report(faults, Rule::trace_malformed, Severity::error,
                    fmt::format("The spans are malformed in {}.", counted(malformed_.count(), "place")));
  invalid_ids_.report(faults, Rule::trace_malformed, Severity::warning,
                      fmt::format("The trace has {}.", counted(invalid_ids_.count(), "invalid id")),
                      "A collector may refuse the whole export. Look for leading zeros that were left out.");
  zero_parents_.report(
      faults, Rule::link_parent, Severity::warning,
      fmt::format("The trace has {} whose parent's id is all zeros.", counted(zero_parents_.count(), "span")),
      "A root leaves its parent out. Some readers look for a span of that id, and find no root.");
  without_start_.report(faults, Rule::span_unclosed, Severity::warning,
                        fmt::format("The trace has {} without a start.", counted(without_start_.count(), "span")),
                        "The format allows that for a part of a span, whose other parts may be in another export.");
  builder_.name_track("", "", "spans");
  Trace trace = builder_.finish(std::move(path), parse_time("1", unit_).value(), faults);

  std::map<std::pair<std::string_view, std::string_view>, EventIndex> by_id;
  for (EventIndex span = 0; span < ids_.size(); ++span) {
    if (!ids_[span].own.empty()) by_id.try_emplace({ids_[span].scope, ids_[span].own}, span);
  }
  const auto named = [&](std::string_view scope, std::string_view id) {
    const auto found = by_id.find({scope, id});
    return found == by_id.end() ? kNoEvent : found->second;
  };
  for (EventIndex span = 0; span < ids_.size(); ++span) {
    if (!ids_[span].parent.empty()) parents_[span] = named(ids_[span].scope, ids_[span].parent);
  }
  for (const EventIndex span : with_parent_elsewhere_) {
    if (parents_[span] == kNoEvent) ids_[span].parent.clear();
  }
  for (const Reference& reference : references_)
    trace.references.push_back({reference.from, named(reference.scope, reference.id)});

  trace.keys = keys_;
  trace.clock = Clock::system;
  trace.ids = std::move(ids_);
  trace.parents = std::move(parents_);
  trace.event_paths = std::move(paths_);
  return trace;
}

}  // namespace tracegold
