// Reads the command line, vets the report files, and runs one command.
#include <csignal>
#include <cstdio>
#include <map>

#include "base/findings/interruption.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/report_files.hpp"
#include "run/process/supervision.hpp"

int main(int argc, char** argv) {
  using namespace tracegold;
  static const std::map<std::string, int (*)(const Options&)> commands{
      {"run", run_cases_command},   {"update", update_command},   {"new", new_command},       {"audit", audit_command},
      {"list", list_command},       {"check", check_command},     {"diff", diff_command},     {"show", show_command},
      {"explain", explain_command}, {"provoke", provoke_command}, {"review", review_command}, {"judge", judge_command},
      {"query", query_command},     {"examine", examine_command}, {"script", script_command}};
  std::signal(SIGXFSZ, SIG_IGN);  // past a quota, a write should fail and be reported
  watch_for_interrupts(was_interrupted);
  Options options;
  Findings findings;
  bool has_work = false;
  attempt(findings, "", [&] { has_work = parse_options(argc, argv, options); });
  // Also after a wrong command line, since that is reported in the same files.
  if (has_work || !findings.empty()) append(findings, withdraw_harmful_reports(options));
  int status = 0;
  if (has_work && findings.empty()) attempt(findings, "", [&] { status = commands.at(options.command)(options); });
  if (!findings.empty()) status = conclude_early(options, std::move(findings));
  return std::ferror(stdout) != 0 ? 2 : status;
}
