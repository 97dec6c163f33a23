#include "golden/shape/shaping.hpp"

#include <algorithm>

#include "base/text/strings.hpp"
#include "golden/shape/python_frames.hpp"

namespace tracegold {
namespace {

const std::vector<Rewrite>& general_rewrites() {
  static const std::vector<Rewrite> rewrites{
      {Pattern(R"(\b0x([0-9a-fA-F]{6,})\b)"), "*"},
      {Pattern(R"((/[^\s"'(:]*/(?:site|dist)-packages)/)"), "<packages>"},
      {Pattern(R"((/[^\s"'(:]*/python\d\.\d+t?)/)"), "<python>"},
  };
  return rewrites;
}

}  // namespace

Shaper::Shaper(const Profile& profile, const Leeway& leeway) : profile(profile), masker(leeway) {}

std::string Shaper::masked_text(std::string text) {
  if (contains(text, "/") || contains(text, "0x")) {
    for (const Rewrite& rewrite : general_rewrites()) rewrite.pattern.replace(text, rewrite.replacement);
  }
  for (const Rewrite& rewrite : profile.roles.shape.rewrites) rewrite.pattern.replace(text, rewrite.replacement);
  text = masker.masked(text);
  return text;
}

// Masks apply before and after, so that one may be written for the output's text or for the shape's.
std::string Shaper::without_positions(std::string text) {
  const bool had_lines = !masker.leeway().line_numbers && remove_line_numbers(text);
  if (remove_object_identities(text) || had_lines) text = masker.masked(text);
  return text;
}

std::string Shaper::stable_text(std::string text) { return without_positions(masked_text(std::move(text))); }

StableName Shaper::stable_name(std::string name) {
  std::string full = masked_text(std::move(name));
  return {without_positions(full), std::move(full)};
}

bool Shaper::varies(const Path& path) {
  return masker.hides(path) || (!path.empty() && role_of_key(profile.roles, path.back()).is_masked());
}

bool Shaper::is_ignored_key(std::string_view key) const {
  return std::ranges::any_of(masker.leeway().ignored_keys,
                             [&](const Pattern& pattern) { return pattern.matches_all_of(key); });
}

bool Shaper::is_kept(const std::string& name) const { return role_of_key(profile.roles, name).shape == InShape::kept; }

bool Shaper::leaves_out(std::string_view name) {
  const bool ignored = is_ignored(name);
  kept += ignored ? 0 : 1;
  return ignored;
}

bool Shaper::leaves_out(const StableName& name) { return is_ignored(name) || leaves_out(name.shown); }

bool Shaper::is_ignored(const StableName& name) const {
  return is_ignored(name.shown) || (name.full != name.shown && is_ignored(name.full));
}

bool Shaper::is_ignored(std::string_view name) const {
  return std::ranges::any_of(masker.leeway().ignored,
                             [&](const PatternRule& rule) { return rule.pattern.matches_all_of(name); }) ||
         std::ranges::any_of(profile.roles.shape.racy_events,
                             [&](const Pattern& pattern) { return pattern.matches_all_of(name); });
}

void Shaper::stabilise(Value& value, Path& path) {
  if (varies(path)) {
    // Unless the case masks it, a measurement that turns into text or null has changed.
    // Empty text may stand for an object that was not filled.
    const bool is_text = value.kind == Kind::string && !value.text.empty();
    const bool typed = !masker.hides(path) && (is_text || value.kind == Kind::null);
    value = {typed ? value.kind : Kind::number, std::string(kVaries), std::move(value.key)};
    return;
  }
  if (value.kind == Kind::string) value.text = stable_text(value.text.str());
  if (const auto number = value.kind == Kind::number ? parse_decimal(value.text) : std::nullopt)
    value.text = canonical_spelling(*number);
  if (value.kind == Kind::object)
    std::erase_if(value.items, [&](const Value& item) { return is_ignored_key(item.key); });
  for (size_t i = 0; i < value.items.size(); ++i) {
    path.push_back(step_to(value, i));
    stabilise(value.items[i], path);
    path.pop_back();
  }
  if (value.kind == Kind::object) std::ranges::sort(value.items, {}, &Value::key);
}

std::string Shaper::stable_value(Value value, Path& path) {
  stabilise(value, path);
  return to_json(value);
}

Path argument_path(const Trace& trace, std::string event, std::string key) {
  Path path = pointer_steps(trace.path);
  path.insert(path.end(), {std::move(event), std::string(trace.keys.arguments), std::move(key)});
  return path;
}

Shaped shape_of(const Profile& profile, const Leeway& leeway, std::optional<Arrangement> arrangement,
                const Limits& limits, const std::string& root) {
  Shaper shaper(profile, leeway);
  shaper.root = root;
  const bool is_trace = profile.trace && !profile.roles.trace.is_from_rows();
  if (is_trace) {
    shape_trace(shaper, arrangement.value_or(profile.roles.shape.arrangement), limits);
  } else if (!profile.document->tree || profile.roles.shape.tables_say_all) {
    shape_text(shaper);
  } else {
    shape_json(shaper, arrangement == Arrangement::counts);
  }
  const bool emptied = (!leeway.ignored.empty() || !leeway.dropped.empty()) &&
                       (is_trace ? shaper.shape.roots.empty() : shaper.kept == 0);
  return {std::move(shaper.shape), shaper.masker.unused(), emptied, !root.empty() && !shaper.has_root,
          std::move(shaper.span_names)};
}

}  // namespace tracegold
