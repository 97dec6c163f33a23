#include "input/dialects/guess/json_guess.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/strings.hpp"
#include "input/dialects/describe.hpp"
#include "input/dialects/guess/header_guess.hpp"
#include "input/dialects/guess/view_guess.hpp"
#include "input/io/held_size.hpp"
#include "input/json/json_tables.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold {
namespace {

// What a user passed in may be anything, such as a limit of infinity.
bool holds_settings(std::string_view key) {
  return is_one_of(key,
                   {"args", "arguments", "config", "configuration", "context", "options", "params", "settings", "env"});
}

bool is_map_of_records(const Value& object) {
  const auto same_keys = [&](const Value& item) {
    return item.kind == Kind::object && !item.items.empty() &&
           std::ranges::equal(item.items, object.items[0].items, {}, &Value::key, &Value::key);
  };
  return object.kind == Kind::object && object.items.size() >= 2 && std::ranges::all_of(object.items, same_keys) &&
         !is_data_table(object.items[0]);
}

// With the largest tree that is read, tables and figures of this size stay within 4 GB.
constexpr size_t kMostFoundBytes = 1'250'000'000;

// What a measurement with a key of its own adds: an entry among the varying keys, one among the families of figures,
// and a total for the tables beside it.
constexpr size_t kBytesForEachKey = 400;

size_t bytes_held_by(const Table& table) {
  size_t bytes = sizeof(Table) + sizeof(DescribedTable) + sizeof(View);
  for (const Heading& column : table.columns)
    bytes += sizeof(Heading) + sizeof(Column) + 2 * (column.header.size() + column.path.size());
  for (const Row& row : table.rows) bytes += sizeof(Row) + row.path.size() + row.cells.size() * sizeof(Cell);
  return bytes;
}

class TableFinder {
 public:
  explicit TableFinder(Profile& profile) : profile_(profile) {}

  void visit(const Value& value, const std::string& path, const std::vector<Total>& totals) {
    if (!is_container(value.kind) || value.items.empty() || holds_settings(value.key) || value.key == kOtherFields)
      return;
    if (is_data_table(value)) {
      add(read_data_table(value, path), {});
      visit(member(value, "p"), path + "/p", {});
    } else if (value.kind == Kind::array && value.items[0].kind == Kind::number) {
      add_list(value, path);
    } else if (holds_records(value)) {
      add_records(value, path, totals);
    } else {
      const auto own_totals = value.kind == Kind::object ? add_members(value, path) : std::nullopt;
      for (size_t i = 0; i < value.items.size(); ++i) {
        const Value& item = value.items[i];
        if (is_container(item.kind))
          visit(item, child_path(path, step_to(value, i)), own_totals ? *own_totals : totals);
      }
    }
  }

 private:
  static bool holds_records(const Value& value) {
    const Value& first = value.items[0];
    return (value.kind == Kind::array && first.kind == Kind::object && !is_data_table(first) &&
            share_their_keys(records_in(value, ""))) ||
           is_map_of_records(value);
  }

  void count_bytes(size_t bytes, std::uint32_t line) {
    found_bytes_ += bytes;
    if (found_bytes_ <= kMostFoundBytes) return;
    throw Stop(Rule::input_limit, {"", line},
               fmt::format("The tables and measurements in this JSON would take more than {} bytes of memory, which is "
                           "the limit.",
                           kMostFoundBytes));
  }

  void add_figure(DescribedFigure figure) {
    if (holds_settings(split(figure.label, '.').front())) set_quantity(figure, Quantity::none);
    if (figure.varies && !role_of_key(profile_.roles, figure.label).is_masked()) {
      vary_keys(profile_, kVarying, {figure.label});
      count_bytes(kBytesForEachKey + figure.label.size(), figure.place.line);
    }
    if (figure.quantity == Quantity::none) return;
    count_bytes(sizeof(figure) + figure.label.size() + figure.place.path.size(), figure.place.line);
    profile_.roles.figures.push_back(std::move(figure));
  }

  // Returns the times among an object's scalars, which are the totals of the tables inside it. One without scalars
  // gives nothing, and leaves them the totals of the object around it.
  std::optional<std::vector<Total>> add_members(const Value& object, const std::string& path) {
    if (std::ranges::all_of(object.items, is_container, &Value::kind)) return std::nullopt;
    const std::vector<DescribedFigure>& figures = profile_.roles.figures;
    const size_t first = figures.size();
    for (const Value& item : object.items) {
      if (is_container(item.kind)) continue;
      add_figure(guess_figure({item.key.str(), make_cell(item.text), {child_path(path, item.key), item.line}}));
    }
    guess_figure_groups(profile_, first);
    std::vector<Total> totals;
    for (const DescribedFigure& figure : std::span(figures).subspan(first)) {
      if (const auto total = figure.quantity == Quantity::time ? total_of(figure) : std::nullopt)
        totals.push_back(*total);
    }
    return totals;
  }

  void add_list(const Value& list, const std::string& path) {
    std::vector<Cell> cells;
    cells.reserve(list.items.size());
    for (const Value& item : list.items) cells.push_back(make_cell(item.text));
    const Meaning meaning = meaning_of(guess_cells(list.key.str(), cells));
    if (meaning.quantity == Quantity::none && !meaning.varies) return;
    for (size_t i = 0; i < cells.size(); ++i)
      add_figure(
          {{list.key.str(), std::move(cells[i]), {child_path(path, std::to_string(i)), list.items[i].line}}, meaning});
  }

  void add_records(const Value& container, const std::string& path, const std::vector<Total>& totals) {
    const std::vector<JsonRecord> records = records_in(container, path);
    Table table = table_of_records(records);
    if (container.kind == Kind::object && !find_column(table, "name")) {
      table.columns.push_back({"name"});
      for (size_t i = 0; i < records.size(); ++i) table.rows[i].cells.push_back({records[i].value->key});
    }
    add(std::move(table), totals);
    for (const JsonRecord& record : records) visit_lists(*record.value, record.path.str());
  }

  // A record's own table has its nested objects, but not its lists.
  void visit_lists(const Value& record, const std::string& path) {
    for (const Value& item : record.items) {
      if (item.kind == Kind::array) visit(item, child_path(path, item.key), {});
      if (item.kind == Kind::object && !holds_settings(item.key)) visit_lists(item, child_path(path, item.key));
    }
  }

  void add(Table found, const std::vector<Total>& totals) {
    if (found.columns.empty()) return;
    check_held_tables(profile_.roles.tables.size() + 1, found.line);
    count_bytes(bytes_held_by(found), found.line);
    const size_t index = add_table(profile_, std::move(found));
    DescribedTable& table = profile_.roles.tables[index];
    guess_quantities(table);
    for (Column& column : table.columns) {
      if (holds_settings(split(column.header, '.').front())) set_quantity(column, Quantity::none);
      if (column.varies) vary_keys(profile_, kVarying, {key_of(column)});
    }
    guess_views(profile_, index, totals);
  }
  Profile& profile_;
  size_t found_bytes_ = 0;
};

}  // namespace

// A bare "max" is as likely to be an operator's argument.
void guess_varying_keys(Profile& profile) {
  const ArgumentStore& arguments = profile.trace->arguments;
  static const Pattern bare("(?i)min|max|mean|avg|sum|total|self|start|end|begin|stop|rank|samples|iterations");
  for (std::uint32_t form = 0; form < arguments.forms(); ++form) {
    for (const std::string& key : arguments.keys_of(form)) {
      if (guess_header(key).varies && !bare.matches_all_of(key)) vary_keys(profile, kVarying, {key});
    }
  }
}

void guess_json_tables(Profile& profile) { TableFinder(profile).visit(*profile.document->tree, "", {}); }

}  // namespace tracegold
