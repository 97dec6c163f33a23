// The subject of a view whose rows are the functions of a call graph, so that it can be set against one in any format.
//
// Self time and total time are then a function's self and inclusive weight, whatever the measure. A view that has only
// shares can still state its total.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tracegold {

constexpr std::string_view kStackSubject = "functions by ";

// `measure` is as the profile names it, such as "cpu", or empty where the table does not say.
inline std::string stack_subject(std::string_view measure) { return std::string(kStackSubject).append(measure); }

inline std::optional<std::string_view> measure_of_subject(std::string_view subject) {
  return subject.starts_with(kStackSubject) ? std::optional(subject.substr(kStackSubject.size())) : std::nullopt;
}

}  // namespace tracegold
