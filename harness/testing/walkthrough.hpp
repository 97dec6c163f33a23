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

// Runs each `sh` block of `text` after `preamble`. It must succeed, unless its last line ends in "# fails". What it
// printed must have the lines of the `text` block after it, in which "..." is any text.
void follow_page(const Project& project, const std::string& text, const std::string& preamble);

// Into prefix/.
void install_tracegold(const Project& project);

// Where the shell command `probe` fails, this tells ctest that the test is skipped, and the test should return.
bool skips_without(const Project& project, const std::string& probe, const std::string& remedy);

}  // namespace tracegold::testing
