// Tracks of one name, such as "stream 7" of two GPUs. A shape sorts them by what they hold, so a change can reorder
// them, and neither name nor position says which is which.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "golden/diff/pairing.hpp"
#include "golden/shape/shape.hpp"

namespace tracegold {

// For the head of a root.
bool is_track_head(std::string_view head);

// The roots of a shape with their repeats unfolded, as a Pair counts them.
struct ShapeRoots {
  const Shape& shape;
  const std::vector<Shape::NodeId>& nodes;
};

// Pairs the changed tracks among `pairs` anew: each with the one of its name that holds most of the same.
void pair_tracks_by_likeness(std::vector<Pair>& pairs, const ShapeRoots& expected, const ShapeRoots& actual);

// One track in both shapes.
struct TrackPair {
  Shape::NodeId expected = 0;
  Shape::NodeId actual = 0;
  size_t number = 0;  // among the actual roots
};

class TrackLabels {
 public:
  TrackLabels(const Shape& expected, const Shape& actual) : expected_(expected), actual_(actual) {}

  // "track main", or where it has namesakes "track stream 7 (the one with device=1)".
  const std::string& label(const TrackPair& track);

 private:
  [[nodiscard]] std::string make_label(const TrackPair& track) const;

  const Shape& expected_;
  const Shape& actual_;
  std::map<size_t, std::string> by_number_;
};

}  // namespace tracegold
