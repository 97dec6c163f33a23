// The words that headers and keys are made of, and what each says. Letter case does not count.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/numbers/unit.hpp"

namespace tracegold {

enum class Word : std::uint8_t {
  // Of what is not measured.
  address,
  width,
  setting,
  bound,
  amount,
  // Of ratios and shares.
  change,
  ratio,
  per,
  percent,
  share,
  running,
  // Of times.
  time,
  moment,
  edge,
  clock,
  self,
  inclusive,
  children,
  total,
  sum,
  average,
  minimum,
  maximum,
  deviation,
  statistic,
  per_call,
  // Of counts.
  call,
  count,
  number_of,
  sampled,
  tally,
  // Those that only join others.
  of,
  in,
  to,
  heading,
};

struct WordList {
  Word meaning;
  std::string_view spellings;  // in lower case, with blanks between
};

// One spelling may have several meanings: "calls" is a count, but not in "ms per calls".
std::span<const WordList> header_words();

// The words of a header, which a guess uses up one meaning at a time. One that has lost its capitals, as
// "AVERAGENS" has, is taken apart too.
class Words {
 public:
  explicit Words(std::string_view header);

  // Removes the words that have this meaning, and says whether there were any.
  bool take(Word meaning);
  // Removes those with either meaning.
  bool take(Word meaning, Word other);
  Unit take_time_unit();
  // The first, and not one that something is counted per: there is one in "ms/step", but none in "steps/s".
  [[nodiscard]] Unit unit_before_per() const;

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] std::string rest() const;

 private:
  std::vector<std::string> words_;
};

}  // namespace tracegold
