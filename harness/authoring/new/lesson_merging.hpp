// One entry of "outputs" for all the files of a glob.
#pragma once

#include <vector>

#include "authoring/new/lesson.hpp"

namespace tracegold {

// Leaves out what varies in any of the files, and expects only what all of them have.
Lesson merge_lessons(const std::vector<Lesson>& of_files);

}  // namespace tracegold
