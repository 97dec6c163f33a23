// One output of a case against its golden.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "golden/store/golden_store.hpp"
#include "judge/inspection.hpp"

namespace tracegold {

// What the output's golden says of itself. It is the current version where there is no golden, or it says nothing, or
// it is of a later release, which comparing reports.
GoldenVersion stated_version(const Suite& suite, const Case& test, const Output& output);

// The version in which the output has to be read to be compared with the golden that the case has now.
GoldenVersion stored_version(const Suite& suite, const Case& test, const Output& output, const Source& source);

Finding no_golden_yet(const std::filesystem::path& path);

class GoldenCheck {
 public:
  // These throw Stop. `inspected` was read, and gives up its exact form. An exact golden needs its profile no longer.
  GoldenCheck(const Suite& suite, const Case& test, const Output& output, Inspected& inspected);

  void compare();
  // What `update` would write, proved against the output. A golden of this version that still compares equal stays as
  // it is, unless it holds values that are now masked. `scratch` is the name of the folder that the scenario ran in, if
  // it did. A variant gets a golden only where the default one does not fit, and else loses its own.
  // Does not compare again, if `findings` are still those of `compare`.
  std::optional<Golden> replacement(const std::string& scratch);

  std::optional<Form>* remembered = nullptr;  // holds the golden once it is read, for the next check against it
  Findings findings;
  bool outdated = false;  // the golden is of an earlier version

 private:
  [[nodiscard]] Findings compare_with(const Source& golden, GoldenVersion version) const;
  [[nodiscard]] bool fits_default();
  void prove(const Source& golden, const std::string& scratch) const;

  const Suite& suite_;
  const Case& case_;
  const Output& output_;
  const Inspected& inspected_;
  GoldenVersion read_for_;
  std::filesystem::path path_;
  Form form_;
  bool compared_ = false;
};

}  // namespace tracegold
