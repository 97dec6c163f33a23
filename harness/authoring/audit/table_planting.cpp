// Faults in tables and lone figures: rows that are lost, doubled or renamed, wrong times, lost digits, and IDLE.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "authoring/audit/planting.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "checks/rule.hpp"

namespace tracegold {
namespace {

constexpr double kBusyShare = 0.8;  // of a total that has idle time planted in it
constexpr int kDoubleDigits = 17;

// A copy of the output in which one table can be edited, whether it is printed or in JSON.
class EditedTable {
 public:
  // The lines of `printed`, the output's text, are edited along with the rows of a printed table.
  EditedTable(const Profile& profile, size_t index, std::string_view printed = "")
      : document(*profile.document), profile_(profile), index_(index) {
    for (const std::string_view line : split(printed, '\n')) lines_.emplace_back(line);
  }

  // Goes on with another table of the same output.
  void turn_to(size_t index) { index_ = index; }

  void set(size_t row, size_t column, std::string_view text) {
    if (!original().from_json) {
      set_in_line(row, column, text);
      document.text.tables[index_].rows[row].cells[column] = make_cell(text);
    } else if (Value* cell = follow(*document.tree, place_of(original(), row, column).path)) {
      // In a map of records, the name is the key.
      (is_container(cell->kind) ? cell->key : cell->text) = text;
    }
  }

  void repeat(size_t row, size_t times) {
    if (!original().from_json) {
      if (const auto line = line_of(row)) repeat_in(lines_, *line, times);
      return repeat_in(document.text.tables[index_].rows, row, times);
    }
    const std::string_view path = original().rows[row].path;
    Value* list = follow(*document.tree, path.substr(0, path.rfind('/')));
    const auto position = static_cast<size_t>(follow(*document.tree, path) - list->items.data());
    repeat_in(list->items, position, times);
    if (list->kind == Kind::object && times > 1)
      list->items[position + 1].key = list->items[position].key.str() + " again";
  }

  [[nodiscard]] std::string printed() const { return join(lines_, "\n"); }

  Document document;

 private:
  [[nodiscard]] const Table& original() const { return *profile_.roles.tables[index_].read; }

  [[nodiscard]] std::optional<size_t> line_of(size_t row) const {
    const size_t number = original().rows[row].line;
    return number > 0 && number <= lines_.size() ? std::optional(number - 1) : std::nullopt;
  }

  // A cell that is printed otherwise than it was read, as 1,234 is, stays as it is.
  void set_in_line(size_t row, size_t column, std::string_view text) {
    const auto index = line_of(row);
    if (!index) return;
    std::string& line = lines_[*index];
    const std::vector<Cell>& cells = document.text.tables[index_].rows[row].cells;
    size_t from = 0;
    for (size_t before = 0; before < column; ++before) {
      const std::string_view cell = cells[before].text;
      if (const size_t at = line.find(cell, from); at != std::string::npos) from = at + cell.size();
    }
    const std::string_view old = cells[column].text;
    if (const size_t at = line.find(old, from); at != std::string::npos) line.replace(at, old.size(), text);
  }

  template <class Item>
  static void repeat_in(std::vector<Item>& items, size_t index, size_t times) {
    const Item item = items[index];
    items.insert(items.erase(items.begin() + static_cast<std::ptrdiff_t>(index)), times, item);
  }

  const Profile& profile_;
  size_t index_;
  std::vector<std::string> lines_;
};

std::string scaled(const Cell& cell, std::string_view factor) {
  return to_string(multiply(parse_amount(cell.text)->number, parse_decimal(factor).value())).append(symbol(cell.unit));
}

class TablePlanter {
 public:
  TablePlanter(const Profile& profile, size_t index, std::vector<Planting>& plantings)
      : profile_(profile),
        index_(index),
        table_(profile.roles.tables[index]),
        plantings_(plantings),
        rows_(table_.rows.size()) {
    std::iota(rows_.begin(), rows_.end(), 0);
    const auto view = std::ranges::find_if(profile.roles.views, [&](const View& candidate) {
      return candidate.table == index && !candidate.rows.empty();
    });
    if (view != profile.roles.views.end()) {
      view_ = &*view;
      rows_ = view->rows;
    }
    naming_ = naming_column(profile, index);
  }

  void run() {
    if (rows_.empty()) return;
    for (const size_t row : spread(rows_)) plant_in_row(row);
    const auto time =
        std::ranges::find_if(table_.columns, [](const Column& column) { return is_duration(column.quantity); });
    const auto basis = view_ != nullptr ? share_basis(*view_) : std::nullopt;
    if (time != table_.columns.end())
      plant_in_times(basis.value_or(static_cast<size_t>(time - table_.columns.begin())));
    if (table_.read->from_json) plant_six_decimals();
    if (view_ != nullptr && view_->idle == Idle::excluded) plant_idle();
  }

 private:
  void add(std::string fault, std::string where, std::string advice, const std::function<void(EditedTable&)>& edit) {
    plantings_.push_back(
        {std::move(fault), std::move(where), std::move(advice), [edit, &profile = profile_, index = index_] {
           EditedTable copy(profile, index);
           edit(copy);
           return std::move(copy.document);
         }});
    if (table_.read->from_json) return;
    plantings_.back().plant_in_text = [edit, &profile = profile_, index = index_](std::string_view text) {
      EditedTable copy(profile, index, text);
      edit(copy);
      return copy.printed();
    };
  }

  [[nodiscard]] std::string_view name(size_t row) const { return table_.rows[row].cells[naming_].text; }

  void plant_in_row(size_t row) {
    const auto count =
        std::ranges::count_if(table_.rows, [&](const Row& other) { return other.cells[naming_].text == name(row); });
    const std::string advice =
        fmt::format(R"("expect": [{{"row": {}, "count": {}}}], or {})", json_string(name(row)), count, kGoldenAdvice);
    const std::string where = place_of(table_, row, naming_).path;
    add("a lost row", where, advice, [row](EditedTable& copy) { copy.repeat(row, 0); });
    add("a doubled row", where, advice, [row](EditedTable& copy) { copy.repeat(row, 2); });
    if (table_.rows[row].cells[naming_].is_number) return;
    add("a renamed row", where, advice,
        [row, column = naming_, text = fmt::format("renamed {}", name(row))](EditedTable& copy) {
          copy.set(row, column, text);
        });
  }

  void plant_in_times(size_t column) {
    const auto size = [&](size_t row) {
      return is_sentinel(table_.rows[row].cells[column], table_.columns[column], {})
                 ? 0
                 : middle(reading(table_, row, column).value_or(Interval{}));
    };
    const size_t row = std::ranges::max(rows_, {}, size);
    const Cell& cell = table_.rows[row].cells[column];
    if (size(row) <= 0) return;
    const std::string where = place_of(table_, row, column).path;
    const std::string header = json_string(table_.columns[column].header);
    add("a unit slip", where,
        fmt::format(R"("expect": [{{"row": {}, "column": {}, "max": "{}"}}], or "max": "run")", json_string(name(row)),
                    header, scaled(cell, "100")),
        [=, text = scaled(cell, "1000")](EditedTable& copy) { copy.set(row, column, text); });
    add("a sentinel", where, kSentinelAdvice,
        [=, text = fmt::format("1.0e103{}", symbol(cell.unit))](EditedTable& copy) { copy.set(row, column, text); });
    if (table_.read->from_json) return;
    add("blank times", "every cell of " + header, std::string(kGoldenAdvice),
        [column, rows = rows_](EditedTable& copy) {
          for (const size_t each : rows) copy.set(each, column, "");
        });
  }

  void plant_six_decimals() {
    std::vector<std::tuple<size_t, size_t, std::string>> rounded;
    for (const size_t row : rows_) {
      for (size_t column = 0; column < table_.columns.size(); ++column) {
        const Cell& cell = table_.rows[row].cells[column];
        if (!cell.is_number || table_.columns[column].quantity == Quantity::none) continue;
        const std::string text = fmt::format("{:.6f}", cell.value());
        if (make_cell(text).value() != cell.value()) rounded.emplace_back(row, column, text);
      }
    }
    if (rounded.empty()) return;
    add("six decimals",
        "every measurement in " +
            in_quotes(table_.rows[0].path.view().substr(0, table_.rows[0].path.view().rfind('/'))),
        R"("round_trip": {"doubles": SELECTOR}, with a scenario that writes ${hard_doubles} through the profiler)",
        [rounded](EditedTable& copy) {
          for (const auto& [row, column, text] : rounded) copy.set(row, column, text);
        });
  }

  void plant_idle() {
    add("an IDLE row", place_of(table_, rows_[0], naming_).path, R"("expect": [{"row": "IDLE", "absent": true}])",
        [row = rows_[0], column = naming_](EditedTable& copy) { copy.set(row, column, "IDLE"); });
    if (!column_for(*view_, Role::share)) return;
    add("IDLE in the total", "every share",
        fmt::format(
            R"("roles": {{"tables": [{{{}"idle": "excluded", "row_limit": N}}]}}, with a workload of fewer than N operations)",
            index_ == 0 ? "" : fmt::format(R"("at": {}, )", index_ + 1)),
        [&table = table_, view = *view_](EditedTable& copy) {
          for (const Role role : {Role::share, Role::running_share}) {
            const auto column = column_for(view, role);
            for (const size_t row : column ? view.rows : std::vector<size_t>{}) {
              const Cell& cell = table.rows[row].cells[*column];
              const int decimals = table.exact ? kDoubleDigits : std::clamp(-cell.last_place, 0, kDoubleDigits);
              if (cell.is_number)
                copy.set(row, *column,
                         fmt::format("{:.{}f}{}", cell.value() * kBusyShare, decimals, symbol(cell.unit)));
            }
          }
        });
  }

  const Profile& profile_;
  size_t index_;
  const DescribedTable& table_;
  std::vector<Planting>& plantings_;
  std::vector<size_t> rows_;
  const View* view_ = nullptr;
  size_t naming_ = 0;
};

// A dead timer shows in all the tables of an output at once.
void plant_dead_timer(const Profile& profile, std::vector<Planting>& plantings) {
  std::vector<std::array<size_t, 3>> times;
  for (size_t index = 0; index < profile.roles.tables.size(); ++index) {
    const DescribedTable& table = profile.roles.tables[index];
    for (size_t column = 0; column < table.columns.size(); ++column) {
      for (size_t row = 0; is_duration(table.columns[column].quantity) && row < table.rows.size(); ++row) {
        const Cell& cell = table.rows[row].cells[column];
        if (cell.is_number && cell.value() != 0) times.push_back({index, row, column});
      }
    }
  }
  if (times.empty()) return;
  const auto stopped = [&profile, times](std::string_view printed) {
    EditedTable copy(profile, 0, printed);
    for (const auto& [index, row, column] : times) {
      copy.turn_to(index);
      copy.set(row, column, fmt::format("0{}", symbol(profile.roles.tables[index].rows[row].cells[column].unit)));
    }
    return copy;
  };
  plantings.push_back(
      {"a dead timer", "every time is 0", std::string(kGoldenAdvice), [stopped] { return stopped("").document; }});
  if (!profile.document->tree)
    plantings.back().plant_in_text = [stopped](std::string_view text) { return stopped(text).printed(); };
}

// Where times stand alone or in lists in JSON, and there is no row to plant in.
void plant_in_figures(const Profile& profile, std::vector<Planting>& plantings) {
  std::vector<const DescribedFigure*> times;
  for (const DescribedFigure& figure : profile.roles.figures) {
    if (profile.document->tree && is_duration(figure.quantity) && figure.cell.value() > 0) times.push_back(&figure);
  }
  for (const DescribedFigure* figure : spread(times)) {
    const auto replace_by = [&](const std::string& text) {
      return [&profile, figure, text] {
        Document copy = *profile.document;
        follow(*copy.tree, figure->place.path)->text = text;
        return copy;
      };
    };
    plantings.push_back({"a unit slip", figure->place.path, "an exact golden, or a round trip",
                         replace_by(scaled(figure->cell, "1000"))});
    plantings.push_back({"a sentinel", figure->place.path, kSentinelAdvice, replace_by("1.0e103")});
  }
}

}  // namespace

std::vector<Planting> plant_in_tables(const Profile& profile) {
  constexpr size_t kMostPlantings = 100;  // an op profile has a table for every node
  std::vector<Planting> plantings;
  size_t index = 0;
  for (; index < profile.roles.tables.size() && plantings.size() < kMostPlantings; ++index) {
    if (!profile.roles.tables[index].columns.empty()) TablePlanter(profile, index, plantings).run();
  }
  if (index < profile.roles.tables.size())
    plantings.push_back(
        {.fault = "any fault",
         .advice = fmt::format("it is planted only in the first {} of {} tables", index, profile.roles.tables.size())});
  plant_dead_timer(profile, plantings);
  if (plantings.empty()) plant_in_figures(profile, plantings);
  return plantings;
}

}  // namespace tracegold
