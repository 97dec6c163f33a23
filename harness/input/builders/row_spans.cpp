#include "input/builders/row_spans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text/quoting.hpp"
#include "input/builders/trace_builder.hpp"

namespace tracegold {
namespace {

std::string_view text_of(const SpanTable& spans, size_t row, std::string_view role) {
  const auto column = spans.columns.find(role);
  return column == spans.columns.end() ? std::string_view{} : spans.table->rows[row].cells[column->second].text.view();
}

class RowReader {
 public:
  explicit RowReader(std::span<const SpanTable> tables) : tables_(tables) {}

  Trace read(Findings& faults) {
    const bool several = tables_.size() > 1;
    for (size_t i = 0; i < tables_.size(); ++i) add_rows(tables_[i], several ? fmt::format("table {}", i + 1) : "");
    unplaced_.report(faults, Rule::trace_malformed, Severity::error,
                     fmt::format("The table has {} that cannot be placed in time.", counted(unplaced_.count(), "span")),
                     "Give each row a number as its start. If another column has the start, name the headers in the "
                     "case: give the output "
                     R"("roles": {"tables": [{"columns": {"START": "start us", "DURATION": "time us"}}]}.)");
    Trace trace = builder_.finish(several ? "" : tables_.front().path, tick_, faults);
    if (std::ranges::any_of(tables_, [](const SpanTable& spans) {
          return spans.columns.contains("id") && spans.columns.contains("parent");
        })) {
      trace.parents = read_parents();
    }
    if (several || tables_.front().guessed) trace.event_paths = row_paths();
    trace.stated_durations = std::move(stated_durations_);
    return trace;
  }

 private:
  [[nodiscard]] std::vector<std::string> row_paths() const {
    std::vector<std::string> paths;
    for (const SpanTable& spans : tables_) {
      for (size_t row = 0; row < spans.spans(); ++row) {
        const std::string pointer = spans.table->rows[row].path.str();
        paths.push_back(pointer.empty() ? place_of(*spans.table, row, spans.columns.at("start")).path : pointer);
      }
    }
    return paths;
  }

  void add_rows(const SpanTable& spans, const std::string& process) {
    for (size_t row = 0; row < spans.spans(); ++row) {
      const auto start = time(spans, row, "start");
      const auto end = time(spans, row, "end");
      const auto duration = start && end ? *end - *start : time(spans, row, "time");
      if (const auto stated = spans.guessed && start && end ? time(spans, row, "time") : std::nullopt)
        stated_durations_.push_back(
            {static_cast<EventIndex>(builder_.size()), *stated, doubt(spans, row, *end, *stated)});
      if (!start && !spans.guessed) {
        unplaced_.add([&] {
          return Example{place_of(*spans.table, row, spans.columns.find("start")->second),
                         fmt::format("Row {} has no start.", row + 1)};
        });
      }
      builder_.add({.kind = EventKind::span,
                    .written_kind = 'X',
                    .name = text_of(spans, row, "name"),
                    .category = text_of(spans, row, "category"),
                    .pid = process,
                    .tid = text_of(spans, row, "track"),
                    .start = start,
                    .duration = start ? duration : std::nullopt,
                    .lacks_duration = start && !duration && !spans.guessed,
                    .line = spans.table->rows[row].line});
    }
  }

  static Unit unit_for(const SpanTable& spans, size_t row, std::string_view role) {
    const Unit unit = unit_of(*spans.table, row, spans.columns.find(role)->second);
    if (dimension(unit) == Dimension::time) return unit;
    const auto assumed = spans.units.find(role);
    return assumed == spans.units.end() ? Unit::us : assumed->second;
  }

  // Each of the three may be cut off at its last digit. Beside dates, the duration is often from a steadier clock.
  static Time doubt(const SpanTable& spans, size_t row, Time end, Time duration) {
    constexpr std::int64_t kDoublePrecision = std::int64_t{1} << 51;
    constexpr int kDurationOverDrift = 100;
    constexpr Time kYear2000 = kDay * 10'957;  // no machine has been up for so long
    Time doubt;
    for (const char* role : {"start", "end", "time"}) {
      const Cell& cell = spans.table->rows[row].cells[spans.columns.at(role)];
      doubt = doubt + parse_time(fmt::format("1e{}", cell.last_place), unit_for(spans, row, role)).value_or(Time{});
      if (cell.last_place < 0) doubt = doubt + magnitude(end) / kDoublePrecision;
    }
    const bool is_date = end > kYear2000;
    return is_date ? doubt + kMillisecond + magnitude(duration) / kDurationOverDrift : doubt;
  }

  std::optional<Time> time(const SpanTable& spans, size_t row, std::string_view role) {
    const auto amount = parse_amount(text_of(spans, row, role));
    if (!amount) return std::nullopt;
    if (spans.guessed && text_of(spans, row, role) == "-1") return std::nullopt;
    const Time time = to_time(amount->number, unit_for(spans, row, role));
    while (tick_ > kNanosecond && time.ps % tick_.ps != 0) tick_ = tick_ / 10;
    return time;
  }

  // Tables may each number their spans from 1, so a span's own table is looked in first.
  [[nodiscard]] std::vector<EventIndex> read_parents() const {
    using Ids = std::unordered_map<std::string_view, EventIndex>;
    std::vector<Ids> in_table;
    Ids in_any;
    EventIndex next = 0;
    for (const SpanTable& spans : tables_) {
      Ids& ids = in_table.emplace_back();
      for (size_t row = 0; row < spans.spans(); ++row) ids.emplace(text_of(spans, row, "id"), next++);
      ids.erase("");
      in_any.insert(ids.begin(), ids.end());
    }
    std::vector<EventIndex> parents;
    for (size_t i = 0; i < tables_.size(); ++i) {
      for (size_t row = 0; row < tables_[i].spans(); ++row) {
        const std::string_view parent = text_of(tables_[i], row, "parent");
        const Ids& ids = in_table[i].contains(parent) ? in_table[i] : in_any;
        parents.push_back(ids.contains(parent) ? ids.at(parent) : kNoEvent);
      }
    }
    return parents;
  }

  std::span<const SpanTable> tables_;
  TraceBuilder builder_{Unit::us};
  Instances unplaced_;
  std::vector<StatedDuration> stated_durations_;
  Time tick_ = kMicrosecond;
};

}  // namespace

Trace trace_of_rows(std::span<const SpanTable> tables, Findings& faults) { return RowReader(tables).read(faults); }

}  // namespace tracegold
