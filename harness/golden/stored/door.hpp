// The only code that knows a golden's format number. It stamps a new golden, and opens a stored one of any format in
// today's form. An output is always read in today's way.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "golden/form.hpp"
#include "golden/stored/translation.hpp"

namespace tracegold {

// Whose goldens they are. Those of formats before 4 do not say.
enum class Owner : std::uint8_t { unknown, a_case, a_test };

// What a golden says of itself: in the first lines of text, or in the first object of JSON.
struct Stamp {
  Owner owner = Owner::unknown;
  bool is_shape = false;
  bool is_of_later_release = false;
};

// Nothing for a file of which that does not show that tracegold wrote it.
std::optional<Stamp> stamp_of(const Source& file);
// Nothing also for a link, and for what cannot be read.
std::optional<Stamp> stamp_at(const std::filesystem::path& path, const Limits& limits);

// Hands the text of a golden to `put`, in pieces. With Owner::unknown, JSON that was read from JSON gets no stamp.
void stream_golden(const Form& form, Owner owner, const std::function<void(std::string_view)>& put);
// The same as a whole. Throws Stop where that is too much to hold in memory.
std::string write_form(const Form& form, Owner owner = Owner::unknown);

struct StoredGolden {
  Form form;

  bool held_as_plain = false;  // its format took such an output for plain text or JSON

  const Translation* translation = nullptr;  // null where it is of today's format
};

// `like` is the form of the output that it is for. Throws Stop where it is damaged or of a later release.
StoredGolden open_golden(Source golden, const Form& like, const Output& output);

// An output in the form that the golden's format held it in, where that is not today's.
std::optional<Form> as_held_by(const StoredGolden& golden, const std::optional<Source>& source, const Output& output);

// Leaves out what the golden's format was silent on.
Findings compare_with_stored(const StoredGolden& golden, const Form& actual, const Leeway& leeway);

}  // namespace tracegold
