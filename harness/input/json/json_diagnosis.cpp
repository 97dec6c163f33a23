#include "input/json/json_diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

struct Symptom {
  Pattern pattern;  // over the text near the error, with \x01 at the error
  std::string_view cause;
};

const std::vector<Symptom>& symptoms() {
  static const std::vector<Symptom> known{
      {Pattern(R"(:\s*-?[\d.]+,\x01\d)"),
       "A number is written with a comma, as under a comma locale such as de_DE. Write JSON in the C locale."},
      {Pattern(R"((?i)(?:[:,\[]\s*-?(?:\x01(?:nan|inf)|n\x01an)|1\.\x01#))"),
       "A bare nan or inf stands where a number belongs, as printf writes after a division by zero."},
      {Pattern(R"(\x01(?:<{7} |={7}\s|>{7} ))"), "This line is a marker of a merge conflict."},
      {Pattern(R"(,\s*\x01[\]}])"), "A comma follows the last item."},
      {Pattern(R"(\x01(?://|/\*))"), "JSON has no comments."},
      {Pattern(R"([:,\[{]\s*\x01')"), "A string is in single quotes."},
      {Pattern(R"(\}\s*\x01\{)"), "A comma is missing between two objects."},
      {Pattern(R"(\x01"\w[^"]*"\s*:)"), "A comma is missing before this key."},
      {Pattern(R"(" *\x01[^\x00-\x1f,:\]}])"), "A string holds a quote that is not escaped."},
      {Pattern(R"(\x01\\)"), "A string holds a backslash that is not escaped, or half of a surrogate pair."},
      {Pattern(R"(\x01\x00)"), "The file holds a zero byte, as when space was reserved but never written."},
      {Pattern(R"(\x01[\x02-\x1f])"), "A string holds a line break, tab or control character that is not escaped."},
  };
  return known;
}

std::string excerpt(const JsonStream::Context& context) {
  const auto one_line = [](const std::string& text) { return replace_all(printable(text), "\n", " "); };
  return fmt::format("Near: {} <-- here --> {}", trim(one_line(context.before)), trim(one_line(context.after)));
}

}  // namespace

Finding explain_syntax_error(const JsonStream::Context& context, bool at_end, std::string_view parser_message,
                             Place place) {
  std::string_view cause = parser_message;
  const std::string near = context.before + '\x01' + context.after;
  const auto symptom =
      std::ranges::find_if(symptoms(), [&](const Symptom& known) { return known.pattern.found_in(near); });
  if (at_end) {
    cause = "The file ends early: it is cut short, as when the writer dies or does not flush.";
  } else if (symptom != symptoms().end()) {
    cause = symptom->cause;
  }
  return error(Rule::json_syntax, std::move(place),
               fmt::format("This is not valid JSON. {}\n{}", cause, excerpt(context)));
}

Finding explain_trailing_bytes(const JsonStream::Context& context, Place place) {
  const bool another = context.after.starts_with('{') || context.after.starts_with('[');
  return error(Rule::json_syntax, std::move(place),
               fmt::format("This is not valid JSON. {}\n{}",
                           another ? "A second document follows the end, as when a file is appended to."
                                   : "Other bytes follow the end, as when a longer file is overwritten in place.",
                           excerpt(context)));
}

Finding explain_huge_number(JsonStream& stream, std::uint64_t offset, const Limits& limits, Place place) {
  stream.seek(offset, place.line);
  std::string_view number = stream.look_ahead(limits.number_length + 1);
  number = number.substr(0, number.find_first_not_of("+-.0123456789eE"));
  if (const auto limit = number_past_limit(number, limits)) refuse(limits, *limit, std::move(place));
  return error(Rule::number_sentinel, std::move(place),
               fmt::format("{} is at or past the largest double, so most JSON readers refuse it or make it infinite.\n"
                           "The rest of the file was not read.",
                           abridge(number, 40)));
}

}  // namespace tracegold
