// Where --html and --junit may write. `check --html *.json` becomes `check --html a.json b.json`, and must not cost
// the user a.json.
#pragma once

#include <filesystem>
#include <string>

#include "base/findings/finding.hpp"
#include "cli/options.hpp"

namespace tracegold {

// Takes out of `options` each report that would damage a file, and returns an error for it. The options may be those
// of a command line that was only partly understood.
Findings withdraw_harmful_reports(Options& options);

// The cases/ or golden/ that `given` is in, or nothing. That of any suite counts, since a wrong command line may not
// have yielded its --root; a folder that merely has such a name does not.
std::filesystem::path suite_folder_around(const std::filesystem::path& given, const Options& options);

// Whether `path` is the file that this process has open under that number, as /dev/stdout is for 1.
bool is_open_as(const std::string& path, int descriptor);

}  // namespace tracegold
