// What a scenario really did, as it wrote that down itself. docs/examine.md has the format.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tracegold {

// "Awake" is wall time without the sleeps. A sampler that skips sleeping threads sees that, and calls it CPU time.
enum class Basis : std::uint8_t { wall, cpu, awake, bytes };
constexpr std::array kBases{Basis::wall, Basis::cpu, Basis::awake, Basis::bytes};

// Some calls of one function, from one stack.
struct TruthRecord {
  std::string name;
  std::optional<std::vector<std::string>> callers;  // the outermost first; none where any will do
  std::string thread;                               // empty for the main one
  std::optional<double> calls;
  std::array<std::optional<double>, kBases.size()> amounts;  // with its callees, in seconds or bytes
};

using Truth = std::vector<TruthRecord>;

// A case's "truth".
struct TruthSettings {
  std::string file;
  std::optional<Basis> basis;  // that the profiler measures; without it, the one that fits best
  bool sampled = false;        // its spans and rows are made of samples, so they count no calls
  size_t depth = 0;            // at which it cuts stacks by design
  std::uint32_t line = 0;
};

}  // namespace tracegold
