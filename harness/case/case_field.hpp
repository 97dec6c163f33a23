// One value of a case file, with the checks that every key needs. Each throws Stop with the place and the cause.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/numbers/time.hpp"
#include "base/text/pattern.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

class CaseField {
 public:
  CaseField(const Value& value, std::string path) : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] std::string key() const { return value_->key.str(); }
  [[nodiscard]] const Value& value() const { return *value_; }
  [[nodiscard]] std::uint32_t line() const { return value_->line; }
  [[nodiscard]] bool is(Kind kind) const { return value_->kind == kind; }
  [[noreturn]] void fail(const std::string& message) const;

  // For an object, which may have no other keys than these.
  void allow(const std::vector<std::string>& keys) const;
  [[nodiscard]] std::optional<CaseField> operator[](std::string_view key) const;
  [[nodiscard]] std::vector<CaseField> members() const;
  [[nodiscard]] std::vector<CaseField> elements() const;

  // The members or elements of one of its keys; none where the key is absent.
  [[nodiscard]] std::vector<CaseField> members_of(std::string_view key) const;
  [[nodiscard]] std::vector<CaseField> elements_of(std::string_view key) const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string name() const;  // text that is not empty
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::string text_or_number() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::uint64_t whole_number() const;
  [[nodiscard]] Amount amount() const;
  [[nodiscard]] Time duration() const;
  [[nodiscard]] Pattern pattern() const;

  // Its position among the choices.
  [[nodiscard]] size_t choice(const std::vector<std::string>& choices) const;

 private:
  void expect(Kind kind) const;

  const Value* value_;
  std::string path_;
};

}  // namespace tracegold
