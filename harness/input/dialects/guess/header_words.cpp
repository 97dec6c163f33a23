#include "input/dialects/guess/header_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <unordered_map>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

constexpr auto kWords = std::to_array<WordList>({
    {Word::address, "pid tid addr address ptr pointer uuid"},
    {Word::width, "bits size width"},
    {Word::setting, "id ids hash index idx line version seed correlation dropped lost"},
    {Word::bound, "timeout limit budget threshold deadline unit"},
    {Word::amount, "bytes size mem memory flop flops kb mb gb"},
    {Word::change, "delta diff change offset skew drift slack error"},
    {Word::ratio, "speedup rate ratio speed bandwidth bw throughput utilization util occupancy gflops"},
    {Word::per, "per"},
    {Word::percent, "% percent percentage pct"},
    {Word::share, "share fraction"},
    {Word::running, "cumulative cum running accumulated"},
    {Word::time, "time times duration durations dur latency latencies elapsed runtime walltime"},
    {Word::moment, "timestamp ts date epoch at"},
    {Word::edge, "start begin end stop finish started ended created base origin"},
    {Word::clock, "clock"},
    {Word::self, "self exclusive excl own"},
    {Word::inclusive, "inclusive incl cumul"},
    {Word::children, "children"},
    {Word::total, "total"},
    {Word::sum, "sum"},
    {Word::average, "avg average mean"},
    {Word::minimum, "min minimum fastest shortest"},
    {Word::maximum, "max maximum slowest longest"},
    {Word::deviation, "stddev std stdev deviation"},
    {Word::statistic, "median med p50 p75 p90 p95 p99 dev standard cumulative cum weighted"},
    {Word::per_call, "percall"},
    {Word::call, "call calls"},
    {Word::count, "calls ncalls count counts occurrences instances invocations"},
    {Word::number_of, "# of num number no call total n"},
    {Word::sampled, "samples hits iterations cycles instructions"},
    {Word::tally, "trials counter"},
    {Word::of, "of"},
    {Word::in, "in"},
    {Word::to, "to"},
    {Word::heading, "stats statistics summary result results"},
});

const std::set<Word>& meanings_of(std::string_view word) {
  static const auto meanings = [] {
    std::unordered_map<std::string_view, std::set<Word>> all;
    for (const WordList& list : kWords) {
      for (const std::string_view spelling : split(list.spellings, ' ')) all[spelling].insert(list.meaning);
    }
    return all;
  }();
  static const std::set<Word> none;
  const auto found = meanings.find(word);
  return found == meanings.end() ? none : found->second;
}

// "min" is a minimum, "h" a height and "second" an ordinal more often than they are units.
Unit time_unit(std::string_view word) {
  const Unit unit = parse_unit(word).value_or(Unit::none);
  return dimension(unit) != Dimension::time || word == "min" || word == "h" || word == "second" ? Unit::none : unit;
}

bool is_known(std::string_view word) { return !meanings_of(word).empty() || time_unit(word) != Unit::none; }

// "totaldurationns" as three words. Nothing unless all of it is known. Short words would turn up by chance.
std::vector<std::string> known_parts(std::string_view word) {
  if (is_known(word)) return {std::string(word)};
  constexpr size_t kShortestPart = 3;
  constexpr size_t kLongestWord = 40;
  for (size_t size = kShortestPart; word.size() <= kLongestWord && size + 2 <= word.size(); ++size) {
    const std::string_view rest = word.substr(size);
    if (!is_known(word.substr(0, size)) || (rest.size() < kShortestPart && time_unit(rest) == Unit::none)) continue;
    std::vector<std::string> parts = known_parts(rest);
    if (parts.empty()) continue;
    parts.emplace(parts.begin(), word.substr(0, size));
    return parts;
  }
  return {};
}

// Units as they are also written: "uS", NVIDIA's "usecond", and between the brackets of East Asian keyboards.
std::string with_plain_units(std::string_view header) {
  static const Pattern odd_unit(R"(\b[num](S|(?i:seconds?))\b)");
  std::string plain = replace_all(replace_all(header, "\uff08", "("), "\uff09", ")");
  odd_unit.replace(plain, "s");
  return plain;
}

}  // namespace

std::span<const WordList> header_words() { return kWords; }

Words::Words(std::string_view header) {
  std::string spaced;
  unsigned char previous = ' ';
  for (const char byte : with_plain_units(header)) {
    const auto c = static_cast<unsigned char>(byte);
    if (std::isupper(c) != 0 && std::islower(previous) != 0) spaced += ' ';
    if (c == '%' || c == '#' || c == '/') {
      spaced.append(" ").append(1, byte).append(" ");
    } else {
      spaced += std::isalnum(c) != 0 || c >= 0x80 ? static_cast<char>(std::tolower(c)) : ' ';
    }
    previous = c;
  }
  for (const std::string_view word : split_words(spaced)) {
    std::vector<std::string> parts = known_parts(word);
    if (parts.empty()) parts.emplace_back(word == "/" ? "per" : word);
    words_.insert(words_.end(), parts.begin(), parts.end());
  }
}

bool Words::take(Word meaning) { return take(meaning, meaning); }

bool Words::take(Word meaning, Word other) {
  return std::erase_if(words_, [&](const std::string& word) {
           const std::set<Word>& meanings = meanings_of(word);
           return meanings.contains(meaning) || meanings.contains(other);
         }) > 0;
}

Unit Words::take_time_unit() {
  const auto word = std::ranges::find_if(words_, [](const std::string& text) { return time_unit(text) != Unit::none; });
  if (word == words_.end()) return Unit::none;
  const Unit unit = time_unit(*word);
  // A row of units may repeat what the header says: "start_ms (ms)".
  std::erase_if(words_, [&](const std::string& text) { return time_unit(text) == unit; });
  return unit;
}

Unit Words::unit_before_per() const {
  const auto end = std::ranges::find(words_, "per");
  const auto word =
      std::find_if(words_.begin(), end, [](const std::string& text) { return time_unit(text) != Unit::none; });
  return word == end ? Unit::none : time_unit(*word);
}

std::string Words::rest() const { return join(words_, " "); }

}  // namespace tracegold
