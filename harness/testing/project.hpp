// For tests: a temporary folder with cases in it, and the real binary run there.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/tree/value.hpp"
#include "suite/scratch.hpp"

namespace tracegold::testing {

struct Ran {
  int status = 0;
  std::string printed;  // standard output, then the end of standard error
};

class Project {
 public:
  Project();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  void write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;

  // The content of every file below a folder, by its path there.
  [[nodiscard]] std::map<std::string, std::string> files(const std::string& folder) const;

  void add_case(const std::string& name, const std::string& json) const;

  // A case that runs one line of shell. `rest` has its other keys.
  void add_shell_case(const std::string& name, const std::string& line,
                      const std::string& rest = R"("outputs": {"stdout": {}})") const;

  // tracegold and the specimen are on the PATH, and scratch folders are made in tmp/.
  Ran shell(const std::string& script) const;
  Ran tracegold(const std::string& arguments) const { return shell("tracegold " + arguments); }
  [[nodiscard]] Value json_report(const std::string& arguments) const;

 private:
  Scratch folder_;
};

// Of this checkout.
std::filesystem::path source_path(const std::string& name);
std::string read_source_file(const std::string& name);

}  // namespace tracegold::testing
