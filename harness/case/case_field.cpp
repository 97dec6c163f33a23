#include "case/case_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "base/findings/finding.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {

void CaseField::fail(const std::string& message) const { throw Stop(Rule::case_invalid, {path_, line()}, message); }

void CaseField::expect(Kind kind) const {
  if (!is(kind))
    fail(fmt::format("This must be {}, not {}: {}.", spell(kind), spell(value_->kind), abridge(to_json(*value_), 60)));
}

void CaseField::allow(const std::vector<std::string>& keys) const {
  for (const CaseField& field : members()) {
    if (std::ranges::count(keys, field.key()) > 0) continue;
    field.fail(fmt::format("The key {} is not known here.{}\nKnown keys: {}.", in_quotes(field.key()),
                           suggest(field.key(), keys), join(keys, ", ")));
  }
}

std::optional<CaseField> CaseField::operator[](std::string_view key) const {
  const Value* found = find(*value_, key);
  if (found == nullptr) return std::nullopt;
  return CaseField(*found, child_path(path_, key));
}

std::vector<CaseField> CaseField::members() const {
  expect(Kind::object);
  std::vector<CaseField> fields;
  for (const Value& item : value_->items) fields.emplace_back(item, child_path(path_, item.key));
  return fields;
}

std::vector<CaseField> CaseField::elements() const {
  expect(Kind::array);
  std::vector<CaseField> fields;
  for (const Value& item : value_->items) fields.emplace_back(item, child_path(path_, std::to_string(fields.size())));
  return fields;
}

std::vector<CaseField> CaseField::members_of(std::string_view key) const {
  const auto field = (*this)[key];
  return field ? field->members() : std::vector<CaseField>{};
}

std::vector<CaseField> CaseField::elements_of(std::string_view key) const {
  const auto field = (*this)[key];
  return field ? field->elements() : std::vector<CaseField>{};
}

std::string CaseField::text() const {
  expect(Kind::string);
  if (value_->text.view().find('\0') != std::string::npos) fail("This must not hold a zero byte.");
  return value_->text.str();
}

std::string CaseField::name() const {
  if (trim(text()).empty()) fail("This must not be empty.");
  return text();
}

std::vector<std::string> CaseField::texts() const {
  std::vector<std::string> texts;
  for (const CaseField& element : elements()) texts.push_back(element.text());
  return texts;
}

std::string CaseField::text_or_number() const { return is(Kind::number) ? value_->text.str() : text(); }

bool CaseField::flag() const {
  expect(Kind::boolean);
  return value_->text == "true";
}

std::uint64_t CaseField::whole_number() const {
  expect(Kind::number);
  const auto decimal = parse_decimal(value_->text);
  const std::string digits = decimal ? to_string(*decimal) : "";
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (parsed.ec != std::errc{} || parsed.ptr != digits.data() + digits.size())
    fail("This must be a whole number, zero or more.");
  return number;
}

Amount CaseField::amount() const {
  const auto amount = parse_amount(text_or_number());
  if (!amount)
    fail(fmt::format("This must be a number, with or without a unit as in \"20ms\", not {}.", in_quotes(value_->text)));
  return *amount;
}

Time CaseField::duration() const {
  const auto time = parse_duration(text_or_number());
  if (!time || *time <= Time{})
    fail(fmt::format("This must be a time with its unit, such as \"30s\" or \"500ms\", not {}.",
                     in_quotes(value_->text)));
  return *time;
}

Pattern CaseField::pattern() const {
  try {
    return Pattern(name());
  } catch (const std::invalid_argument& problem) {
    fail(fmt::format("This is not a regular expression in RE2's syntax: {}.", problem.what()));
  }
}

size_t CaseField::choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    fail(fmt::format("{} is not one of {}.{}", in_quotes(text()), join(choices, ", "), suggest(text(), choices)));
  return static_cast<size_t>(found - choices.begin());
}

}  // namespace tracegold
