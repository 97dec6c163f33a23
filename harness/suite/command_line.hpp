// The commands that messages print. Each works as printed, from the folder where the user stands.
#pragma once

#include <string>
#include <string_view>

#include "suite/suite.hpp"

namespace tracegold {

// "tracegold" where the PATH finds this very program, and else its path.
std::string program_as_typed();

// `verb` is a command and its own flags, such as "update --prune". It is followed by each of the suite's settings that
// this command takes and that is not the default, and then by the case, if one is given.
std::string command_for(const Suite& suite, std::string_view verb, const std::string& case_name = "");

// As command_for, for another machine: it names no folder of this one, and finds the outputs in $ARTIFACT.
std::string command_on_artifact(Suite suite, std::string_view verb, const std::string& case_name);

// `verb`, taking the outputs from this folder.
std::string verb_from(std::string_view verb, const std::filesystem::path& folder);

}  // namespace tracegold
