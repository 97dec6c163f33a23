#include "base/text/pattern.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/text/strings.hpp"

namespace tracegold {

using re2::RE2;
using Piece = re2::StringPiece;

Pattern::Pattern(std::string_view expression) : compiled_(std::make_shared<RE2>(std::string(expression), RE2::Quiet)) {
  if (!compiled_->ok()) throw std::invalid_argument(compiled_->error());
}

const std::string& Pattern::expression() const { return compiled_->pattern(); }

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch(Piece(text.data(), text.size()), *compiled_);
}

bool Pattern::matches_all_of(std::string_view text) const {
  return RE2::FullMatch(Piece(text.data(), text.size()), *compiled_);
}

std::optional<std::vector<std::string_view>> Pattern::groups(std::string_view text) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<Piece> pieces(static_cast<size_t>(count));
  if (!compiled_->Match(Piece(text.data(), text.size()), 0, text.size(), RE2::UNANCHORED, pieces.data(), count)) {
    return std::nullopt;
  }
  std::vector<std::string_view> groups;
  for (size_t i = 1; i < pieces.size(); ++i) groups.emplace_back(pieces[i].data(), pieces[i].size());
  return groups;
}

std::vector<std::string> Pattern::group_names() const {
  std::vector<std::string> names(static_cast<size_t>(compiled_->NumberOfCapturingGroups()));
  for (const auto& [number, name] : compiled_->CapturingGroupNames()) names[static_cast<size_t>(number) - 1] = name;
  return names;
}

bool Pattern::replace(std::string& text, std::string_view replacement) const {
  const int count = compiled_->NumberOfCapturingGroups() > 0 ? 2 : 1;
  std::array<Piece, 2> pieces;
  std::string result;
  size_t copied = 0;
  size_t from = 0;
  while (from < text.size() && compiled_->Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(), count)) {
    const Piece part = pieces[static_cast<size_t>(count - 1)];
    if (!part.empty()) {
      const auto begin = static_cast<size_t>(part.data() - text.data());
      result.append(text, copied, begin - copied).append(replacement);
      copied = begin + part.size();
    }
    from = static_cast<size_t>(pieces[0].data() - text.data()) + std::max<size_t>(pieces[0].size(), 1);
  }
  if (copied == 0) return false;
  text = result.append(text, copied);
  return true;
}

// RE2::QuoteMeta also escapes blanks and slashes, which makes a generated case file hard to read.
std::string literal_expression(std::string_view text) {
  std::string expression;
  for (const char c : text) {
    if (contains(R"(\.+*?()|[]{}^$)", {&c, 1})) expression += '\\';
    expression += c;
  }
  return expression;
}

bool may_rewrite(const std::vector<Rewrite>& rewrites, std::string_view text) {
  return std::ranges::any_of(rewrites, [&](const Rewrite& rewrite) { return contains(text, rewrite.needle); });
}

std::string rewritten(const std::vector<Rewrite>& rewrites, std::string_view text) {
  std::string result(text);
  for (const Rewrite& rewrite : rewrites) {
    if (contains(result, rewrite.needle)) rewrite.pattern.replace(result, rewrite.replacement);
  }
  return result;
}

}  // namespace tracegold
