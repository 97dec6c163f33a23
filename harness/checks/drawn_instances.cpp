#include "checks/drawn_instances.hpp"

#include <algorithm>

namespace tracegold {

void DrawnInstances::draw(const Trace& trace, const BrokenLink& link) {
  const auto mark = [&](EventIndex event) -> std::optional<size_t> {
    if (event == kNoEvent) return std::nullopt;
    picture_.marks.push_back(mark_of(trace, event, picture_.marks.empty() || link.both_at_fault));
    return picture_.marks.size() - 1;
  };
  const auto from = mark(link.from);
  picture_.arrows.push_back({from, mark(link.to), std::string(link.meaning)});
}

void DrawnInstances::report(Findings& findings, Rule rule, Severity severity, std::string_view headline,
                            std::string_view hint) const {
  if (count() == 0) return;
  instances_.report(findings, rule, severity, headline, hint);
  const auto marked = static_cast<size_t>(std::ranges::count(picture_.marks, true, &Timeline::Mark::at_fault));
  findings.back().picture.emplace<Timeline>(picture_).faults_unmarked = count() - std::min(count(), marked);
}

}  // namespace tracegold
