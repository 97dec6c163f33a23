// The manual is true: its commands run, its case files parse, and its links lead somewhere.
#include <fmt/format.h>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "case/case.hpp"
#include "testing/catch.hpp"
#include "testing/outputs.hpp"
#include "testing/project.hpp"
#include "testing/walkthrough.hpp"

namespace tracegold::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> all_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const fs::directory_entry& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back("docs/" + entry.path().filename().string());
  }
  return pages;
}

// The environment of scripts/install-profilers that a page's commands need.
const std::map<std::string, std::string> kNeeds{{"docs/samplers.md", "samplers"}, {"docs/tracers.md", "pytorch"}};

void follow_among_examples(const std::string& page, const std::string& preamble = "") {
  INFO(page);
  const Project project;
  REQUIRE(project.shell(fmt::format("cp {}/* .", shell_word(source_path("docs/examples").string()))).status == 0);
  follow_page(project, read_source_file(page), preamble);
}

// As GitHub makes it of a heading.
std::string anchor_for(std::string_view heading) {
  std::string anchor = replace_all(lower_case(trim(heading.substr(heading.find(' ')))), " ", "-");
  std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
  return anchor;
}

bool has_anchor(const std::string& page, std::string_view anchor) {
  return std::ranges::any_of(split(page, '\n'), [&](std::string_view line) {
    return line.starts_with('#') && contains(line, " ") && anchor_for(line) == anchor;
  });
}

}  // namespace

TEST_CASE("the commands of the manual work", "[package]") {
  for (const std::string& page : all_pages()) {
    // These two are followed with the package installed.
    if (page == "docs/first-hour.md" || page == "docs/tests.md" || kNeeds.contains(page)) continue;
    if (contains(read_source_file(page), "```sh\n")) follow_among_examples(page);
  }
}

TEST_CASE("the commands of the manual work with py-spy and PyTorch", "[package]") {
  for (const auto& [page, environment] : kNeeds) {
    const std::string find = fmt::format("{} {} -c 'import sys; print(sys.prefix)'",
                                         shell_word(source_path("scripts/profiler-python").string()), environment);
    if (skips_without(Project(), find, "Run scripts/install-profilers " + environment + ".")) return;
    follow_among_examples(page, fmt::format("export PATH=$({})/bin:$PATH", find));
  }
}

TEST_CASE("the manual's case files parse, and it has no command that a test does not run") {
  for (const std::string& page : all_pages()) {
    for (const Block& block : blocks_of(read_source_file(page))) {
      INFO(page << ":\n" << block.text);
      if (block.language == "jsonc") {
        const std::string text =
            block.text.starts_with('{') ? block.text : R"({"run": ["true"], "outputs": {)" + block.text + "}}";
        CHECK(messages_of(stop_of([&] { parse_case(memory_source(text, page), "cases/a", "a"); })).empty());
      }
      // These build, test or install the project itself.
      static const Pattern of_project(R"((?:\$ (?:scripts/|sudo apt install ).*\n)+)");
      if (block.language == "console") CHECK(of_project.matches_all_of(block.text));
    }
  }
}

TEST_CASE("every link of the manual leads somewhere") {
  for (const std::string& page : all_pages()) {
    const std::string text = read_source_file(page);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      if (link.starts_with("https://")) continue;
      const size_t mark = std::min(link.find('#'), link.size());
      const std::string target = mark == 0 ? page : (fs::path(page).parent_path() / link.substr(0, mark)).string();
      INFO(page << ": " << link);
      REQUIRE(fs::exists(source_path(target)));
      if (mark < link.size()) CHECK(has_anchor(read_source_file(target), link.substr(mark + 1)));
    }
  }
}

}  // namespace tracegold::testing
