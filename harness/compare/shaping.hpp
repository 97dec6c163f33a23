// Makes the shape of a profile: its dialect says what varies, and the case can add to that.
#pragma once

#include <optional>

#include "compare/leeway.hpp"
#include "compare/shape.hpp"
#include "model/limits.hpp"
#include "model/profile.hpp"

namespace tracegold {

// A trace must have been loaded with its arguments. Throws Stop where spans nest past the limit on depth.
Shape shape_of(const Profile& profile, const Leeway& leeway, std::optional<Arrangement> arrangement,
               const Limits& limits);

// What the shapers of traces, tables and JSON share.
class Shaper {
 public:
  Shaper(const Profile& profile, const Leeway& leeway);

  // With addresses, the machine's paths and the case's text masks taken out.
  [[nodiscard]] std::string stable_text(std::string text) const;

  // The text of a value: masked, with sorted keys, and "*" where all of it varies. `path` leads to the value.
  [[nodiscard]] std::string stable_value(Value value, Path& path) const;

  [[nodiscard]] bool varies(const Path& path) const;
  [[nodiscard]] bool is_ignored(std::string_view name) const;

  const Profile& profile;
  Shape shape;

 private:
  void stabilise(Value& value, Path& path) const;

  const Leeway& leeway_;
};

void shape_trace(Shaper& shaper, Arrangement arrangement, const Limits& limits);

}  // namespace tracegold
