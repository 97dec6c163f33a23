#include "judge/output_opener.hpp"

#include <algorithm>

namespace tracegold {

Source OutputOpener::open(const std::string& name) {
  const std::string glob = name.starts_with("./") ? name.substr(2) : name;
  if (glob.find_first_of("*?[") == std::string::npos) return scenario_.open_output(name);
  if (!files_) files_ = scenario_.files();
  const std::string start = glob.substr(0, glob.find_first_of("*?[\\"));
  std::vector<std::string> matching;
  for (auto file = std::ranges::lower_bound(*files_, start); file != files_->end() && file->starts_with(start);
       ++file) {
    if (*file == glob || matches_glob(name, *file)) matching.push_back(*file);
  }
  // The scenario decides every other case, and words its error.
  const bool is_plain = matching.size() == 1 && matching[0] != glob && matching[0] != kStandardOutput;
  return scenario_.open_output(is_plain ? matching[0] : name);
}

}  // namespace tracegold
