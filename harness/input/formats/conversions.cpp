#include "input/formats/conversions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/formats/format.hpp"
#include "input/io/pieces.hpp"

namespace tracegold {
namespace {

using namespace std::string_view_literals;

// Text may start with the same letters, but has no zero byte so early.
bool starts_binary(std::string_view head, std::string_view magic) {
  constexpr size_t kHeaderBytes = 64;
  return head.starts_with(magic) && contains(head.substr(0, kHeaderBytes), "\0"sv);
}

constexpr auto kConversions = std::to_array<Conversion>({
    {"a Java Flight Recorder file", [](std::string_view head) { return head.starts_with("FLR\0"sv); },
     "jfr print --json --stack-depth 2048 {in} >{out}", ".json", "Install a JDK."},
    {"a perf.data recording",
     [](std::string_view head) { return starts_binary(head, "PERFILE2") || starts_binary(head, "2ELIFREP"); },
     "perf script -i {in} >{out}", ".txt", "Install perf."},
    {"an Nsight Systems report", [](std::string_view head) { return head.starts_with("NVIDIA Tegra Profiler Report"); },
     "nsys export --type sqlite --force-overwrite true --output {out} {in}", ".sqlite", "Install Nsight Systems."},
    {"a gmon.out recording", [](std::string_view head) { return starts_binary(head, "gmon"); },
     "gprof -b -p {program} {in} >{out}", ".txt", "Install binutils."},
    {"a memray capture", [](std::string_view head) { return head.starts_with("memray\0"sv); },
     "memray transform gprof2dot --force --output {out} {in}", ".json", "Install memray.", true},
    // Ruby's Marshal of a hash whose first keys are these symbols.
    {"a stackprof dump",
     [](std::string_view head) {
       return head.starts_with("\4\b{") && contains(head, ":\fversion") && contains(head, ":\tmode");
     },
     "stackprof --json {in} >{out}", ".json", "Install stackprof."},
    {"a NYTProf profile",
     [](std::string_view head) { return head.starts_with("NYTProf ") && contains(head, "\n#Perl profile database"); },
     "nytprofcalls {in} >{out}", ".folded", "Install Devel::NYTProf."},
});

// Empty unless there is just one.
std::string program_beside(const std::filesystem::path& file) {
  std::vector<std::string> programs;
  std::error_code unlisted;
  for (const auto& entry :
       std::filesystem::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", unlisted)) {
    if (is_built_for_gprof(entry.path())) programs.push_back(entry.path().string());
  }
  return programs.size() == 1 ? programs[0] : "";
}

}  // namespace

const Conversion* conversion_for(const Source& source) {
  const std::string head = head_of(source);
  const auto* const found =
      std::ranges::find_if(kConversions, [&](const Conversion& each) { return each.is_of(head); });
  return found == kConversions.end() ? nullptr : found;
}

std::string tool_of(const Conversion& conversion) { return std::string(split_words(conversion.command).front()); }

bool needs_program(const Conversion& conversion) { return contains(conversion.command, "{program}"); }

bool is_built_for_gprof(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::file_status status = fs::status(file, absent);
  if (!fs::is_regular_file(status) || (status.permissions() & fs::perms::owner_exec) == fs::perms::none) return false;
  bool is_built = false;
  Findings unreadable;
  attempt(unreadable, "", [&] {
    const Source source = open_source(file, "", {});
    is_built = head_of(source).starts_with("\177ELF") && count_occurrences(source, "\0_mcleanup"sv) > 0;
  });
  return is_built;
}

std::string conversion_command(const Conversion& conversion, std::string_view in, std::string_view out,
                               std::string_view program) {
  return fmt::format(fmt::runtime(conversion.command), fmt::arg("in", in), fmt::arg("out", out),
                     fmt::arg("program", program));
}

std::string path_word(const std::string& path) { return shell_word(path.starts_with('-') ? "./" + path : path); }

std::string conversion_advice(const Conversion& conversion, const Source& source) {
  // As perf does when it is given no file and its output is a pipe.
  if (source.name == "stdout") {
    return fmt::format(
        "The command printed {}, which only its own tool reads. Have it written to a file, as with -o FILE.",
        conversion.name);
  }
  const std::string_view packed = conversion.decompresses ? "" : ByteReader(source).compression();
  const std::string in = packed.empty() ? source.name : source.name + ".raw";
  const std::string out = path_word(source.name + std::string(conversion.suffix));
  const std::string program = needs_program(conversion) ? program_beside(source.name) : "";
  std::string command =
      conversion_command(conversion, path_word(in), out, program.empty() ? "PROGRAM" : path_word(program));
  if (!packed.empty())
    command = fmt::format("{} -dc <{} >{} && {}", packed, path_word(source.name), path_word(in), command);
  return fmt::format(
      "The file is {}, which only its own tool reads. Convert it{}, and give {} in its place:\n  {}", conversion.name,
      needs_program(conversion) && program.empty() ? ", with the program that wrote it as PROGRAM" : "", out, command);
}

}  // namespace tracegold
