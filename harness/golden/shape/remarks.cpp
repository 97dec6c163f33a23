#include "golden/shape/remarks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/findings/catalogue.hpp"
#include "base/text/quoting.hpp"
#include "golden/shape/python_frames.hpp"
#include "model/table/series.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kRemarksRoot = "tolerated";
constexpr std::string_view kAnyName = "any name";
// Times of fewer steps of their clock may all be 0 in another run.
constexpr double kStepsOfLiveTimer = 10;

void remark_on_spans(const Profile& profile, Remarks& remarks) {
  constexpr size_t kFewestSpans = 3;
  const Trace& trace = *profile.trace;
  struct Tally {
    size_t spans = 0;
    Time longest;
  };
  std::vector<Tally> by_label(trace.labels.size());
  for (const Event& event : trace.events) {
    if (event.timed && event.is_span())
      by_label[event.label] = {by_label[event.label].spans + 1,
                               std::max(by_label[event.label].longest, magnitude(event.duration()))};
  }
  std::map<std::string, Tally> by_category;
  for (size_t label = 0; label < by_label.size(); ++label) {
    if (!profile.roles.trace.labels[label].is_activity()) continue;
    Tally& tally = by_category[trace.labels[label].category];
    tally = {tally.spans + by_label[label].spans, std::max(tally.longest, by_label[label].longest)};
  }
  for (const auto& [category, tally] : by_category) {
    if (tally.spans >= kFewestSpans && in_seconds(tally.longest) < kStepsOfLiveTimer * in_seconds(trace.tick))
      remarks.add(category.empty() ? "every span lasts 0" : fmt::format("every span of [{}] lasts 0", category),
                  tally.longest == Time{});
  }
}

void remark_on_times(const Profile& profile, Remarks& remarks) {
  std::map<std::string, double> most_steps;
  for_each_series(profile, [&](const Series& series) {
    for (size_t i = 0; is_duration(series.meaning.quantity) && i < series.size; ++i) {
      const Cell& cell = series.cell(i);
      if (!cell.is_number) continue;
      double& most = most_steps[series.label];
      most = std::max(most, std::fabs(cell.value()) / std::pow(10.0, cell.last_place));
    }
  });
  // The unit in such a header follows the times.
  std::erase_if(most_steps, [](const auto& column) { return column.first.ends_with("/call"); });
  for (const auto& [label, steps] : most_steps) {
    if (steps < kStepsOfLiveTimer) remarks.add(fmt::format("every {} is 0", in_quotes(label)), steps == 0);
  }
}

// Times that differ by less may stand in order by chance, and in another order the next time.
void remark_on_order(const DescribedTable& table, size_t number, Remarks& remarks) {
  constexpr size_t kFewestSteps = 6;
  if (table.rows.size() <= kFewestSteps) return;
  bool is_sorted = false;
  bool is_plainly_sorted = false;
  bool has_measures = false;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (!is_duration(table.columns[column].quantity) && table.columns[column].quantity != Quantity::share) continue;
    size_t falls = 0;
    size_t rises = 0;
    for (size_t row = 1; row < table.rows.size(); ++row) {
      const auto above = reading(table, row - 1, column);
      const auto own = reading(table, row, column);
      falls += above && own && below(*own, *above) ? 1 : 0;
      rises += above && own && below(*above, *own) ? 1 : 0;
    }
    has_measures = true;
    is_sorted = is_sorted || (rises == 0 && falls > 0);
    is_plainly_sorted = is_plainly_sorted || (rises == 0 && falls >= kFewestSteps);
  }
  if (has_measures && !is_plainly_sorted)
    remarks.add(fmt::format("table {} is not sorted by a time or share", number), !is_sorted);
}

// Those of threads, processes and devices are shared by design, and by a race.
bool is_own_id(const std::string& key) {
  static const Pattern id(R"((?:^|[ _.-])(?i:id|uuid|guid)$|[a-z](?:Id|ID)$)");
  static const Pattern shared("(?i)thread|process|device|stream|cpu|core|worker|parent|context|queue|group|module");
  return id.found_in(key) && !shared.found_in(key);
}

void remark_on_ids(const Profile& profile, Remarks& remarks) {
  for (const auto& [key, role] : profile.roles.keys) {
    const bool is_joined = std::ranges::count(profile.roles.shape.joins, key, &Join::key) > 0;
    if (!profile.trace || role.shape != InShape::masked || is_joined || !is_own_id(key)) continue;
    std::vector<ArgumentStore::Code> ids;
    profile.trace->arguments.for_each_value(key, [&](EventIndex event, ArgumentStore::Code id) {
      if (profile.trace->events[event].is_occurrence()) ids.push_back(id);
    });
    std::ranges::sort(ids);
    if (std::ranges::adjacent_find(ids) != ids.end()) remarks.add(fmt::format("values of {} repeat", in_quotes(key)));
  }
}

}  // namespace

Remarks remarks_on(const Profile& profile) {
  Remarks remarks;
  if (profile.document->calls || profile.roles.shape.samples) return remarks;
  if (profile.trace) remark_on_spans(profile, remarks);
  remark_on_times(profile, remarks);
  for (size_t i = 0; i < profile.roles.tables.size(); ++i) remark_on_order(profile.roles.tables[i], i + 1, remarks);
  remark_on_ids(profile, remarks);
  return remarks;
}

void add_remarks(Remarks& remarks, const Findings& findings, const std::string& file) {
  constexpr size_t kMostNames = 20;
  for (const Finding& finding : findings) {
    if (finding.file != file || finding.severity != Severity::warning) continue;
    const std::string rule = id_of(finding.rule);
    if (!finding.pinned) {
      if (category_of(finding.rule) == Category::fault) remarks.add("the warning " + rule);
      continue;
    }
    if (finding.names.empty() || finding.names.size() > kMostNames) {
      remarks.add(fmt::format("{} on {}", rule, kAnyName));
      continue;
    }
    for (std::string name : finding.names) {
      remove_line_numbers(name);
      remove_object_identities(name);
      remarks.add(fmt::format("{} on {}", rule, in_quotes(name)));
    }
  }
}

Findings compare_remarks(const Remarks& expected, const Remarks& actual) {
  Findings findings;
  for (const std::string& remark : actual.shown) {
    const std::string of_any = fmt::format("{} on {}", remark.substr(0, remark.find(' ')), kAnyName);
    if (expected.tolerated.contains(remark) || expected.tolerated.contains(of_any)) continue;
    findings.push_back(error(Rule::diff_extra, {}, fmt::format("This is new: {}.", remark)));
    findings.back().actual = findings.back().key = remark;
    findings.back().stated_line = 1;
  }
  return findings;
}

std::string write_remarks(const Remarks& remarks) {
  if (remarks.tolerated.empty()) return "";
  Shape shape;
  Shape::Runs lines;
  for (const std::string& remark : remarks.tolerated) lines.push_back({shape.add_node(shape.add_head(remark)), 1});
  shape.roots = {{shape.add_node(shape.add_head(kRemarksRoot), lines), 1}};
  return write_shape(shape);
}

Remarks take_remarks(Shape& shape) {
  Remarks remarks;
  if (shape.roots.empty() || shape.head(shape.roots.back().node).text != kRemarksRoot) return remarks;
  for (const Shape::Run& line : shape.node(shape.roots.back().node).children)
    remarks.add(unescape_field(shape.head(line.node).text), false);
  shape.roots.pop_back();
  return remarks;
}

}  // namespace tracegold
