// Makes the shape of a profile: its dialect says what varies, and the case can add to that.
#pragma once

#include <optional>

#include "golden/form/masker.hpp"
#include "golden/shape/shape.hpp"
#include "model/limits.hpp"
#include "model/profile.hpp"

namespace tracegold {

// Stands in a shape for a value that differs between runs.
constexpr std::string_view kVaries = "*";

// Stands for the name of a process that is "python" or "pytest" by how it was started.
constexpr std::string_view kAnyProgram = "program";

struct Shaped {
  Shape shape;
  std::vector<Unused> unused;
  bool emptied = false;  // the case ignores every event, row and line
  bool lacks_root = false;
  std::vector<std::string> span_names;  // to suggest one for the root
};

// A trace must have been read with all its arguments. Throws Stop where spans nest past the limit on depth. With
// `root`, a trace's shape has only what is inside the spans of that name.
Shaped shape_of(const Profile& profile, const Leeway& leeway, std::optional<Arrangement> arrangement,
                const Limits& limits, const std::string& root = "");

// A case may name a Python frame as the shape shows it, or with its line number as the output has it.
struct StableName {
  std::string shown;
  std::string full;

  [[nodiscard]] bool matches(const Pattern& pattern) const {
    return pattern.matches_all_of(shown) || (full != shown && pattern.matches_all_of(full));
  }
};

// What the shapers of traces, tables and JSON share.
class Shaper {
 public:
  Shaper(const Profile& profile, const Leeway& leeway);

  // With addresses, the machine's paths and the case's text masks taken out.
  std::string masked_text(std::string text);
  // And the lines of Python frames, which an exact golden keeps.
  std::string stable_text(std::string text);
  StableName stable_name(std::string name);

  // The text of a value: masked, with sorted keys, and "*" where all of it varies. `path` leads to the value.
  std::string stable_value(Value value, Path& path);
  bool varies(const Path& path);
  [[nodiscard]] bool is_ignored(std::string_view name) const;
  [[nodiscard]] bool is_ignored(const StableName& name) const;
  [[nodiscard]] bool is_ignored_key(std::string_view key) const;
  // A mask such as "/gc/Calls" is for the rows, records or events of one name.
  bool varies_in(const std::string& name, const std::string& key) { return masker.hides(Path{name, key}); }
  [[nodiscard]] bool is_kept(const std::string& name) const;

  // As is_ignored, for a row, line or item that the shape would otherwise have.
  bool leaves_out(std::string_view name);
  bool leaves_out(const StableName& name);

  const Profile& profile;
  Shape shape;
  Masker masker;
  size_t kept = 0;
  std::string root;
  bool has_root = false;
  std::vector<std::string> span_names;

 private:
  std::string without_positions(std::string text);
  void stabilise(Value& value, Path& path);
};

// For selectors. With "*" for the event, no mask for one event's position matches.
Path argument_path(const Trace& trace, std::string event, std::string key);

// Each fills in `shaper.shape`.
void shape_text(Shaper& shaper);
void shape_json(Shaper& shaper, bool any_order);

void shape_trace(Shaper& shaper, Arrangement arrangement, const Limits& limits);

}  // namespace tracegold
