#include "authoring/new/varying_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {
namespace {

bool is_in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

std::string_view leading_word(std::string_view text) {
  return text.substr(0, static_cast<size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin()));
}

}  // namespace

std::set<std::string> date_expressions() {
  return {
      R"(\b(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?))",
      R"(\b((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d+|\d+ \w{3} \d{4}) \d\d:\d\d:\d\d(?: [A-Z]{3,4})?(?: \d{4})?))",
      R"((?:^|[^\d.])(20\d\d_?[01]\d_?[0-3]\d(?:[-_T]?\d\d_?\d\d(?:_?\d\d)?)?)(?:$|[^\d]))",
      R"(\b(\d\d?[/.]\d\d?[/.]20\d\d)\b)", R"(\b(\d\d:\d\d:\d\d(?:[.,]\d+)?))",
      // Go's: pprof's header, the log package, and the end of a printed time.Time.
      R"(\b((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d\d?, \d{4}(?: at \d\d?:\d\d[ap]m \([-+\w]+\))?))",
      R"(\b(20\d\d/\d\d/\d\d)\b)", R"( ([+-]\d{4} [A-Z]{3,5}\b(?: m=[+-][\d.]+)?))"};
}

std::string expression_for_change(std::string_view first, std::string_view second) {
  auto from = static_cast<size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  while (from > 0 && is_in_word(first[from - 1])) --from;
  const std::string_view first_word = leading_word(first.substr(from));
  const std::string_view second_word = leading_word(second.substr(from));
  static const Pattern numbered(R"(^([A-Za-z]*)\d+$)");
  static const Pattern random(R"([0-9a-fA-F]{4,}|\w*\d\w*\d\w*|\w{6,}\d\w*|\w*\d\w{6,})");
  const auto first_parts = numbered.groups(first_word);
  const auto second_parts = numbered.groups(second_word);
  const bool counter = first_parts && second_parts && (*first_parts)[0] == (*second_parts)[0];
  const bool both_random = random.matches_all_of(first_word) && random.matches_all_of(second_word);
  if (first == second || (!counter && !both_random)) return "";
  // The words before it say which number is meant. Their own numbers may vary too, or be masked already.
  const std::string_view before = first.substr(0, from + (counter ? (*first_parts)[0].size() : 0));
  std::string context = literal_expression(printable(before));
  Pattern(R"(\d+)").replace(context, R"(\d+)");
  context = replace_all(replace_all(context, kMasked, R"(\S+?)"), R"(\*)", ".+?");
  return fmt::format("^{}({})", context, counter ? R"(\d+)" : "[0-9A-Za-z]+");
}

void add_text_masks(Leeway& leeway, const std::set<std::string>& expressions) {
  for (const std::string& mask : expressions) leeway.text_masks.push_back({Statement(mask), Pattern(mask)});
}

void add_applied_text_masks(Lesson& lesson, std::set<std::string> expressions, const std::vector<Unused>& unused) {
  for (const Unused& statement : unused) expressions.erase(statement.statement.text());
  lesson.add_list("mask_text", expressions, "The part in parentheses is a date, or differed between runs.");
}

}  // namespace tracegold
