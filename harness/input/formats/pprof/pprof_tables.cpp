#include "input/formats/pprof/pprof_tables.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text/quoting.hpp"
#include "input/builders/call_graph_builder.hpp"

namespace tracegold {
namespace {

// Zero is what a field that is not written holds.
void add_integer(Value& object, std::string_view key, std::int64_t value) {
  if (value != 0) add(object, key, make_number(std::to_string(value)));
}

void add_text(Value& object, std::string_view key, Value text) {
  if (!text.text.empty()) add(object, key, std::move(text));
}

std::string hexadecimal(std::int64_t address) { return fmt::format("{:#x}", static_cast<std::uint64_t>(address)); }

}  // namespace

Message open_pprof_message(std::string_view bytes, std::string_view path) {
  try {
    return {bytes, bytes};
  } catch (const Stop& stop) {
    throw Stop(Rule::file_malformed, {std::string(path)}, stop.finding().message);
  }
}

PprofTables::PprofTables(const std::string& fields) {
  Message root = open_pprof_message(fields, "");
  for (const std::string_view text : root.take_repeated(kString)) strings_.push_back(text_value(text).text.str());
  if (strings_.empty())
    throw Stop(Rule::file_malformed, {}, "The profile has no table of strings: the file is cut short.");
  if (!strings_[0].empty()) {
    throw Stop(Rule::file_malformed, {},
               fmt::format("The first of a profile's strings must be empty, but it is {}.", in_quotes(strings_[0])));
  }
  used_.resize(strings_.size());
  used_[0] = true;

  Value types = make_array();
  for (const std::string_view bytes : root.take_repeated(kSampleType))
    types.items.push_back(value_type(bytes, fmt::format("/sample_type/{}", types.items.size())));
  add(tree_, "sample_type", std::move(types));
  if (root.has(kPeriodType)) add(tree_, "period_type", value_type(root.take_bytes(kPeriodType), "/period_type"));
  add_integer(tree_, "period", root.take_integer(kPeriod));
  add_integer(tree_, "time_nanos", root.take_integer(kTimeNanos));
  add_integer(tree_, "duration_nanos", root.take_integer(kDurationNanos));
  for (const auto& [field, key] : {std::pair{kDropFrames, "drop_frames"},
                                   {kKeepFrames, "keep_frames"},
                                   {kDefaultSampleType, "default_sample_type"},
                                   {kDocUrl, "doc_url"}}) {
    add_text(tree_, key, string_at(root.take_integer(field), child_path("", key)));
  }

  if (const std::vector<std::uint64_t> comments = root.take_integers(kComment); !comments.empty()) {
    Value& list = add(tree_, "comment", make_array());
    for (const std::uint64_t index : comments)
      list.items.push_back(string_at(static_cast<std::int64_t>(index), "/comment"));
  }

  Positions locations;
  read_list(root, kMapping, "mapping", mappings_, &PprofTables::mapping);
  read_list(root, kFunction, "function", functions_, &PprofTables::function);
  read_list(root, kLocation, "location", locations, &PprofTables::location);
  keep_other_fields(tree_, root.rest());
}

Value PprofTables::take_tree() {
  Value unused = make_array();
  for (size_t i = 0; i < strings_.size(); ++i) {
    if (!used_[i]) unused.items.push_back(make_string(strings_[i]));
  }
  if (!unused.items.empty()) add(tree_, "unused strings", std::move(unused));
  return std::exchange(tree_, {});
}

Value PprofTables::string_at(std::int64_t index, std::string_view user) {
  const auto at = static_cast<size_t>(index);
  if (at >= strings_.size()) {
    note_missing(user, "string", at);
    return make_string(fmt::format("<string {}>", index));
  }
  used_[at] = true;
  return make_string(strings_[at]);
}

void PprofTables::note_missing(std::string_view user, std::string_view what, std::uint64_t id) {
  missing_.add([&] { return Example{{std::string(user)}, fmt::format("{} names {} {}", user, what, id)}; });
}

void PprofTables::report(Findings& faults) const {
  missing_.report(faults, Rule::stack_reference, Severity::error,
                  fmt::format("The profile lacks what it refers to, in {}.", counted(missing_.count(), "place")));
  bad_ids_.report(faults, Rule::stack_reference, Severity::error,
                  fmt::format("An id is zero or is used twice, in {}.", counted(bad_ids_.count(), "place")));
  nameless_.report(faults, Rule::stack_name, Severity::warning,
                   fmt::format("A frame has an empty name, in {}.", counted(nameless_.count(), "place")));
}

void PprofTables::read_list(Message& root, PprofField field, const std::string& key, Positions& positions,
                            Value (PprofTables::*read)(Message&, std::string_view)) {
  Value list = make_array();
  for (const std::string_view bytes : root.take_repeated(field)) {
    const std::string path = fmt::format("/{}/{}", key, list.items.size());
    Message message = open_pprof_message(bytes, path);
    const auto id = static_cast<std::uint64_t>(Message(message).take_integer(1));
    if (id == 0 || !positions.try_emplace(id, list.items.size()).second)
      bad_ids_.add([&] { return Example{{path}, fmt::format("{} has the id {}", path, id)}; });
    Value& item = list.items.emplace_back((this->*read)(message, path));
    keep_other_fields(item, message.rest());
  }
  add(tree_, key, std::move(list));
}

const Value& PprofTables::entry(std::string_view list, const Positions& positions, std::uint64_t id,
                                std::string_view user) {
  static const Value none;
  const auto found = positions.find(id);
  if (found != positions.end()) return member(tree_, list).items[found->second];
  note_missing(user, list, id);
  return none;
}

Value PprofTables::value_type(std::string_view bytes, std::string_view path) {
  Message message = open_pprof_message(bytes, path);
  Value type = make_object();
  add(type, "type", string_at(message.take_integer(1), path));
  add(type, "unit", string_at(message.take_integer(2), path));
  keep_other_fields(type, message.rest());
  return type;
}

Value PprofTables::mapping(Message& message, std::string_view path) {
  Value mapping = make_object();
  add_integer(mapping, "id", message.take_integer(1));
  std::uint32_t field = 1;
  for (const char* key : {"memory_start", "memory_limit", "file_offset"})
    add(mapping, key, make_string(hexadecimal(message.take_integer(++field))));
  for (const char* key : {"filename", "build_id"})
    add_text(mapping, key, string_at(message.take_integer(++field), path));
  for (const char* key : {"has_functions", "has_filenames", "has_line_numbers", "has_inline_frames"})
    add_integer(mapping, key, message.take_integer(++field));
  return mapping;
}

Value PprofTables::function(Message& message, std::string_view path) {
  Value function = make_object();
  add_integer(function, "id", message.take_integer(1));
  std::uint32_t field = 1;
  for (const char* key : {"name", "system_name", "filename"})
    add_text(function, key, string_at(message.take_integer(++field), path));
  add_integer(function, "start_line", message.take_integer(++field));
  return function;
}

Value PprofTables::location(Message& message, std::string_view path) {
  Value location = make_object();
  const std::int64_t id = message.take_integer(1);
  const std::int64_t mapping = message.take_integer(2);
  const std::string address = hexadecimal(message.take_integer(3));
  add_integer(location, "id", id);
  add_integer(location, "mapping_id", mapping);
  add(location, "address", make_string(address));
  add_integer(location, "is_folded", message.take_integer(5));

  // Writers that know no mappings name one all the same, and pprof reads that as none.
  CallGraph::Function unnamed{address};
  if (mapping != 0 && !mappings_.empty())
    unnamed.file = member(entry("mapping", mappings_, static_cast<std::uint64_t>(mapping), path), "filename").text;

  std::vector<CallGraph::Function> frames;
  Value lines = make_array();
  for (const std::string_view bytes : message.take_repeated(4)) {
    Message written = open_pprof_message(bytes, path);
    Value& line = lines.items.emplace_back(make_object());
    const std::int64_t function_id = written.take_integer(1);
    add_integer(line, "function_id", function_id);
    const std::int64_t number = written.take_integer(2);
    add_integer(line, "line", number);
    add_integer(line, "column", written.take_integer(3));
    keep_other_fields(line, written.rest());
    const Value& function = entry("function", functions_, static_cast<std::uint64_t>(function_id), path);
    const Value* name = find(function, "name");
    if (name == nullptr) name = find(function, "system_name");
    const std::string file = member(function, "filename").text.str();
    frames.push_back(name != nullptr
                         ? CallGraph::Function{name->text.str(), file, source_line_in(std::to_string(number))}
                         : unnamed);
    // Code that is still to be symbolised has an address, and no source file.
    if (name == nullptr && function.kind == Kind::object && (!file.empty() || address == hexadecimal(0))) {
      nameless_.add([&] {
        return Example{{std::string(path)}, fmt::format("{} is in function {}, which has no name.", path, function_id)};
      });
    }
  }
  add(location, "line", std::move(lines));
  if (frames.empty()) frames.push_back(unnamed);
  std::ranges::reverse(frames);
  locations_.try_emplace(static_cast<std::uint64_t>(id), std::move(frames));
  return location;
}

}  // namespace tracegold
