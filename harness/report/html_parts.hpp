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
  bool on_page = false;
};

constexpr size_t kRoomToSayWhatIsLeftOut = 250;

// Even in too little room it has the start of its first finding, its folders and its commands.
std::string html_result(const Anchored& entry, bool open, size_t room);

std::string html_index(std::span<const Anchored> failures, size_t room);

// provoke's table. Empty unless cases were provoked.
std::string html_conditions(std::span<const Anchored> entries, size_t room);

}  // namespace tracegold
