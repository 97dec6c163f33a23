#include "golden/shape/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/findings/finding.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

constexpr std::string_view kBetweenFields = "  ";
constexpr size_t kDeepestIndent = 48;

// No two blanks in a row, none at an end, and nothing that is not printable.
std::string escape_field(std::string_view text) {
  if (text.empty()) return "\\0";
  if (std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~' && c != '\\'; })) return std::string(text);
  std::string field = replace_all(replace_all(printable(replace_all(text, "\\", "\\\\")), "\n", "\\n"), "  ", " \\s");
  if (field.starts_with(' ')) field.replace(0, 1, "\\s");
  if (field.ends_with(' ')) field.replace(field.size() - 1, 1, "\\s");
  return field;
}

// In a long shape, a line that stands several times with all that is below it is written out once:
//
//   aten::t [cpu_op]  dims=[4, 4]  (=2)
//     aten::transpose [cpu_op]
//   aten::t [cpu_op]  (like 2)
//
// The numbers count for each name alone, so that one more such line changes few others.
// A line below kDeepestIndent states its level, as in "f  (level 900)", so that its indent does not outgrow the
// profile.
class ShapeWriter {
 public:
  explicit ShapeWriter(const Shape& shape) : shape_(shape) {}

  std::string write() {
    constexpr size_t kFewestLinesToFold = 200;
    folds_ = count_uses(shape_.roots) > kFewestLinesToFold;
    write_runs(shape_.roots, 0);
    return std::move(out_);
  }

 private:
  struct Use {
    size_t times = 0;
    size_t lines = 1;
    size_t number = 0;
  };

  // Returns how many lines they are when nothing is folded.
  size_t count_uses(const Shape::Runs& runs) {
    size_t lines = 0;
    for (const Shape::Run& run : runs) {
      Use& use = uses_[shape_.node(run.node).hash];
      if (use.times++ == 0) use.lines += count_uses(shape_.node(run.node).children);
      lines += use.lines;
    }
    return lines;
  }

  void write_runs(const Shape::Runs& runs, size_t depth) {
    constexpr size_t kShortestFoldedDetails = 24;
    for (const Shape::Run& run : runs) {
      const std::string& head = shape_.head(run.node).text;
      const std::string_view name = name_in(head);
      Use& use = uses_[shape_.node(run.node).hash];
      const bool is_known = use.number > 0;
      out_.append(2 * std::min(depth, kDeepestIndent), ' ').append(is_known ? name : head);
      if (!is_known && folds_ && use.times > 1 &&
          (use.lines > 1 || head.size() >= name.size() + kShortestFoldedDetails))
        use.number = ++numbers_[name];
      if (use.number > 0)
        out_ += is_known ? fmt::format("  (like {})", use.number) : fmt::format("  (={})", use.number);
      if (run.count > 1) out_ += fmt::format("  x{}", run.count);
      out_.append(depth > kDeepestIndent ? fmt::format("  (level {})\n", depth) : "\n");
      if (!is_known) write_runs(shape_.node(run.node).children, depth + 1);
    }
  }

  const Shape& shape_;
  bool folds_ = false;
  std::unordered_map<Hash, Use> uses_;
  std::unordered_map<std::string_view, size_t> numbers_;
  std::string out_;
};

// Takes a mark such as "  (like 2)" off a line, and returns the line's name with that number. Empty where it has none.
std::string take_mark(std::string_view& line, std::string_view opening) {
  const size_t at = line.ends_with(')') ? line.rfind(opening) : std::string_view::npos;
  if (at == std::string_view::npos || line.find_first_not_of("0123456789", at + opening.size()) != line.size() - 1)
    return "";
  const std::string_view number = line.substr(at + opening.size());
  line = line.substr(0, at);
  return fmt::format("{}  {}", name_in(line), number);
}

// Takes the repeat count off a line.
std::uint32_t take_count(std::string_view& line) {
  const size_t at = line.rfind("  x");
  if (at == std::string_view::npos) return 1;
  std::uint32_t count = 0;
  const auto parsed = std::from_chars(line.data() + at + 3, line.data() + line.size(), count);
  if (parsed.ptr != line.data() + line.size() || count == 0) return 1;
  line = line.substr(0, at);
  return count;
}

}  // namespace

Shape::HeadId Shape::add_head(std::string_view name, const Details& details) {
  std::string text = escape_field(name);
  for (const auto& [key, value] : details) {
    text.append(kBetweenFields)
        .append(replace_all(escape_field(key), "=", "\\e"))
        .append("=")
        .append(value.empty() ? "" : escape_field(value));
  }
  return add_written_head(std::move(text));
}

Shape::HeadId Shape::add_written_head(std::string text) {
  const Hash hash = hash_of(text);
  const auto [entry, added] = head_ids_.try_emplace(hash, heads_.size());
  if (added) {
    const Hash name_hash = hash_of(name_in(text));
    heads_.push_back({std::move(text), hash, name_hash});
  }
  return entry->second;
}

Shape::NodeId Shape::add_node(HeadId head, const Runs& children, std::uint32_t line) {
  Hash hash = heads_[head].hash;
  for (const Run& run : children) hash = combine(combine(hash, nodes_[run.node].hash), run.count);
  const auto [entry, added] = node_ids_.try_emplace(hash, nodes_.size());
  if (!added && line == 0) return entry->second;
  nodes_.push_back({hash, head, line, children});
  return static_cast<NodeId>(nodes_.size() - 1);
}

void Shape::append(Runs& runs, NodeId node, std::uint32_t count) const {
  if (!runs.empty() && nodes_[runs.back().node].hash == nodes_[node].hash) {
    runs.back().count += count;
  } else {
    runs.push_back({node, count});
  }
}

std::strong_ordering Shape::order(const Run& a, const Run& b) const {
  if (nodes_[a.node].hash == nodes_[b.node].hash) return a.count <=> b.count;
  if (const int by_text = head(a.node).text.compare(head(b.node).text); by_text != 0) return by_text <=> 0;
  const Runs& first = nodes_[a.node].children;
  const Runs& second = nodes_[b.node].children;
  return std::lexicographical_compare_three_way(first.begin(), first.end(), second.begin(), second.end(),
                                                [this](const Run& x, const Run& y) { return order(x, y); });
}

void Shape::sort(Runs& runs) const {
  std::ranges::sort(runs, [this](const Run& a, const Run& b) { return std::is_lt(order(a, b)); });
  Runs folded;
  for (const Run& run : runs) append(folded, run.node, run.count);
  runs = std::move(folded);
}

std::string_view name_in(std::string_view head) { return head.substr(0, head.find(kBetweenFields)); }

Shape::Details details_in(std::string_view head) {
  Shape::Details details;
  for (size_t at = head.find(kBetweenFields); at != std::string_view::npos; at = head.find(kBetweenFields)) {
    head.remove_prefix(at + kBetweenFields.size());
    const std::string_view field = name_in(head);
    const size_t equals = std::min(field.find('='), field.size());
    details.emplace_back(field.substr(0, equals), field.substr(std::min(equals + 1, field.size())));
  }
  return details;
}

std::string unescape_field(std::string_view field) {
  constexpr std::string_view kCodes = "nste\\";
  constexpr std::string_view kMeanings = "\n \t=\\";
  std::string text;
  for (size_t i = 0; i < field.size(); ++i) {
    const size_t code = field[i] == '\\' && i + 1 < field.size() ? kCodes.find(field[i + 1]) : std::string_view::npos;
    text += code == std::string_view::npos ? field[i] : kMeanings[code];
    if (code != std::string_view::npos) ++i;
  }
  return field == "\\0" ? "" : text;
}

std::string write_shape(const Shape& shape) { return ShapeWriter(shape).write(); }

Shape read_shape(std::string_view text, size_t deepest) {
  struct Open {
    Shape::HeadId head;
    std::uint32_t count;
    std::uint32_t line;
    Shape::Runs children;
    std::string label;  // by which later lines repeat it
    size_t height = 1;
  };
  std::unordered_map<std::string, std::pair<Shape::NodeId, size_t>> labelled;  // with their heights
  Shape shape;
  std::vector<Open> open;
  const auto close_to = [&](size_t depth) {
    while (open.size() > depth) {
      const Open closed = std::move(open.back());
      open.pop_back();
      const Shape::NodeId node = shape.add_node(closed.head, closed.children, closed.line);
      if (!closed.label.empty()) labelled[closed.label] = {node, closed.height};
      if (!open.empty()) open.back().height = std::max(open.back().height, closed.height + 1);
      shape.append(open.empty() ? shape.roots : open.back().children, node, closed.count);
    }
  };
  const GoldenHeader first = find_golden_header(text).value();

  std::uint32_t number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    std::string_view line = trim(whole);
    if (++number <= first.line || line.empty()) continue;
    refuse_conflict_marker(whole, number);
    size_t indent = whole.find_first_not_of(' ');
    if (const std::string level = indent == 2 * kDeepestIndent ? take_mark(line, "  (level ") : ""; !level.empty())
      indent = 2 * std::min<size_t>(std::strtoull(level.c_str() + level.rfind(' '), nullptr, 10), deepest + 1);
    if (indent % 2 != 0 || indent / 2 > std::min(open.size(), deepest)) {
      throw Stop(Rule::golden_unreadable, {"", number}, "This line is indented wrongly.");
    }
    close_to(indent / 2);
    const std::uint32_t count = take_count(line);
    if (const std::string like = take_mark(line, "  (like "); !like.empty()) {
      const auto found = labelled.find(like);
      if (found == labelled.end() || open.size() + found->second.second > deepest + 1)
        throw Stop(Rule::golden_unreadable, {"", number}, "This line repeats one that is not above it.");
      const Shape::Node& first = shape.node(found->second.first);
      open.push_back({first.head, count, number, first.children, "", found->second.second});
      continue;
    }
    std::string label = take_mark(line, "  (=");
    open.push_back({shape.add_written_head(std::string(line)), count, number, {}, std::move(label)});
  }
  close_to(0);
  return shape;
}

}  // namespace tracegold
