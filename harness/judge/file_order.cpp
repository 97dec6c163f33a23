#include "judge/file_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text/pattern.hpp"
#include "checks/clock/clock_reference.hpp"
#include "input/dialects/load.hpp"

namespace tracegold {
namespace {

// Text that sorts with 9 before 10: each number is padded to one width.
std::string with_padded_numbers(std::string_view text) {
  static const Pattern next_number(R"((?s)^(\D*)(\d+)(.*)$)");
  std::string padded;
  for (auto parts = next_number.groups(text); parts; text = (*parts)[2], parts = next_number.groups(text))
    padded += fmt::format("{}{:0>32}", (*parts)[0], (*parts)[1]);
  return padded.append(text);
}

// Compared member by member.
struct SortKey {
  std::uint64_t rank = 0;
  std::string steady_name;
  std::string stamp;
  std::optional<Time> start;
  std::string padded_name;
  std::string name;
};

SortKey sort_key_of(const FileOrigin& file) {
  // A date with a time of day, or seconds or finer since 1970.
  static const Pattern stamp(R"(((?:\d{4}[-_]?\d\d[-_]?\d\d[-_T. ]\d\d[-_:.]?\d\d[-_:.]?\d\d|\d{10,})(?:\.\d+)?))");
  static const Pattern uuid(R"((?i)[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})");
  // HOST_PID.STAMP, as tensorboard_trace_handler writes it. A shorter number may be a worker's, as in worker_12.
  static const Pattern host_and_process(R"(([^/]*_\d{3,})\.\d{10,})");
  static const Pattern named_process(R"((?i)pid[-_=]?\d+)");
  static const Pattern long_number(R"(\d{3,})");
  SortKey key{.start = file.start, .padded_name = with_padded_numbers(file.name), .name = file.name};
  std::string steady = file.name;
  for (const Pattern* noise : {&uuid, &host_and_process, &named_process}) noise->replace(steady, "");
  if (const auto found = stamp.groups(steady)) {
    key.stamp = with_padded_numbers(found->front());
    // Beside a time stamp, a long number is a process id, or a step that rises with the stamp.
    stamp.replace(steady, "");
    long_number.replace(steady, "");
  }
  for (const std::string& id : file.process_ids)
    Pattern(fmt::format(R"((?:^|\D)({})(?:\D|$))", id)).replace(steady, "");
  key.steady_name = with_padded_numbers(steady);
  return key;
}

std::optional<std::uint64_t> rank_from(std::string_view text) {
  static const Pattern digits(R"(\d{1,9})");
  if (!digits.matches_all_of(text)) return std::nullopt;
  return std::stoull(std::string(text));
}

}  // namespace

std::optional<std::uint64_t> rank_in_name(const std::string& name) {
  static const Pattern local(R"((?i)local[-_]?rank)");
  static const Pattern rank(R"((?i)(?:^|[^a-z])rank[-_=]?(\d+))");
  std::string global = name;
  local.replace(global, "");
  const auto found = rank.groups(global);
  return found ? rank_from(found->front()) : std::nullopt;
}

FileOrigin origin_of(const Source& source) {
  // Smaller ids number devices, and made-up processes.
  static const Pattern process_id(R"(\d{3,7})");
  FileOrigin origin{source.name, rank_in_name(source.name)};
  Findings unreadable;  // judging says so
  attempt(unreadable, "", [&] {
    const Profile profile = load_profile(source, {});
    if (const auto rank = rank_from(profile.roles.rank)) origin.rank = rank;
    if (!profile.trace) return;
    for (const Track& track : profile.trace->tracks) {
      if (process_id.matches_all_of(track.pid)) origin.process_ids.insert(track.pid);
    }
    if (profile.roles.trace.clock != Clock::system && profile.roles.trace.clock != Clock::steady) return;
    for (const Event& event : profile.trace->events) {
      const Time start = event.start() + profile.roles.trace.origin;
      if (is_clocked(profile, event)) origin.start = std::min(origin.start.value_or(start), start);
    }
  });
  return origin;
}

std::vector<LabelledFile> label_files(const std::vector<FileOrigin>& files) {
  const bool ranked = std::ranges::all_of(files, [](const FileOrigin& file) { return file.rank.has_value(); });
  std::vector<SortKey> keys;
  std::set<std::uint64_t> ranks;
  for (const FileOrigin& file : files) {
    keys.push_back(sort_key_of(file));
    ranks.insert(keys.back().rank = ranked ? file.rank.value_or(0) : 0);
  }
  std::ranges::sort(keys, {}, [](const SortKey& key) {
    return std::tie(key.rank, key.steady_name, key.stamp, key.start, key.padded_name, key.name);
  });
  std::vector<LabelledFile> labelled;
  std::map<std::uint64_t, size_t> seen;
  for (const SortKey& key : keys) {
    const size_t number = ++seen[key.rank];
    std::string label = ranked ? fmt::format("rank{}", key.rank) : std::to_string(number);
    if (ranked && ranks.size() != keys.size()) label += fmt::format("-{}", number);
    labelled.push_back({key.name, std::move(label)});
  }
  return labelled;
}

}  // namespace tracegold
