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
  amount,
  // Of ratios and shares.
  ratio,
  per,
  percent,
  share,
  running,
  // Of times.
  time,
  moment,
  edge,
  self,
  inclusive,
  children,
  total,
  sum,
  average,
  minimum,
  maximum,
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
};

struct WordList {
  Word meaning;
  std::string_view spellings;  // in lower case, with blanks between
};

// One spelling may have several meanings: "calls" is a count, but not in "ms per calls".
std::span<const WordList> header_words();

// A column's header is taken apart even where it has lost its capitals, as "AVERAGENS" has. A key or label is not.
enum class Naming : std::uint8_t { column, key };

// The words of a header, which a guess uses up one meaning at a time.
class Words {
 public:
  Words(std::string_view header, Naming naming);

  // Removes the words that have this meaning, and says whether there were any.
  bool take(Word meaning);
  // Removes those with either meaning.
  bool take(Word meaning, Word other);
  Unit take_time_unit();

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] std::string rest() const;

 private:
  std::vector<std::string> words_;
};

}  // namespace tracegold
