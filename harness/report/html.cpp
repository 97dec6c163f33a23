// One page that needs no script and loads nothing, so it works offline and as a CI artifact.
#include <fmt/format.h>

#include <algorithm>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "report/html_parts.hpp"
#include "report/html_pictures.hpp"
#include "report/reporters.hpp"

namespace tracegold {
namespace {

// In bytes. The page stays under 2 MB, and the results that did not fail get what the others leave of it.
constexpr size_t kRoomOfPage = 1'950'000;
constexpr size_t kRoomForFailures = 1'400'000;
constexpr size_t kRoomForIndex = 200'000;
constexpr size_t kRoomForVerdicts = 200'000;
constexpr size_t kRoomForNotes = 50'000;
// Less would not hold a name, a short finding and a command.
constexpr size_t kLeastRoomOfResult = 1200;

// The most that any one may take, so that all fit: what the small ones do not need goes to the large.
size_t fair_room(std::vector<size_t> needs, size_t room) {
  const size_t whole = room;
  std::ranges::sort(needs);
  for (size_t i = 0; i < needs.size(); ++i) {
    if (const size_t even = room / (needs.size() - i); needs[i] > even) return even;
    room -= needs[i];
  }
  return whole;
}

std::string share_the_room(std::span<Anchored> entries, bool open, size_t room, std::string_view noun) {
  std::vector<size_t> needs;
  for (const Anchored& entry : entries)
    needs.push_back(html_result(entry, open, room).size() + kRoomToSayWhatIsLeftOut);
  const size_t each = std::max(fair_room(needs, room), kLeastRoomOfResult);
  std::string html;
  size_t left_out = 0;
  for (Anchored& entry : entries) {
    const std::string part = html_result(entry, open, each);
    entry.on_page = html.size() + part.size() <= room;
    if (entry.on_page) html += part;
    left_out += entry.on_page ? 0 : 1;
  }
  if (left_out == 0) return html;
  return html + fmt::format("<p>The page is full, and leaves out {}. The text and JSON reports have them all.</p>",
                            counted(left_out, noun));
}

}  // namespace

std::string html_report(const Report& report) {
  LongNames names;
  for (const Result& result : report.results) names.add(result.name);
  // What is said of the whole command, such as what it did not judge, comes first.
  std::vector<Anchored> entries;
  std::vector<Anchored> notes;
  size_t failed = 0;
  for (const Status status : {Status::failed, Status::broken, Status::skipped, Status::passed}) {
    for (const Result& result : report.results) {
      if (status_of(result) != status) continue;
      const size_t number = entries.size() + notes.size() + 1;
      (result.is_aside && status == Status::passed ? notes : entries)
          .push_back({&result, number, names.shortened(result.name)});
    }
    if (status == Status::broken) failed = entries.size();
  }
  const std::string opening = share_the_room(notes, true, kRoomForNotes, "note");
  const bool alone = entries.size() == 1;
  const std::span<Anchored> failures = std::span(entries).first(failed);
  std::string results = share_the_room(failures, true, kRoomForFailures, "failure");
  const std::string index = alone || report.command == "examine" ? "" : html_index(failures, kRoomForIndex);
  results +=
      share_the_room(std::span(entries).subspan(failed), alone,
                     kRoomOfPage - kRoomForVerdicts - opening.size() - index.size() - results.size(), "other result");
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>tracegold {0}: {1}</title><style>{2}</style></head>
<body><main><h1>{1} <small>tracegold {0}</small></h1>
{3}{4}{5}</main></body></html>
)",
                     escape_html(report.command), summary(report), html_style(), opening + index,
                     html_verdicts(entries, results, kRoomForVerdicts), results);
}

}  // namespace tracegold
