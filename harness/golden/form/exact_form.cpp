#include "golden/form/exact_form.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <utility>

#include "base/findings/interruption.hpp"
#include "base/text/strings.hpp"
#include "golden/diff/text_compare.hpp"
#include "golden/diff/time_shift.hpp"
#include "model/tree/data_table.hpp"

namespace tracegold {
namespace {

// A record's name first, for the reader; the rest sorted, since a profiler's own order may vary.
void sort_keys(Value& value) {
  for (Value& item : value.items) sort_keys(item);
  if (value.kind != Kind::object) return;
  stop_if_interrupted();
  // Positions are sorted, since a value is slow to move.
  std::vector<std::tuple<bool, bool, std::string_view, size_t>> order;
  order.reserve(value.items.size());
  for (const Value& item : value.items) {
    const std::string_view key = item.key;
    order.emplace_back(key != "name", key == RecordKeys{}.arguments, key, order.size());
  }
  std::ranges::sort(order);
  std::vector<Value> sorted;
  sorted.reserve(order.size());
  for (const auto& place : order) sorted.push_back(std::move(value.items[std::get<size_t>(place)]));
  value.items = std::move(sorted);
}

void collect_keys(const Value& value, std::set<std::string>& keys) {
  for (const Value& item : value.items) {
    if (value.kind == Kind::object) keys.insert(item.key.str());
    collect_keys(item, keys);
  }
}

template <class AnyValue>  // which may be const
AnyValue* first_object_in(AnyValue& value) {
  if (value.kind == Kind::object) return &value;
  return value.items.empty() ? nullptr : first_object_in(value.items[0]);
}

bool is_all_masked(std::string_view text) {
  return contains(text, kMasked) && std::ranges::none_of(replace_all(text, kMasked, ""), [](unsigned char byte) {
           return std::isalnum(byte) != 0 || byte > '~';
         });
}

bool has_clear_value(const Value& value) {
  return is_container(value.kind) ? std::ranges::any_of(value.items, has_clear_value) : !is_all_masked(value.text);
}

// JSON streams only trace events, so the golden of other records has them in its tree.
bool holds_records_in_tree(const ExactForm& form, const ExactForm& other) {
  const Value* list = !form.events_path && other.events_path ? follow(*form.tree, *other.events_path) : nullptr;
  return list != nullptr && list->kind == Kind::array;
}

// Every case has rewrites of its paths, which leave nearly all events as they are.
bool has_only_rewrites(Leeway leeway) {
  leeway.rewrites.clear();
  return is_empty(leeway);
}

// As to_indented_json lays out an item of a list. `line_start` is a line end and the indentation of the item.
std::string event_as_list_item(Value event, std::string_view line_start) {
  if (find(event, RecordKeys{}.kind) != nullptr) return to_json(event);
  constexpr std::string_view kOpening = "[\n  ";
  constexpr std::string_view kClosing = "\n]\n";
  Value list = make_array();
  list.items.push_back(std::move(event));
  const std::string text = to_indented_json(list);
  return replace_all(text.substr(kOpening.size(), text.size() - kOpening.size() - kClosing.size()), "\n  ", line_start);
}

}  // namespace

// Fingerprints the records as they stream by, and fetches one again when the comparer asks for it.
struct ExactFormMaker::Indexer {
  struct [[gnu::packed]] RecordPlace {
    std::uint64_t offset;
    std::uint32_t line;
  };

  Indexer(const Leeway& leeway, std::vector<std::string> foreign_keys)
      : masker(leeway), only_rewrites(has_only_rewrites(leeway)), foreign_keys(std::move(foreign_keys)) {}

  void add(const RawEvent& event) {
    stop_if_interrupted();
    if (!places.empty()) return add_own(event);
    path = pointer_steps(event.list_path);
    Value first = unflatten(event.value);
    if (path.empty()) leave_out_foreign_keys(first);
    std::vector<FlatValue> flat;
    flatten(first, flat);
    add_own({flat[0], event.offset, event.line, event.list_path});
  }

  void leave_out_foreign_keys(Value& start) const {
    if (Value* object = first_object_in(start))
      std::erase_if(object->items,
                    [&](const Value& item) { return std::ranges::count(foreign_keys, item.key.view()) > 0; });
  }

  void add_own(const RawEvent& event) {
    if (only_rewrites && !needs_rewriting(event.value)) {
      add_flat(event.value);
    } else if (only_rewrites) {
      std::vector<FlatValue> flat;
      flatten(masked(event.value, places.size()), flat);
      add_flat(flat[0]);
    } else {
      current = unflatten(event.value);
      const KeyRule* key = masker.key_of_list(path, current);
      path.push_back(std::to_string(places.size()));
      mask_current();
      add_fingerprints(prints, current, path, masker.leeway(), key);
      path.pop_back();
    }
    places.push_back({event.offset, event.line});
  }

  void add_flat(const FlatValue& event) {
    prints.content.push_back(fingerprint(event));
    prints.identity.push_back(0);
    for (const FlatValue& field : event) {
      if (field.key == keys.name) prints.identity.back() = hash_of(field.text);
    }
  }

  [[nodiscard]] bool needs_rewriting(const FlatValue& event) const {
    const std::vector<Rewrite>& rewrites = masker.leeway().rewrites;
    return !rewrites.empty() && std::any_of(&event, &event + event.extent, [&](const FlatValue& part) {
      return may_rewrite(rewrites, part.key) || (part.kind == Kind::string && may_rewrite(rewrites, part.text));
    });
  }

  Value& masked(const FlatValue& event, size_t index) {
    current = unflatten(event);
    if (only_rewrites && event.kind == Kind::object && !needs_rewriting(event)) return current;
    path.push_back(std::to_string(index));
    mask_current();
    path.pop_back();
    return current;
  }

  const Value& at(size_t index) {
    current = fetch(places[index].offset, places[index].line);
    if (index == 0 && path.empty()) leave_out_foreign_keys(current);
    path.push_back(std::to_string(index));
    mask_current();
    path.pop_back();
    return current;
  }

  // An event that is masked whole stays an event, so that its golden is still a trace.
  void mask_current() {
    masker.mask(current, path);
    if (current.kind == Kind::object) return;
    Value kind = std::exchange(current, {.kind = Kind::object, .line = current.line});
    tracegold::add(current, std::string(keys.kind), std::move(kind));
  }

  Masker masker;
  bool only_rewrites;
  std::vector<std::string> foreign_keys;
  RecordKeys keys;
  Path path;
  Fingerprints prints;
  std::deque<RecordPlace> places;
  decltype(Records::fetch) fetch;
  Value current;
};

ExactFormMaker::ExactFormMaker(const Leeway& leeway, std::vector<std::string> foreign_keys)
    : indexer_(std::make_shared<Indexer>(leeway, std::move(foreign_keys))) {}

EventSink ExactFormMaker::sink() const {
  return [indexer = indexer_.get()](const RawEvent& event) { indexer->add(event); };
}

ExactForm ExactFormMaker::finish(std::optional<Value> tree, Text text, const std::optional<Records>& records) {
  ExactForm form{.tree = std::move(tree), .text = std::move(text)};
  Masker& masker = indexer_->masker;
  masker.mask(form.text);
  if (Path path; form.tree) {
    indexer_->leave_out_foreign_keys(*form.tree);
    name_data_table_cells(*form.tree);
    masker.mask(*form.tree, path);
  }
  if (const Value* list = records ? follow(*form.tree, records->path) : nullptr;
      list != nullptr && list->kind == Kind::array) {
    indexer_->fetch = records->fetch;
    form.events_path = records->path;
    form.events = {std::move(indexer_->prints),
                   [indexer = indexer_](size_t index) -> const Value& { return indexer->at(index); }, list->line};
    form.each_event = [indexer = indexer_, replay = records->replay](const std::function<void(Value&)>& visit) {
      size_t index = 0;
      replay([&](const RawEvent& event) { visit(indexer->masked(event.value, index++)); });
    };
    form.event_bytes = indexer_->places.empty() ? 0 : indexer_->places.back().offset;
  }
  form.unused = masker.unused();
  return form;
}

const Value* first_object(const ExactForm& form) {
  if (form.events_path == "" && !form.events.prints.content.empty()) return first_object_in(form.events.at(0));
  return form.tree ? first_object_in(*form.tree) : nullptr;
}

Value tree_with_records(const ExactForm& form) {
  Value root = form.tree.value();
  if (form.events_path) {
    std::vector<Value>& list = follow(root, *form.events_path)->items;
    for (size_t i = 0; i < form.events.prints.content.size(); ++i) list.push_back(form.events.at(i));
  }
  return root;
}

bool is_masked_away(const ExactForm& form) {
  if (form.tree) {
    for (size_t i = 0; i < form.events.prints.content.size(); ++i) {
      if (has_clear_value(form.events.at(i))) return false;
    }
    return !has_clear_value(*form.tree);
  }
  for (const Table& table : form.text.tables) {
    for (const Row& row : table.rows) {
      if (std::ranges::any_of(row.cells,
                              [](const Cell& cell) { return !cell.text.empty() && !is_all_masked(cell.text); }))
        return false;
    }
  }
  return std::ranges::all_of(form.text.lines, is_all_masked, &TextLine::text);
}

Findings compare_exact_forms(const ExactForm& expected, const ExactForm& actual, const Leeway& leeway) {
  const bool joins_times = leeway.tick && leeway.listing != Listing::all;
  Differences differences(Differences::needed_for(joins_times ? Listing::grouped : leeway.listing));
  if (expected.tree.has_value() != actual.tree.has_value()) {
    differences.add({Rule::diff_type,
                     {"", 1},
                     1,
                     actual.tree ? "Text was expected, but this is JSON." : "JSON was expected, but this is text."});
  } else if (expected.tree && (holds_records_in_tree(expected, actual) || holds_records_in_tree(actual, expected))) {
    compare_values(tree_with_records(expected), tree_with_records(actual), leeway, differences);
  } else if (expected.tree) {
    compare_values(*expected.tree, *actual.tree, leeway, differences);
    if (expected.events_path && expected.events_path == actual.events_path) {
      compare_lists(expected.events, actual.events, pointer_steps(*expected.events_path), leeway, differences);
    }
  } else {
    compare_texts(expected.text, actual.text, leeway, differences);
  }
  Findings findings = differences.finish();
  if (!joins_times) return findings;
  join_changed_numbers(findings, leeway);

  if (leeway.listing == Listing::first && findings.size() > Differences::kMostListed) {
    findings.resize(Differences::kMostListed);
    findings.push_back(more_differences_than(Differences::kMostListed));
  }
  return findings;
}

void stream_exact_tree(const ExactForm& form, const std::function<void(std::string_view)>& put) {
  // More events than this never fit on one line, and nor does a stand-in of this length.
  constexpr size_t kLongerThanLine = 200;
  const bool is_long = form.events_path && form.events.prints.content.size() > kLongerThanLine;
  // The tree is laid out around one item that stands in for the events. No JSON text has a zero byte.
  const std::string stand_in(kLongerThanLine, '\0');
  Value root = is_long ? form.tree.value() : tree_with_records(form);
  if (is_long) follow(root, *form.events_path)->items.push_back(make_number(stand_in));
  sort_keys(root);
  const std::string frame = to_indented_json(root);
  if (!is_long) return put(frame);

  const size_t at = frame.find(stand_in);
  const size_t before_blanks = frame.find_last_not_of(' ', at - 1);
  const bool is_on_one_line = frame[before_blanks] != '\n';
  const std::string line_start = is_on_one_line ? " " : frame.substr(before_blanks, at - before_blanks);
  const std::string separator = "," + line_start;
  std::string_view lead = std::string_view(frame).substr(0, at);
  form.each_event([&](Value& event) {
    sort_keys(event);
    put(std::exchange(lead, separator));
    put(is_on_one_line ? to_json(event) : event_as_list_item(std::move(event), line_start));
  });
  put(std::string_view(frame).substr(at + stand_in.size()));
}

std::vector<std::string> selectable_names(const Document& document) {
  std::set<std::string> names;
  if (document.tree) {
    Value root = *document.tree;
    name_data_table_cells(root);
    collect_keys(root, names);
  }
  if (document.records)
    document.records->replay([&](const RawEvent& event) { collect_keys(unflatten(event.value), names); });
  // The tree has their arguments as lists of keys and values.
  for (std::uint32_t form = 0; document.trace && document.trace->ids && form < document.trace->arguments.forms();
       ++form)
    names.insert(document.trace->arguments.keys_of(form).begin(), document.trace->arguments.keys_of(form).end());
  for (const Table& table : document.text.tables) {
    for (const Heading& column : table.columns) names.insert(column.header);
  }
  for (const TextLine& line : document.text.lines) {
    if (const auto parts = split_label(line.text)) names.emplace(parts->label);
  }
  return {names.begin(), names.end()};
}

}  // namespace tracegold
