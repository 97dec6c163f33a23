#include "testing/walkthrough.hpp"

#include <fmt/format.h>

#include "base/text/pattern.hpp"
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

void follow_page(const Project& project, const std::string& text, const std::string& preamble) {
  Ran last;
  size_t commands = 0;
  for (const Block& block : blocks_of(text)) {
    if (block.language == "sh") {
      // Only the last command may fail.
      const bool fails = block.text.ends_with("# fails\n");
      const size_t start = fails ? block.text.rfind('\n', block.text.size() - 2) + 1 : block.text.size();
      last = project.shell(fmt::format("{}\nset -e\n{}echo reached the end\n{}", preamble, block.text.substr(0, start),
                                       block.text.substr(start)));
      INFO(block.text << last.printed);
      REQUIRE(contains(last.printed, "reached the end"));
      REQUIRE((last.status != 0) == fails);
      ++commands;
    }
    if (block.language != "text") continue;
    for (const std::string_view line : split(block.text, '\n')) {
      INFO(line << " is not in:\n" << last.printed);
      CHECK(Pattern(replace_all(literal_expression(line), literal_expression("..."), ".*")).found_in(last.printed));
    }
  }
  CHECK(commands > 0);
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
