#include "model/trace/argument_store.hpp"

#include <algorithm>
#include <utility>

namespace tracegold {
namespace {

constexpr size_t kCodesPerFlagByte = 8;
constexpr std::uint8_t kMoreFollows = 0x80;

std::uint64_t length_bit(std::string_view key) { return std::uint64_t{1} << key.size() % 64; }

// Only in its one plain spelling, and small enough for the difference of two doubled ones to fit.
std::optional<std::int64_t> plain_integer(std::string_view text) {
  constexpr size_t kMostDigits = 18;
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.size() > kMostDigits || (digits[0] == '0' && text.size() > 1)) return std::nullopt;
  std::int64_t number = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  return digits.size() < text.size() ? -number : number;
}

// The sign goes into the lowest bit, so that small differences are short either way.
std::uint64_t fold_sign(std::int64_t number) {
  return number < 0 ? static_cast<std::uint64_t>(-number) * 2 - 1 : static_cast<std::uint64_t>(number) * 2;
}

std::int64_t unfold_sign(std::uint64_t number) {
  return number % 2 == 0 ? static_cast<std::int64_t>(number / 2) : -static_cast<std::int64_t>(number / 2) - 1;
}

inline std::uint64_t take(std::deque<std::uint8_t>::const_iterator& at) {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint8_t byte = *at++;
    number |= static_cast<std::uint64_t>(byte % kMoreFollows) << shift;
    if (byte < kMoreFollows) return number;
  }
}

}  // namespace

ArgumentStore::ArgumentStore(std::optional<std::vector<std::string>> only) : only_(std::move(only)) {
  if (!only_) return;
  for (const std::string& key : *only_) kept_lengths_ |= length_bit(key);
}

inline bool ArgumentStore::is_kept(std::string_view key) const {
  if (!only_) return true;
  if (key.empty() || (kept_lengths_ & length_bit(key)) == 0) return false;
  // Most of those of one length differ in their last letter, which saves a call of memcmp.
  return std::ranges::any_of(*only_, [&](const std::string& kept) {
    return kept.size() == key.size() && kept.back() == key.back() && kept == key;
  });
}

inline void ArgumentStore::put(std::uint64_t number) {
  for (; number >= kMoreFollows; number /= kMoreFollows)
    bytes_.push_back(static_cast<std::uint8_t>(number | kMoreFollows));
  bytes_.push_back(static_cast<std::uint8_t>(number));
}

ArgumentStore::Code ArgumentStore::code_for(const FlatValue& value) {
  if (const auto integer = value.kind == Kind::number ? plain_integer(value.text) : std::nullopt) return *integer * 2;
  const auto [entry, added] = value_numbers_.try_emplace(fingerprint(value), values_.size());
  if (added) {
    values_.emplace_back(value);
    kinds_.push_back(value.kind);
  }
  return Code{entry->second} * 2 + 1;
}

std::uint32_t ArgumentStore::form_for(bool keyed) {
  if (keyed && std::ranges::equal(members_, forms_[last_form_].keys, {}, &FlatValue::key)) return last_form_;
  Hash hash = keyed ? 1 : 0;
  for (const FlatValue* member : members_) hash = combine(hash, hash_of(member->key));
  const auto [entry, added] = form_numbers_.try_emplace(hash, forms_.size());
  if (added) {
    Form& form = forms_.emplace_back();
    form.latest.resize(members_.size());
    for (size_t i = 0; keyed && i < members_.size(); ++i) form.keys.emplace_back(members_[i]->key);
  }
  return last_form_ = entry->second;
}

void ArgumentStore::append(const FlatValue* arguments) {
  members_.clear();
  const bool keyed = arguments != nullptr && arguments->kind == Kind::object;
  if (keyed) {
    for (const FlatValue& member : *arguments) {
      if (is_kept(member.key)) members_.push_back(&member);
    }
  } else if (arguments != nullptr && !only_ && arguments->extent > 1) {
    members_.push_back(arguments);
  }
  const std::uint32_t form = members_.empty() ? 0 : form_for(keyed);
  put(form);
  // Before every eight codes stands a byte that says which of them have changed.
  std::uint8_t* flags = nullptr;
  for (size_t i = 0; i < members_.size(); ++i) {
    if (i % kCodesPerFlagByte == 0) flags = &bytes_.emplace_back(0);
    const Code code = code_for(*members_[i]);
    const Code change = code - std::exchange(forms_[form].latest[i], code);
    if (change == 0) continue;
    *flags |= static_cast<std::uint8_t>(1U << i % kCodesPerFlagByte);
    put(fold_sign(change));
  }
}

void ArgumentStore::for_each(const std::function<void(std::uint32_t, const Row&)>& visit) const {
  std::vector<std::vector<Code>> latest;
  for (const Form& form : forms_) latest.emplace_back(form.latest.size());
  std::uint32_t event = 0;
  for (auto at = bytes_.begin(); at != bytes_.end(); ++event) {
    const auto form = static_cast<std::uint32_t>(take(at));
    std::vector<Code>& codes = latest[form];
    unsigned flags = 0;
    for (size_t i = 0; i < codes.size(); ++i, flags /= 2) {
      if (i % kCodesPerFlagByte == 0) flags = *at++;
      if (flags % 2 != 0) codes[i] += unfold_sign(take(at));
    }
    visit(event, {form, codes});
  }
}

void ArgumentStore::for_each_value(std::string_view key, const std::function<void(std::uint32_t, Code)>& visit) const {
  std::vector<size_t> positions;
  bool occurs = false;
  for (const Form& form : forms_) {
    const auto found = std::ranges::find(form.keys, key);
    occurs = occurs || found != form.keys.end();
    positions.push_back(found == form.keys.end() ? std::string::npos : static_cast<size_t>(found - form.keys.begin()));
  }
  if (!occurs) return;
  for_each([&](std::uint32_t event, const Row& row) {
    if (positions[row.form] != std::string::npos) visit(event, row.codes[positions[row.form]]);
  });
}

Value ArgumentStore::value_of(Code code) const {
  const auto integer = integer_of(code);
  return integer ? make_number(std::to_string(*integer)) : values_[index_of(code)].unpack();
}

Value ArgumentStore::value_of(const Row& row) const {
  const std::vector<std::string>& keys = keys_of(row.form);
  if (keys.size() < row.codes.size()) return value_of(row.codes[0]);
  Value object = make_object();
  for (size_t i = 0; i < keys.size(); ++i) add(object, keys[i], value_of(row.codes[i]));
  return object;
}

}  // namespace tracegold
