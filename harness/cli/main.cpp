#include <csignal>
#include <cstdio>
#include <map>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"

int main(int argc, char** argv) {
  using namespace tracegold;
  static const std::map<std::string, int (*)(const Options&)> commands{
      {"run", run_cases_command}, {"update", update_command}, {"new", new_command},
      {"audit", audit_command},   {"list", list_command},     {"check", check_command},
      {"diff", diff_command},     {"show", show_command},     {"explain", explain_command}};
  std::signal(SIGXFSZ, SIG_IGN);  // past a quota, a write should fail and be reported
  Options options;
  Findings findings;
  int status = 0;
  const bool finished = attempt(findings, "", [&] {
    if (parse_options(argc, argv, options)) status = commands.at(options.command)(options);
  });
  if (!finished) status = conclude_early(options, std::move(findings));
  return std::ferror(stdout) != 0 ? 2 : status;
}
