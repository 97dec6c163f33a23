#include "model/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {
namespace {

struct NamedLimit {
  std::string_view name;
  Limit member;
  std::uint64_t ceiling;  // what the stack, the arithmetic or a 32-bit index can bear
  std::string_view what;
};

constexpr std::array<NamedLimit, 9> kLimits{{
    {"depth", &Limits::depth, 5000, "Nesting goes deeper than {} levels"},
    {"number-length", &Limits::number_length, 100'000, "A number is longer than {} characters"},
    {"exponent", &Limits::exponent, kLargestExponent, "A number's exponent is beyond {}"},
    {"trace-bytes", &Limits::trace_bytes, 1ULL << 50, "The file, decompressed, is larger than {} bytes"},
    {"events", &Limits::events, 2'000'000'000, "The trace has more than {} events"},
    {"document-bytes", &Limits::document_bytes, 4'000'000'000, "More than {} bytes would have to be held in memory"},
    {"output-bytes", &Limits::output_bytes, 4'000'000'000, "The scenario printed more than {} bytes"},
    {"query-seconds", &Limits::query_seconds, 1'000'000, "The query ran for more than {} s"},
    {"query-bytes", &Limits::query_bytes, 1ULL << 50, "The query needs more than {} bytes of memory"},
}};

}  // namespace

void set_limit(Limits& limits, std::string_view assignment) {
  const std::string_view name = assignment.substr(0, assignment.find('='));
  const auto* limit = std::ranges::find(kLimits, name, &NamedLimit::name);
  if (limit == kLimits.end()) {
    std::vector<std::string> names;
    names.reserve(kLimits.size());
    for (const NamedLimit& known : kLimits) names.emplace_back(known.name);
    throw Stop(Rule::usage_invalid, {}, fmt::format("There is no limit {}.{}", in_quotes(name), suggest(name, names)));
  }
  std::string_view text = assignment.substr(std::min(name.size() + 1, assignment.size()));
  const size_t steps = text.empty() ? 0 : std::string_view("KMG").find(text.back()) + 1;
  if (steps > 0) text.remove_suffix(1);
  std::uint64_t value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ptr != text.data() + text.size() || value == 0 || value > limit->ceiling >> (10 * steps)) {
    throw Stop(Rule::usage_invalid, {},
               fmt::format("--limit {} takes a whole number from 1 to {}, such as {}=4K.", name, limit->ceiling, name));
  }
  limits.*limit->member = value << (10 * steps);
}

void refuse(const Limits& limits, Limit limit, Place place) {
  const NamedLimit& named = *std::ranges::find(kLimits, limit, &NamedLimit::member);
  throw Stop(Rule::input_limit, std::move(place),
             fmt::format("{}, which is the limit. Raise it with --limit {}=N.",
                         fmt::format(fmt::runtime(named.what), limits.*limit), named.name));
}

}  // namespace tracegold
