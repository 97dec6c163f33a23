// All of a pprof profile but its samples: the tables that samples refer to, and what it says of itself.
//
// The field numbers are those of profile.proto. Writers order the fields freely, and most put the strings last.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "input/proto/protobuf.hpp"
#include "model/stacks/call_graph.hpp"

namespace tracegold {

enum PprofField : std::uint8_t {
  kSampleType = 1,
  kSample,
  kMapping,
  kLocation,
  kFunction,
  kString,
  kDropFrames,
  kKeepFrames,
  kTimeNanos,
  kDurationNanos,
  kPeriodType,
  kPeriod,
  kComment,
  kDefaultSampleType,
  kDocUrl,
};

class PprofTables {
 public:
  // `fields` are the profile's own, without the samples. Throws Stop where they are damaged.
  explicit PprofTables(const std::string& fields);

  // With every field, and strings in place of their indices.
  [[nodiscard]] const Value& tree() const { return tree_; }
  // Moves it out. Call it once the labels have been looked up, since it lists the strings that nothing uses.
  Value take_tree();

  // Both note what does not exist. `user` is the JSON pointer of what refers to it.
  Value string_at(std::int64_t index, std::string_view user);
  void note_missing(std::string_view user, std::string_view what, std::uint64_t id);
  void report(Findings& faults) const;

  // For each id, its functions with the outermost first. There are several where calls were inlined.
  [[nodiscard]] const std::unordered_map<std::uint64_t, std::vector<CallGraph::Function>>& locations() const {
    return locations_;
  }

 private:
  using Positions = std::unordered_map<std::uint64_t, size_t>;  // in the tree's list, by id

  Value value_type(std::string_view bytes, std::string_view path);
  Value mapping(Message& message, std::string_view path);
  Value function(Message& message, std::string_view path);
  Value location(Message& message, std::string_view path);
  void read_list(Message& root, PprofField field, const std::string& key, Positions& positions,
                 Value (PprofTables::*read)(Message&, std::string_view));
  const Value& entry(std::string_view list, const Positions& positions, std::uint64_t id, std::string_view user);

  std::vector<std::string> strings_;
  std::vector<bool> used_;
  Positions mappings_;
  Positions functions_;
  std::unordered_map<std::uint64_t, std::vector<CallGraph::Function>> locations_;
  Value tree_ = make_object();
  Instances missing_;
  Instances bad_ids_;
  Instances nameless_;
};

// For a message inside a profile, whose place in the file is known only by what it is. Throws Stop.
Message open_pprof_message(std::string_view bytes, std::string_view path);

}  // namespace tracegold
