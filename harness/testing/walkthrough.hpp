// For tests that follow a page of the docs, or use tracegold as it is installed.
#pragma once

#include <string>
#include <vector>

#include "testing/project.hpp"

namespace tracegold::testing {

// A fenced block of Markdown.
struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_of(const std::string& page);

// Runs each `sh` block after `preamble`, and looks for the lines of each `text` block in what the last one printed.
// Returns "works " or "fails " for each.
std::string follow_page(const Project& project, const std::string& page, const std::string& preamble);

// Into prefix/.
void install_tracegold(const Project& project);

// Where the shell command `probe` fails, this tells ctest that the test is skipped, and the test should return.
bool skips_without(const Project& project, const std::string& probe, const std::string& remedy);

}  // namespace tracegold::testing
