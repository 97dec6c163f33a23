#include "base/findings/interruption.hpp"

#include "base/findings/finding.hpp"

namespace tracegold {
namespace {

bool (*interrupt_probe)() = nullptr;

}  // namespace

void watch_for_interrupts(bool (*was_interrupted)()) { interrupt_probe = was_interrupted; }

void stop_if_interrupted() {
  if (interrupt_probe != nullptr && interrupt_probe())
    throw Stop(Rule::input_interrupted, {}, "tracegold was interrupted before it had finished with the outputs.");
}

}  // namespace tracegold
