// Regular expressions in RE2's syntax, which match in linear time whatever a user writes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace tracegold {

class Pattern {
 public:
  // Throws std::invalid_argument for a bad expression.
  explicit Pattern(std::string_view expression);

  [[nodiscard]] const std::string& expression() const;
  [[nodiscard]] bool found_in(std::string_view text) const;
  [[nodiscard]] bool matches_all_of(std::string_view text) const;

  // The groups of the first match, from the first group on. One that took no part is empty.
  [[nodiscard]] std::optional<std::vector<std::string_view>> groups(std::string_view text) const;

  // In the order of `groups`. One without a name has an empty one.
  [[nodiscard]] std::vector<std::string> group_names() const;

  // Replaces each match, or its first group where the expression has one. Returns whether anything matched.
  bool replace(std::string& text, std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

// An expression that matches exactly this text.
std::string literal_expression(std::string_view text);

struct Rewrite {
  Pattern pattern;
  std::string replacement;
  std::string needle;  // a part of every match, which is quicker to look for
};

// A quick look, which may say yes where nothing would change.
bool may_rewrite(const std::vector<Rewrite>& rewrites, std::string_view text);
std::string rewritten(const std::vector<Rewrite>& rewrites, std::string_view text);

}  // namespace tracegold
