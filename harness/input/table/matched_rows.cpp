#include "input/table/matched_rows.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text/strings.hpp"

namespace tracegold {
namespace {

class Cutter {
 public:
  Cutter(std::span<const Pattern> patterns, const ReadStretch& read_stretch, Findings& faults)
      : read_stretch_(read_stretch), faults_(faults) {
    for (const Pattern& pattern : patterns) cuts_.push_back({&pattern, pattern.group_names()});
  }

  Text read(std::string_view bytes) {
    for (const std::string_view line : split(bytes, '\n')) {
      ++number_;
      if (trim(line).empty() || !take_row(line)) stretch_.append(line).append("\n");
    }
    end_stretch();
    return std::move(text_);
  }

 private:
  struct Cut {
    const Pattern* pattern;
    std::vector<std::string> names;
    std::optional<size_t> table;
  };

  bool take_row(std::string_view line) {
    for (Cut& cut : cuts_) {
      const auto groups = cut.pattern->groups(line);
      if (!groups) continue;
      end_stretch();
      if (!cut.table) {
        cut.table = text_.tables.size();
        Table& table = text_.tables.emplace_back(Table{.line = number_});
        for (const std::string& header : headers_of(*cut.pattern)) table.columns.push_back({header});
      }
      Row& row = text_.tables[*cut.table].rows.emplace_back(Row{.line = number_});
      for (size_t i = 0; i < cut.names.size(); ++i) {
        if (!cut.names[i].empty()) row.cells.push_back({trim((*groups)[i])});
      }
      return true;
    }
    return false;
  }

  void end_stretch() {
    const std::uint32_t above = std::exchange(lines_above_, number_);
    const std::string lines = std::exchange(stretch_, {});
    if (trim(lines).empty()) return;
    Findings faults;
    Text part = read_stretch_(lines, faults);
    for (Finding& fault : faults) fault.place.line += above;
    append(faults_, std::move(faults));
    for (TextLine& line : part.lines) {
      line.line += above;
      line.tables_above += text_.tables.size();
      text_.lines.push_back(std::move(line));
    }
    for (Table& table : part.tables) {
      table.line += above;
      for (Row& row : table.rows) row.line += above;
      text_.tables.push_back(std::move(table));
    }
  }

  const ReadStretch& read_stretch_;
  Findings& faults_;
  std::vector<Cut> cuts_;
  Text text_;
  std::string stretch_;
  std::uint32_t number_ = 0;
  std::uint32_t lines_above_ = 0;  // the stretch
};

}  // namespace

std::vector<std::string> headers_of(const Pattern& row) {
  std::vector<std::string> names = row.group_names();
  std::erase(names, "");
  return names;
}

Text read_with_patterns(std::string_view bytes, std::span<const Pattern> patterns, const ReadStretch& read_stretch,
                        Findings& faults) {
  return Cutter(patterns, read_stretch, faults).read(bytes);
}

}  // namespace tracegold
