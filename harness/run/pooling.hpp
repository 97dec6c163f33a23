// A sampler's run may have too few samples for a verdict or a golden. Then its scenario is run again.
#pragma once

#include "judge/judge.hpp"

namespace tracegold {

// Both add the samples of further runs to `judgement`, and return how many runs it then has.

// While a share may or may not have moved.
size_t pool_while_in_doubt(const Suite& suite, const Case& test, Judgement& judgement);

// While a golden of shares is to be written, and would have few samples.
size_t pool_for_goldens(const Suite& suite, const Case& test, Judgement& judgement);

}  // namespace tracegold
