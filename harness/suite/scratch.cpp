#include "suite/scratch.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/findings/finding.hpp"
#include "base/text/pattern.hpp"

namespace tracegold {

namespace fs = std::filesystem;

std::string scratch_stem(const std::string& case_name) {
  constexpr size_t kLongestName = 60;  // the whole name of a nested case may be too long for a folder's
  static const Pattern unusual(R"([^\w-]+)");
  std::string name = case_name;
  unusual.replace(name, "-");
  return "tracegold-" + name.substr(0, kLongestName);
}

void write_scratch_file(const fs::path& file, std::string_view content) {
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush))
    throw Stop(Rule::input_unreadable, {},
               fmt::format("{} cannot be written: {}.", shown_path(file), std::strerror(errno)));
}

Scratch::Scratch(const Suite& suite, const std::string& case_name) {
  std::error_code problem;
  fs::create_directories(suite.scratch, problem);
  std::string pattern =
      (fs::weakly_canonical(suite.scratch, problem) / fmt::format("{}-XXXXXX", scratch_stem(case_name))).string();
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Stop(Rule::input_unreadable, {},
               fmt::format("No scratch folder can be made in {}: {}.", suite.scratch.string(), std::strerror(errno)));
  }
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code problem;
  if (kept_ || (fs::remove_all(path_, problem), !problem)) return;
  // A scenario may leave folders that it made read-only.
  fs::permissions(path_, fs::perms::owner_all, fs::perm_options::add, problem);
  for (fs::recursive_directory_iterator entry(path_, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    if (!entry->is_symlink(problem) && entry->is_directory(problem))
      fs::permissions(*entry, fs::perms::owner_all, fs::perm_options::add, problem);
  }
  fs::remove_all(path_, problem);
}

}  // namespace tracegold
