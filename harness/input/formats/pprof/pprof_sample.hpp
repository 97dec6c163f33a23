// The samples of a pprof profile, as they stream by.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "input/formats/pprof/pprof_tables.hpp"
#include "input/proto/field_stream.hpp"

namespace tracegold::format::pprof {

constexpr const char* kSamplesPath = "/sample";
enum : std::uint8_t { kLocationIds = 1, kValues, kLabel };  // the fields of a sample

// Its lists are used again for the next one.
struct Sample {
  std::vector<std::uint64_t> locations;  // the innermost first
  std::vector<std::uint64_t> values;
  std::vector<std::string_view> labels;
  std::string others;
};

// Skips the profile's other fields. False at the end. Throws Stop for damage.
bool next_sample(proto::FieldStream& stream, Sample& sample);

// With strings in place of their indices. `path` is the JSON pointer of its sample.
Value label_of(std::string_view bytes, PprofTables& tables, std::string_view path);

}  // namespace tracegold::format::pprof
