#include "checks/sql/datum.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "base/text/strings.hpp"

namespace tracegold {

Datum integer_datum(Int128 integer) {
  const auto narrow = static_cast<std::int64_t>(integer);
  return narrow == integer ? Datum(narrow) : Datum(fmt::format("{}", integer));
}

Datum decimal_datum(const Decimal& number) {
  if (number.exponent < 0 && !number.digits.empty()) return to_double(number);
  const std::string text = to_string(number);
  std::int64_t integer = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size()) return integer;
  if (!number.plain_integer) return to_double(number);
  return (number.negative ? "-" : "") + number.digits + std::string(static_cast<size_t>(number.exponent), '0');
}

Datum value_datum(const Value& value) {
  if (value.kind == Kind::boolean) return value.text == "true";
  if (value.kind != Kind::number) return written_datum(value);
  if (const auto number = parse_decimal(value.text)) return decimal_datum(*number);
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  if (!contains(lower_case(value.text), "inf")) return {};
  return value.text.starts_with("-") ? -kInfinite : kInfinite;
}

Datum written_datum(const Value& value) {
  if (value.kind == Kind::null) return {};
  return is_container(value.kind) ? Datum(to_json(value)) : Datum(std::string(value.text));
}

Int128 whole_nanoseconds(Time time) {
  const Int128 raised = time.ps + kNanosecond.ps / 2;
  return raised / kNanosecond.ps - (raised % kNanosecond.ps < 0 ? 1 : 0);
}

}  // namespace tracegold
