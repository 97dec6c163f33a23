// `tracegold query`: answers SQL about files, or lists their tables.
#include <unistd.h>

#include <deque>
#include <filesystem>

#include "checks/sql/answer_text.hpp"
#include "checks/sql/holds.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/settings.hpp"
#include "input/dialects/load.hpp"
#include "report/progress.hpp"
#include "report/reporters.hpp"

namespace tracegold {
namespace {

void print_answer(Answer answer, const std::string& format) {
  if (format == "json") return print(json_listing("result", answer_as_json(std::move(answer))));
  if (format != "csv") return print(for_terminal(answer_as_table(answer)));
  const std::string csv = answer_as_csv(answer);
  print(::isatty(STDOUT_FILENO) != 0 ? for_terminal(csv) : csv);
}

// As opposed to SQL. One that is misspelt should get a message about the file.
bool is_file_name(const std::string& word) {
  std::error_code not_a_path;
  return std::filesystem::exists(word, not_a_path) || Pattern(R"([\w/.-]*[./][\w/.-]*)").matches_all_of(word);
}

int answer_query(const Options& options) {
  const bool lists = options.words.empty() || is_file_name(options.words[0]);
  if (!lists && options.words.size() == 1)
    wrong_usage("Give the SQL and then the files, or only files to list their tables.");
  const QueryBounds bounds{limits_from(options)};
  if (!lists) vet_query(options.words[0], true);  // before a large file is read

  const Output settings = output_from(options);
  std::deque<Profile> loaded;
  std::vector<const Profile*> profiles;
  Findings findings;
  for (size_t i = lists ? 0 : 1; i < options.words.size(); ++i) {
    const std::string& file = options.words[i];
    attempt(findings, file, [&] {
      const Progress progress("reading " + file);
      loaded.push_back(
          load_profile(open_source(file, file, bounds.limits), settings.declaration, {.all_arguments = true}));
      loaded.back().file = file;
      profiles.push_back(&loaded.back());
    });
  }
  if (!findings.empty()) return conclude_early(options, std::move(findings));
  for (const Profile& profile : loaded) {
    if (has_error(faults_of(profile)))
      print_error(for_terminal(profile.file +
                               " has malformed parts, which the tables may lack. tracegold check names them.\n"));
  }
  const Queried queried(profiles);
  print_answer(lists ? list_query_tables(queried, bounds) : answer_to(options.words[0], queried, bounds),
               options.format);
  return 0;
}

}  // namespace

int query_command(const Options& options) {
  try {
    return answer_query(options);
  } catch (const BadQuery& problem) {
    wrong_usage(problem.what());
  }
}

}  // namespace tracegold
