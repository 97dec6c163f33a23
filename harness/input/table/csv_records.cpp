#include "input/table/csv_records.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "base/findings/interruption.hpp"
#include "input/io/held_size.hpp"

namespace tracegold {
namespace {

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

size_t count_filled(const CsvRecord& record) {
  return record.fields.size() - static_cast<size_t>(std::ranges::count(record.fields, ""));
}

CsvRecords::CsvRecords(std::string_view bytes, char separator, std::uint32_t first_line)
    : bytes_(bytes), line_(first_line), parser_(new csv_parser{}, free_parser) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
  csv_set_space_func(parser_.get(), [](unsigned char c) { return c == ' ' ? 1 : 0; });
  // Its buffer grows by this much, not by doubling.
  csv_set_blk_size(parser_.get(), std::max<size_t>(bytes.size() / 16, 128));
}

// Lines are fed one by one so that each record knows its number.
std::optional<CsvRecord> CsvRecords::next() {
  while (ready_.empty() && !bytes_.empty()) {
    stop_if_interrupted();
    const size_t size = std::min(bytes_.find('\n'), bytes_.size() - 1) + 1;
    if (current_.fields.empty()) current_.line = line_;
    csv_parse(parser_.get(), bytes_.data(), size, on_field, on_record, this);
    bytes_.remove_prefix(size);
    ++line_;
    if (bytes_.empty()) finish();
  }
  if (ready_.empty()) return std::nullopt;
  CsvRecord record = std::move(ready_.front());
  ready_.pop_front();
  return record;
}

// One field too many is kept, to be refused where no C code is on the stack.
void CsvRecords::on_field(void* text, size_t size, void* data) {
  std::vector<std::string>& fields = static_cast<CsvRecords*>(data)->current_.fields;
  if (fields.size() <= kMostHeldColumns) fields.emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
}

void CsvRecords::on_record(int /*terminator*/, void* data) {
  CsvRecords& self = *static_cast<CsvRecords*>(data);
  if (count_filled(self.current_) > 0 || self.current_.fields.size() > kMostHeldColumns)
    self.ready_.push_back(std::move(self.current_));
  self.current_ = {};
}

void CsvRecords::finish() {
  csv_set_opts(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(parser_.get(), on_field, on_record, this) == 0) return;
  current_.unclosed_quote = true;
  ready_.push_back(std::exchange(current_, {}));
}

}  // namespace tracegold
