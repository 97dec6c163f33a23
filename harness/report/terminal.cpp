// The report as text for a terminal or a log: each result with its findings and next steps, then the summary.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "report/reporters.hpp"
#include "report/wording.hpp"

namespace tracegold {
namespace {

enum class Ink : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33, magenta = 35 };

class Printer {
 public:
  explicit Printer(const TerminalStyle& style) : style_(style) {}

  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const {
    const std::string safe = one_line(text);
    return style_.colour ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(ink), safe) : safe;
  }

  static std::string one_line(std::string_view text) { return replace_all(for_terminal(text), "\n", "\\n"); }

  void add_lines(std::string_view text, size_t indent) {
    for (const std::string_view line : split(text, '\n'))
      out.append(indent, ' ').append(for_terminal(line)).append("\n");
  }

  void add_finding(const Finding& finding) {
    std::string kind = finding.severity == Severity::error ? paint(Ink::red, "error") : paint(Ink::yellow, "warning");
    if (finding.pinned) kind = paint(Ink::faint, "pinned");
    const std::string under = finding.condition.empty() ? "" : " under " + finding.condition;
    out += fmt::format("  {} {}{}  {}", kind, paint(Ink::bold, id_of(finding.rule)), under,
                       one_line(spell_place(finding)));
    out.erase(out.find_last_not_of(' ') + 1).append("\n");
    if (finding.pinned && !style_.detailed) return;
    add_lines(finding.message, 4);
    // The changed fields of one event come one after another.
    std::string places;
    for (const EventContext& context : finding.contexts) places += (places.empty() ? "" : "\n") + spell(context);
    if (std::exchange(last_places_, places) != places && !places.empty()) add_lines(places, 4);
    const bool states_it = is_difference(finding) || category_of(finding.rule) == Category::expectation ||
                           finding.rule == Rule::expect_must_flag || finding.rule == Rule::case_selector;
    if (states_it && finding.stated_line > 0 && !finding.stated_in.empty() && finding.stated_in != finding.file) {
      out +=
          fmt::format("    {}\n", paint(Ink::faint, fmt::format("See {}:{}", finding.stated_in, finding.stated_line)));
    }
  }

  void add_inspection(const Inspection& inspection, bool named) {
    if (inspection.dialect.empty()) return;
    const std::string whose = named ? inspection.file + ": " : "";
    out += fmt::format("  {}\n", paint(Ink::faint, fmt::format("{}dialect {}", whose, inspection.dialect)));
    if (!inspection.assumptions.empty())
      out += fmt::format("  {}\n", paint(Ink::faint, "assumed: " + join(inspection.assumptions, "; ")));
    out += fmt::format("  {}\n", paint(Ink::faint, "looked at: " + spell(inspection.coverage)));
  }

  std::string out;

 private:
  const TerminalStyle& style_;
  std::string last_places_;
};

}  // namespace

// GitHub's runner takes a line that starts with :: for a command, and it and Azure's take ##[ and ##vso[ anywhere.
std::string for_terminal(std::string_view text) {
  std::string safe = replace_all(replace_all(printable(text), "##[", "#\\x23["), "##vso[", "#\\x23vso[");
  if (trim(safe).starts_with("::")) safe.replace(safe.find(':'), 1, "\\x3a");
  return replace_all(safe, "\n::", "\n\\x3a:");
}

std::string terminal_result(const Result& result, const TerminalStyle& style) {
  constexpr std::array<std::pair<std::string_view, Ink>, 4> kLabels{
      {{"PASS", Ink::green}, {"FAIL", Ink::red}, {"SKIP", Ink::yellow}, {"BROKEN", Ink::magenta}}};
  const Status status = status_of(result);
  const auto [label, ink] = result.unchecked ? std::pair<std::string_view, Ink>{"UNCHECKED", Ink::yellow}
                                             : kLabels.at(static_cast<size_t>(status));
  Printer printer(style);
  printer.out = fmt::format("{} {}", result.is_aside && status == Status::passed ? "NOTE" : printer.paint(ink, label),
                            Printer::one_line(result.name));
  if (!result.headline.empty()) {
    constexpr int kLongestProgramName = 13;
    const std::string word =
        status == Status::passed || status == Status::skipped ? lower_case(label) : std::string(label);
    printer.out = fmt::format("{:<{}}  {}  {}", Printer::one_line(result.name), kLongestProgramName,
                              printer.paint(ink, word), Printer::one_line(result.headline));
  } else if (result.took >= kSecond) {
    printer.out += printer.paint(Ink::faint, fmt::format("  {:.1f} s", in_seconds(result.took)));
  }
  printer.out += '\n';
  if (status == Status::skipped && result.headline.empty()) printer.add_lines(result.skip_reason, 2);
  for (const Inspection& inspection : result.inspections) {
    if (style.detailed) printer.add_inspection(inspection, result.is_case);
  }
  for (const Finding& finding : result.findings) printer.add_finding(finding);
  for (const std::string& note : result.notes) printer.add_lines(note, 2);
  for (const ConditionResult& tried : result.conditions) {
    if (!tried.kept_in.empty())
      printer.add_lines(fmt::format("Outputs under {} kept in {}.", tried.condition, tried.kept_in), 2);
  }
  for (const Change& change : result.changes) printer.add_lines(spell(change), 2);
  if (!result.kept_in.empty() && !result.rerun.empty()) printer.add_lines("Outputs: " + result.kept_in, 2);
  if (!result.accept.empty()) printer.add_lines("Accept:  " + result.accept, 2);
  if (!result.rerun.empty()) printer.add_lines("Again:   " + result.rerun, 2);
  return std::move(printer.out);
}

std::string terminal_offer(const Result& result, const Change& change, const TerminalStyle& style) {
  Printer printer(style);
  printer.out =
      fmt::format("\n{}\n", printer.paint(Ink::bold, fmt::format("{} would be {}", change.path, change.kind)));
  for (const std::string& note : result.notes) printer.add_lines(note, 2);
  for (const Finding& finding : result.findings) {
    if (!is_difference(finding) || finding.stated_in == change.path) printer.add_finding(finding);
  }
  return std::move(printer.out);
}

std::string terminal_changed_lines(std::span<const std::string> lines, const TerminalStyle& style) {
  const Printer printer(style);
  std::string out;
  for (const std::string& line : lines) {
    const Ink ink = line.starts_with('-') ? Ink::red : Ink::green;
    out +=
        fmt::format("  {}\n", printer.paint(line.starts_with('-') || line.starts_with('+') ? ink : Ink::faint, line));
  }
  return out;
}

std::string terminal_summary(const Report& report) {
  size_t outdated = 0;
  for (const Result& result : report.results) outdated += result.outdated_goldens;
  if (report.command != "update") {
    const std::string note =
        fmt::format("{} of an earlier format. An update would rewrite and strengthen {}.\n",
                    counted(outdated, "golden") + (outdated == 1 ? " is" : " are"), outdated == 1 ? "it" : "them");
    return condition_table(report) + (outdated > 0 ? note : "") + summary(report) + "\n";
  }
  size_t changes = 0;
  bool made = true;
  for (const Result& result : report.results) {
    changes += result.changes.size();
    made = made && std::ranges::all_of(result.changes, &Change::made);
  }
  return fmt::format("{}; {} {}\n", summary(report), counted(changes, "golden"), made ? "changed" : "would change");
}

}  // namespace tracegold
