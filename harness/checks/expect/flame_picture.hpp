// The picture for an expectation about a function's share.
#pragma once

#include <optional>

#include "model/stacks/frames.hpp"

namespace tracegold {

// The heavy call paths, with `meant` at fault. `expected` is their share of the whole, and is shown where they are one
// frame. With a `base`, it has only what lies below those functions, and the shares are of them. Empty for a call graph
// without whole stacks.
FlameGraph flame_around(const Profile& profile, size_t measure, const FrameSet& meant, std::optional<double> expected,
                        const FrameSet& base = {});

}  // namespace tracegold
