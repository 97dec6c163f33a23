#include "compare/exact_form.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "compare/text_compare.hpp"
#include "compare/time_shift.hpp"
#include "model/data_table.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

// A record's name first, for the reader; the rest sorted, since a profiler's own order may vary.
void sort_keys(Value& value) {
  for (Value& item : value.items) sort_keys(item);
  const auto order = [](const Value& item) {
    return std::tuple<bool, bool, bool, std::string_view>(item.key != kVersionKey, item.key != "name",
                                                          item.key == RecordKeys{}.arguments, item.key);
  };
  if (value.kind == Kind::object) std::ranges::stable_sort(value.items, {}, order);
}

void collect_keys(const Value& value, std::set<std::string>& keys) {
  for (const Value& item : value.items) {
    if (value.kind == Kind::object) keys.insert(item.key);
    collect_keys(item, keys);
  }
}

Value tree_with_records(const ExactForm& form) {
  Value root = form.tree.value();
  if (form.events_path) {
    std::vector<Value>& list = follow(root, *form.events_path)->items;
    for (size_t i = 0; i < form.events.prints.content.size(); ++i) list.push_back(form.events.at(i));
  }
  return root;
}

// JSON streams only trace events, so the golden of other records has them in its tree.
bool holds_records_in_tree(const ExactForm& form, const ExactForm& other) {
  const Value* list = !form.events_path && other.events_path ? follow(*form.tree, *other.events_path) : nullptr;
  return list != nullptr && list->kind == Kind::array;
}

}  // namespace

// Fingerprints the records as they stream by, and fetches one again when the comparer asks for it.
struct ExactFormMaker::Indexer {
  struct [[gnu::packed]] RecordPlace {
    std::uint64_t offset;
    std::uint32_t line;
  };

  explicit Indexer(const Leeway& leeway) : masker(leeway) {}

  void add(const RawEvent& event) {
    if (places.empty()) path = pointer_steps(event.list_path);
    if (is_empty(masker.leeway())) {
      prints.content.push_back(fingerprint(event.value));
      prints.identity.push_back(0);
      for (const FlatValue& field : event.value) {
        if (field.key == keys.name) prints.identity.back() = hash_of(field.text);
      }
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

  const Value& at(size_t index) {
    current = fetch(places[index].offset, places[index].line);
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
  RecordKeys keys;
  Path path;
  Fingerprints prints;
  std::deque<RecordPlace> places;
  decltype(Records::fetch) fetch;
  Value current;
};

ExactFormMaker::ExactFormMaker(const Leeway& leeway) : indexer_(std::make_shared<Indexer>(leeway)) {}

EventSink ExactFormMaker::sink() const {
  return [indexer = indexer_.get()](const RawEvent& event) { indexer->add(event); };
}

ExactForm ExactFormMaker::finish(std::optional<Value> tree, Text text, const std::optional<Records>& records) {
  ExactForm form{.tree = std::move(tree), .text = std::move(text)};
  Masker& masker = indexer_->masker;
  masker.mask(form.text);
  if (Path path; form.tree) {
    name_data_table_cells(*form.tree);
    masker.mask(*form.tree, path);
  }
  if (const Value* list = records ? follow(*form.tree, records->path) : nullptr;
      list != nullptr && list->kind == Kind::array) {
    indexer_->fetch = records->fetch;
    form.events_path = records->path;
    form.events = {std::move(indexer_->prints),
                   [indexer = indexer_](size_t index) -> const Value& { return indexer->at(index); }, list->line};
    form.event_bytes = indexer_->places.empty() ? 0 : indexer_->places.back().offset;
  }
  form.unused = masker.unused();
  return form;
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
    findings.push_back(
        error(Rule::diff_more, {}, fmt::format("There are more differences than these {}.", Differences::kMostListed)));
  }
  return findings;
}

std::string write_exact_tree(const ExactForm& form, const Limits& limits) {
  if (form.event_bytes > limits.document_bytes) refuse(limits, &Limits::document_bytes, {});
  Value root = tree_with_records(form);
  sort_keys(root);
  return to_indented_json(root);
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
