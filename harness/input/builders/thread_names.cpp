#include "input/builders/thread_names.hpp"

#include <array>

#include "base/text/pattern.hpp"

namespace tracegold {

std::optional<std::string> thread_named_by(std::string_view text) {
  // Of the groups that hold text, the last counts.
  static const std::array<Pattern, 5> spellings{
      Pattern(R"(^thread \(((?:0x)?[[:xdigit:]]+)\)(?:: ?(.*))?$)"),            // py-spy's folded stacks
      Pattern(R"x(^(?:Process \d+ )?Thread ((?:0x)?[[:xdigit:]]+) "(.*)"$)x"),  // and its speedscope files
      Pattern(R"(^\[(.+) tid=\d+\]$)"),                                         // async-profiler
      Pattern(R"(^\[tid=(\d+)\]$)"),
      Pattern(R"(^T(?:\d+:)?(\d[[:xdigit:]]*)$)"),  // Austin
  };
  for (const Pattern& spelling : spellings) {
    if (const auto groups = spelling.groups(text))
      return std::string(groups->back().empty() ? groups->front() : groups->back());
  }
  return std::nullopt;
}

}  // namespace tracegold
