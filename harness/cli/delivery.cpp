#include "cli/delivery.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "base/text/quoting.hpp"
#include "cli/report_files.hpp"
#include "cli/settings.hpp"
#include "report/progress.hpp"
#include "report/redaction.hpp"
#include "report/reporters.hpp"
#include "report/wording.hpp"
#include "run/run_case.hpp"

namespace tracegold {
namespace {

// With names in the place of secrets. A report file is published, so it has names for all values of --var.
std::vector<Rewrite> redactions(const Options& options, bool of_file) {
  constexpr size_t kShortestInText = 8;  // a shorter value, such as "cpu", is as likely to be another word
  const Variables variables = variables_from(options);
  std::vector<LocalValue> values = secrets_of(variables);
  for (const auto& [name, value] : variables) {
    const std::string placeholder = fmt::format("${{{}}}", name);
    if (!of_file && std::ranges::count(values, placeholder, &LocalValue::placeholder) == 0) continue;
    values.push_back({"--var " + shell_word(fmt::format("{}={}", name, value)),
                      fmt::format(R"(--var {}="{}")", shell_word(name), placeholder)});
    if (value.size() >= kShortestInText && !value.starts_with('/')) values.push_back({value, placeholder});
  }
  return rewrites_for(std::move(values));
}

std::string rendered(const Options& options, const Result& result) {
  return options.format == "text" ? terminal_result(as_delivered(options, result), style_from(options)) : "";
}

void write_report(const std::string& path, std::string (*reporter)(const Report&), const Report& report,
                  Findings& failures) {
  if (path.empty()) return;
  // Opening /dev/stdout anew would empty the file that it is redirected to.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (!is_open_as(path, stream)) continue;
    (stream == STDOUT_FILENO ? print : print_error)(reporter(report));
    return;
  }
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  if (std::ofstream(path, std::ios::binary) << reporter(report) << std::flush) return;
  append(failures,
         {error(Rule::input_unreadable, {}, fmt::format("The report cannot be written: {}.", std::strerror(errno)))},
         path);
}

// `review` sums up in its own words, and a client's test runner does so for `judge`.
bool needs_summary(const std::string& command, size_t results) {
  if (command == "review" || command == "judge") return false;
  return results > 1 || (command != "check" && command != "diff");
}

int deliver(const Options& options, Report report, bool with_summary) {
  for (Result& result : report.results) result = as_delivered(options, std::move(result));
  Findings failures;
  if (!options.junit.empty() || !options.html.empty()) {
    Report published = report;
    const std::vector<Rewrite> variables = redactions(options, true);
    for (Result& result : published.results) redact(result, variables);
    write_report(options.junit, junit_report, published, failures);
    write_report(options.html, html_report, published, failures);
  }
  if (!failures.empty()) {
    report.results.push_back({"reports", std::move(failures)});
    print(rendered(options, report.results.back()));
  }
  // The runner reads both streams, and standard output may have to be one JSON object.
  if (options.github)
    (options.format == "json" ? print_error : print)(github_annotations(report, environment("GITHUB_WORKSPACE")));
  if (options.format == "json") {
    print(json_report(report));
  } else if (with_summary) {
    print(terminal_summary(report));
  }
  return exit_code(report);
}

}  // namespace

Result as_delivered(const Options& options, Result result) {
  static const std::vector<Rewrite> secrets = redactions(options, false);
  redact(result, secrets);
  for (Finding& finding : result.findings) {
    if (options.strict && !finding.pinned) finding.severity = Severity::error;  // a pinned one is asked for
  }
  return result;
}

TerminalStyle style_from(const Options& options) {
  const bool terminal =
      ::isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  return {options.colour == "always" || (options.colour == "auto" && terminal),
          options.verbose || options.command == "check"};
}

std::vector<Result> work_through(const Options& options, const std::vector<std::string>& names,
                                 const std::function<Result(const std::string&)>& work) {
  size_t finished = 0;
  const auto activity = [&] { return fmt::format("{} of {} cases done", finished, names.size()); };
  Progress progress(activity());
  const size_t jobs = options.jobs > 0 ? options.jobs : std::max(std::thread::hardware_concurrency(), 1U);
  return for_each_case(names, jobs, work, [&](const Result& result) {
    ++finished;
    progress.advance(rendered(options, result), activity());
  });
}

void print_results(const Options& options, const std::vector<Result>& results) {
  for (const Result& result : results) print(rendered(options, result));
}

void add_aside(const Options& options, Result aside, std::vector<Result>& results) {
  if (aside.notes.empty() && aside.findings.empty()) return;
  print(rendered(options, aside));
  results.push_back(std::move(aside));
}

int conclude(const Options& options, std::vector<Result> results) {
  const bool with_summary = needs_summary(options.command, results.size());
  return deliver(options, {options.command, std::move(results)}, with_summary);
}

int conclude_early(const Options& options, Findings findings) {
  for (const Finding& finding : options.format == "text" ? findings : Findings{}) {
    const std::string place = spell_place(finding);
    print_error(for_terminal(fmt::format("tracegold: {}{}{}\n", place, place.empty() ? "" : ": ", finding.message)));
  }
  return deliver(options, {options.command, {{"tracegold", std::move(findings)}}}, false);
}

}  // namespace tracegold
