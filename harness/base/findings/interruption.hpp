// Lets Ctrl-C end long reading and comparing by unwinding, so that scratch folders and drafts are removed.
#pragma once

namespace tracegold {

// Called once, before any thread starts. Without it, nothing counts as an interrupt.
void watch_for_interrupts(bool (*was_interrupted)());

// Throws Stop from the moment of an interrupt on, so one that is caught on the way is thrown again by the next call.
void stop_if_interrupted();

}  // namespace tracegold
