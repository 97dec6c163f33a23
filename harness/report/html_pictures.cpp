#include "report/html_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"

namespace tracegold {
namespace {

// `text` with the part that `other` does not share at its start or end marked.
std::string mark_change(std::string_view text, std::string_view other) {
  auto head = static_cast<size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  while (head > 0 && head < text.size() && continues_code_point(text[head])) --head;
  size_t tail = 0;
  while (head + tail < std::min(text.size(), other.size()) &&
         text[text.size() - 1 - tail] == other[other.size() - 1 - tail])
    ++tail;
  while (tail > 0 && continues_code_point(text[text.size() - tail])) --tail;
  const std::string_view changed = text.substr(head, text.size() - head - tail);
  if (text.empty()) return "<i>none</i>";
  return escape_html(text.substr(0, head)) +
         (changed.empty() ? "" : fmt::format("<mark>{}</mark>", escape_html(changed))) +
         escape_html(text.substr(text.size() - tail));
}

std::string share_cell(double share, double largest, std::string_view kind) {
  constexpr double kWidestBar = 70;  // in per cent of the cell, which also holds the number
  return fmt::format(R"(<td><span class="bar {}" style="width:{:.1f}%"></span> {:.2f}&nbsp;%</td>)", kind,
                     largest > 0 ? std::clamp(share / largest, 0.0, 1.0) * kWidestBar : 0, share * 100);
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped = replace_all(printable(text), "&", "&amp;");
  return replace_all(replace_all(replace_all(escaped, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

std::string escape_html_within(std::string_view text, size_t room) {
  constexpr size_t kShortest = 16;
  std::string escaped = escape_html(abridge(text, room));
  for (size_t most = room / 2; escaped.size() > room && most >= kShortest; most /= 2)
    escaped = escape_html(abridge(text, most));
  return escaped;
}

std::string folded_html(std::string_view title, std::string_view html) {
  return fmt::format(R"(<details class="more"><summary>{}</summary>{}</details>)", title, html);
}

std::string draw_shares(const ShareChart& chart) {
  double largest = 0;
  for (const ShareChart::Bar& bar : chart.bars) largest = std::max({largest, bar.reported, bar.right});
  constexpr size_t kMostUnfolded = 12;
  std::string in_view;
  std::string further;
  size_t folded = 0;
  for (const ShareChart::Bar& bar : chart.bars) {
    const bool pseudo = bar.right == 0 && bar.reported > 0;
    const bool folds = !pseudo && std::cmp_greater_equal(&bar - chart.bars.data(), kMostUnfolded);
    folded += folds ? 1 : 0;
    (folds ? further : in_view) +=
        fmt::format(R"(<tr><th scope="row">{}</th>{}{}</tr>)", escape_html(bar.name),
                    share_cell(bar.reported, largest, pseudo ? "fault" : "reported"),
                    pseudo ? "<td><i>not listed</i></td>" : share_cell(bar.right, largest, "right"));
  }
  const std::string rest =
      chart.left_out == 0 ? "" : fmt::format("<p>Not drawn: {}.</p>", counted(chart.left_out, "more row"));
  return R"(<table class="shares"><thead><tr><th scope="col">Operation</th><th scope="col">As reported</th><th scope="col">As it should be</th></tr></thead><tbody>)" +
         in_view + "</tbody></table>" +
         (folded == 0
              ? ""
              : folded_html(counted(folded, "more row"), R"(<table class="shares">)" + further + "</table>" + rest));
}

std::string draw_side_by_side(const SideBySide& fields) {
  constexpr size_t kMostUnfolded = 6;
  if (fields.fields.empty()) return "";
  std::string in_view;
  std::string unchanged;
  size_t folded = 0;
  for (const SideBySide::Field& field : fields.fields) {
    // The first field usually names the row.
    const bool folds = fields.fields.size() > kMostUnfolded && !field.changed && &field != fields.fields.data();
    folded += folds ? 1 : 0;
    (folds ? unchanged : in_view) +=
        fmt::format(R"(<tr{}><th scope="row">{}</th><td>{}</td><td>{}</td></tr>)",
                    field.changed ? R"( class="changed")" : "", escape_html(field.name),
                    field.changed ? mark_change(field.expected, field.actual) : escape_html(field.expected),
                    field.changed ? mark_change(field.actual, field.expected) : escape_html(field.actual));
  }
  return R"(<table class="sides"><thead><tr><td></td><th scope="col">Expected</th><th scope="col">Actual</th></tr></thead><tbody>)" +
         in_view + "</tbody></table>" +
         (folded == 0
              ? ""
              : folded_html(counted(folded, "unchanged field"), R"(<table class="sides">)" + unchanged + "</table>"));
}

}  // namespace tracegold
