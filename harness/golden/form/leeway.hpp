// What a case lets differ: masks, tolerances, and keys that pair rows whatever their order.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/numbers/equality.hpp"
#include "base/text/pattern.hpp"
#include "model/table/table.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

constexpr std::string_view kMasked = "<masked>";

using Path = std::vector<std::string>;

// Something that a case file says, which is an error if it never applies.
class Statement {
 public:
  explicit Statement(std::string text = "", std::uint32_t line = 0) : text_(std::move(text)), line_(line) {}
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  std::string text_;
  std::uint32_t line_;
};

// A JSON pointer in which * is any one step and ** any number of them; or else a key at any depth, or a column.
class Selector : public Statement {
 public:
  explicit Selector(std::string text, std::uint32_t line = 0);
  [[nodiscard]] bool matches(std::span<const std::string> path) const;
  [[nodiscard]] const Path& steps() const { return steps_; }

 private:
  Path steps_;
};

struct ToleranceRule {
  Selector selector;
  Tolerance tolerance;
  Unit absolute_unit = Unit::none;
};

struct KeyRule {
  Statement statement;
  std::optional<Selector> at;  // without it, every table or list that has the fields
  std::vector<std::string> fields;
};

struct PatternRule {
  Statement statement;
  Pattern pattern;
};

// Which differences a comparison returns.
enum class Listing : std::uint8_t {
  first,    // the first few, one by one, for code that only asks whether and how two outputs differ
  grouped,  // for a reader: one finding for each cause, and the total
  all,
};

struct Leeway {
  std::vector<Selector> masks;
  std::vector<PatternRule> text_masks;
  std::vector<PatternRule> ignored;  // events, rows and lines that a shape leaves out
  std::vector<ToleranceRule> tolerances;
  std::vector<KeyRule> keys;
  std::vector<Rewrite> rewrites;      // of this machine's paths and secrets
  Unit trace_unit = Unit::us;         // of ts and dur
  std::optional<Time> tick;           // of the clocks, where they are scripted
  std::vector<Statement> renumbered;  // keys and columns that hold ids
  std::vector<PatternRule> dropped;   // spans that a shape leaves out with all that is inside them
  bool line_numbers = false;          // of Python frames count in a shape
  Listing listing = Listing::first;
  std::vector<Pattern> ignored_keys;  // arguments, keys and columns that a shape leaves out, so that they may be absent
  size_t depth = 0;                   // below which a trace's spans are not in its shape; zero for none
};

// An expression that starts with "key:" is for keys.
constexpr std::string_view kOfKeys = "key:";
void add_ignored(Leeway& leeway, PatternRule rule);

bool is_empty(const Leeway& leeway);

const ToleranceRule* tolerance_at(const Leeway& leeway, std::span<const std::string> path);
const KeyRule* key_for(const Leeway& leeway, std::span<const std::string> path, const Value& first_item);
const KeyRule* key_for(const Leeway& leeway, const Table& table);

}  // namespace tracegold
