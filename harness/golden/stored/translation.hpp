// How an earlier format of goldens differs from today's, as data, and the bringing of both to common ground.
#pragma once

#include <string_view>
#include <vector>

#include "golden/form.hpp"

namespace tracegold {

struct Translation {
  // Of the formats that may be plain, those that its release knew. It held the others as plain text or JSON.
  std::vector<std::string_view> known_formats;
  // Brings two shapes to common ground, where more than leaving parts out is needed.
  void (*respell_shapes)(const Translation&, Form& golden, Form& actual, const Leeway&) = nullptr;

  // What the format was silent on, and is left out of the comparison.
  std::vector<std::string_view> silent_roots;    // of a shape
  std::vector<std::string_view> silent_lines;    // of text
  std::vector<std::string_view> silent_columns;  // of a binary output's tables, by id and by label
  std::vector<Selector> silent_fields;           // of a binary output
  std::string_view any_bytes;                    // its spelling of every value that is raw bytes
};

// For a format before today's.
const Translation& translation_from(unsigned format);

// Respells `golden`, and takes out of `actual` what the golden could not have held. Returns whether
// either may have changed.
bool translate(const Translation& translation, Form& golden, Form& actual, const Leeway& leeway);

// For shares of an earlier format.
void mark_as_without_self(Shape& shares);

Shape with_rewrites(Shape shape, const std::vector<Rewrite>& rewrites);

}  // namespace tracegold
