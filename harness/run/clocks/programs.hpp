// Tells from a program's file whether a preloaded library can answer its clock reads.
// Both tracegold and the library ask, the library between vfork and exec, so nothing here allocates.
#pragma once

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

#include "run/clocks/shared_state.hpp"

namespace tracegold::clocks {

// Whether a list such as "a:b" has this item.
inline bool lists(std::string_view list, std::string_view item) {
  while (true) {
    const size_t end = std::min(list.find(':'), list.size());
    if (end == item.size() && list.starts_with(item)) return true;
    if (end == list.size()) return false;
    list.remove_prefix(end + 1);
  }
}

inline bool is_go_note(const ElfW(Nhdr) & note, const char* name) {
  return note.n_namesz == 4 && name[0] == 'G' && name[1] == 'o' && name[2] == '\0';
}

template <class Record>
bool read_at(int file, size_t offset, Record& record) {
  // Not pread, which a sanitizer stands in for, and cannot serve while the library starts.
  return ::syscall(SYS_pread64, file, &record, sizeof record, offset) == static_cast<long>(sizeof record);
}

// By section, since a segment of notes need not cover Go's.
inline bool has_go_note(int file, const ElfW(Ehdr) & header) {
  ElfW(Shdr) section{};
  for (size_t i = 0; i < header.e_shnum && read_at(file, header.e_shoff + i * sizeof section, section); ++i) {
    struct {
      ElfW(Nhdr) head;
      std::array<char, 4> name;
    } note{};
    if (section.sh_type == SHT_NOTE && read_at(file, section.sh_offset, note) &&
        is_go_note(note.head, note.name.data()))
      return true;
  }
  return false;
}

inline Breach obstacle_in_elf(int file) {
  ElfW(Ehdr) header{};
  if (!read_at(file, 0, header) || std::string_view(reinterpret_cast<char*>(header.e_ident), SELFMAG) != ELFMAG)
    return Breach::none;
  if (header.e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32)) return Breach::foreign_program;
  if (has_go_note(file, header)) return Breach::go_program;
  if (struct stat status{};
      ::fstat(file, &status) == 0 && (status.st_mode & S_ISUID) != 0 && status.st_uid != ::getuid())
    return Breach::privileged_program;
  ElfW(Phdr) segment{};
  for (size_t i = 0; i < header.e_phnum && read_at(file, header.e_phoff + i * sizeof segment, segment); ++i) {
    if (segment.p_type == PT_INTERP) return Breach::none;
  }
  return Breach::static_program;
}

// ldconfig is static, and Python's ctypes runs it. The loader is static too, but preloads for the program it starts.
inline bool is_harmless(std::string_view path, std::string_view helpers) {
  path.remove_prefix(path.rfind('/') + 1);
  return lists("ldconfig:ldconfig.real:ld.so", path) || path.starts_with("ld-linux") || lists(helpers, path);
}

// Of a script, the interpreter counts. A file that cannot be run has no obstacle: it never starts.
inline Breach obstacle_in(const char* path, std::string_view helpers, int interpreters_left = 4) {
  if (is_harmless(path, helpers) || ::access(path, X_OK) != 0) return Breach::none;
  const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return Breach::none;
  std::array<char, 257> line{};  // the kernel reads no further
  const bool script = ::pread(file, line.data(), line.size() - 1, 0) > 2 && line[0] == '#' && line[1] == '!';
  const Breach obstacle = script ? Breach::none : obstacle_in_elf(file);
  ::close(file);
  if (!script || interpreters_left == 0) return obstacle;
  const std::string_view text(line.data(), line.size());
  const size_t begin = text.find_first_not_of(" \t", 2);
  line[std::min(text.find_first_of(" \t\n", begin), line.size() - 1)] = '\0';
  return obstacle_in(&line[begin], helpers, interpreters_left - 1);
}

}  // namespace tracegold::clocks
