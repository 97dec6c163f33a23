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
#include "model/limits.hpp"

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
  explicit ExactFormMaker(const Leeway& leeway);

  // For all of the records, in order.
  [[nodiscard]] EventSink sink() const;
  // The parts of the document, which are masked in place.
  ExactForm finish(std::optional<Value> tree, Text text, const std::optional<Records>& records);

 private:
  struct Indexer;

  std::shared_ptr<Indexer> indexer_;
};

Findings compare_exact_forms(const ExactForm& expected, const ExactForm& actual, const Leeway& leeway);

// Hands the text of the golden to `put`, an event at a time.
void stream_exact_tree(const ExactForm& form, const std::function<void(std::string_view)>& put);
// The same text as a whole. Throws Stop where the events are too many to hold in memory.
std::string write_exact_tree(const ExactForm& form, const Limits& limits);

// The keys, columns and labels that a selector could name.
std::vector<std::string> selectable_names(const Document& document);

}  // namespace tracegold
