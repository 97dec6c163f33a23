// All of a document, masked, in the form in which it is compared exactly and stored as a golden.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "golden/diff/json_compare.hpp"
#include "golden/form/masker.hpp"
#include "model/document.hpp"

namespace tracegold {

struct ExactForm {
  std::optional<Value> tree;
  std::optional<std::string> events_path;  // of the list in the tree that `events` stand for
  ItemList events;                         // held only as fingerprints
  std::function<void(const std::function<void(Value&)>&)> each_event;  // masked; faster than `events.at` for all
  std::uint64_t event_bytes = 0;
  Text text;
  std::vector<Unused> unused;
};

// Makes the form while the document is being read, so that the records of a large trace pass by once.
class ExactFormMaker {
 public:
  // `foreign_keys` are left out of the file's first object, as no part of the output.
  explicit ExactFormMaker(const Leeway& leeway, std::vector<std::string> foreign_keys = {});

  // For all of the records, in order.
  [[nodiscard]] EventSink sink() const;
  // The parts of the document, which are masked in place.
  ExactForm finish(std::optional<Value> tree, Text text, const std::optional<Records>& records);

 private:
  struct Indexer;

  std::shared_ptr<Indexer> indexer_;
};

// The object with which the text of the form opens, inside any lists. Null where it opens with none.
const Value* first_object(const ExactForm& form);

// The tree with the events in their place.
Value tree_with_records(const ExactForm& form);

// Whether masks leave no value of it, but only keys and headers.
bool is_masked_away(const ExactForm& form);

Findings compare_exact_forms(const ExactForm& expected, const ExactForm& actual, const Leeway& leeway);

// Hands the text of the golden to `put`, an event at a time.
void stream_exact_tree(const ExactForm& form, const std::function<void(std::string_view)>& put);

// The keys, columns and labels that a selector could name.
std::vector<std::string> selectable_names(const Document& document);

}  // namespace tracegold
