#include "run/conditions/surroundings.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <bit>
#include <fstream>

namespace tracegold {
namespace {

constexpr const char* kLocale = "de_DE";
constexpr const char* kZone = "<+0545>-5:45";

std::string word(size_t value) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
  return {bytes.begin(), bytes.end()};
}

// As localedef compiles it for glibc: a magic number, the number of items, their offsets, and the items.
std::string numeric_category() {
  using namespace std::string_literals;
  constexpr size_t kMagic = 0x20031114;
  // The decimal mark, the mark between groups, the groups' sizes, both marks as wide characters, and the encoding.
  // Each is padded to whole words.
  const std::array items{",\0\0\0"s, ".\0\0\0"s, "\3\3\0\0"s, word(','), word('.'), "UTF-8\0\0\0"s};
  std::string head = word(kMagic) + word(items.size());
  const size_t first = head.size() + items.size() * word(0).size();
  std::string body;
  for (const std::string& item : items) {
    head += word(first + body.size());
    body += item;
  }
  return head + body;
}

bool was_read(const std::filesystem::path& file) {
  struct stat status {};
  return ::stat(file.c_str(), &status) != 0 || status.st_atime != 0;
}

}  // namespace

Surroundings::Surroundings(const Suite& suite, Condition condition) : folder_(suite, name_of(condition)) {
  std::string content;
  if (condition == Condition::comma_locale) {
    // setlocale fails as a whole if one category is missing, and LOCPATH hides the system's archive of locales.
    environment_ = {{"LOCPATH", folder_.path()}, {"LANG", "C.UTF-8"}, {"LC_NUMERIC", kLocale}};
    for (const char* name : {"LC_ALL", "LC_ADDRESS", "LC_COLLATE", "LC_CTYPE", "LC_IDENTIFICATION", "LC_MEASUREMENT",
                             "LC_MESSAGES", "LC_MONETARY", "LC_NAME", "LC_PAPER", "LC_TELEPHONE", "LC_TIME"}) {
      environment_[name] = "";
    }
    file_ = folder_.path() / kLocale / "LC_NUMERIC";
    content = numeric_category();
  } else {
    // glibc tries TZ as the name of a file before it takes it as a rule. The file is there only to be seen being read.
    environment_ = {{"TZ", kZone}, {"TZDIR", folder_.path()}};
    file_ = folder_.path() / kZone;
    content = "not a zone file\n";
  }
  std::filesystem::create_directories(file_.parent_path());
  write_scratch_file(file_, content);
  const std::array<timespec, 2> never_read{{{0, 0}, {0, UTIME_OMIT}}};
  ::utimensat(AT_FDCWD, file_.c_str(), never_read.data(), 0);
}

bool Surroundings::went_unused() const {
  if (was_read(file_)) return false;
  std::ifstream(file_).get();
  return was_read(file_);
}

}  // namespace tracegold
