// Which of a truth's functions a profiler's name for a frame means. Each profiler decorates names in its own way, as in
// "work (job.py:3)", "job.py(3): work" or "Job.work(int)".
#pragma once

#include <set>
#include <string>
#include <vector>

namespace tracegold {

// For each of `written`: the function, or "" for a frame of the runtime or the profiler.
std::vector<std::string> match_frames(const std::vector<std::string>& written, const std::set<std::string>& functions);

// Whether `written` could be that function's name with some characters garbled, dropped or cut off.
bool may_be_garbled(std::string_view written, std::string_view function);

}  // namespace tracegold
