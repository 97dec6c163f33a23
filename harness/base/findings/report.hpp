// The finished results of one command, as every reporter receives them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/findings/finding.hpp"

namespace tracegold {

enum class Status : std::uint8_t { passed, failed, skipped, broken };

// How many items each rule looked at.
using Coverage = std::map<std::string, size_t>;
std::string spell(const Coverage& coverage);

// How an output was set against a truth.
struct TruthFit {
  std::string measure;  // "wall", "cpu" or "memory"; empty where no weight was compared
  bool counts_calls = false;
  bool seemed_to_count = false;  // it has spans or a column of calls, which may be made of samples
  std::string summary;           // "wall time, within 3 %"
  size_t functions = 0;
};

// How one output was understood.
struct Inspection {
  std::string file;
  std::string dialect;
  std::vector<std::string> assumptions;
  Coverage coverage;
  std::optional<TruthFit> truth;
};

// To a golden or a case file.
struct Change {
  std::string kind;  // added, changed or removed
  std::string path;
  bool made = true;  // not so in a dry run
};

enum class Reaction : std::uint8_t { passed, failed, pinned, unreached, broken };
std::string_view spell(Reaction reaction);

// Of one case under one of provoke's conditions.
struct ConditionResult {
  std::string condition;
  Reaction reaction = Reaction::passed;
  std::vector<std::string> rules;  // that found a fault
  std::string struck;              // where in the run, for a condition that has a moment
  std::string kept_in;
};

// The outcome of a case, of checking a file, or of comparing two.
struct Result {
  std::string name;
  Findings findings;
  std::vector<Inspection> inspections;
  std::string skip_reason;         // set where the case was skipped
  std::vector<std::string> notes;  // what was learned
  std::vector<Change> changes;
  std::vector<ConditionResult> conditions;
  size_t outdated_goldens = 0;           // of an earlier version, which `update` would strengthen
  std::string kept_in;                   // the scratch folder of a case that did not pass
  std::string rerun;                     // the command that runs it again
  std::string accept;                    // the command that accepts its changed goldens, where it shows no fault
  std::vector<std::string> on_artifact;  // commands for another machine that has the kept folder in $ARTIFACT
  Time took;
  bool unchecked = false;  // broken only in that nothing of substance was understood of the file
  bool is_case = false;
  bool is_aside = false;    // about the suite, beside its cases: it can fail a command, but is never counted as a pass
  std::string headline;     // of a program that was examined: its verdict in a few words
  std::string description;  // what the case says that it proves
};

struct Report {
  std::string command;
  std::vector<Result> results;
};

Status status_of(const Result& result);
std::string_view spell(Status status);

// 2 if anything could not be judged, else 1 if anything is wrong, else 77 if all was skipped, else 0.
int exit_code(const Report& report);

// "3 passed, 0 failed", with the unchecked, skipped and broken where there are any.
std::string summary(const Report& report);

}  // namespace tracegold
