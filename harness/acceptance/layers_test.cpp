#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "run/process/process.hpp"
#include "testing/catch.hpp"
#include "testing/project.hpp"

namespace tracegold::testing {
namespace {

namespace fs = std::filesystem;

// Preprocesses a source that includes a header of `used`, with the compiler and include path of `folder`.
Ran include_from(const std::string& folder, const std::string& used) {
  const Project project;
  std::string header;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_path("harness/" + used))) {
    if (entry.path().extension() == ".hpp") header = entry.path().filename();
  }
  REQUIRE_FALSE(header.empty());
  project.write("probe.cpp", fmt::format("#include \"{}/{}\"\n", used, header));
  project.write("command.cmake", R"(
      file(READ "${build}/compile_commands.json" entries)
      string(REGEX MATCH "\"command\": [^\n]*/tracegold_${folder}\\.dir/[^\n]*\"" entry "${entries}")
      string(JSON command GET "{${entry}}" command)
      string(REGEX REPLACE " -o .*" "" command "${command}")
      file(WRITE compile.sh "${command} -E -o probe.i probe.cpp"))");
  return project.shell(fmt::format("cmake -Dbuild={} -Dfolder={} -P command.cmake && sh compile.sh",
                                   shell_word(own_executable().parent_path().string()), folder));
}

TEST_CASE("a rule cannot include a dialect's header, though it can include the model's", "[package]") {
  const Ran allowed = include_from("checks", "model");
  INFO(allowed.printed);
  CHECK(allowed.status == 0);
  const Ran refused = include_from("checks", "input/dialects");
  CHECK(refused.status != 0);
  CHECK_HAS(refused.printed, "#include \"input/dialects/");
}

TEST_CASE("a format knows no dialect", "[package]") {
  CHECK(include_from("formats", "input/io").status == 0);
  CHECK_HAS(include_from("formats", "input/dialects").printed, "#include \"input/dialects/");
}

}  // namespace
}  // namespace tracegold::testing
