#include "golden/stored/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "base/text/strings.hpp"
#include "golden/shape/python_frames.hpp"
#include "golden/shape/shaping.hpp"
#include "golden/shape/stack_shape.hpp"

namespace tracegold {
namespace {

// One line of a shape, with its fields as they are written.
struct ShapeLine {
  std::string name;
  Shape::Details details;
  bool is_root = false;
};

// Changes a line, and returns whether it stays.
using LineEdit = std::function<bool(ShapeLine&)>;

bool has_detail(const Shape::Details& details, std::string_view key) {
  return std::ranges::count(details, key, &Shape::Details::value_type::first) > 0;
}

// Where lines stand in the order of their text, an edit may change that order.
Shape::Runs edited_runs(const Shape& from, const Shape::Runs& runs, bool are_roots, bool sorted, const LineEdit& edit,
                        Shape& to) {
  Shape::Runs edited;
  for (const Shape::Run& run : runs) {
    const std::string& head = from.head(run.node).text;
    ShapeLine line{std::string(name_in(head)), details_in(head), are_roots};
    sorted = sorted || has_detail(line.details, "(calls)") || line.name.starts_with(are_roots ? "track" : "track ");
    if (!edit(line)) continue;
    std::string text = line.name;
    for (const auto& [key, value] : line.details) text.append("  ").append(key).append("=").append(value);
    const Shape::Node& node = from.node(run.node);
    const Shape::Runs children = edited_runs(
        from, node.children, false, are_roots && !line.name.starts_with("track") && line.name != "json", edit, to);
    to.append(edited, to.add_node(to.add_written_head(std::move(text)), children, node.line), run.count);
  }
  if (sorted) to.sort(edited);
  return edited;
}

Shape edited_shape(const Shape& shape, const LineEdit& edit) {
  Shape edited;
  edited.roots = edited_runs(shape, shape.roots, true, false, edit, edited);
  return edited;
}

Shape respelled(const Shape& shape, const std::function<void(std::string&)>& respell) {
  return edited_shape(shape, [&](ShapeLine& line) {
    respell(line.name);
    for (auto& [key, value] : line.details) {
      respell(key);
      respell(value);
    }
    return true;
  });
}

const Shape::Runs& lines_under(const Shape& shape, std::string_view root) {
  static const Shape::Runs none;
  const auto found = std::ranges::find(
      shape.roots, root, [&](const Shape::Run& run) -> std::string_view { return shape.head(run.node).text; });
  return found == shape.roots.end() ? none : shape.node(found->node).children;
}

// Today an id that every event of a category has stands once. Format 1 had it on each line.
Shape with_ids_on_each_line(const Shape& shape) {
  std::map<std::string, Shape::Details> usual;
  for (const Shape::Run& run : lines_under(shape, "ids on every event")) {
    const std::string& head = shape.head(run.node).text;
    usual[std::string(name_in(head))] = details_in(head);
  }
  return edited_shape(shape, [&](ShapeLine& line) {
    for (const auto& [category, ids] : usual) {
      if (!line.name.ends_with(category)) continue;
      for (const auto& id : ids) {
        if (!has_detail(line.details, id.first)) line.details.push_back(id);
        std::erase(line.details, std::pair(id.first, std::string("(absent)")));
      }
    }
    return true;
  });
}

// Today a flow has the span at each end. Format 1 counted its starts and its ends.
void count_ends_of_flows(Shape& shape) {
  Shape::Runs counts;
  for (const Shape::Run& flow : Shape::Runs(lines_under(shape, "flows"))) {
    const std::string name = shape.head(flow.node).text;
    if (name == "(stated by spans)") continue;
    for (const Shape::Run& join : Shape::Runs(shape.node(flow.node).children)) {
      const std::string ends = shape.head(join.node).text;
      if (!ends.starts_with("(nothing) "))
        counts.push_back({shape.add_node(shape.add_written_head(name + "  phase=s")), join.count});
      if (!ends.ends_with(" (nothing)"))
        counts.push_back({shape.add_node(shape.add_written_head(name + "  phase=f")), join.count});
    }
  }
  std::erase_if(shape.roots, [&](const Shape::Run& run) { return shape.head(run.node).text == "flows"; });
  if (!counts.empty()) shape.roots.push_back({shape.add_node(shape.add_head("flows"), counts), 1});
}

bool is_listed(const std::vector<std::string_view>& list, std::string_view text) {
  return std::ranges::count(list, text) > 0;
}

Shape::Runs without_frames(const Shape& from, const Shape::Runs& runs, Shape& to) {
  static const Pattern of_runner(std::string(kRunnersFrames) + R"( \[python_function\])");
  static const Pattern of_import(std::string(kImportsFrames) + R"( \[python_function\])");
  Shape::Runs kept;
  for (const Shape::Run& run : runs) {
    const std::string& head = from.head(run.node).text;
    if (of_import.matches_all_of(name_in(head))) continue;
    const Shape::Runs children = without_frames(from, from.node(run.node).children, to);
    if (!of_runner.matches_all_of(name_in(head))) {
      to.append(kept, to.add_node(to.add_written_head(head), children, from.node(run.node).line), run.count);
      continue;
    }
    constexpr std::uint32_t kMostRepeats = 10'000;
    for (std::uint32_t i = 0; i < std::min(run.count, kMostRepeats); ++i) {
      for (const Shape::Run& child : children) to.append(kept, child.node, child.count);
    }
  }
  return kept;
}

// Before format 4 a shape had no keys beside the events, but had what depends on how Python was started.
void respell_launchers(Form& golden, Form& actual) {
  std::erase_if(actual.shape->roots,
                [&](const Shape::Run& run) { return actual.shape->head(run.node).text == "keys"; });
  const auto has_head = [](const Shape& shape, std::string_view part) {
    return std::ranges::any_of(shape.heads(), [&](const Shape::Head& head) { return contains(head.text, part); });
  };
  if (has_head(*golden.shape, "[python_function]")) {
    Shape plain;
    plain.roots = without_frames(*golden.shape, golden.shape->roots, plain);
    golden.shape = std::move(plain);
  }
  if (!has_head(*actual.shape, fmt::format("process {}", kAnyProgram))) return;
  std::set<std::string> programs{"pytest"};
  for (const Shape::Run& run : lines_under(*golden.shape, "processes")) {
    if (const std::string& head = golden.shape->head(run.node).text; head.starts_with("process "))
      programs.insert(head.substr(head.find(' ') + 1));
  }
  static const Pattern of_thread(R"(^track thread N \((python.*)\)$)");
  for (const Shape::Head& head : golden.shape->heads()) {
    if (const auto name = of_thread.groups(head.text); name && lines_under(*golden.shape, "processes").empty())
      programs.emplace(name->front());
  }
  golden.shape = edited_shape(*golden.shape, [&](ShapeLine& line) {
    if (!line.name.starts_with("track ") && !line.name.starts_with("process ")) return true;
    for (const std::string& program : programs) {
      line.name = replace_all(line.name, "(" + program + ")", fmt::format("({})", kAnyProgram));
      const size_t at = line.name.find(' ') + 1;
      for (const std::string& spelled : {program, replace_all(program, "N", "3")}) {
        if ((line.name + " ").compare(at, spelled.size() + 1, spelled + " ") == 0)
          line.name.replace(at, spelled.size(), kAnyProgram);
      }
    }
    return true;
  });
  actual.shape = edited_shape(*actual.shape, [](ShapeLine&) { return true; });  // in the same order
}

// Today an id counts on from the one before it, under scripted clocks.
void add_up_ids(Value& value, std::map<std::string, std::int64_t>& latest) {
  for (Value& item : value.items) add_up_ids(item, latest);
  const std::string_view text = std::string_view(value.text).substr(value.text.starts_with("+") ? 1 : 0);
  std::int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc{} || end != text.data() + text.size() || value.key == "ts" || value.key == "tts" ||
      std::abs(number) > UINT32_MAX)
    return;
  if (value.kind == Kind::number) latest[value.key.str()] = number;
  const auto before = latest.find(value.key.str());
  if (value.kind == Kind::string && before != latest.end() && (value.text.starts_with("+") || number < 0))
    value = {Kind::number, std::to_string(before->second += number), std::move(value.key), value.line};
}

void respell_first_shapes(const Translation& translation, Form& golden, Form& actual, const Leeway& leeway) {
  static const Pattern unmeasured(R"((?i)\(blank\)|n/?a|null|none|-+)");
  golden.shape = respelled(*golden.shape, [&](std::string& text) {
    if (!leeway.line_numbers) remove_line_numbers(text);
    remove_object_identities(text);
  });
  count_ends_of_flows(*actual.shape);
  actual.shape = with_ids_on_each_line(*actual.shape);

  // Releases differ in which keys they know to vary. A number that either side has as a star is one on both.
  std::set<std::string> held;
  std::set<std::string> starred;
  for (const Shape* shape : {&*golden.shape, &*actual.shape}) {
    for (const Shape::Head& head : shape->heads()) {
      for (const auto& [key, value] : details_in(head.text)) {
        if (shape == &*golden.shape) held.insert(key);
        if (value == kVaries) starred.insert(key);
      }
    }
  }
  const auto is_silent_column = [&](std::string_view column) {
    return actual.binary && is_listed(translation.silent_columns, trim(column));
  };
  const LineEdit to_common_ground = [&](ShapeLine& line) {
    std::erase_if(line.details, [&](const auto& detail) {
      const auto& [key, value] = detail;
      return !held.contains(key) && (key == "blank" || unmeasured.matches_all_of(value) || is_silent_column(key));
    });
    for (auto& [key, value] : line.details) {
      if (starred.contains(key) && parse_decimal(value)) value = kVaries;
      if (key != "columns" || !actual.binary) continue;
      std::vector<std::string> columns;
      for (const std::string_view column : split(value, '|')) {
        if (!is_silent_column(column)) columns.emplace_back(trim(column));
      }
      value = join(columns, " | ");
    }
    std::ranges::sort(line.details);
    const bool is_text = line.name.starts_with("> ");
    return !line.is_root ||
           !is_listed(is_text ? translation.silent_lines : translation.silent_roots, line.name.substr(is_text ? 2 : 0));
  };
  for (Form* form : {&golden, &actual}) form->shape = edited_shape(*form->shape, to_common_ground);
}

// Format 3 worked out the number of samples where a file lists them. The same shares are the same profile.
bool is_same_but_for_samples(const Shape& golden, const Shape& actual) {
  const auto without_samples = [](const Shape& shape) {
    return write_shape(edited_shape(shape, [](ShapeLine& line) {
      std::erase_if(line.details, [](const auto& detail) {
        return is_listed({"samples", "self", "light"}, detail.first);
      });
      return true;
    }));
  };
  return has_shares(actual) && without_samples(golden) == without_samples(actual);
}

// Under its process, a device's track has that process's name too. Fewer threads are taken for devices today.
Shape with_bare_tracks_in_processes(const Shape& shape) {
  constexpr std::string_view kProcess = "process ";
  std::string prefix;
  return edited_shape(shape, [&](ShapeLine& line) {
    if (line.is_root) prefix.clear();
    if (!line.is_root && line.name.starts_with(kProcess))
      prefix = fmt::format("track {} ", line.name.substr(kProcess.size()));
    if (!prefix.empty() && line.name.starts_with(prefix)) line.name.replace(0, prefix.size(), "track ");
    return true;
  });
}

// More headers and keys are known for measurements today, whose values a shape has as stars or leaves out.
void respell_third_shapes(const Translation& /*translation*/, Form& golden, Form& actual, const Leeway& /*leeway*/) {
  if (is_same_but_for_samples(golden.shape.value(), actual.shape.value())) golden.shape = actual.shape;
  if (!lines_under(*golden.shape, "processes").empty()) {
    for (Form* form : {&golden, &actual}) form->shape = with_bare_tracks_in_processes(*form->shape);
  }
  const auto is_star = [](std::string_view value) { return value == kVaries || value == json_string(kVaries); };
  std::map<std::string, std::string> starred;
  std::set<std::string> left_out;
  std::set<std::string, std::less<>> lines;
  for (const Shape::Head& head : actual.shape.value().heads()) {
    lines.emplace(name_in(head.text));
    for (const auto& [key, value] : details_in(head.text)) {
      if (is_star(value)) starred.emplace(key, value);
      if (key != "columns") continue;
      for (const std::string_view column : split(value, '|')) left_out.emplace(trim(column));
    }
  }
  for (const Shape::Head& head : actual.shape->heads()) {
    for (const auto& detail : details_in(head.text)) left_out.erase(detail.first);
  }
  for (const Shape::Head& head : golden.shape.value().heads()) {
    for (const auto& [key, value] : details_in(head.text)) {
      if (is_star(value)) starred.erase(key);
    }
  }
  bool changed = false;
  Shape respelled = edited_shape(*golden.shape, [&](ShapeLine& line) {
    const ShapeLine before = line;
    std::erase_if(line.details,
                  [&](const auto& detail) { return left_out.contains(detail.first) && parse_amount(detail.second); });
    for (auto& [key, value] : line.details) {
      if (starred.contains(key)) value = starred.at(key);
    }
    if (const auto parts = split_label(line.name); parts && parse_amount(parts->value) && !lines.contains(line.name)) {
      if (std::string text = fmt::format("{}: {}", parts->label, kVaries); lines.contains(text))
        line.name = std::move(text);
    }
    changed = changed || line.details != before.details || line.name != before.name;
    return true;
  });
  if (!changed) return;
  golden.shape = std::move(respelled);
  actual.shape = edited_shape(*actual.shape, [](ShapeLine&) { return true; });  // in the same order
}

std::multiset<std::string> words_in(const Text& text) {
  static const Pattern separators("[,;|]");
  std::multiset<std::string> found;
  const auto add = [&](std::string words) {
    separators.replace(words, " ");
    for (const std::string_view word : split_words(words)) found.emplace(word);
  };
  for (const TextLine& line : text.lines) add(line.text);
  for (const Table& table : text.tables) {
    for (const Heading& column : table.columns) add(column.header);
    for (const Row& row : table.rows) {
      for (const Cell& cell : row.cells) add(cell.text.str());
    }
  }
  return found;
}

// Earlier formats took some lines for rows, such as a call graph under one. The same words are then the same output.
bool is_same_but_for_rows(const Text& golden, const Text& actual) {
  const auto rows = [](const Text& text) {
    return std::transform_reduce(text.tables.begin(), text.tables.end(), size_t{0}, std::plus{},
                                 [](const Table& table) { return table.rows.size(); });
  };
  return rows(golden) != rows(actual) && words_in(golden) == words_in(actual);
}

void leave_out_silent_fields(const Translation& translation, Value& value, Path& path) {
  static const Pattern bytes(R"(<(?:\d+ )?bytes.*>)");
  if (value.kind == Kind::string && bytes.matches_all_of(value.text)) value.text = translation.any_bytes;
  std::vector<Value> kept;
  for (size_t i = 0; i < value.items.size(); ++i) {
    Value& item = value.items[i];
    const std::string_view column = value.key == "cols" ? member(item, "id").text.view() : item.key.view();
    path.push_back(step_to(value, i));
    if (!((value.key == "cols" || value.key == "c") && is_listed(translation.silent_columns, column)) &&
        std::ranges::none_of(translation.silent_fields, [&](const Selector& field) { return field.matches(path); })) {
      leave_out_silent_fields(translation, item, path);
      kept.push_back(std::move(item));
    }
    path.pop_back();
  }
  value.items = std::move(kept);
}

}  // namespace

const Translation& translation_from(unsigned format) {
  static const Translation first{
      .respell_shapes = respell_first_shapes,
      .silent_roots = {"ids", "ids on every event", "processes", "no duration", "kept keys", "other events"},
      .silent_lines = {"..."},
      .silent_columns = {"measured_flop_rate", "Measured FLOP rate", "model_flop_rate", "Model FLOP rate",
                         "measured_memory_bw", "Measured memory bandwidth", "operational_intensity", "FLOPs per byte",
                         "bound_by", "Bound by", "eager", "Eager", "gpu_tensorcore_utilization",
                         "TensorCore utilization"},
      .silent_fields = {Selector("other fields"), Selector("/planes"), Selector("/errors"), Selector("/warnings"),
                        Selector("/hostnames"), Selector("/traceEvents/*/occurrences"),
                        Selector("/traceEvents/*/metadata_key")},
      .any_bytes = "<bytes>"};
  static const Translation third{.known_formats = {"folded", "callgrind", "speedscope", "heapprofile",
                                                   "older-cpuprofile", "jaeger", "otlp", "json-lines"},
                                 .respell_shapes = respell_third_shapes};
  return format == 1 ? first : third;
}

bool translate(const Translation& translation, Form& golden, Form& actual, const Leeway& leeway) {
  if (golden.shape && actual.shape) {
    respell_launchers(golden, actual);
    if (translation.respell_shapes != nullptr) translation.respell_shapes(translation, golden, actual, leeway);
    return translation.respell_shapes != nullptr;
  }
  if (leeway.tick && actual.exact.events_path && !actual.binary) {
    actual.exact = {.tree = tree_with_records(actual.exact)};
    std::map<std::string, std::int64_t> latest;
    add_up_ids(*actual.exact.tree, latest);
    return true;
  }
  if (is_same_but_for_rows(golden.exact.text, actual.exact.text)) {
    golden.exact.text = actual.exact.text;
    return true;
  }
  const size_t erased = std::erase_if(
      actual.exact.text.lines, [&](const TextLine& line) { return is_listed(translation.silent_lines, line.text); });
  if (!actual.binary || !actual.exact.tree || translation.silent_fields.empty()) return erased > 0;
  actual.exact = {.tree = tree_with_records(actual.exact)};
  Path path;
  leave_out_silent_fields(translation, *actual.exact.tree, path);
  return true;
}

void mark_as_without_self(Shape& shares) {
  const Shape::Node top = shares.node(shares.roots.back().node);
  const std::string head = fmt::format("{}  {}=unknown", shares.heads()[top.head].text, kWithoutSelf);
  shares.roots.back().node = shares.add_node(shares.add_written_head(head), top.children, top.line);
}

Shape with_rewrites(Shape shape, const std::vector<Rewrite>& rewrites) {
  const auto changes = [&](const Shape::Head& head) {
    return may_rewrite(rewrites, head.text) && rewritten(rewrites, head.text) != head.text;
  };
  if (std::ranges::none_of(shape.heads(), changes)) return shape;
  return respelled(shape, [&](std::string& text) { text = rewritten(rewrites, text); });
}

}  // namespace tracegold
