#include "input/dialects/guess/header_guess.hpp"

#include <algorithm>
#include <utility>

#include "base/text/strings.hpp"
#include "input/dialects/guess/header_words.hpp"

namespace tracegold {
namespace {

// In seconds since 1970: the years 2001 and 2049.
constexpr double kEarliestDate = 1e9;
constexpr double kLatestDate = 2.5e9;

HeaderGuess guess_share(Words& words, bool in_percent) {
  HeaderGuess guess{Quantity::share, in_percent ? Unit::percent : Unit::none};
  const bool running = words.take(Word::running);
  const bool inclusive = words.take(Word::inclusive, Word::children);
  const bool self = words.take(Word::self);
  const bool of_total = words.take(Word::of);
  const bool total = words.take(Word::total) && !of_total;
  words.take(Word::time);
  guess.family = words.rest();
  guess.of_self = self;
  guess.is_part_of_whole = running || inclusive;
  if (running) {
    guess.role = Role::running_share;
  } else {
    guess.role = (inclusive || total) && !self ? Role::total_share : Role::share;
  }
  return guess;
}

std::optional<HeaderGuess> guess_time(Words& words, Unit unit, bool has_time_word, bool per_call) {
  HeaderGuess guess{Quantity::call_time, unit};
  const bool self = words.take(Word::self);
  const bool average = words.take(Word::average) || per_call;
  const bool minimum = words.take(Word::minimum);
  const bool maximum = words.take(Word::maximum);
  const bool inclusive = words.take(Word::inclusive);
  const bool total = words.take(Word::total, Word::sum) || inclusive;
  const bool deviation = words.take(Word::deviation);
  const bool other = words.take(Word::statistic) && !deviation;
  words.take(Word::in, Word::of);
  guess.family = words.rest();
  const int statistics =
      static_cast<int>(average) + static_cast<int>(minimum) + static_cast<int>(maximum) + static_cast<int>(deviation);
  if (!has_time_word && unit == Unit::none && (!words.empty() || (statistics == 0 && !total && !self)))
    return std::nullopt;
  guess.bare = !has_time_word && unit == Unit::none && !self && !inclusive && !per_call;
  if (statistics == 0) guess.quantity = Quantity::time;
  if (other || statistics > 1 || (self && (minimum || maximum || deviation))) return guess;
  if (deviation) {
    guess.role = Role::deviation;
  } else if (average) {
    guess.role = self ? Role::self_average : Role::average;
  } else if (minimum || maximum) {
    guess.role = minimum ? Role::minimum : Role::maximum;
  } else if (self || total) {
    guess.role = self ? Role::self_time : Role::total_time;
  } else {
    guess.role = Role::time;
  }
  return guess;
}

HeaderGuess guess_count(Words& words) {
  if (words.take(Word::count)) {
    words.take(Word::number_of);
    return {Quantity::count, Unit::none, words.empty() ? std::optional(Role::count) : std::nullopt};
  }
  const bool sampled = words.take(Word::sampled);
  if (sampled || words.take(Word::tally)) return {.quantity = Quantity::count, .varies = sampled};
  return {};
}

HeaderGuess guess_measurement(std::string_view header, Dimension cells) {
  Words words(header);
  words.take(Word::heading);
  if (words.take(Word::bound)) return {};
  if (words.take(Word::change)) return {Quantity::ratio};
  // A unit of time makes it a time, whatever its other words. A bare "s" may also end a rate, as in tokens_s.
  static const Pattern in_seconds(R"((?i)[(\[](?:s|secs?|seconds)[)\]]|time|latency|duration)");
  const Unit leading = words.unit_before_per();
  const bool is_timed =
      cells == Dimension::time || (leading != Unit::none && (leading != Unit::s || in_seconds.found_in(header)));
  const bool in_percent = words.take(Word::percent) || cells == Dimension::share;
  if (!is_timed) {
    if (words.take(Word::address)) return {.varies = !words.take(Word::width)};
    if (words.take(Word::setting)) return {};
  }
  const bool per = words.take(Word::per);
  const bool per_call = (per && words.take(Word::call)) || words.take(Word::per_call);
  if (per && !per_call && is_timed && !in_percent) return {Quantity::call_time, leading};
  if ((!is_timed && words.take(Word::ratio)) || (per && !per_call)) return {Quantity::ratio};
  if ((!is_timed && words.take(Word::share)) || in_percent) return guess_share(words, in_percent);
  if (cells == Dimension::memory || (!is_timed && words.take(Word::amount))) return {};

  Unit unit = words.take_time_unit();
  if (unit == Unit::none && lower_case(header).ends_with("(min)") && words.take(Word::minimum)) unit = Unit::min;
  // "times_called", "num_times" and "time_steps" count something.
  static const Pattern counts_times(
      R"((?i)^(?:(?:n|num|no|number|#)[ _.]?(?:of[ _])?time[ _]?(?:s|steps?|slices?|outs?)|times[ _]?(?:called|invoked|executed|entered|visited|retried|repeated|scheduled|run|seen|hit)|time[ _]?(?:steps?|slices?|outs|zones?)|(?:call|hit|retry|repeat)[ _]?times)$)");
  if (unit == Unit::none && cells != Dimension::time && counts_times.matches_all_of(header)) return {Quantity::count};
  const bool has_time_word = words.take(Word::time) || cells == Dimension::time;
  // "Wall clock (s)" is how long something took, and a bare "clock" is a reading.
  const bool of_clock = words.take(Word::clock) && (!is_timed || words.empty());
  if (words.take(Word::moment)) return {Quantity::moment, unit};
  if (words.take(Word::edge) || of_clock) {
    // "End-to-end latency" lies between two moments.
    if ((has_time_word || unit != Unit::none) && words.take(Word::to)) return {Quantity::time, unit};
    return has_time_word || unit != Unit::none || words.empty() ? HeaderGuess{Quantity::moment, unit} : HeaderGuess{};
  }
  if (!per_call && unit == Unit::none) {
    if (HeaderGuess count = guess_count(words); count.quantity != Quantity::none) return count;
  }
  return guess_time(words, unit, has_time_word, per_call).value_or(HeaderGuess{});
}

HeaderGuess guess_words(std::string_view header, Dimension cells) {
  const std::string lower = lower_case(header);
  if (lower == "rank" || lower == "#") return {.role = Role::rank, .varies = true};
  if (lower == "host" || lower == "hostname" || lower == "host_name") return {.varies = true};
  HeaderGuess guess = guess_measurement(header, cells);
  guess.varies = guess.varies || (guess.quantity != Quantity::none && guess.quantity != Quantity::count);
  return guess;
}

// `cell_of` gives the cell of each item.
template <class Items, class CellOf>
HeaderGuess guess_from_cells(const Heading& heading, const Items& items, const CellOf& cell_of) {
  const auto is_measured = [](const Cell& cell) { return cell.is_number || is_non_finite_amount(cell.text); };
  const auto first = std::ranges::find_if(items, is_measured, cell_of);
  const Dimension cells = first == items.end() ? Dimension::none : dimension(cell_of(*first).unit);
  HeaderGuess guess = guess_words(heading.header, cells);
  if (first == items.end()) {
    // A date or an address varies. A word such as "cuda" under "runtime" does not.
    static const Pattern word(R"(^\D*[A-Za-z]{2}\D*$)");
    const bool words = std::ranges::any_of(
        items, [](const Cell& cell) { return word.found_in(cell.text); }, cell_of);
    return {.varies = guess.varies && (guess.quantity == Quantity::none || !words) &&
                      guess.quantity != Quantity::ratio};  // as "Host/device" is none
  }
  if (guess.quantity == Quantity::none && guess.unit == Unit::none && !heading.id.empty())
    guess = guess_words(heading.id, cells);

  // Only a change is written with a plus sign.
  const auto has_plus = [](const Cell& cell) { return cell.is_number && cell.text.starts_with("+"); };
  if (is_duration(guess.quantity) && std::ranges::any_of(items, has_plus, cell_of))
    return {.quantity = Quantity::ratio, .unit = guess.unit, .varies = true};

  // A column called "time" may hold the time of day.
  static const Pattern names_time("(?i)time|clock");
  const auto holds_date = [&](const Cell& cell) {
    return unit_as_date(cell.value()) != Unit::none && cell.value() * size_of(guess.unit) >= kEarliestDate;
  };
  if (guess.role == Role::time && names_time.found_in(heading.header) &&
      std::ranges::all_of(items, holds_date, cell_of)) {
    return {.quantity = Quantity::moment, .unit = guess.unit, .varies = true};
  }
  return guess;
}

}  // namespace

Unit unit_as_date(double number) {
  for (const auto& [unit, in_a_second] : {std::pair{Unit::s, 1.0}, {Unit::ms, 1e3}, {Unit::us, 1e6}, {Unit::ns, 1e9}}) {
    if (number >= kEarliestDate * in_a_second && number < kLatestDate * in_a_second) return unit;
  }
  return Unit::none;
}

HeaderGuess guess_header(std::string_view header, Dimension cells) { return guess_words(header, cells); }

HeaderGuess guess_column(const DescribedTable& table, size_t column) {
  return guess_from_cells(table.columns[column], table.rows,
                          [&](const Row& row) -> const Cell& { return row.cells[column]; });
}

HeaderGuess guess_cells(const std::string& label, std::span<const Cell> cells) {
  return guess_from_cells({label}, cells, std::identity{});
}

Meaning meaning_of(const HeaderGuess& guess) {
  return {.quantity = guess.quantity,
          .unit = guess.unit,
          .varies = guess.varies,
          .is_part_of_whole = guess.is_part_of_whole};
}

DescribedFigure guess_figure(Figure figure) {
  const Meaning meaning = figure.measured ? Meaning{.quantity = Quantity::ratio, .varies = true}
                                          : meaning_of(guess_cells(figure.label, {&figure.cell, 1}));
  return {std::move(figure), meaning};
}

void guess_quantities(DescribedTable& table) {
  for (size_t i = 0; i < table.columns.size(); ++i)
    static_cast<Meaning&>(table.columns[i]) = meaning_of(guess_column(table, i));
}

}  // namespace tracegold
