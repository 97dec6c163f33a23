#include "input/formats/pprof/pprof_sample.hpp"

#include <fmt/format.h>

namespace tracegold::format::pprof {

bool next_sample(proto::FieldStream& stream, Sample& sample) {
  proto::Field field;
  do {
    if (!stream.next(field)) return false;
  } while (key(field) != proto::delimited(kSample));
  sample.locations.clear();
  sample.values.clear();
  sample.labels.clear();
  sample.others.clear();
  try {
    proto::FieldReader reader(field.bytes);
    for (const char* start = field.bytes.data(); reader.next(field); start = reader.unread().data()) {
      if (key(field) == proto::delimited(kLabel)) {
        sample.labels.push_back(field.bytes);
      } else if (field.number > kValues ||
                 !append_integers(field, field.number == kValues ? sample.values : sample.locations)) {
        sample.others.append(start, static_cast<size_t>(reader.unread().data() - start));
      }
    }
  } catch (const protozero::exception& problem) {
    throw Stop(Rule::file_malformed, stream.place(),
               fmt::format("The protobuf is damaged inside a sample: {}.", problem.what()));
  }
  return true;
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
