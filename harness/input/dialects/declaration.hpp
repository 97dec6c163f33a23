// What a case file or the command line says about an output, over and above its dialect.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/table/number_locale.hpp"
#include "model/profile.hpp"

namespace tracegold {

struct DeclaredColumn {
  std::string header;  // or key
  std::string role;    // one of declarable_roles()
  Unit unit = Unit::none;
  std::uint32_t line = 0;
};

struct DeclaredTable {
  std::string at;  // a JSON pointer to its records, or the number of a printed table from 1; empty for the first
  std::optional<Pattern> lines;  // in its place: the lines that match are the rows, and named groups the columns
  std::vector<DeclaredColumn> columns;
  std::string total;  // a JSON pointer, or the label of a line below the table
  std::optional<Idle> idle;
  std::optional<size_t> row_limit;  // with fewer rows than this, it is complete
  bool complete = false;
  std::uint32_t line = 0;
};

// A key, column or label whose values count in a shape, though the dialect says that they vary.
struct Kept {
  std::string name;
  std::uint32_t line = 0;
};

// What the weights of a call graph are.
struct DeclaredWeights {
  std::string measure;  // that the case is about; empty for the main one
  std::optional<Counting> counting;
  std::optional<Unit> unit;
  std::optional<Amount> period;
  std::uint32_t line = 0;
};

struct Declaration {
  std::string dialect;
  DecimalMark decimal = DecimalMark::unknown;
  std::optional<Clock> clock;
  Unit unit = Unit::us;  // of a trace's ts and dur
  std::string session;   // the name of the span that covers the session
  std::vector<std::string> device_categories;
  std::vector<std::string> pseudo_ops;
  std::optional<DeclaredWeights> weights;
  std::vector<DeclaredTable> tables;
  std::vector<Kept> kept;
  bool expects_rows = false;
};

std::vector<std::string> declarable_roles();

// Throws Stop where the declaration names something that the output lacks.
void apply_declaration(const Declaration& declaration, Profile& profile);

}  // namespace tracegold
