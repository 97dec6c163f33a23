// number.non-finite: NaN or infinity stands where a measurement belongs, or bare in JSON, which does not allow it.
#include <fmt/format.h>

#include <set>

#include "base/text/quoting.hpp"
#include "checks/rule.hpp"
#include "checks/stack/stack_weights.hpp"
#include "model/table/series.hpp"

namespace tracegold {
namespace {

class NonFinite {
 public:
  void add(const Place& place, std::string_view text) {
    if (seen_.insert(place.path).second)
      found.add([&] { return Example{place, fmt::format("{} is {}.", abridge(place.path), text)}; });
  }

  void add_bare(const Value& value, std::string& path) {
    if (value.kind == Kind::number && is_non_finite(value.text)) add({path, value.line}, value.text);
    const size_t length = path.size();
    for (size_t i = 0; i < value.items.size(); ++i) {
      const Value& item = value.items[i];
      // A path costs time, and a finite number ends in a digit.
      if (item.items.empty() && (item.kind != Kind::number || item.text.view().back() <= '9')) continue;
      path += child_path("", step_to(value, i));
      add_bare(item, path);
      path.resize(length);
    }
  }

  Instances found;

 private:
  std::set<std::string> seen_;  // a bare NaN in a JSON table is met twice
};

}  // namespace

void check_number_non_finite(const Profile& profile, const RuleContext& /*context*/, Verdict& verdict) {
  NonFinite values;
  size_t numbers = profile.trace ? profile.trace->events.size() : 0;
  if (profile.trace) {
    for (const Oddity& oddity : profile.trace->oddities) {
      if (is_non_finite(oddity.text)) values.add(place_of(*profile.trace, oddity), oddity.text);
    }
  }
  for_each_series(profile, [&](const Series& series) {
    if (series.meaning.quantity == Quantity::none || series.meaning.nan_is_blank) return;
    numbers += series.size;
    for (size_t i = 0; i < series.size; ++i) {
      const Cell& cell = series.cell(i);
      if (!cell.is_number && is_non_finite_amount(cell.text)) values.add(series.place(i), cell.text);
    }
  });
  numbers += for_each_stated_weight(profile, [&](const StatedWeight& weight) {
    const CallGraph::Written& written = weight.written;
    if (!is_non_finite(written.text)) return;
    if (!written.place.path.empty()) return values.add(written.place, written.text);
    values.found.add([&] { return Example{written.place, fmt::format("{} is {}.", weight.label, written.text)}; });
  });
  if (std::string path; profile.document->tree && !profile.roles.writes_bare_nan)
    values.add_bare(*profile.document->tree, path);
  count_looked_at(verdict, Rule::number_non_finite, numbers);
  values.found.report(verdict.findings, Rule::number_non_finite, Severity::error,
                      fmt::format("The output has {} that should be finite and {} not.",
                                  counted(values.found.count(), "number"), values.found.count() == 1 ? "is" : "are"),
                      "Look for a division by a zero duration or count.");
}

}  // namespace tracegold
