// Collects the differences of one comparison, up to the number that a person would read.
#pragma once

#include <optional>
#include <string>

#include "base/findings/finding.hpp"
#include "golden/form/leeway.hpp"

namespace tracegold {

// In bytes, so that a message stays a few lines long.
constexpr size_t kLongestItem = 200;      // a whole row or record
constexpr size_t kLongestCallPath = 240;  // "main > step > add"

struct Difference {
  Rule rule{};
  Place place;                      // in the actual output
  std::uint32_t expected_line = 0;  // in the golden
  std::string message;
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  std::string key;
  std::string name;                     // of the line of a shape whose value differs
  std::optional<size_t> expected_item;  // these three as in Finding
  std::vector<std::string> more;
  SideBySide picture;
};

class Differences {
 public:
  static constexpr size_t kMostListed = 20;
  explicit Differences(size_t most = kMostListed) : most_(most) {}

  // How many a comparer has to gather.
  static size_t needed_for(Listing listing);

  // Lists nothing, and only tells whether there is any difference.
  static Differences probe() { return Differences(0); }
  [[nodiscard]] bool is_probe() const { return most_ == 0; }

  // A comparer stops once it is full.
  [[nodiscard]] bool full() const { return overflowed_; }
  [[nodiscard]] size_t size() const { return findings_.size(); }
  [[nodiscard]] bool any() const { return overflowed_ || !findings_.empty(); }
  void add(Difference difference);

  // Whether `illustrate` would use a picture, which can be costly to make.
  [[nodiscard]] bool lacks_picture(size_t first) const;
  // Gives the differences from `first` on a picture, unless they have one or are too far down the list.
  void illustrate(size_t first, const SideBySide& picture);
  Findings finish();

 private:
  size_t most_;
  Findings findings_;
  bool overflowed_ = false;
};

// The diff.more that ends a list of `listed` differences.
Finding more_differences_than(size_t listed);

// For a finding that stands for several differences: the line of one, and the `message` and `more` of them all.
Example as_example(const Place& place, std::string_view message);
template <class FindingOrDifference>
void word_as_all(FindingOrDifference& one, const Instances& instances, std::string_view headline,
                 std::string_view hint = "") {
  Findings worded;
  instances.report(worded, Rule::diff_value, Severity::error, headline, hint);
  one.message = std::move(worded.at(0).message);
  one.more = std::move(worded.at(0).more);
}

// A row of a picture. Long values are shortened around the part in which they differ.
SideBySide::Field contrasted_field(std::string_view name, std::string_view was, std::string_view is, bool changed);
// Of an item that has another position among the same siblings. `kind` is such as "event".
SideBySide picture_of_move(std::string_view kind, std::string_view name, std::string_view was_at,
                           std::string_view is_at);

// "+0.1ms"
std::string spell_delta(const Decimal& delta, Unit unit);

// Nothing where the texts are equal as numbers with units, or within the tolerance; else how far apart they are,
// which is empty where one is no number. `of_bare` is the unit of numbers that are written without one.
// Throws Stop for a tolerance in a unit that the numbers lack.
std::optional<std::string> compare_amounts(std::string_view expected, std::string_view actual,
                                           const ToleranceRule* rule, Unit of_bare);

// The unit that ends a key or header, as in "total_ms" and "Time (us)".
Unit unit_in_name(std::string_view name);

// As unit_in_name, but an event's start and duration have the unit of their trace.
Unit unit_of_key(std::string_view key, const Leeway& leeway);

// "expected X, got Y", with the gap where there is one.
std::string spell_change(std::string_view expected, std::string_view actual, std::string_view gap);

}  // namespace tracegold
