#include "input/formats/pprof/pprof_stream.hpp"

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <utility>

namespace tracegold::format::pprof {

void FieldStream::seek(std::uint64_t offset) {
  if (offset < start_ || offset > start_ + buffer_.size()) {
    reader_.seek(start_ = offset);
    buffer_.clear();
  }
  at_ = offset - start_;
}

std::optional<FieldStream::Field> FieldStream::next() {
  constexpr size_t kLongestStart = 15;  // a tag, and a length or an integer
  if (!fill(kLongestStart) && at_ == buffer_.size()) return std::nullopt;
  const std::uint64_t offset = start_ + at_;
  const auto damaged = [&](std::string message) {
    return Stop(Rule::file_malformed, {fmt::format("byte {}", offset)}, std::move(message));
  };
  try {
    protozero::pbf_reader start(&buffer_[at_], buffer_.size() - at_);
    start.next();
    std::uint64_t length = 0;
    const bool delimited = start.wire_type() == protozero::pbf_wire_type::length_delimited;
    if (!delimited) start.skip();
    const char* content = start.data().data();
    if (delimited) length = protozero::decode_varint(&content, buffer_.data() + buffer_.size());
    const auto lead = static_cast<size_t>(content - &buffer_[at_]);
    const bool holds_sample = delimited && start.tag() == kSample;
    if (!fill(lead + std::min(length, limits_.document_bytes))) throw protozero::end_of_buffer_exception();
    if (length > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, {fmt::format("byte {}", offset)});
    const std::string_view whole = std::string_view(buffer_).substr(at_, lead + length);
    at_ += whole.size();
    return Field{whole, holds_sample ? std::optional(whole.substr(lead)) : std::nullopt, offset};
  } catch (const protozero::end_of_buffer_exception&) {
    throw damaged("The protobuf ends early: the field that starts here is cut short.");
  } catch (const protozero::exception& problem) {
    throw damaged(fmt::format("The protobuf is damaged: {}.", problem.what()));
  }
}

bool FieldStream::fill(size_t wanted) {
  constexpr size_t kChunk = 64 << 10;
  if (buffer_.size() - at_ >= wanted) return true;
  buffer_.erase(0, at_);
  start_ += std::exchange(at_, 0);
  while (buffer_.size() < wanted) {
    if (reader_.append_to(buffer_, kChunk) == 0) return false;
  }
  return true;
}

void parse_sample(std::string_view bytes, std::uint64_t offset, Sample& sample) {
  sample.locations.clear();
  sample.values.clear();
  sample.labels.clear();
  sample.others.clear();
  try {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    for (const char* start = bytes.data(); reader.next(); start = reader.data().data()) {
      const bool delimited = reader.wire_type() == protozero::pbf_wire_type::length_delimited;
      Message::Field field{reader.tag(), delimited ? Message::Wire::delimited : Message::Wire::fixed64};
      if (delimited) {
        const protozero::data_view view = reader.get_view();
        field.bytes = {view.data(), view.size()};
      } else if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        field.wire = Message::Wire::varint;
        field.bits = reader.get_uint64();
      } else {
        reader.skip();
      }
      if (field.number == kLabel && delimited) {
        sample.labels.push_back(field.bytes);
      } else if (field.number > kValues ||
                 !append_integers(field, field.number == kValues ? sample.values : sample.locations)) {
        sample.others.append(start, reader.data().data());
      }
    }
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, {fmt::format("byte {}", offset)},
               fmt::format("The protobuf is damaged inside a sample: {}.", problem.what()));
  }
}

Value label_of(std::string_view bytes, PprofTables& tables, std::string_view path) {
  Message message = open_pprof_message(bytes, path);
  Value label = make_object();
  add(label, "key", tables.string_at(message.take_integer(1), path));
  if (const std::int64_t index = message.take_integer(2)) add(label, "str", tables.string_at(index, path));
  if (const std::int64_t number = message.take_integer(3)) add(label, "num", make_number(std::to_string(number)));
  if (const std::int64_t index = message.take_integer(4)) add(label, "num_unit", tables.string_at(index, path));
  keep_other_fields(label, message.rest());
  return label;
}

}  // namespace tracegold::format::pprof
