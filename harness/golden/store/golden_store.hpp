// The only code that writes or deletes under golden/. It follows no symbolic link, and a golden is always wholly
// old or wholly new.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "input/io/source.hpp"
#include "suite/scratch.hpp"
#include "suite/suite.hpp"

namespace tracegold {

struct Golden {
  std::string name;  // its path in the case's folder
  std::string content;
  bool removed = false;        // it is no longer needed. Its text is then the default golden that takes over, if any.
  std::filesystem::path file;  // has the text in place of `content`, which is not for large ones
  std::shared_ptr<const Scratch> folder;  // of that file, where it is a temporary one
};

// Throws Stop.
Source text_of_golden(const Golden& golden, const Limits& limits);

// Either all are written, or, on a full disk or an interrupt, none. Throws Stop.
void write_goldens(const Suite& suite, const std::string& case_name, const std::vector<Golden>& goldens);

// Adds a line to a file directly under golden/. Throws Stop.
void append_to_list(const Suite& suite, std::string_view file, std::string_view line);

// Removes the unfinished files of any update that was killed.
void clear_drafts(const Suite& suite);

// By their paths under golden/, with the folders that this leaves empty. Throws Stop.
void remove_goldens(const Suite& suite, const std::vector<std::string>& paths);

}  // namespace tracegold
