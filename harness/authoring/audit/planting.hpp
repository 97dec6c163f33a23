// Copies of a real output with one fault each, for `audit`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/profile.hpp"

namespace tracegold {

struct Planting {
  std::string fault;  // several plantings may share one; it is caught only if all of them are
  std::string where;
  std::string advice;               // what would catch it
  std::function<Document()> plant;  // none where this workload cannot show the fault
  // The same fault in the output's text, for `line` expectations. Only that of a printed table has one.
  std::function<std::string(std::string_view text)> plant_in_text;
};

// Each gives the faults that would change this output. The plantings refer to the profile.
// `out_of_scope` marks the events that the case leaves out on purpose, and may be empty.
std::vector<Planting> plant_in_trace(const Profile& profile, const std::vector<bool>& out_of_scope = {});
std::vector<Planting> plant_in_links(const Profile& profile);  // a part of plant_in_trace
std::vector<Planting> plant_in_tables(const Profile& profile);
// Below `root` and in that measure, either of which may be empty.
std::vector<Planting> plant_in_stacks(const Profile& profile, const std::string& measure, const std::string& root);

// The first, middle and last, so that no verdict rests on one lucky place.
template <class T>
std::vector<T> spread(std::vector<T> candidates) {
  if (candidates.size() <= 3) return candidates;
  return {candidates.front(), candidates[candidates.size() / 2], candidates.back()};
}

// Whether the event comes and goes between healthy runs, so that no case could notice its loss.
bool is_racy_event(const Profile& profile, EventIndex event);
std::string name_and_place(const Trace& trace, EventIndex event);

// What to add where a golden would have to see the fault.
constexpr std::string_view kGoldenAdvice = R"("golden": "shape" with fewer masks)";
constexpr const char* kSentinelAdvice = "number.sentinel switched on";

}  // namespace tracegold
