// The shape of printed tables and the lines around them: names and counts stay, and measurements go.
#include <algorithm>
#include <set>

#include "base/text/strings.hpp"
#include "golden/shape/shaping.hpp"
#include "model/table/names.hpp"

namespace tracegold {
namespace {

Shape::Details indented(std::uint32_t depth) {
  return depth == 0 ? Shape::Details{} : Shape::Details{{"(depth)", std::to_string(depth)}};
}

// The unit in a header such as "ms/call" follows the times.
std::string without_unit(std::string header) {
  static const Pattern unit_per_call(R"((\w+)/call)");
  unit_per_call.replace(header, kVaries);
  return header;
}

// A blank, "N/A" or a dash. NaN is a share of a total that a coarse timer may by chance give as zero.
bool is_unmeasured(const Cell& cell, const Column& column) {
  static const Pattern number(R"((?i)\d|nan|inf)");
  static const Pattern placeholder("(?i)|n/?a|null|none|-+");
  if (cell.is_number) return false;
  return column.quantity == Quantity::none ? placeholder.matches_all_of(cell.text) : !number.found_in(cell.text);
}

Shape::NodeId shape_table(Shaper& shaper, size_t index) {
  const DescribedTable& table = shaper.profile.roles.tables[index];
  const size_t naming = naming_column(shaper.profile, index);
  std::vector<std::string> headers;
  std::vector<size_t> stable;
  std::vector<size_t> measured;
  std::vector<std::string> blank;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    headers.push_back(shaper.stable_text(table.columns[column].header));
    const Column& described = table.columns[column];
    if (shaper.is_ignored_key(described.header)) continue;
    const bool masked = shaper.varies({described.header}) || (!described.id.empty() && shaper.varies({described.id}));
    if (!masked && !described.varies) stable.push_back(column);
    if (shaper.masker.hides(Path{described.header})) continue;
    if (!table.rows.empty() &&
        std::ranges::all_of(table.rows, [&](const Row& row) { return row.cells[column].text.empty(); })) {
      blank.push_back(headers[column]);
    } else if (described.varies) {
      measured.push_back(column);
    }
  }
  const bool named = std::erase(stable, naming) > 0;
  if (table.read->from_json) {  // where the order of keys means nothing
    for (auto* columns : {&stable, &measured})
      std::ranges::sort(*columns, {}, [&](size_t column) { return headers[column]; });
  }
  Shape::Runs rows;
  for (const Row& row : table.rows) {
    const StableName name = named ? shaper.stable_name(row.cells[naming].text.str())
                                  : StableName{std::string(kVaries), std::string(kVaries)};
    if (shaper.leaves_out(name)) continue;
    Shape::Details details = indented(row.depth);
    for (const size_t column : stable) {
      const Cell& cell = row.cells[column];
      if (shaper.varies_in(std::string(trim(row.cells[naming].text)), table.columns[column].header)) {
        details.emplace_back(headers[column], kVaries);
        continue;
      }
      const bool literal = table.columns[column].literal || holds_words(table.columns[column].header);
      const auto amount = cell.is_number && !literal ? parse_amount(cell.text) : std::nullopt;
      if (!cell.text.empty())
        details.emplace_back(headers[column], amount ? to_string(amount->number).append(symbol(amount->unit))
                                                     : shaper.stable_text(cell.text.str()));
    }
    for (const size_t column : measured) {
      const Cell& cell = row.cells[column];
      if (is_unmeasured(cell, table.columns[column]))
        details.emplace_back(without_unit(headers[column]), cell.text.empty() ? "(blank)" : cell.text);
    }
    rows.push_back({shaper.shape.add_node(shaper.shape.add_head(name.shown, details)), 1});
  }
  shaper.shape.sort(rows);
  std::erase_if(headers, [&](const std::string& header) { return shaper.is_ignored_key(header); });
  if (table.read->from_json) std::ranges::sort(headers);
  Shape::Details details{{"columns", without_unit(join(headers, " | "))}};
  std::ranges::sort(blank);
  if (!blank.empty()) details.emplace_back("blank", without_unit(join(blank, " | ")));
  return shaper.shape.add_node(shaper.shape.add_head("table", details), rows);
}

}  // namespace

void shape_text(Shaper& shaper) {
  static const Pattern measured(
      R"(\d{4}-\d\d-\d\d[ T][\d:.,]+\d|-?\b\d[\d,]*(?:\.\d+(?:e[+-]?\d+)?(?: ?(?:[nuµm]?s\b|%))?| ?(?:[nuµm]?s\b|%)))");
  const Roles& roles = shaper.profile.roles;
  std::vector<TextLine> lines = shaper.profile.document->text.lines;
  if (roles.shape.tidy != nullptr) roles.shape.tidy(lines);
  std::set<std::uint32_t> varying_figures;
  for (const DescribedFigure& figure : roles.figures) {
    if (figure.varies) varying_figures.insert(figure.place.line);
  }
  size_t tables = 0;
  const auto add_tables = [&](size_t until) {
    for (; tables < until; ++tables) {
      if (!roles.tables[tables].columns.empty()) shaper.shape.append(shaper.shape.roots, shape_table(shaper, tables));
    }
  };
  for (const TextLine& line : lines) {
    add_tables(line.tables_above);
    const auto matches = [&](const Pattern& pattern) { return pattern.matches_all_of(line.text); };
    if (std::ranges::any_of(shaper.profile.roles.shape.varying_lines, matches) || shaper.leaves_out(line.text))
      continue;
    std::string stable = line.text;
    const auto parts = split_label(line.text);
    if (parts && (shaper.varies({std::string(parts->label)}) || varying_figures.contains(line.line))) {
      stable = std::string(parts->label).append(": ").append(kVaries);
    }
    stable = shaper.stable_text(std::move(stable));
    if (!parts || !shaper.is_kept(std::string(parts->label))) measured.replace(stable, kVaries);
    shaper.shape.append(shaper.shape.roots,
                        shaper.shape.add_node(shaper.shape.add_head("> " + stable, indented(line.depth))));
  }
  add_tables(roles.tables.size());
}

}  // namespace tracegold
