// For tests: small outputs written in place, and what tracegold finds in them.
// `settings` is an entry of a case file's "outputs", so a test says what a user would write.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "judge/inspection.hpp"

namespace tracegold::testing {

// A complete event, in microseconds. `more` holds further members, such as "\"cat\": \"kernel\"".
std::string span(std::string_view name, std::string_view start, std::string_view duration, std::string_view more = "");
std::string trace_of(const std::vector<std::string>& events);

// With the keys by which Kineto's traces are recognised.
std::string kineto_trace_of(const std::vector<std::string>& events);

Output output_with(const std::string& settings);

Inspected inspected(const std::string& bytes, const std::string& settings = "{}",
                    const std::optional<RunWindow>& run = std::nullopt);
Findings check(const std::string& bytes, const std::string& settings = "{}",
               const std::optional<RunWindow>& run = std::nullopt);
// As `check`, for what must be quiet: it fails the test unless `rule` looked at something.
Findings check_by(Rule rule, const std::string& bytes, const std::string& settings = "{}",
                  const std::optional<RunWindow>& run = std::nullopt);
Findings check_together(const std::vector<std::string>& outputs);

// As a case compares: through the written golden of `expected`.
Findings diff(const std::string& expected, const std::string& actual, const std::string& settings = "{}");
std::string golden_of(const std::string& bytes, const std::string& settings = "{}");
constexpr const char* kByShape = R"({"golden": "shape"})";

// The ids in order, with a question mark after a warning's: "clock.mixed span.overlap?".
std::string rules_of(const Findings& findings);
std::string messages_of(const Findings& findings);

// The finding that ends `work`; none if it runs to its end.
Findings stop_of(const std::function<void()>& work);

// Fails where `from` does not occur, so that a test cannot pass on an edit that was never made.
std::string edited(const std::string& text, std::string_view from, std::string_view to);

std::string gzipped(const std::string& bytes);

}  // namespace tracegold::testing
