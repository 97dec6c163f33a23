// `tracegold show`: prints a file as its golden would have it.
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "judge/files.hpp"
#include "report/progress.hpp"
#include "report/reporters.hpp"

namespace tracegold {

int show_command(const Options& options) {
  const Output settings = output_from(options);
  const Limits limits = limits_from(options);
  Findings findings;
  std::string form;
  if (!attempt(findings, options.words[0], [&] { form = show_file(options.words[0], settings, limits); })) {
    return conclude_early(options, std::move(findings));
  }
  if (options.format == "json") {
    print(json_listing("golden", make_string(std::move(form))));
  } else {
    print(::isatty(STDOUT_FILENO) != 0 ? for_terminal(form) : form);  // into a file, it is the golden byte for byte
  }
  return 0;
}

}  // namespace tracegold
