// The working directory of one run of a scenario.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "suite/suite.hpp"

namespace tracegold {

// The name of a case's scratch folders, up to the dash before their random part.
std::string scratch_stem(const std::string& case_name);

// For a file in such a folder, and never for a golden. Throws Stop.
void write_scratch_file(const std::filesystem::path& file, std::string_view content);

// A folder of its own, which is removed with it unless it is kept.
class Scratch {
 public:
  Scratch(const Suite& suite, const std::string& case_name);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  std::filesystem::path path_;
  bool kept_ = false;
};

}  // namespace tracegold
