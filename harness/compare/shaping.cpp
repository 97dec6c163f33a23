#include "compare/shaping.hpp"

#include <algorithm>
#include <set>

#include "compare/python_frames.hpp"
#include "model/data_table.hpp"
#include "model/names.hpp"
#include "text/strings.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kVaries = "*";

const std::vector<Rewrite>& general_rewrites() {
  static const std::vector<Rewrite> rewrites{
      {Pattern(R"(\b0x([0-9a-fA-F]{6,})\b)"), "*"},
      {Pattern(R"((/[^\s"'(:]*/(?:site|dist)-packages)/)"), "<packages>"},
      {Pattern(R"((/[^\s"'(:]*/python\d\.\d+t?)/)"), "<python>"},
  };
  return rewrites;
}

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
    const bool masked = shaper.varies({described.header}) || (!described.id.empty() && shaper.varies({described.id}));
    if (!masked && !described.varies) stable.push_back(column);
    if (shaper.profile.document->version == GoldenVersion::one || shaper.masker.hides(Path{described.header})) continue;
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
      const bool literal = table.columns[column].literal || (shaper.profile.document->version > GoldenVersion::one &&
                                                             holds_words(table.columns[column].header));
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
  if (table.read->from_json) std::ranges::sort(headers);
  Shape::Details details{{"columns", without_unit(join(headers, " | "))}};
  std::ranges::sort(blank);
  if (!blank.empty()) details.emplace_back("blank", without_unit(join(blank, " | ")));
  return shaper.shape.add_node(shaper.shape.add_head("table", details), rows);
}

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
    if (!parts || std::ranges::count(shaper.profile.roles.shape.kept_labels, parts->label) == 0)
      measured.replace(stable, kVaries);
    shaper.shape.append(shaper.shape.roots,
                        shaper.shape.add_node(shaper.shape.add_head("> " + stable, indented(line.depth))));
  }
  add_tables(roles.tables.size());
}

bool is_leaf(const Value& value) { return value.kind != Kind::object && std::ranges::all_of(value.items, is_leaf); }

// A record's scalars are its details. Records that have times are sorted, since they are often ranked by them.
Shape::NodeId shape_json(Shaper& shaper, const Value& value, const std::string& name, Path& path, bool any_order,
                         bool& has_times) {
  Shape::Details details;
  Shape::Runs children;
  bool items_have_times = false;
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Value& item = value.items[i];
    const bool listed = value.kind == Kind::array;
    path.push_back(step_to(value, i));
    const bool varies = shaper.varies(path);
    has_times = has_times || varies;
    const std::string item_name =
        listed ? "- " + shaper.stable_text(std::string(record_name(item))) : shaper.stable_text(item.key.str());
    if (shaper.leaves_out(listed ? item_name.substr(2) : item_name)) {
      // Left out.
    } else if (varies || is_leaf(item)) {
      if (listed)
        shaper.shape.append(
            children, shaper.shape.add_node(shaper.shape.add_head("-", {{"value", shaper.stable_value(item, path)}})));
      if (!listed) details.emplace_back(item_name, shaper.stable_value(item, path));
    } else {
      const bool name_varies = listed && std::ranges::any_of(fields_of(item).items, [&](const Value& field) {
                                 return field.text == record_name(item) && shaper.varies({field.key.str()});
                               });
      shaper.shape.append(children, shape_json(shaper, item, name_varies ? "-" : std::string(trim(item_name)), path,
                                               any_order, items_have_times));
    }
    path.pop_back();
  }
  has_times = has_times || (items_have_times && value.kind == Kind::object);
  if (value.kind == Kind::object || any_order || items_have_times) shaper.shape.sort(children);
  std::ranges::sort(details);
  if (!is_container(value.kind)) details.emplace_back("value", shaper.stable_value(value, path));
  return shaper.shape.add_node(shaper.shape.add_head(name, details), children);
}

}  // namespace

Shaper::Shaper(const Profile& profile, const Leeway& leeway) : profile(profile), masker(leeway) {}

std::string Shaper::masked_text(std::string text) {
  if (contains(text, "/") || contains(text, "0x")) {
    for (const Rewrite& rewrite : general_rewrites()) rewrite.pattern.replace(text, rewrite.replacement);
  }
  for (const Rewrite& rewrite : profile.roles.shape.rewrites) rewrite.pattern.replace(text, rewrite.replacement);
  text = masker.masked(text);
  return text;
}

// Masks apply before and after, so that one may be written for the output's text or for the shape's.
std::string Shaper::without_positions(std::string text) {
  if (profile.document->version < GoldenVersion::three) return text;
  const bool had_lines = !masker.leeway().line_numbers && remove_line_numbers(text);
  if (remove_object_identities(text) || had_lines) text = masker.masked(text);
  return text;
}

std::string Shaper::stable_text(std::string text) { return without_positions(masked_text(std::move(text))); }

StableName Shaper::stable_name(std::string name) {
  std::string full = masked_text(std::move(name));
  return {without_positions(full), std::move(full)};
}

bool Shaper::varies(const Path& path) {
  return masker.hides(path) || (!path.empty() && profile.roles.shape.varying_keys.contains(path.back()));
}

bool Shaper::is_kept(const std::string& name) const {
  return std::ranges::count(profile.roles.shape.kept_labels, name) > 0;
}

bool Shaper::leaves_out(std::string_view name) {
  const bool ignored = is_ignored(name);
  kept += ignored ? 0 : 1;
  return ignored;
}

bool Shaper::leaves_out(const StableName& name) { return is_ignored(name) || leaves_out(name.shown); }

bool Shaper::is_ignored(const StableName& name) const {
  return is_ignored(name.shown) || (name.full != name.shown && is_ignored(name.full));
}

bool Shaper::is_ignored(std::string_view name) const {
  return std::ranges::any_of(masker.leeway().ignored,
                             [&](const PatternRule& rule) { return rule.pattern.matches_all_of(name); }) ||
         std::ranges::any_of(profile.roles.shape.racy_events,
                             [&](const Pattern& pattern) { return pattern.matches_all_of(name); });
}

void Shaper::stabilise(Value& value, Path& path) {
  if (varies(path)) {
    // Unless the case masks it, a measurement that turns into text or null has changed.
    // Empty text may stand for an object that was not filled.
    const bool is_text = value.kind == Kind::string && !value.text.empty();
    const bool typed = !masker.hides(path) && (is_text || value.kind == Kind::null);
    value = {typed ? value.kind : Kind::number, std::string(kVaries), std::move(value.key)};
    return;
  }
  if (value.kind == Kind::string) value.text = stable_text(value.text.str());
  if (const auto number = value.kind == Kind::number ? parse_decimal(value.text) : std::nullopt)
    value.text = canonical_spelling(*number);
  for (size_t i = 0; i < value.items.size(); ++i) {
    path.push_back(step_to(value, i));
    stabilise(value.items[i], path);
    path.pop_back();
  }
  if (value.kind == Kind::object) std::ranges::sort(value.items, {}, &Value::key);
}

std::string Shaper::stable_value(Value value, Path& path) {
  stabilise(value, path);
  return to_json(value);
}

Path argument_path(const Trace& trace, std::string event, std::string key) {
  Path path = pointer_steps(trace.path);
  path.insert(path.end(), {std::move(event), std::string(trace.keys.arguments), std::move(key)});
  return path;
}

Shaped shape_of(const Profile& profile, const Leeway& leeway, std::optional<Arrangement> arrangement,
                const Limits& limits, const std::string& root) {
  Shaper shaper(profile, leeway);
  shaper.root = root;
  const bool is_trace = profile.trace && !profile.roles.trace.from_rows;
  if (profile.document->calls && profile.document->version > GoldenVersion::one) {
    shape_call_graph(shaper, limits);
  } else if (is_trace) {
    shape_trace(shaper, arrangement.value_or(profile.roles.shape.arrangement), limits);
  } else if (!profile.document->tree || profile.roles.shape.tables_say_all) {
    shape_text(shaper);
  } else {
    Value tree = whole_tree(*profile.document);
    name_data_table_cells(tree);
    Path path;
    bool has_times = false;
    shaper.shape.roots = {{shape_json(shaper, tree, "json", path, arrangement == Arrangement::counts, has_times), 1}};
  }
  const bool emptied = (!leeway.ignored.empty() || !leeway.dropped.empty()) &&
                       (is_trace ? shaper.shape.roots.empty() : shaper.kept == 0);
  return {std::move(shaper.shape), shaper.masker.unused(), emptied, !root.empty() && !shaper.has_root,
          std::move(shaper.span_names)};
}

}  // namespace tracegold
