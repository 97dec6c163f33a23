// Gives a finding on an event its track, its enclosing spans and its neighbours, in words and in its picture.
#pragma once

#include "base/findings/finding.hpp"
#include "model/profile.hpp"
#include "model/trace/neighbourhood.hpp"

namespace tracegold {

// For the findings about this output. It does nothing where there are none.
void add_contexts(Findings& findings, const Profile& profile);
EventContext context_of(const Trace& trace, EventIndex event, const Around& around);
// "step > forward > linear". Of a long path it keeps both ends.
std::string spell_enclosing(const EventContext& context);

}  // namespace tracegold
