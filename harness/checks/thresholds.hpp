// The numbers that rules judge by, each with the observation that set it. A case or --set can change them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/numbers/time.hpp"

namespace tracegold {

struct Thresholds {
  Time clock_slack = kMillisecond;               // no event of 230 healthy traces starts further outside its session
  Time device_early = kMillisecond * 250;        // MTIA records device events up to 99 ms before the session
  Time late_end = kMillisecond * 250;            // CUDA calls end up to 17 ms after it
  Time void_gap = kSecond * 10;                  // a machine has been up for longer than this when it runs a test
  Time causality_slack = kMicrosecond;           // no kernel of 70,638 starts within 2 us of its launch
  Time overlap_slack;                            // beyond one tick of the trace's own resolution
  Time longest_call = kSecond * 1'000'000;       // TVM's own cut-off for a failed measurement
  Time longest_total = kSecond * 1'000'000'000;  // times are added across cores and hosts, but an epoch is still larger
  double float32_bits = 24;                      // healthy times fit a float's grid this well once in 16 million files
  double precision_noise = 1e-13;  // relative; a share that is recomputed in doubles differs by about 1e-15
  double arithmetic_slack = 0;     // relative, beyond the rounding of the printed digits
  double hidden_rows = 1e6;        // a real top ten that reaches only 1.7 % needs 600
};

// Throws std::invalid_argument, whose message names the nearest threshold or the form of its value.
void set_threshold(Thresholds& thresholds, std::string_view name, std::string_view value);

std::vector<std::string> threshold_names();
std::string default_threshold(std::string_view name);

}  // namespace tracegold
