// How much input tracegold takes before it refuses. Each is set well above what users bring.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/findings/finding.hpp"

namespace tracegold {

struct Limits {
  std::uint64_t depth = 2000;                   // Python stops recursing at 1000
  std::uint64_t number_length = 2000;           // the longest double, written out exactly, has 1074 decimals
  std::uint64_t exponent = 5000;                // long double ends at 4951
  std::uint64_t trace_bytes = 16ULL << 30;      // the largest training traces have a few gigabytes
  std::uint64_t events = 100'000'000;           // 4 GB of records
  std::uint64_t document_bytes = 128ULL << 20;  // held in memory whole, at many times the size
  std::uint64_t output_bytes = 64ULL << 20;     // of a scenario's standard output, where that is an output
  std::uint64_t query_seconds = 10;             // of processor time, so that a busy machine does not reach it sooner
  std::uint64_t query_bytes = 2ULL << 30;       // for the tables that one query reads, its work and its result
};

using Limit = std::uint64_t Limits::*;

// Applies "name=value", where the value may end in K, M or G. Throws Stop.
void set_limit(Limits& limits, std::string_view assignment);

// Throws the Stop that names the limit and how to raise it.
[[noreturn]] void refuse(const Limits& limits, Limit limit, Place place);

}  // namespace tracegold
