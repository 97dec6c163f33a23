// The command line, parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tracegold {

struct Options {
  std::string command;
  std::vector<std::string> words;  // cases, files or rules

  std::string root;
  std::string format = "text";
  std::string colour = "auto";
  std::vector<std::string> limits;
  bool verbose = false;
  bool strict = false;
  bool all = false;

  std::string junit;
  std::string html;
  bool github = false;

  size_t jobs = 0;  // zero for one on each core
  size_t repeat = 1;
  std::string scratch;
  std::optional<std::string> from;
  std::string shard;
  std::string variant;
  std::vector<std::string> variables;
  bool no_skip = false;
  bool dry_run = false;
  bool prune = false;
  std::vector<std::string> under;

  std::vector<std::string> test_name;  // of `judge`
  std::string given_keys = "{}";
  std::string since;
  std::string again;
  std::string accept;
  std::string living;
  bool update = false;

  bool same_run = false;
  bool shape = false;
  std::string dialect;
  std::string decimal;
  std::vector<std::string> off;
  std::vector<std::string> thresholds;
  std::vector<std::string> masks;
  std::string frame;
  std::vector<std::string> ignored;
  std::vector<std::string> dropped;
  bool line_numbers = false;
  std::vector<std::string> measures;
  std::vector<std::string> labels;
  std::vector<std::string> keys;
  std::string absolute;
  std::string relative;
  std::optional<std::uint64_t> ulps;

  std::vector<std::string> scenario;  // of `new`
  std::vector<std::string> named_outputs;
  size_t runs = 5;
  std::string clocks;
  std::string timeout;
  std::string language;  // of `examine`
  std::string compiler_flags;
  size_t depth = 0;
  std::vector<std::string> left_out;
  std::string save;

  bool markdown = false;
  bool names_only = false;
};

// Empty where the variable is not set.
std::string environment(const char* name);

// Returns false where it has printed the help or the version. Throws Stop for a wrong command line; `options` then
// still says which format, reports and files were asked for.
bool parse_options(int argc, char** argv, Options& options);

}  // namespace tracegold
