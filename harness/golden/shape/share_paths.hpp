// The figures on a line of a shape of shares. They throw Stop where a golden has no valid one.
#pragma once

#include "golden/shape/shape.hpp"

namespace tracegold {

std::optional<std::string> detail_of(const Shape& shape, Shape::NodeId node, std::string_view key);

double share_at(const Shape& shape, Shape::NodeId node);

// Without its callees.
double self_at(const Shape& shape, Shape::NodeId node);

}  // namespace tracegold
