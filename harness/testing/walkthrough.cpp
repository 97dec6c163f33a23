#include "testing/walkthrough.hpp"

#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "run/process/process.hpp"
#include "testing/catch.hpp"

namespace tracegold::testing {

std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({std::string(line.substr(3))});
    } else if (inside) {
      blocks.back().text.append(line).append("\n");
    }
  }
  return blocks;
}

std::string follow_page(const Project& project, const std::string& page, const std::string& preamble) {
  Ran last;
  std::string statuses;
  for (const Block& block : blocks_of(read_source_file(page))) {
    if (block.language == "sh") {
      last = project.shell(fmt::format("{}\nset -e\n{}", preamble, block.text));
      statuses += last.status == 0 ? "works " : "fails ";
    }
    if (block.language != "text") continue;
    for (const std::string_view line : split(block.text, '\n')) CHECK_HAS(last.printed, line);
  }
  return statuses;
}

void install_tracegold(const Project& project) {
  const std::string build = shell_word(own_executable().parent_path().string());
  REQUIRE(project.shell(fmt::format("cmake --install {} --prefix $PWD/prefix", build)).status == 0);
}

bool skips_without(const Project& project, const std::string& probe, const std::string& remedy) {
  if (project.shell(probe).status == 0) return false;
  const char* no_skip = std::getenv("TRACEGOLD_NO_SKIP");
  if (no_skip != nullptr && std::string_view(no_skip) == "1") FAIL(remedy);
  WARN("Skipped here. " << remedy);
  return true;
}

}  // namespace tracegold::testing
