// The only user of CLI11, which is slow to compile.
#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/findings/finding.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/suggestion.hpp"
#include "case/condition.hpp"
#include "input/dialects/dialect.hpp"

namespace tracegold {
namespace {

constexpr const char* kFooter = R"(Exit status:
  0   no error finding
  1   the profiler's output is wrong or differs, or its scenario failed
  2   tracegold could not judge: usage, a broken case, an unreadable file, a limit
  77  every selected case was skipped

To start:
  tracegold examine --language python -- python3 -m cProfile -o out.prof '${program}'
                                              find a profiler's faults, with no case written
  tracegold check trace.json                  apply the rules to any profiler's output
  tracegold new my/case -- python3 demo.py    write a case and its goldens
  tracegold run                               run every case under cases/)";

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& form, const std::string& help) {
  return command.add_option(name, values, help + " May be repeated.")->type_name(form)->allow_extra_args(false);
}

bool is_switched_on(const char* variable) {
  const std::string value = lower_case(environment(variable));
  return value == "1" || value == "true" || value == "on" || value == "yes";
}

void add_general(CLI::App& command, Options& options) {
  command
      .add_option("--root", options.root,
                  "The folder that holds cases/ and golden/. Default: the nearest one from here up.")
      ->type_name("DIR");
  std::vector<std::string> formats{"text", "json"};
  if (command.get_name() == "query") formats.emplace_back("csv");
  command.add_option("--format", options.format, "What standard output has.")->check(CLI::IsMember(formats));
  command.add_option("--color", options.colour, "By default, on a terminal unless NO_COLOR is set.")
      ->check(CLI::IsMember({"auto", "always", "never"}));
  add_list(command, "--limit", options.limits, "NAME=N", "Change a limit on input, such as document-bytes=1G.");
}

void add_reports(CLI::App& command, Options& options) {
  command.add_option("--junit", options.junit, "Also write JUnit XML.")->type_name("FILE");
  command.add_option("--html", options.html, "Also write one self-contained page.")->type_name("FILE");
  command.add_flag("--github", options.github, "Also print annotations for GitHub Actions. Or set TRACEGOLD_GITHUB=1.");
}

void add_strict(CLI::App& command, Options& options) {
  command.add_flag("--strict", options.strict, "Fail on warnings too, other than pinned ones.");
}

void add_all(CLI::App& command, Options& options) {
  command.add_flag("--all", options.all, "List every difference, instead of one finding for each of the first causes.");
}

void add_scenario_options(CLI::App& command, Options& options) {
  command.add_option("--scratch", options.scratch, "Where scratch folders are made. Default: the temporary folder.")
      ->type_name("DIR");
  add_list(command, "--var", options.variables, "NAME=VALUE", "Define ${NAME} for case files.");
  command.add_flag("-v,--verbose", options.verbose, "Also print dialects, assumptions, coverage and pinned findings.");
}

void add_selection(CLI::App& command, Options& options) {
  command.add_option("CASE", options.words, "Cases, folders of cases or globs. Default: all.");
  command.add_option("--shard", options.shard, "Take only the I-th of N parts of the selection, from 1.")
      ->type_name("I/N");
  command
      .add_option("--variant", options.variant,
                  "Another release or platform, with its own goldens where they differ. Or set TRACEGOLD_VARIANT.")
      ->type_name("NAME");
}

void add_case_options(CLI::App& command, Options& options) {
  add_selection(command, options);
  add_scenario_options(command, options);
  command.add_option("-j,--jobs", options.jobs, "How many cases run at once. Default: one on each core.")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--no-skip", options.no_skip,
                   "Fail a case whose requirement is not met. Or set TRACEGOLD_NO_SKIP=1.");
  add_reports(command, options);
}

CLI::Option* add_from(CLI::App& command, Options& options) {
  return command
      .add_option_function<std::string>(
          "--from", [&options](const std::string& folder) { options.from = folder; },
          "Run nothing, and take the outputs from kept folders or any other folder.")
      ->type_name("DIR");
}

void add_review(CLI::App& app, Options& options) {
  CLI::App& review =
      *app.add_subcommand("review", "Show each golden that the last run would change, to accept or skip.");
  add_selection(review, options);
  add_scenario_options(review, options);
  add_from(review, options);
}

void add_reading(CLI::App& command, Options& options) {
  command.add_option("--dialect", options.dialect, "Instead of recognising it: " + join(dialect_names(), ", ") + ".")
      ->type_name("NAME");
  command.add_option("--decimal", options.decimal, "The decimal mark, for a table in which 1,234 could be either.")
      ->check(CLI::IsMember({"point", "comma"}));
}

void add_form(CLI::App& command, Options& options) {
  command.add_flag("--shape", options.shape, "Only what stays the same between runs: no times, ids or racy order.");
  add_list(command, "--mask", options.masks, "SELECTOR", "Mask a key, a column, or a JSON pointer with * and **.");
  command.add_option("--frame,--span", options.frame, "Only what is below this function, or inside this span.")
      ->type_name("NAME");
  add_list(command, "--ignore", options.ignored, "REGEX", "Leave out these events, rows and lines. Children stay.")
      ->needs("--shape");
  add_list(command, "--drop", options.dropped, "REGEX", "Leave out these spans and all inside them.")->needs("--shape");
  command.add_flag("--line-numbers", options.line_numbers, "Keep the line numbers of frames.")->needs("--shape");
  add_list(command, "--measure", options.measures, "NAME", "Of stacks: the call tree with these weights.");
  add_list(command, "--label", options.labels, "KEY=VALUE", "Of stacks: only these samples. With *, each value apart.");
  add_reading(command, options);
}

void add_run_settings(CLI::App& command, Options& options) {
  command.add_option("--timeout", options.timeout, "The case's time limit, such as 5min. Default: 60s.")
      ->type_name("TIME");
  command
      .add_option("--clocks", options.clocks,
                  "Scripted clocks say the same in every run, so that times can be compared exactly.")
      ->check(CLI::IsMember({"real", "scripted"}));
  add_scenario_options(command, options);
}

void add_case_commands(CLI::App& app, Options& options) {
  CLI::App& run = *app.add_subcommand("run", "Run cases. Never writes under golden/.");
  add_case_options(run, options);
  add_strict(run, options);
  add_all(run, options);
  run.add_option("--repeat", options.repeat, "Run each case N times, to show flakiness.")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""));
  add_from(run, options)->excludes("--repeat");

  CLI::App& update = *app.add_subcommand("update", "Regenerate goldens, except for cases that show a fault.");
  add_case_options(update, options);
  update.add_flag("--dry-run", options.dry_run, "Show what would change, and write nothing.");
  update.add_flag("--prune", options.prune,
                  "Also remove the selected goldens that tracegold wrote and no case can own.");
  add_from(update, options);
  add_all(update, options);
  add_review(app, options);

  CLI::App& create = *app.add_subcommand("new", "Run a command several times, and write a case and goldens that hold.");
  create.add_option("NAME", options.words, "The case's folder under cases/.")
      ->required()
      ->expected(1)
      ->allow_extra_args(false);
  create.add_option("COMMAND", options.scenario,
                    "After --, the scenario. It writes its outputs into the working directory.");
  add_list(create, "--output", options.named_outputs, "FILE",
           "Take this file, glob or stdout as an output, whatever it holds.");
  create.add_option("--runs", options.runs, "How many runs to learn from. Default: 5.")
      ->type_name("N")
      ->check(CLI::Range(2, 100).description(""));
  add_run_settings(create, options);

  add_case_options(
      *app.add_subcommand("audit", "Plant faults in cases' real output, and say which would go unnoticed."), options);

  CLI::App& provoke =
      *app.add_subcommand("provoke", "Run cases under hostile clocks and locales, and say what breaks.");
  add_case_options(provoke, options);
  add_list(provoke, "--under", options.under, "CONDITION", "Only this one of " + join(condition_names(), ", ") + ".");

  CLI::App& list = *app.add_subcommand("list", "List the cases.");
  add_selection(list, options);
  list.add_flag("--names", options.names_only, "Only their names, one to a line, without reading the case files.");
}

void add_file_commands(CLI::App& app, Options& options) {
  CLI::App& check = *app.add_subcommand("check", "Apply the rules to files. No case is needed.");
  check.add_option("FILE", options.words, "Traces, reports or tables, compressed or not.")->required();
  check.add_flag("--same-run", options.same_run, "The files are of one run, and must agree with each other.");
  add_list(check, "--off", options.off, "RULE", "Switch a rule off.");
  add_list(check, "--set", options.thresholds, "NAME=VALUE", "Change a threshold, such as clock_slack=5ms.");
  check.add_flag("-v,--verbose", options.verbose, "With a clock finding, also print how small an offset could show.");
  add_reading(check, options);
  add_strict(check, options);
  add_reports(check, options);

  CLI::App& diff = *app.add_subcommand("diff", "Compare two files exactly, or by shape.");
  diff.add_option("FILE", options.words, "The expected file, then the actual one. Either may be a golden.")
      ->required()
      ->expected(2);
  add_form(diff, options);
  add_list(diff, "--key", options.keys, "FIELD", "Pair rows and records by this field, whatever their order.")
      ->excludes("--shape");
  diff.add_option("--absolute", options.absolute, "Tolerance for every number.")->type_name("X")->excludes("--shape");
  diff.add_option("--relative", options.relative, "Tolerance for every number, as a fraction below 1 or a percentage.")
      ->type_name("X")
      ->excludes("--shape");
  diff.add_option("--ulps", options.ulps, "Tolerance for every number, in steps of a double.")
      ->type_name("N")
      ->excludes("--shape");
  add_strict(diff, options);
  add_all(diff, options);
  add_reports(diff, options);

  CLI::App& show = *app.add_subcommand("show", "Print the golden form of a file.");
  show.add_option("FILE", options.words, "A trace, report or table.")->required()->expected(1);
  add_form(show, options);

  CLI::App& query = *app.add_subcommand("query", "Ask files a question in SQL. Without SQL, list the tables.");
  query.add_option("SQL_AND_FILES", options.words, "One SELECT, then traces, reports or tables.");
  add_reading(query, options);

  CLI::App& explain = *app.add_subcommand("explain", "Say what a rule means and how to mend it, or list the rules.");
  explain.add_option("RULE", options.words, "A rule id, or a family such as agree.*")->expected(0, 1);
  explain.add_flag("--markdown", options.markdown, "Print the page docs/rules.md.");
}

void add_examine(CLI::App& app, Options& options) {
  CLI::App& examine = *app.add_subcommand("examine", "Find a profiler's faults, with programs that know what they do.");
  examine.add_option("PROGRAM", options.words,
                     "Only these programs. After --, the profiler's command, with '${program}'.");
  examine.add_option("--language", options.language, "python, c, javascript or java.")->type_name("L")->required();
  examine.add_option("--cflags", options.compiler_flags, "For compiling C and C++, such as -pg.")->type_name("FLAGS");
  examine.add_option("--depth", options.depth, "The profiler cuts stacks at N frames by design.")->type_name("N");
  add_list(examine, "--without", options.left_out, "PROGRAM", "Leave a program out.");
  examine
      .add_option("--save", options.save,
                  "Also write the programs as cases under cases/NAME, with today's faults pinned.")
      ->type_name("NAME");
  add_run_settings(examine, options);
  add_strict(examine, options);
  add_reports(examine, options);
}

void add_judge(CLI::App& app, Options& options) {
  CLI::App& judge =
      *app.add_subcommand("judge", "Judge the files that a test wrote, for the pytest and Catch2 clients.");
  judge.add_option("FILE", options.words, "Outputs of one run, or folders of them.");
  add_list(judge, "--name", options.test_name, "PART", "The test's file, class or name: a folder under golden/.");
  judge.add_option("--keys", options.given_keys, "Keys of an output, for each file; also \"outputs\" and \"case\".")
      ->type_name("JSON");
  judge.add_option("--since", options.since, "The system and steady clocks when the test began. The run ends now.")
      ->type_name("NS,NS");
  judge.add_flag("--update", options.update, "Regenerate the goldens, unless the files show a fault.");
  judge.add_option("--variant", options.variant, "Another release or platform. Or set TRACEGOLD_VARIANT.")
      ->type_name("NAME");
  judge.add_option("--again", options.again, "Printed on failure: what runs the test.")->type_name("COMMAND");
  judge.add_option("--accept", options.accept, "Printed for a changed golden: what regenerates it.")
      ->type_name("COMMAND");
  judge
      .add_option("--living", options.living,
                  "Judge nothing, but list the goldens below --name of tests that this file, or -, lacks.")
      ->type_name("FILE")
      ->excludes("FILE");
  judge.add_flag("--prune", options.prune, "Remove them.")->needs("--living");
  add_scenario_options(judge, options);
  add_all(judge, options);

  CLI::App& script = *app.add_subcommand("script", "Run a command, such as a test, on scripted clocks.");
  script.add_option("COMMAND", options.scenario, "After --, the command.");
}

// CLI11 stores no value after the first that is wrong. The error still goes into the reports, which need vetting.
void recover_files(const CLI::App& command, Options& options) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->results().empty()) continue;
    if (option->check_lname("junit")) options.junit = option->results().back();
    if (option->check_lname("html")) options.html = option->results().back();
    if (option->check_lname("root")) options.root = option->results().back();
    if (option->get_name() == "FILE") options.words = option->results();
  }
}

}  // namespace

bool parse_options(int argc, char** argv, Options& options) {
  CLI::App app(
      "tracegold: regression tests for profilers. It compares their output with goldens, and flags what a golden "
      "cannot see.",
      "tracegold");
  app.set_version_flag("--version", "tracegold " TRACEGOLD_VERSION);
  add_examine(app, options);
  add_case_commands(app, options);
  add_file_commands(app, options);
  add_judge(app, options);
  app.require_subcommand(1)->footer(kFooter);
  std::vector<std::string> commands;
  Options before_command;
  add_general(app, before_command);
  for (CLI::App* command : app.get_subcommands(nullptr)) {
    add_general(*command, options);
    commands.push_back(command->get_name());
  }

  // CLI11 would hand what follows -- back to the main command.
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const auto first_word = std::find_first_of(arguments.begin(), dashes, commands.begin(), commands.end());
  std::vector<std::string> scenario;
  if (first_word != dashes && (*first_word == "new" || *first_word == "script" || *first_word == "examine") &&
      dashes != arguments.end()) {
    scenario.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  const std::string line = " " + join(arguments, " ") + " ";
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& problem) {
    if (contains(line, " --format json ") || contains(line, " --format=json ")) options.format = "json";
    for (const CLI::App* command : app.get_subcommands()) recover_files(*command, options);
    std::string message = problem.what();
    if (app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-')
      message = fmt::format("There is no command {}.{}", in_quotes(argv[1]), suggest(argv[1], commands));
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw Stop(Rule::usage_invalid, {}, fmt::format("{}\nSee tracegold {}--help.", message, command));
  }
  const CLI::App& chosen = *app.get_subcommands()[0];
  options.command = chosen.get_name();
  // Not through CLI11, which would let the commands that were not chosen undo the flag.
  options.github = options.github || is_switched_on("TRACEGOLD_GITHUB");
  options.no_skip = options.no_skip || is_switched_on("TRACEGOLD_NO_SKIP");
  if (const CLI::Option* variant = chosen.get_option_no_throw("--variant"); variant != nullptr && variant->count() == 0)
    options.variant = environment("TRACEGOLD_VARIANT");
  options.scenario.insert(options.scenario.end(), scenario.begin(), scenario.end());
  if (chosen.count("--root") == 0) options.root = before_command.root;
  if (chosen.count("--format") == 0) options.format = before_command.format;
  if (chosen.count("--color") == 0) options.colour = before_command.colour;
  options.limits.insert(options.limits.begin(), before_command.limits.begin(), before_command.limits.end());
  return true;
}

}  // namespace tracegold
