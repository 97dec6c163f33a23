#include "bench/random_stacks.hpp"

#include <protozero/pbf_writer.hpp>

#include <array>
#include <random>
#include <string>
#include <vector>

namespace tracegold {
namespace {

constexpr std::uint64_t kFunctions = 5000;
constexpr std::uint64_t kCallees = 3;  // of each function
constexpr std::uint64_t kShallowest = 4;
constexpr std::uint64_t kDepths = 12;
constexpr std::int64_t kPeriodNanos = 10'000'000;

std::string name_of(std::uint64_t function) { return "pkg.fn" + std::to_string(function); }

// `take` gets the functions, numbered from 1 and with the outermost first, and the number of samples.
template <class Take>
void for_each_stack(std::uint64_t stacks, const Take& take) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> stack;
  for (std::uint64_t i = 0; i < stacks; ++i) {
    stack.assign(1, 1);
    for (const std::uint64_t depth = kShallowest + random() % kDepths; stack.size() < depth;)
      stack.push_back((stack.back() * kCallees + random() % kCallees) % kFunctions + 1);
    take(stack, static_cast<std::int64_t>(1 + random() % 4));
  }
}

}  // namespace

void write_folded_stacks(std::ostream& out, std::uint64_t stacks) {
  for_each_stack(stacks, [&](const std::vector<std::uint64_t>& stack, std::int64_t samples) {
    std::string line;
    for (const std::uint64_t function : stack) line.append(line.empty() ? "" : ";").append(name_of(function));
    out << line << ' ' << samples << '\n';
  });
}

void write_pprof_stacks(std::ostream& out, std::uint64_t stacks) {
  // The field numbers of profile.proto.
  enum : std::uint8_t { kSampleType = 1, kSample, kLocation = 4, kFunction, kString, kPeriodType = 11, kPeriod };
  constexpr std::array kStrings{"", "samples", "count", "cpu", "nanoseconds"};
  std::string bytes;
  protozero::pbf_writer profile(bytes);
  const auto add_pair = [&](std::uint32_t field, std::uint64_t first, std::uint64_t second) {
    protozero::pbf_writer pair(profile, field);
    pair.add_uint64(1, first);
    pair.add_uint64(2, second);
  };
  add_pair(kSampleType, 1, 2);
  add_pair(kSampleType, 3, 4);
  add_pair(kPeriodType, 3, 4);
  profile.add_int64(kPeriod, kPeriodNanos);
  for_each_stack(stacks, [&](const std::vector<std::uint64_t>& stack, std::int64_t samples) {
    out << bytes;
    bytes.clear();
    protozero::pbf_writer sample(profile, kSample);
    const std::array values{samples, samples * kPeriodNanos};
    sample.add_packed_uint64(1, stack.rbegin(), stack.rend());
    sample.add_packed_int64(2, values.begin(), values.end());
  });
  for (const char* text : kStrings) profile.add_string(kString, text);
  for (std::uint64_t id = 1; id <= kFunctions; ++id) {
    profile.add_string(kString, name_of(id));
    add_pair(kFunction, id, kStrings.size() + id - 1);
    protozero::pbf_writer location(profile, kLocation);
    location.add_uint64(1, id);
    protozero::pbf_writer(location, 4).add_uint64(1, id);
  }
  out << bytes;
}

}  // namespace tracegold
