#include "authoring/audit/trace_editor.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "input/formats/format.hpp"

namespace tracegold {

TraceEditor::TraceEditor(const Document& original) : document_(original), trace_(*document_.trace) {}

void TraceEditor::apply(const Edits& edits, EventIndex event, Value& record) {
  for (auto [edit, end] = edits.equal_range(event); edit != end; ++edit) edit->second(record);
}

Value TraceEditor::record_of(EventIndex event) const {
  Value record;
  if (document_.records) {
    EventIndex index = 0;
    document_.records->replay([&](const RawEvent& raw) {
      if (index++ == event) record = unflatten(raw.value);
    });
  } else {
    record = *follow(*document_.tree, trace_.event_paths[event]);
  }
  apply(edits_, event, record);
  return record;
}

std::vector<EventIndex> TraceEditor::halves_of(EventIndex span) const {
  return trace_.events[span].paired ? std::vector{span, end_of(trace_, span)} : std::vector{span};
}

void TraceEditor::set(EventIndex event, std::string_view key, std::string text) {
  edits_.emplace(event, [key = std::string(key), text = std::move(text)](Value& record) {
    if (Value* field = find(record, key))
      *field = {is_container(field->kind) ? Kind::string : field->kind, text, field->key, field->line};
  });
}

void TraceEditor::move(EventIndex span, Time start, Time duration) {
  Event& event = trace_.events[span];
  event.set_start(start);
  event.set_duration(duration);
  set(span, trace_.keys.start, spell_in(start, trace_.unit));
  if (event.paired) {
    trace_.events[end_of(trace_, span)].set_start(start + duration);
    set(end_of(trace_, span), trace_.keys.start, spell_in(start + duration, trace_.unit));
  } else if (!trace_.keys.end.empty()) {
    set(span, trace_.keys.end, spell_in(start + duration, trace_.unit));
  } else {
    set(span, trace_.keys.duration, spell_in(duration, trace_.unit));
  }
  if (magnitude(duration) >= Event::kLongest)
    trace_.oddities.push_back(
        {span, Oddity::Field::duration, std::string(trace_.keys.duration), spell_in(duration, trace_.unit)});
}

void TraceEditor::rename(EventIndex span, const std::string& name) {
  trace_.labels.push_back({name, trace_.labels[trace_.events[span].label].category});
  for (const EventIndex half : halves_of(span)) {
    trace_.events[half].label = static_cast<std::uint32_t>(trace_.labels.size() - 1);
    set(half, trace_.keys.name, name);
  }
}

// A removed event is emptied, and a repeated one goes to the end, so that all others keep their indices.
void TraceEditor::remove(EventIndex span) {
  for (const EventIndex half : halves_of(span)) {
    trace_.events[half] = {};
    edits_.emplace(half, [](Value& record) { record = make_object(); });

    for (std::vector<Link>* flows : {&trace_.flows, &trace_.span_flows})
      std::erase_if(*flows, [&](const Link& flow) { return flow.from == half || flow.to == half; });
  }
}

void TraceEditor::repeat(EventIndex span) {
  const auto copy = static_cast<EventIndex>(trace_.events.size());
  for (const EventIndex half : halves_of(span)) {
    trace_.events.push_back(trace_.events[half]);
    std::vector<FlatValue> arguments;
    flatten(member(added_.emplace_back(record_of(half)), trace_.keys.arguments), arguments);
    trace_.arguments.append(arguments.data());
    if (!trace_.event_paths.empty()) trace_.event_paths.push_back(std::string(trace_.event_paths[half]));
  }
  if (trace_.events[span].paired) trace_.halves.push_back({copy, copy + 1});
}

void TraceEditor::set_argument(EventIndex event, std::string_view key, Value value) {
  value.key = key;
  edits_.emplace(event, [list = trace_.keys.arguments, value = std::move(value)](Value& record) {
    Value* arguments = find(record, list);
    if (Value* field = arguments != nullptr ? find(*arguments, value.key) : nullptr) *field = value;
  });
  arguments_changed_ = true;
}

void TraceEditor::cut_from_parent(EventIndex span) {
  edits_.emplace(span, [parent = trace_.keys.parent](Value& record) {
    std::erase_if(record.items, [&](const Value& field) { return field.key == parent; });
  });
}

// Where the spans are parts of the tree, that is changed and read again. From the last on, so that paths keep holding.
Document TraceEditor::finish_in_tree() {
  std::vector<Value> records;
  records.reserve(trace_.event_paths.size());
  for (EventIndex i = 0; i < trace_.event_paths.size() - added_.size(); ++i) records.push_back(record_of(i));
  records.insert(records.end(), added_.begin(), added_.end());
  for (size_t i = records.size(); i-- > 0;) {
    if (trace_.events[i].kind == EventKind::instant) continue;  // it is a part of its span
    const std::string& path = trace_.event_paths[i];
    std::vector<Value>& list = follow(*document_.tree, path.substr(0, path.rfind('/')))->items;
    Value* original = follow(*document_.tree, path);
    if (i >= trace_.ids->size()) {
      list.push_back(records[i]);
    } else if (trace_.events[i].kind == EventKind::none) {
      list.erase(list.begin() + (original - list.data()));
    } else {
      *original = records[i];
    }
  }
  format_named(document_.format).read_tree(document_);
  return std::move(document_);
}

// A record's offset is its index.
Records TraceEditor::edited_records() {
  struct Edited {
    Records original;
    Edits edits;
    std::vector<Value> added;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> places;  // in the original, once it has been replayed
  };
  const auto held = std::make_shared<Edited>(Edited{*document_.records, std::move(edits_), std::move(added_)});
  const auto replay = [held](const EventSink& sink) {
    EventIndex index = 0;
    std::vector<FlatValue> flat;
    const auto send = [&](const FlatValue& record) { sink({record, index++, 0, held->original.path}); };
    const auto send_value = [&](const Value& record) {
      flat.clear();
      flatten(record, flat);
      send(flat[0]);
    };
    held->original.replay([&](const RawEvent& raw) {
      if (index == held->places.size()) held->places.emplace_back(raw.offset, raw.line);
      if (!held->edits.contains(index)) return send(raw.value);
      Value record = unflatten(raw.value);
      apply(held->edits, index, record);
      send_value(record);
    });
    for (const Value& record : held->added) send_value(record);
  };
  const auto fetch = [held](std::uint64_t index, std::uint32_t /*line*/) {
    if (index >= held->places.size()) return held->added[index - held->places.size()];
    Value record = held->original.fetch(held->places[index].first, held->places[index].second);
    apply(held->edits, static_cast<EventIndex>(index), record);
    return record;
  };
  return {held->original.path, {}, replay, fetch};
}

Document TraceEditor::finish() {
  if (!document_.records) return finish_in_tree();
  document_.records = edited_records();
  if (!arguments_changed_) return std::move(document_);
  trace_.arguments = {};
  document_.records->replay([&](const RawEvent& event) {
    const FlatValue absent;
    const FlatValue* arguments = &absent;
    for (const FlatValue& field : event.value) {
      if (field.key == trace_.keys.arguments && arguments == &absent) arguments = &field;
    }
    trace_.arguments.append(trace_.events[event.offset].timed ? arguments : nullptr);
  });
  return std::move(document_);
}

std::function<Document()> edited_by(const Document& original, std::function<void(TraceEditor&)> edit) {
  return [&original, edit = std::move(edit)] {
    TraceEditor editor(original);
    edit(editor);
    return editor.finish();
  };
}

}  // namespace tracegold
