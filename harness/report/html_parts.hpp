// The parts of the HTML page. Each is given its room in bytes, and says what it leaves out.
#pragma once

#include <span>
#include <string>

#include "base/findings/report.hpp"

namespace tracegold {

std::string_view html_style();

// A result with the number by which links find it.
struct Anchored {
  const Result* result = nullptr;
  size_t number = 0;
  std::string name;  // a long one is shortened around what tells it from the others
  bool on_page = false;
};

constexpr size_t kRoomToSayWhatIsLeftOut = 250;

// Even in too little room it has the start of its first finding, its folders and its commands.
std::string html_result(const Anchored& entry, bool open, size_t room);

std::string html_index(std::span<const Anchored> failures, size_t room);

// The id of a result's first finding under a condition.
std::string anchor_of(size_t number, std::string_view condition);
// The table of provoke or of examine, which links into `results`. Empty for any other command.
std::string html_verdicts(std::span<const Anchored> entries, std::string_view results, size_t room);

}  // namespace tracegold
