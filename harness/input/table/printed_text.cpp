#include "input/table/printed_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/io/held_size.hpp"

namespace tracegold {
namespace {

using Layouts = std::vector<RowLayout>;

bool only_draws(std::string_view line) {
  return line.find_first_not_of("-=_+|:.#~ \t") == std::string_view::npos &&
         std::ranges::count_if(line, [](char c) { return c == '-' || c == '=' || c == '_' || c == '.'; }) >= 3;
}

// Dots that say that something was left out or is going on. Those that underline columns are longer, and several.
bool is_ellipsis(std::string_view line) {
  static const Pattern dots(R"(\s*\.+\s*|[\s|]*(?:\.\.\.?[\s|]+)*\.\.\.?[\s|]*)");
  return dots.matches_all_of(line);
}

std::vector<Line> non_blank_lines(std::string_view bytes) {
  std::vector<Line> lines;
  std::uint32_t number = 0;
  for (const std::string_view text : split(bytes, '\n')) {
    ++number;
    if (trim(text).empty()) continue;
    const bool is_rule = only_draws(text) && !is_ellipsis(text);
    lines.push_back({text, number, !lines.empty() && lines.back().number + 1 < number, is_rule});
  }
  // In a file with a blank line after every line, they say nothing about where a table ends.
  const auto spaced = static_cast<size_t>(std::ranges::count_if(lines, &Line::after_blank));
  if (lines.size() > 2 && spaced + 1 == lines.size()) {
    for (Line& line : lines) line.after_blank = false;
  }
  return lines;
}

std::optional<Scanned> scan_table(Lines lines, const Layouts& layouts) {
  for (const RowLayout& layout : layouts) {
    if (auto found = scan_layout(lines, layout)) return found;
  }
  if (auto found = scan_pipe_table(lines)) return found;
  return scan_aligned_table(lines);
}

// Whether the rows have numbers, and no text where the other has one.
bool are_alike(const Row& first, const Row& second) {
  const auto is_number = [](const Cell& cell) { return looks_numeric(cell.text); };
  const auto agree = [&](const Cell& a, const Cell& b) {
    return a.text.empty() || b.text.empty() || is_number(a) == is_number(b);
  };
  return std::ranges::any_of(second.cells, is_number) && std::ranges::equal(first.cells, second.cells, agree);
}

class PrintedText {
 public:
  PrintedText(std::string_view bytes, const Layouts& layouts)
      : lines_(non_blank_lines(bytes)),
        layouts_(layouts),

        last_line_ends_(bytes.ends_with('\n')) {}

  Text read(Findings& faults) {
    while (at_ < lines_.size()) {
      if (lines_[at_].is_rule) {
        ++at_;  // its length follows the column widths, which do not count
      } else if (auto found = scan_table(Lines(lines_).subspan(at_), layouts_)) {
        take_table(std::move(*found));
      } else {
        take_line();
      }
    }
    misfits_.report(faults, Rule::table_syntax, Severity::warning,
                    fmt::format("No rule could check {} with another number of cells than the header.",
                                counted(misfits_.count(), "row")),
                    "Look for a bar inside a name.");
    if (is_cut_short())
      faults.push_back(
          error(Rule::table_syntax, {"", lines_.back().number}, "The file ends inside a row: it is cut short."));
    return std::move(text_);
  }

 private:
  void take_line() {
    text_.lines.push_back({std::string(lines_[at_].text), lines_[at_].number, text_.tables.size()});
    ++at_;
  }

  void take_table(Scanned found) {
    check_held_tables(text_.tables.size() + 1, found.table.line);
    heading_ = {lines_[at_]};
    if (found.lines > 2 && lines_[at_ + 1].is_rule) heading_.push_back(lines_[at_ + 1]);
    const bool has_header = found.table.rows.empty() || found.table.rows[0].line > found.table.line;
    at_ += found.lines;
    text_.tables.push_back(std::move(found.table));
    for (const Line& line : found.remarks)
      text_.lines.push_back({std::string(line.text), line.number, text_.tables.size()});
    while (has_header && !text_.tables.back().rows.empty() && resume()) {
    }
  }

  // Whether a line stands hard under the one before it, and starts no table of its own.
  [[nodiscard]] bool may_be_stray(size_t index) const {
    if (index >= lines_.size() || lines_[index].after_blank || lines_[index].is_rule) return false;
    const std::string_view line = trim(lines_[index].text);
    const bool has_columns = contains(line, "  ") || contains(line, "|");
    return !has_columns || std::ranges::any_of(split(replace_all(line, "|", " "), ' '), looks_numeric);
  }

  [[nodiscard]] bool is_misfit(size_t index) const {
    return may_be_stray(index) && contains(heading_[0].text, "|") && contains(lines_[index].text, "|");
  }

  // Only a table that has a bar at the end of each row can show it.
  [[nodiscard]] bool is_cut_short() const {
    if (last_line_ends_ || heading_.empty() || !trim(heading_[0].text).ends_with('|')) return false;
    return trim(lines_.back().text).starts_with('|') && !trim(lines_.back().text).ends_with('|');
  }

  void take_stray() {
    const Line& line = lines_[at_];
    const bool is_stump = at_ + 1 == lines_.size() && is_cut_short();
    if (is_misfit(at_) && !is_stump) {
      misfits_.add([&] { return Example{{"", line.number}, in_quotes(trim(line.text))}; });
    }
    take_line();
  }

  // The rows from that line on, under the last table's header.
  std::optional<Scanned> scan_from(size_t first_row) {
    // A scanner wants the header next to its rows, so it stands in for the lines before them meanwhile.
    const auto start = lines_.begin() + static_cast<std::ptrdiff_t>(first_row - heading_.size());
    std::swap_ranges(heading_.begin(), heading_.end(), start);
    std::optional<Scanned> found = scan_table({start, lines_.end()}, layouts_);
    std::swap_ranges(heading_.begin(), heading_.end(), start);
    if (!found || found->table.rows.empty() || !are_alike(text_.tables.back().rows.back(), found->table.rows[0]))
      return std::nullopt;
    found->table.columns = text_.tables.back().columns;  // with the units of a second header line
    found->lines -= heading_.size();
    return found;
  }

  // Takes what interrupts the last table, and its rows after that. Returns whether there were any.
  bool resume() {
    constexpr size_t kMostStrays = 3;  // Python prints a warning in two lines
    for (size_t next = at_ + 1; next <= at_ + kMostStrays && may_be_stray(next - 1) && may_be_stray(next); ++next) {
      std::optional<Scanned> found = scan_from(next);
      if (!found) continue;
      while (at_ < next) take_stray();
      at_ += found->lines;
      text_.tables.push_back(std::move(found->table));
      return true;
    }
    while (is_misfit(at_)) take_stray();
    return false;
  }

  std::vector<Line> lines_;
  const Layouts& layouts_;
  bool last_line_ends_;
  size_t at_ = 0;
  std::vector<Line> heading_;  // the last table's header, and the rule under it
  Text text_;
  Instances misfits_;
};

}  // namespace

Text read_printed(std::string_view bytes, const std::vector<RowLayout>& layouts, Findings& faults) {
  return PrintedText(bytes, layouts).read(faults);
}

}  // namespace tracegold
