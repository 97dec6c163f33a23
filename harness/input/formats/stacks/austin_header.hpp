// What Austin adds to folded stacks. Comments above them say what the weights are, each line is one sample whose first
// two frames are its process and its thread, and a last comment gives the duration:
//
//     # austin: 3.7.0
//     # interval: 100
//     # mode: wall
//     P7;T0:7;w.py:main:9 104
//     # duration: 20000
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "input/builders/call_graph_builder.hpp"
#include "model/table/table.hpp"

namespace tracegold {

class AustinHeader {
 public:
  // Of the comment that opens it, which becomes a note of the call graph.
  static constexpr std::string_view kLabel = "austin";

  // In the mode "where", the file is a listing for people and has no stacks.
  static bool stands_above_stacks(std::string_view start_of_file);

  void read_comment(const LabelledLine& comment, CallGraph& graph);
  void add_measures(CallGraphBuilder& builder) const;
  // One for each measure. False where the text does not fit the mode.
  bool split_weights(std::string_view text, std::vector<std::string_view>& weights) const;
  void note_thread(std::string_view stack);
  // `end` is the file's last line.
  void finish(CallGraph& graph, const Place& end, Findings& faults) const;

 private:
  std::string mode_;
  Weight interval_;
  std::set<std::string, std::less<>> threads_;
};

}  // namespace tracegold
