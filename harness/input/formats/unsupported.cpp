#include "input/formats/unsupported.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text/utf8.hpp"
#include "input/formats/conversions.hpp"
#include "model/golden_header.hpp"

namespace tracegold {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view magic;
  std::string_view name;
  std::string_view advice;
  size_t offset = 0;
};

constexpr std::string_view kExport = "Export it as trace events, JSON, CSV or a table.";
constexpr std::string_view kUnpack = "Unpack it first: only gzip, zstd and lz4 are read as they are.";
constexpr std::string_view kWrongFile = "Check that this is the file that was meant.";

constexpr auto kForeign = std::to_array<Foreign>({
    {"NVR\0"sv, "an Nsight Compute report", kExport},
    {"\x80\x04\x95", "a Python pickle", kExport},
    {"\x80\x05\x95", "a Python pickle", kExport},
    {"PAR1", "a Parquet file", kExport},
    {"\x89HDF", "an HDF5 file", kExport},
    {"PK\3\4", "a ZIP archive", kUnpack},
    {"\xFD\x37zXZ", "compressed with xz", kUnpack},
    {"\x02\x21\x4C\x18", "in lz4's legacy format", kUnpack},
    {"1AY&SY", "compressed with bzip2", kUnpack, 4},
    {"ustar\0"sv, "a tar archive", kUnpack, 257},
    {"ustar  \0"sv, "a tar archive", kUnpack, 257},  // GNU's
    {"\177ELF", "a program (ELF)", kWrongFile},
    {"\x89PNG", "a PNG image", kWrongFile},
    {"%PDF-", "a PDF document", kWrongFile},
});

[[noreturn]] void refuse(std::string_view name, std::string_view advice) {
  throw Stop(Rule::input_unsupported, {},
             fmt::format("The file is {}, which tracegold does not read. {}", name, advice));
}

}  // namespace

void refuse_known_foreign(const Opening& opening) {
  if (opening.text.starts_with("version https://git-lfs.")) {
    throw Stop(Rule::input_unreadable, {"", 1},
               "The file is a git-lfs pointer, not its content. Fetch it with git lfs pull.");
  }
  if (const Conversion* conversion = conversion_for(opening.source))
    throw Stop(Rule::input_unsupported, {}, conversion_advice(*conversion, opening.source));
  // Text may start with the same letters.
  if (!opening.binary && find_invalid_utf8(opening.head) == std::string_view::npos) return;
  if (find_golden_header(opening.text)) return;
  for (const Foreign& foreign : kForeign) {
    if (opening.head.substr(std::min(foreign.offset, opening.head.size())).starts_with(foreign.magic))
      refuse(foreign.name, foreign.advice);
  }
}

void refuse_unknown(const Opening& /*opening*/) { refuse("binary data of an unknown format", kExport); }

}  // namespace tracegold
