// From a command as the user typed it to the text of a case file.
#pragma once

#include "authoring/new/lesson.hpp"
#include "case/case.hpp"
#include "suite/suite.hpp"

namespace tracegold {

// With paths that hold from a scratch folder, and with any "${" escaped that is no variable.
Arguments relocate(const Arguments& command, const Suite& suite, const std::filesystem::path& case_folder);

// With names in the place of secrets. Throws Stop for one that has no --var.
Arguments without_secrets(Arguments command, const Suite& suite);

// One entry of "outputs".
std::string write_lesson(const Output& output, Lesson lesson);

// `timeout` is as the user wrote it, or empty.
std::string write_case(const Case& test, const std::string& timeout, const std::vector<std::string>& outputs);

}  // namespace tracegold
