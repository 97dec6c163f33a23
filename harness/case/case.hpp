// A case, as its case.json describes it. docs/cases.md has the keys.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "case/condition.hpp"
#include "checks/expectation.hpp"
#include "checks/number/number_roundtrip.hpp"
#include "golden/form/leeway.hpp"
#include "golden/shape/stack_shape.hpp"
#include "input/dialects/declaration.hpp"
#include "input/io/source.hpp"
#include "model/truth.hpp"
#include "run/process/process.hpp"
#include "suite/suite.hpp"

namespace tracegold {

constexpr std::string_view kStandardOutput = "stdout";

enum class GoldenKind : std::uint8_t { exact, shape, none };

// An entry of "must_flag". One of its rules has to fire.
struct Pin {
  Statement statement;
  std::set<Rule> rules;
  std::vector<Pattern> names;  // the only events or rows that may show the fault; none for any
};

struct RoundTrip {
  HardValues kind;
  Selector selector;
};

// How one output is read and compared. `check` and `diff` fill one in from their flags.
struct Output {
  std::string name;  // a file, a glob or "stdout"
  std::uint32_t line = 0;
  GoldenKind golden = GoldenKind::exact;
  Declaration declaration;
  Leeway leeway;
  std::optional<Arrangement> arrangement;
  Thresholds thresholds;
  std::set<Rule> off;
  std::vector<Pin> off_for_names;
  std::vector<Pin> must_flag;
  std::vector<Expectation> expectations;
  std::vector<RoundTrip> round_trips;

  StackChoice stacks;

  size_t files = 0;             // that the glob must match; zero where the case does not say
  std::string glob;             // of one of those files, which `name` then names
  std::string label;            // its rank or its place in their order
  bool is_only_judged = false;  // nothing but its checks and its golden will read it
  bool queried = false;         // by itself or by its case, so all its arguments are kept
};

// Whether it is a glob with "files", as opposed to one of its files.
inline bool stands_for_many(const Output& output) { return output.files > 0 && output.glob.empty(); }
bool matches_glob(const std::string& glob, const std::string& file);

using Arguments = std::vector<std::string>;

struct Requirement {
  std::string program;  // must exist, or
  Arguments probe;      // must succeed
  std::optional<Pattern> prints;
  std::string remedy;
  std::uint32_t line = 0;
};

struct Case {
  struct Same {
    std::string first;
    std::string second;
  };

  std::string name;
  std::filesystem::path folder;
  std::string description;
  std::vector<Arguments> commands;
  std::uint32_t run_line = 0;
  Environment environment;
  Time timeout = kSecond * 60;
  bool scripted = false;  // its clocks
  std::optional<Condition> under;
  std::uint64_t seed = 1;
  std::vector<Requirement> requirements;
  std::vector<Output> outputs;
  std::optional<TruthSettings> truth;
  std::vector<Same> same;                 // outputs that must be equal
  std::vector<Expectation> expectations;  // queries on all outputs together
  std::vector<GoldenQuery> golden_queries;
};

// Both throw Stop, with the line, for anything that is malformed or not known.
Case read_case(const std::filesystem::path& folder, const std::string& name, const Limits& limits,
               const std::string& variant = "");
Case parse_case(const Source& source, const std::filesystem::path& folder, const std::string& name,
                const std::string& variant = "");

// Whether a finding is about this output, alone or set against another.
inline bool concerns(const Finding& finding, const Output& output) {
  if (stands_for_many(output))
    return matches_glob(output.name, finding.file) || matches_glob(output.name, finding.other_file);
  return finding.file == output.name || finding.other_file == output.name;
}

// In the case's folder under golden/. Empty for an output that has none.
std::string golden_name(const Output& output);
// Whether this could be the name of a golden of one of the output's files.
bool is_golden_of_a_file(std::string_view golden, const Output& output);

}  // namespace tracegold
