// The two kinds of line that `perf script` prints: a sample, and a frame of its call chain.
//
//   worker 20718/20719 [003]  1289.034379:    2004008 cpu-clock:u:
//               1152 heavy+0x19 (/demo/w)
//
// -F chooses any of the fields, in a fixed order, and nothing in the file says which. Where two numbers could be taken
// for each other, the widths to which perf pads them decide.
#pragma once

#include <optional>
#include <string_view>

namespace tracegold::format::perf_script {

struct Frame {
  std::string_view address;
  std::string_view symbol;  // without its offset
  std::string_view binary;
};

// A field that is not printed is empty.
struct SampleLine {
  std::string_view command;
  std::string_view ids;  // "pid/tid", or one of them
  std::string_view cpu;
  std::string_view time;
  std::string_view period;
  std::string_view event;
  std::string_view rest;       // a tracepoint's text, addresses, registers and so on
  std::optional<Frame> frame;  // among the rest, which is where it stands without a call chain
};

std::optional<Frame> split_frame(std::string_view line);
// Any line splits somehow: one without a known field is all command.
SampleLine split_sample(std::string_view line);

}  // namespace tracegold::format::perf_script
