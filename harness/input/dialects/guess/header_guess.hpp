// What a header or key says about its column, where it says so plainly: "Min (ms)", "total_ns", "Calls".
// A wrong guess would be a false alarm, so a doubtful header gets no role.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/roles.hpp"

namespace tracegold {

struct HeaderGuess {
  Quantity quantity = Quantity::none;
  Unit unit = Unit::none;
  std::optional<Role> role;
  std::string family;  // the words that are left: "cpu" in "Self CPU time". Columns of one family obey one arithmetic.
  bool varies = false;
  bool of_self = false;  // a share of self time
  bool is_part_of_whole = false;
  bool bare = false;  // a statistic such as "min" that does not say of what
};

// The unit in which the number is a date of our time, counted from 1970, if there is one.
Unit unit_as_date(double number);

// `cells` is the dimension of the unit that the column's cells carry, if they do.
HeaderGuess guess_header(std::string_view header, Dimension cells = Dimension::none);
HeaderGuess guess_column(const DescribedTable& table, size_t column);

// Of a figure, or of the items of one list.
HeaderGuess guess_cells(const std::string& label, std::span<const Cell> cells);
Meaning meaning_of(const HeaderGuess& guess);
DescribedFigure guess_figure(Figure figure);

// Sets each column's quantity and unit from its guess.
void guess_quantities(DescribedTable& table);

}  // namespace tracegold
