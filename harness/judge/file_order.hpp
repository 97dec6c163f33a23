// Which of several files is which, although their names hold host names, process ids and time stamps that are new in
// each run.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/numbers/time.hpp"
#include "input/io/source.hpp"

namespace tracegold {

// What a file says of where it comes from.
struct FileOrigin {
  std::string name;
  std::optional<std::uint64_t> rank;
  std::set<std::string> process_ids;
  std::optional<Time> start;  // on a clock that processes share
};

// Of a file that cannot be read, only the name.
FileOrigin origin_of(const Source& source);

std::optional<std::uint64_t> rank_in_name(const std::string& name);

struct LabelledFile {
  std::string name;
  std::string label;  // "rank0", "rank0-2" for that rank's second file, or "2" where not every file has a rank
};

// In the order of their labels.
std::vector<LabelledFile> label_files(const std::vector<FileOrigin>& files);

}  // namespace tracegold
