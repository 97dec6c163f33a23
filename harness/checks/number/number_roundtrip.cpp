#include "checks/number/number_roundtrip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/quoting.hpp"

namespace tracegold {
namespace {

bool comes_back(HardValues kind, const Decimal& sent, const Decimal& returned) {
  return kind == HardValues::integers ? compare(sent, returned) == 0 : to_double(sent) == to_double(returned);
}

std::string likely_cause(HardValues kind, const std::vector<Decimal>& changed) {
  if (kind == HardValues::integers) return "Integers past 2^53 do not survive a double, nor those past 2^31 an int.";
  std::set<int> last_places;
  size_t most_digits = 0;
  for (const Decimal& number : changed) {
    last_places.insert(number.last_place);
    most_digits = std::max(most_digits, number.digits.size());
  }
  if (last_places.size() == 1) {
    return fmt::format(
        "The writer keeps {} decimals, so the smaller a value is, the more it loses. A double needs 17 significant "
        "digits.",
        -*last_places.begin());
  }
  if (most_digits < 17)
    return fmt::format("The writer keeps at most {} significant digits. A double needs 17.", most_digits);
  return "The digits are there but wrong: look for a float, a change of unit or an inexact parser on the way.";
}

}  // namespace

void check_round_trip(HardValues kind, const std::vector<std::string>& sent, const std::vector<Returned>& returned,
                      Verdict& verdict) {
  count_looked_at(verdict, Rule::number_roundtrip, sent.size());
  const std::string_view noun = kind == HardValues::doubles ? "hard double" : "hard integer";
  if (returned.size() != sent.size()) {
    verdict.findings.push_back(error(
        Rule::number_roundtrip, returned.empty() ? Place{} : returned.front().place,
        fmt::format("The scenario was given {}, but the output has {}.", counted(sent.size(), noun), returned.size())));
    return;
  }
  Instances lost;
  std::vector<Decimal> changed;
  size_t first = 0;
  for (size_t i = 0; i < sent.size(); ++i) {
    const auto number = parse_decimal(returned[i].text);
    if (number && comes_back(kind, parse_decimal(sent[i]).value(), *number)) continue;
    if (lost.count() == 0) first = i;
    if (number) changed.push_back(*number);
    lost.add([&] {
      return Example{returned[i].place, fmt::format("{} came back as {}.", sent[i], abridge(returned[i].text, 60))};
    });
  }
  if (lost.count() == 0) return;
  lost.report(verdict.findings, Rule::number_roundtrip, Severity::error,
              fmt::format("{} of {} changed on the way through the writer.", lost.count(), counted(sent.size(), noun)),
              likely_cause(kind, changed));
  verdict.findings.back().expected = sent[first];
  verdict.findings.back().actual = returned[first].text;
}

}  // namespace tracegold
