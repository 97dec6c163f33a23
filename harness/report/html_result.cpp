// One result on the page. Where room is short, words come before pictures, and errors before warnings.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "report/html_parts.hpp"
#include "report/html_pictures.hpp"
#include "report/wording.hpp"

namespace tracegold {
namespace {

// In bytes, so that no single text takes the room of a whole result.
constexpr size_t kLongestName = 600;
constexpr size_t kLongestMessage = 12'000;
constexpr size_t kLongestNote = 3000;

// Empty where the finding brings no picture of its own.
std::string own_picture(const Finding& finding) {
  if (const auto* timeline = std::get_if<Timeline>(&finding.picture)) return draw_timeline(*timeline);
  if (const auto* chart = std::get_if<ShareChart>(&finding.picture)) return draw_shares(*chart);
  if (const auto* graph = std::get_if<FlameGraph>(&finding.picture)) return draw_flame_graph(*graph);
  if (const auto* fields = std::get_if<SideBySide>(&finding.picture)) return draw_side_by_side(*fields);
  return "";
}

std::string picture_of_values(const Finding& finding) {
  if (!finding.expected && !finding.actual) return "";
  return draw_side_by_side(
      {{{abridge(finding.key), finding.expected.value_or(""), finding.actual.value_or(""), true}}});
}

std::string further_instances(const Finding& finding) {
  if (finding.more.empty()) return "";
  std::string html;
  for (const std::string& line : finding.more) html += "<li>" + escape_html_within(trim(line), kLongestName) + "</li>";
  return folded_html(finding.more.size() < kMostFurtherInstances ? fmt::format("The other {}", finding.more.size())
                                                                 : fmt::format("The next {}", finding.more.size()),
                     "<ul>" + html + "</ul>");
}

std::string words_of(const Finding& finding, size_t room) {
  const std::string_view kind = finding.pinned ? "pinned" : spell(finding.severity);
  std::string html =
      fmt::format(R"(<h2><span class="{0}">{0}</span> {1}{2} <code>{3}</code></h2><p>{4}</p>)", kind,
                  id_of(finding.rule), finding.condition.empty() ? "" : " under " + escape_html(finding.condition),
                  escape_html_within(spell_place(finding), kLongestName), escape_html_within(finding.message, room));
  for (const EventContext& context : finding.contexts)
    html +=
        fmt::format(R"(<p class="context">{}</p>)", escape_html_within(spell(context), std::min(room, kLongestNote)));
  if (!finding.stated_in.empty() && finding.stated_line > 0) {
    html += fmt::format(R"(<p class="legend">See <code>{}:{}</code></p>)",
                        escape_html_within(finding.stated_in, kLongestName), finding.stated_line);
  }
  return html;
}

// Folders and commands are there to be copied, so they are never abridged.
std::string next_steps(const Result& result) {
  std::string html;
  const auto add = [&](const std::string& label, const std::string& text) {
    if (!text.empty())
      html += fmt::format("<dt>{}</dt><dd><code>{}</code></dd>", escape_html(label), escape_html(text));
  };
  add("Outputs", result.kept_in);
  for (const ConditionResult& tried : result.conditions) add("Outputs under " + tried.condition, tried.kept_in);
  add("Accept", result.accept);
  add("Again", result.rerun);
  for (const std::string& command : result.on_artifact)
    add(&command == result.on_artifact.data() ? "From the artifact" : "and to accept", command);
  if (!result.on_artifact.empty())
    html +=
        R"(<dt></dt><dd class="legend">Run it in a checkout, with ARTIFACT set to the folder that you unpacked.</dd>)";
  return html.empty() ? "" : "<dl>" + html + "</dl>";
}

std::vector<std::string> notes_of(const Result& result) {
  std::vector<std::string> notes = result.notes;
  if (const std::string& first = result.skip_reason.empty() ? result.headline : result.skip_reason;
      !first.empty() && result.findings.empty())
    notes.insert(notes.begin(), first);
  for (const Change& change : result.changes) notes.push_back(spell(change));
  return notes;
}

std::string opening_of(const Anchored& entry, bool open, size_t room) {
  const Result& result = *entry.result;
  const bool is_note = result.is_aside && status_of(result) == Status::passed;
  const std::string_view status = is_note ? "note" : spell(status_of(result));
  std::string html = fmt::format(R"(<details class="result" id="r{}"{}><summary><b class="{}">{}</b> {}{}</summary>)",
                                 entry.number, open || is_note ? " open" : "", status,
                                 result.unchecked ? "unchecked" : status, escape_html_within(entry.name, kLongestName),
                                 result.findings.empty() ? ""
                                                         : fmt::format(R"( <span class="quiet">{}</span>)",
                                                                       counted(result.findings.size(), "finding")));
  if (!result.description.empty())
    html += fmt::format("<p>{}</p>",
                        escape_html_within(result.description, room < kLongestNote ? room / 2 : kLongestNote / 2));
  return html;
}

class ResultBody {
 public:
  ResultBody(size_t number, size_t room) : number_(number), room_(room) {}

  std::string write(const Result& result) {
    std::vector<const Finding*> findings;
    for (const Finding& finding : result.findings) findings.push_back(&finding);
    std::ranges::stable_sort(findings, {},
                             [](const Finding* finding) { return std::pair(finding->pinned, finding->severity); });
    // A note can hold a command, so many findings must not crowd the notes out.
    std::string notes;
    const size_t room_for_notes = findings.empty() ? room_ : room_ / 2;
    for (const std::string& note : notes_of(result)) add_note(note, notes.size() < room_for_notes, notes);
    for (size_t i = 1; i < findings.size(); ++i) keep_room_if_total(*findings[i]);
    if (!findings.empty()) add_first_finding(*findings[0]);
    for (size_t i = 1; i < findings.size(); ++i) add_later_finding(*findings[i]);
    const std::string html = with_pictures();
    std::string coverage;
    const std::string_view title = "What was looked at";
    const bool has_room = result.inspections.empty() || take(folded_html(title, "").size());
    for (const Inspection& inspection : result.inspections) {
      if (inspection.dialect.empty()) continue;
      add_note(
          fmt::format("{}: dialect {}; looked at: {}", inspection.file, inspection.dialect, spell(inspection.coverage)),
          has_room, coverage);
    }
    return html + what_is_left_out() + notes + (coverage.empty() ? "" : folded_html(title, coverage));
  }

 private:
  static constexpr size_t kTags = std::string_view("<article></article>").size();

  bool take(size_t bytes) {
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  void add_note(const std::string& text, bool wanted, std::string& notes) {
    const std::string html = fmt::format(R"(<p class="quiet">{}</p>)", escape_html_within(text, kLongestNote));
    if (wanted && take(html.size())) {
      notes += html;
    } else {
      ++notes_left_out_;
    }
  }

  // It is told however little room there is, and shortened to fit.
  void add_first_finding(const Finding& finding) {
    constexpr size_t kShortestMessage = 300;
    const size_t room_for_message = room_ - std::min(room_, words_of(finding, 0).size());
    std::string words = words_of(finding, std::clamp(room_for_message, kShortestMessage, kLongestMessage));
    room_ -= std::min(room_, words.size() + kTags);
    told_.emplace_back(&finding, std::move(words));
  }

  // The total of an output's differences ends their list, and matters most where that list is cut short.
  void keep_room_if_total(const Finding& finding) {
    if (finding.rule != Rule::diff_more) return;
    std::string words = words_of(finding, kLongestMessage);
    if (words.size() < room_ / 2 && take(words.size() + kTags)) totals_.emplace(&finding, std::move(words));
  }

  // Once one is left out, so are all after it but the totals.
  void add_later_finding(const Finding& finding) {
    if (auto total = totals_.extract(&finding)) {
      told_.emplace_back(&finding, std::move(total.mapped()));
      return;
    }
    std::string words = rules_left_out_.empty() ? words_of(finding, kLongestMessage) : "";
    if (!words.empty() && take(words.size() + kTags)) {
      told_.emplace_back(&finding, std::move(words));
    } else {
      ++rules_left_out_[std::string(id_of(finding.rule))];
    }
  }

  // The first finding under each condition is where provoke's table leads.
  std::string with_more(const std::pair<const Finding*, std::string>& told) {
    const std::string& condition = told.first->condition;
    std::string html = told.second;
    if (!condition.empty() && anchored_.insert(condition).second)
      html.insert(std::string_view("<h2").size(), fmt::format(R"( id="{}")", anchor_of(number_, condition)));
    const std::string more = further_instances(*told.first);
    return take(more.size()) ? html + more : html;
  }

  // Neighbours with the same picture, such as the changed cells of one row, stand together above it.
  std::string with_pictures() {
    std::string html;
    for (size_t i = 0; i < told_.size();) {
      const Finding& first = *told_[i].first;
      std::string picture = own_picture(first);
      html += "<article>" + with_more(told_[i++]);
      while (!picture.empty() && i < told_.size() && told_[i].first->file == first.file &&
             own_picture(*told_[i].first) == picture)
        html += with_more(told_[i++]);
      if (picture.empty()) picture = picture_of_values(first);
      if (take(picture.size())) {
        html += picture;
      } else {
        ++pictures_left_out_;
      }
      html += "</article>";
    }
    return html;
  }

  [[nodiscard]] std::string what_is_left_out() const {
    std::vector<std::string> parts;
    for (const auto& [rule, count] : rules_left_out_) parts.push_back(counted(count, "finding") + " of " + rule);
    if (pictures_left_out_ > 0) parts.push_back(counted(pictures_left_out_, "picture"));
    if (notes_left_out_ > 0) parts.push_back(counted(notes_left_out_, "note"));
    if (parts.empty()) return "";
    return fmt::format(R"(<p class="warning">Left out for lack of room: {}. The JSON report has every finding.</p>)",
                       join(parts, ", "));
  }

  size_t number_;
  size_t room_;
  std::set<std::string> anchored_;
  std::vector<std::pair<const Finding*, std::string>> told_;
  std::map<const Finding*, std::string> totals_;  // whose room is taken already
  std::map<std::string, size_t> rules_left_out_;
  size_t pictures_left_out_ = 0;
  size_t notes_left_out_ = 0;
};

}  // namespace

std::string anchor_of(size_t number, std::string_view condition) {
  return fmt::format("r{}-{}", number, escape_html(condition));
}

std::string html_result(const Anchored& entry, bool open, size_t room) {
  const std::string opening = opening_of(entry, open, room);
  const std::string closing = next_steps(*entry.result) + "</details>\n";
  const size_t taken = opening.size() + closing.size() + kRoomToSayWhatIsLeftOut;
  return opening + ResultBody(entry.number, room - std::min(room, taken)).write(*entry.result) + closing;
}

}  // namespace tracegold
