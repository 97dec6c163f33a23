#include "authoring/trace_editor.hpp"

#include <algorithm>

#include "formats/format.hpp"

namespace tracegold {

TraceEditor::TraceEditor(const Document& original) : document_(original), trace_(*document_.trace) {
  if (!original.records) {
    for (const std::string& path : trace_.event_paths) records_.push_back(*follow(*original.tree, path));
    return;
  }
  original.records->replay([&](const RawEvent& event) { records_.push_back(unflatten(event.value)); });
}

std::vector<EventIndex> TraceEditor::halves_of(EventIndex span) const {
  return trace_.events[span].paired ? std::vector{span, end_of(trace_, span)} : std::vector{span};
}

void TraceEditor::set(EventIndex event, std::string_view key, std::string text) {
  if (Value* field = find(records_[event], key))
    *field = {is_container(field->kind) ? Kind::string : field->kind, std::move(text), field->key, {}, field->line};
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
    records_[half] = make_object();

    for (std::vector<Link>* flows : {&trace_.flows, &trace_.span_flows})
      std::erase_if(*flows, [&](const Link& flow) { return flow.from == half || flow.to == half; });
  }
}

void TraceEditor::repeat(EventIndex span) {
  const auto copy = static_cast<EventIndex>(trace_.events.size());
  for (const EventIndex half : halves_of(span)) {
    trace_.events.push_back(trace_.events[half]);
    std::vector<FlatValue> arguments;
    flatten(member(records_[half], trace_.keys.arguments), arguments);
    trace_.arguments.append(arguments.data());
    records_.push_back(Value(records_[half]));
    if (!trace_.event_paths.empty()) trace_.event_paths.push_back(std::string(trace_.event_paths[half]));
  }
  if (trace_.events[span].paired) trace_.halves.push_back({copy, copy + 1});
}

void TraceEditor::set_argument(EventIndex event, std::string_view key, Value value) {
  Value* arguments = find(records_[event], trace_.keys.arguments);
  if (Value* field = arguments != nullptr ? find(*arguments, key) : nullptr) {
    value.key = key;
    *field = std::move(value);
    arguments_changed_ = true;
  }
}

void TraceEditor::cut_from_parent(EventIndex span) {
  std::erase_if(records_[span].items, [&](const Value& field) { return field.key == trace_.keys.parent; });
}

// Where the spans are parts of the tree, that is changed and read again. From the last on, so that paths keep holding.
Document TraceEditor::finish_in_tree() {
  for (size_t i = records_.size(); i-- > 0;) {
    if (trace_.events[i].kind == EventKind::instant) continue;  // it is a part of its span
    const std::string& path = trace_.event_paths[i];
    std::vector<Value>& list = follow(*document_.tree, path.substr(0, path.rfind('/')))->items;
    Value* original = follow(*document_.tree, path);
    if (i >= trace_.ids->size()) {
      list.push_back(records_[i]);
    } else if (trace_.events[i].kind == EventKind::none) {
      list.erase(list.begin() + (original - list.data()));
    } else {
      *original = records_[i];
    }
  }
  std::ranges::find(formats(), document_.format, &Format::name)->read_tree(document_);
  return std::move(document_);
}

Document TraceEditor::finish() {
  if (!document_.records) return finish_in_tree();
  std::vector<PackedValue> packed;
  std::vector<FlatValue> flat;
  if (arguments_changed_) trace_.arguments = {};
  for (size_t i = 0; i < records_.size(); ++i) {
    if (arguments_changed_) {
      flat.clear();
      flatten(member(records_[i], trace_.keys.arguments), flat);
      trace_.arguments.append(trace_.events[i].timed ? flat.data() : nullptr);
    }
    flat.clear();
    flatten(records_[i], flat);
    packed.emplace_back(flat[0]);
  }
  document_.records = hold_records(document_.records->path, std::move(packed));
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
