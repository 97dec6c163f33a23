// What stays the same between two runs of one workload, as a tree of lines:
//
//   # tracegold shape 4
//   track thread N (python)
//     forward [phase]  x2
//       transpose [op]  address=*  dims=[16, 32]
//
// A line is a name, then key=value details, then a repeat count, parted by two blanks. Equal subtrees are stored once.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/tree/hash.hpp"

namespace tracegold {

class Shape {
 public:
  using NodeId = std::uint32_t;
  using HeadId = std::uint32_t;

  struct Run {
    NodeId node;
    std::uint32_t count;
  };
  using Runs = std::vector<Run>;

  // A line without its indent and count.
  struct Head {
    std::string text;
    Hash hash;
    Hash name_hash;
  };

  struct Node {
    Hash hash;
    HeadId head;
    std::uint32_t line;  // in a golden
    Runs children;
  };

  using Details = std::vector<std::pair<std::string, std::string>>;
  HeadId add_head(std::string_view name, const Details& details = {});
  HeadId add_written_head(std::string text);

  // A node that has a line is never shared, so that a difference can point at it.
  NodeId add_node(HeadId head, const Runs& children = {}, std::uint32_t line = 0);

  // Folds it into the last run where they are equal.
  void append(Runs& runs, NodeId node, std::uint32_t count = 1) const;

  // By their text and then by that of their children, which is the same on every machine.
  void sort(Runs& runs) const;

  [[nodiscard]] const Node& node(NodeId id) const { return nodes_[id]; }
  [[nodiscard]] const Head& head(NodeId id) const { return heads_[nodes_[id].head]; }
  [[nodiscard]] const std::vector<Head>& heads() const { return heads_; }

  Runs roots;

 private:
  [[nodiscard]] std::strong_ordering order(const Run& a, const Run& b) const;

  std::vector<Head> heads_;
  std::vector<Node> nodes_;
  std::unordered_map<Hash, HeadId> head_ids_;
  std::unordered_map<Hash, NodeId> node_ids_;
};

std::string_view name_in(std::string_view head);
Shape::Details details_in(std::string_view head);

// The text that a name, key or value was made from.
std::string unescape_field(std::string_view field);

// Without the header, which is the store's to write.
std::string write_shape(const Shape& shape);

// For text that has a shape's header. Throws Stop where it is damaged or too deep.
Shape read_shape(std::string_view text, size_t deepest);

}  // namespace tracegold
