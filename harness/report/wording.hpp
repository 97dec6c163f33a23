// What the terminal, the page and the other reports say in the same words.
#pragma once

#include <string>
#include <string_view>

#include "base/findings/report.hpp"

namespace tracegold {

// "trace.json:212  /traceEvents/14"
std::string spell_place(const Finding& finding);

// "error" or "warning"
std::string_view spell(Severity severity);
// `"addmm" is on main, in step > linear, after "t" and before "add".`
std::string spell(const EventContext& context);

// "would be changed golden/demo/trace.json"
std::string spell(const Change& change);

// The cells of provoke's table: for a condition that was tried, and for one that a case never got to.
std::string_view word_for_tried(Reaction reaction);
std::string_view word_for_untried(const Result& result);

}  // namespace tracegold
