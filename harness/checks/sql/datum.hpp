// One value as SQL sees it. An integer that does not fit 64 bits is its digits as text, and is never rounded.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "base/numbers/time.hpp"
#include "model/tree/value.hpp"

namespace tracegold {

// Converts implicitly, so that a row can be written as a list. Text that is not moved in has to outlive it.
struct Datum {
  Datum() = default;
  template <std::integral Integer>
  Datum(Integer integer) : held(static_cast<std::int64_t>(integer)) {}
  Datum(double real) : held(real) {}
  Datum(std::string_view text) : held(text) {}
  Datum(const char* text) : held(std::string_view(text)) {}
  Datum(const std::string& text) : held(std::string_view(text)) {}
  Datum(const SmallString& text) : held(text.view()) {}
  Datum(const SmallString&& text) = delete;
  Datum(std::string&& text) : held(std::move(text)) {}
  Datum(const std::string&& text) = delete;  // a view of it would dangle

  std::variant<std::monostate, std::int64_t, double, std::string_view, std::string> held;
};

Datum integer_datum(Int128 integer);
// A number that is written with a point or an exponent is an integer too if it is whole and fits.
Datum decimal_datum(const Decimal& number);
// True and false are 1 and 0, and lists and objects are JSON text. NaN is NULL.
Datum value_datum(const Value& value);
// A scalar as it is written, and a container as JSON.
Datum written_datum(const Value& value);

// To the nearest one. Moving a time by whole nanoseconds moves the result by as many.
Int128 whole_nanoseconds(Time time);

}  // namespace tracegold
