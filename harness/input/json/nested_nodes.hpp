// A tree that JSON holds as objects with "children", as a list in which each node comes after its parent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/tree/value.hpp"

namespace tracegold {

struct NestedNode {
  const Value* value;
  std::optional<size_t> parent;
  size_t position = 0;  // among its parent's children
};

std::vector<NestedNode> list_nested_nodes(const Value& root);

// Its JSON pointer, from the root's.
std::string path_of_node(const std::vector<NestedNode>& nodes, size_t node);

}  // namespace tracegold
