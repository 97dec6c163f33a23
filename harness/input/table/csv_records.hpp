// Cuts text into CSV's records and fields, with libcsv.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace tracegold {

struct CsvRecord {
  std::vector<std::string> fields;
  std::uint32_t line = 0;
  bool unclosed_quote = false;
};

size_t count_filled(const CsvRecord& record);

// Gives the records that are not blank, one at a time, so that a large file's cells are never held twice.
class CsvRecords {
 public:
  CsvRecords(std::string_view bytes, char separator, std::uint32_t first_line);

  std::optional<CsvRecord> next();

 private:
  static void on_field(void* text, size_t size, void* data);
  static void on_record(int terminator, void* data);
  void finish();

  std::string_view bytes_;
  std::uint32_t line_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  CsvRecord current_;
  std::deque<CsvRecord> ready_;
};

}  // namespace tracegold
