// Applies a case's leeway to one output, and remembers which of its statements applied.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "golden/form/leeway.hpp"

namespace tracegold {

struct Unused {
  Statement statement;
  std::string_view kind;  // "mask"
  bool is_name = true;    // of a key or column, and not an expression
};

class Masker {
 public:
  explicit Masker(Leeway leeway) : leeway_(std::move(leeway)) {}
  Masker(const Masker&) = delete;
  Masker& operator=(const Masker&) = delete;
  ~Masker() = default;

  [[nodiscard]] const Leeway& leeway() const { return leeway_; }

  // Whether the value at this path does not count.
  bool hides(std::span<const std::string> path);
  // The rule that pairs the items of the list at this path.
  const KeyRule* key_of_list(std::span<const std::string> path, const Value& item);

  // A key stays and its value goes. `path` leads to the value, and is the same again on return.
  void mask(Value& value, Path& path);
  void mask(Text& text);
  [[nodiscard]] std::string masked(std::string_view written);

  [[nodiscard]] std::vector<Unused> unused() const;

 private:
  void note_tolerances(std::span<const std::string> path);
  void mask_table(Table& table);

  Leeway leeway_;
  std::set<const Statement*> applied_;
};

// An error for each. `names` are the keys and columns that the output has.
Findings report_unused(const std::vector<Unused>& unused, const std::vector<std::string>& names);

}  // namespace tracegold
