// The fields of a pprof profile as they stream by, and what one sample holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/formats/pprof/pprof_tables.hpp"
#include "input/io/source.hpp"

namespace tracegold::format::pprof {

constexpr const char* kSamplesPath = "/sample";
enum : std::uint8_t { kLocationIds = 1, kValues, kLabel };  // the fields of a sample

// The fields of the outermost message, one at a time.
class FieldStream {
 public:
  struct Field {
    std::string_view whole;  // with its tag and length; it lives until the next call
    std::optional<std::string_view> sample;
    std::uint64_t offset = 0;
  };

  explicit FieldStream(const Source& source) : reader_(source), limits_(source.limits) {}

  void seek(std::uint64_t offset);
  // Nothing at the end. Throws Stop for damage and past a limit.
  std::optional<Field> next();

 private:
  bool fill(size_t wanted);

  ByteReader reader_;
  Limits limits_;
  std::string buffer_;
  std::uint64_t start_ = 0;  // of the buffer in the file
  size_t at_ = 0;
};

// Its lists are used again for the next one.
struct Sample {
  std::vector<std::uint64_t> locations;  // the innermost first
  std::vector<std::uint64_t> values;
  std::vector<std::string_view> labels;
  std::string others;
};

// `offset` is that of the sample in the file. Throws Stop for damage.
void parse_sample(std::string_view bytes, std::uint64_t offset, Sample& sample);

// With strings in place of their indices. `path` is the JSON pointer of its sample.
Value label_of(std::string_view bytes, PprofTables& tables, std::string_view path);

}  // namespace tracegold::format::pprof
