#include "input/json/nested_nodes.hpp"

#include <fmt/format.h>

namespace tracegold {

std::vector<NestedNode> list_nested_nodes(const Value& root) {
  std::vector<NestedNode> nodes{{&root}};
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    const std::vector<Value>& children = member(*nodes[parent].value, "children").items;
    for (size_t i = 0; i < children.size(); ++i) nodes.push_back({&children[i], parent, i});
  }
  return nodes;
}

std::string path_of_node(const std::vector<NestedNode>& nodes, size_t node) {
  std::string path;
  for (; nodes[node].parent; node = *nodes[node].parent)
    path.insert(0, fmt::format("/children/{}", nodes[node].position));
  return path;
}

}  // namespace tracegold
