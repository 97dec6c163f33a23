#include "run/kept/run_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "case/case_field.hpp"
#include "input/json/json.hpp"
#include "run/process/clock_script.hpp"
#include "suite/scratch.hpp"
#include "suite/suite.hpp"

namespace tracegold {
namespace {

constexpr std::uint64_t kRecordVersion = 1;
constexpr size_t kLongestRecordedPath = 16 << 10;  // PATH_MAX, with every byte spelled out
constexpr size_t kMostRecordedItems = 1000;  // a run has a path for each variable and two stretches for each clock

std::filesystem::path record_file(const std::filesystem::path& folder) { return folder / kRecordFolder / "run.json"; }

// In the order of Clock.
std::vector<std::string> clock_kinds() { return {"unknown", "system", "steady", "relative"}; }

// In the order of Liberty.
std::vector<std::string> liberty_names() { return {"no timer fired", "reads took no time", "work was overtaken"}; }

// A scenario may print anything, and a zero byte is not read back.
std::string without_zeros(std::string_view text) { return replace_all(text, std::string(1, '\0'), "\\x00"); }

Value nanoseconds_value(Time time) { return make_number(spell_in(time, Unit::ns)); }

Value readings_value(Window window) {
  Value object = make_object();
  add(object, "begin_ns", nanoseconds_value(window.begin));
  add(object, "end_ns", nanoseconds_value(window.end));
  return object;
}

Value clocks_value(const RunWindow& run) {
  Value scripted = make_array();
  for (const ClockStretch& stretch : run.scripted) {
    Value& object = scripted.items.emplace_back(readings_value(stretch.window));
    add(object, "clock", make_string(std::string(stretch.name)));
    add(object, "kind", make_string(clock_kinds().at(static_cast<size_t>(stretch.kind))));
  }
  Value object = make_object();
  add(object, "system", readings_value(run.system));
  add(object, "steady", readings_value(run.steady));
  add(object, "scripted", std::move(scripted));
  std::vector<std::string> liberties;
  for (const Liberty liberty : run.liberties) liberties.push_back(liberty_names().at(static_cast<size_t>(liberty)));
  add(object, "liberties", make_strings(liberties));
  add(object, "cores", make_number(std::to_string(std::thread::hardware_concurrency())));
  return object;
}

// In the order in which they are read.
std::vector<std::string> finding_weights() { return {"error", "warning", "pinned"}; }

Value recorded_finding_value(const Finding& finding) {
  Value object = make_object();
  add(object, "rule", make_string(id_of(finding.rule)));
  add(object, "severity",
      make_string(finding_weights().at(finding.pinned ? 2 : static_cast<size_t>(finding.severity))));
  add(object, "file", make_string(finding.file));
  add(object, "location", make_string(finding.place.path));
  add(object, "line", make_number(std::to_string(finding.place.line)));
  add(object, "stated_line", make_number(std::to_string(finding.stated_line)));
  add(object, "message", make_string(without_zeros(finding.message)));
  return object;
}

CaseField recorded(const CaseField& object, std::string_view key) {
  const std::optional<CaseField> field = object[key];
  if (!field) object.fail(fmt::format("The key {} is missing.", in_quotes(key)));
  return *field;
}

std::vector<CaseField> recorded_list(const CaseField& object, std::string_view key) {
  std::vector<CaseField> items = recorded(object, key).elements();
  if (items.size() > kMostRecordedItems) recorded(object, key).fail("This list is too long.");
  return items;
}

Time recorded_time(const CaseField& field) {
  const std::optional<Time> time = parse_time(field.text_or_number(), Unit::ns);
  if (!time || magnitude(*time) > kNanosecond * INT64_MAX) field.fail("This is not a clock's reading in nanoseconds.");
  return *time;
}

Window recorded_readings(const CaseField& field) {
  return {recorded_time(recorded(field, "begin_ns")), recorded_time(recorded(field, "end_ns"))};
}

RunWindow recorded_clocks(const CaseField& field) {
  RunWindow run{recorded_readings(recorded(field, "system")), recorded_readings(recorded(field, "steady"))};
  run.cores = static_cast<unsigned>(recorded(field, "cores").whole_number());
  if (const auto liberties = field["liberties"]) {
    for (const CaseField& one : liberties->elements())
      run.liberties.insert(static_cast<Liberty>(one.choice(liberty_names())));
  }
  if (elapsed(run) < Time{}) field.fail("The run ends before it begins.");
  const std::vector<std::string> names(kClockNames.begin(), kClockNames.end());
  for (const CaseField& stretch : recorded_list(field, "scripted")) {
    run.scripted.push_back({kClockNames.at(recorded(stretch, "clock").choice(names)),
                            static_cast<Clock>(recorded(stretch, "kind").choice(clock_kinds())),
                            recorded_readings(stretch)});
  }
  return run;
}

Finding recorded_finding(const CaseField& field) {
  const size_t weight = recorded(field, "severity").choice(finding_weights());
  const auto line = [&](std::string_view key) {
    return static_cast<std::uint32_t>(recorded(field, key).whole_number());
  };
  Finding finding{catalogue()[recorded(field, "rule").choice(rule_ids())].rule,
                  weight == 0 ? Severity::error : Severity::warning,
                  {recorded(field, "location").text(), line("line")},
                  recorded(field, "message").text(),
                  recorded(field, "file").text()};
  finding.stated_line = line("stated_line");
  finding.pinned = weight == 2;
  return finding;
}

RunRecord parse_record(const CaseField& root) {
  if (const CaseField version = recorded(root, "version"); version.whole_number() != kRecordVersion)
    version.fail("It is of a later format. Upgrade tracegold.");
  RunRecord record{recorded(root, "case").name(), recorded(root, "root").text(),
                   recorded_time(recorded(root, "kept_at_ns")), recorded(root, "scratch").name(),
                   recorded(root, "under").text()};
  if (!is_case_name(record.case_name)) recorded(root, "case").fail("This is not the name of a case.");
  for (const CaseField& finding : recorded_list(root, "findings")) record.findings.push_back(recorded_finding(finding));
  if (recorded(root, "scenario").choice({"finished", "failed"}) == 0) {
    record.window = recorded_clocks(recorded(root, "clocks"));
  } else if (!has_error(record.findings)) {
    recorded(root, "findings").fail("The scenario failed, but no error says how.");
  }
  for (const CaseField& path : recorded_list(root, "paths")) {
    record.paths.push_back({recorded(path, "path").name(), recorded(path, "as").name()});
    if (record.paths.back().text.size() > kLongestRecordedPath) path.fail("This path is too long.");
  }
  record.variant = recorded(root, "variant").text();
  record.streams = recorded(root, "streams").texts();
  record.error_tail = recorded(root, "end_of_stderr").text();
  if (root["fingerprints"]) record.goldens.emplace();
  for (const CaseField& golden : root.members_of("fingerprints")) (*record.goldens)[golden.key()] = golden.text();
  return record;
}

}  // namespace

bool is_kept_folder(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::is_directory(folder / kRecordFolder, absent);
}

void write_record(const std::filesystem::path& folder, const RunRecord& record) {
  Value root = make_object();
  add(root, "version", make_number(std::to_string(kRecordVersion)));
  add(root, "case", make_string(printable(record.case_name)));
  add(root, "root", make_string(record.root));
  add(root, "kept_at_ns", nanoseconds_value(record.kept_at));
  add(root, "scratch", make_string(record.scratch_name));
  add(root, "variant", make_string(record.variant));
  add(root, "under", make_string(record.condition));
  add(root, "scenario", make_string(record.window ? "finished" : "failed"));
  if (record.window) add(root, "clocks", clocks_value(*record.window));
  Value& findings = add(root, "findings", make_array());
  for (const Finding& finding : record.findings) findings.items.push_back(recorded_finding_value(finding));
  Value& paths = add(root, "paths", make_array());
  for (const LocalValue& path : record.paths) {
    Value& object = paths.items.emplace_back(make_object());
    add(object, "path", make_string(path.text));
    add(object, "as", make_string(path.placeholder));
  }
  add(root, "streams", make_strings(record.streams));
  add(root, "end_of_stderr", make_string(without_zeros(record.error_tail)));
  if (record.goldens) {
    Value& goldens = add(root, "fingerprints", make_object());
    for (const auto& [name, fingerprint] : *record.goldens) add(goldens, name, make_string(fingerprint));
  }
  write_scratch_file(record_file(folder), to_indented_json(root));
}

RunRecord read_record(const std::filesystem::path& folder, const Limits& limits) {
  const std::filesystem::path file = record_file(folder);
  try {
    if (!std::filesystem::is_regular_file(file)) throw Stop(Rule::input_unreadable, {}, "There is no such file.");
    require_inside(folder, file);
    const Value json = read_json(open_source(file, "", limits)).root;
    return parse_record(CaseField(json, ""));
  } catch (const Stop& stop) {
    throw Stop(Rule::input_unreadable, stop.finding().place,
               fmt::format("The kept folder's record of its run cannot be read. {}", stop.what()), shown_path(file));
  }
}

void require_inside(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const std::filesystem::path way =
      std::filesystem::weakly_canonical(file).lexically_relative(std::filesystem::weakly_canonical(folder));
  if (way.empty() || *way.begin() == "..") {
    throw Stop(Rule::input_unreadable, {},
               fmt::format("{} leads out of its folder, and is not followed. Put a copy of the file in its place.",
                           shown_path(file)));
  }
}

}  // namespace tracegold
