// XSpace, the message in a .xplane.pb file: planes hold lines, lines hold events, and names are interned per plane.
#include <fmt/format.h>

#include <unordered_map>

#include "model/value.hpp"
#include "numbers/time.hpp"
#include "read/xprof_protobuf.hpp"

namespace tracegold {
namespace {

// Field numbers, by message.
enum : std::uint8_t { kSpacePlanes = 1 };
enum : std::uint8_t { kPlaneName = 2, kPlaneLines = 3, kPlaneEventNames = 4, kPlaneStatNames = 5, kPlaneStats = 6 };
enum : std::uint8_t { kLineId = 1, kLineName = 2, kLineStartNs = 3, kLineEvents = 4 };
enum : std::uint8_t {
  kEventName = 1,
  kEventOffsetPs = 2,
  kEventDurationPs = 3,
  kEventStats = 4,
  kEventOccurrences = 5
};
enum : std::uint8_t {
  kStatName = 1,
  kStatDouble = 2,
  kStatUnsigned = 3,
  kStatSigned = 4,
  kStatText = 5,
  kStatReference = 7
};

using Names = std::unordered_map<std::int64_t, std::string_view>;

Names read_names(const Message& plane, std::uint32_t field) {
  Names names;
  for (const Message& entry : plane.messages(field)) names[entry.integer(1)] = entry.message(2).text(2);
  return names;
}

std::string name_for(const Names& names, std::int64_t id) {
  const auto found = names.find(id);
  return found != names.end() ? std::string(found->second) : fmt::format("<no metadata for id {}>", id);
}

Value stat_value(const Message& stat, const Names& names) {
  if (stat.has(kStatDouble)) return make_number(spell_double(stat.real(kStatDouble)));
  if (stat.has(kStatUnsigned))
    return make_number(std::to_string(static_cast<std::uint64_t>(stat.integer(kStatUnsigned))));
  if (stat.has(kStatSigned)) return make_number(std::to_string(stat.integer(kStatSigned)));
  if (stat.has(kStatText)) return make_string(std::string(stat.text(kStatText)));
  if (stat.has(kStatReference)) return make_string(name_for(names, stat.integer(kStatReference)));
  return make_string("<bytes>");
}

Value read_stats(const Message& owner, std::uint32_t field, const Names& names) {
  Value stats = make_object();
  std::unordered_map<std::string, size_t> uses;
  for (const Message& stat : owner.messages(field)) {
    // A stat may repeat, which a JSON key may not.
    std::string name = name_for(names, stat.integer(kStatName));
    if (const size_t use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
    add(stats, std::move(name), stat_value(stat, names));
  }
  return stats;
}

class EventWriter {
 public:
  explicit EventWriter(std::string_view file) : file_(file) {}

  void add_plane(const Message& plane) {
    const Names event_names = read_names(plane, kPlaneEventNames);
    const Names stat_names = read_names(plane, kPlaneStatNames);
    if (plane.text(kPlaneName) == "Task Environment") environment_ = read_stats(plane, kPlaneStats, stat_names);
    add_metadata("process_name", ++pid_, 0, plane.text(kPlaneName));
    for (const Message& line : plane.messages(kPlaneLines)) {
      const std::int64_t tid = line.integer(kLineId);
      const Time base = kNanosecond * line.integer(kLineStartNs);
      add_metadata("thread_name", pid_, tid, line.text(kLineName));
      for (const Message::Field& field : line.fields()) {
        if (field.number != kLineEvents) continue;
        const Message event(field.bytes, file_);
        events_ += fmt::format(R"({{"ph":"X","name":{},{}"pid":{},"tid":{},"ts":{},"dur":{},"args":{}}},)"
                               "\n",
                               json_string(name_for(event_names, event.integer(kEventName))),
                               event.has(kEventOccurrences) ? R"("cat":"aggregate",)" : "", pid_, tid,
                               spell_in(base + Time{event.integer(kEventOffsetPs)}, Unit::us),
                               spell_in({event.integer(kEventDurationPs)}, Unit::us),
                               to_json(read_stats(event, kEventStats, stat_names)));
      }
    }
  }

  [[nodiscard]] std::string finish() const {
    return fmt::format("{{\"xplane\":{},\"traceEvents\":[\n{}]}}", to_json(environment_),
                       std::string_view(events_).substr(0, events_.rfind(',')));
  }

 private:
  void add_metadata(std::string_view kind, int pid, std::int64_t tid, std::string_view name) {
    events_ += fmt::format(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}},)"
                           "\n",
                           kind, pid, tid, json_string(name));
  }

  std::string_view file_;
  std::string events_;
  Value environment_ = make_object();
  int pid_ = 0;
};

}  // namespace

std::string decode_xspace(const Message& space, std::string_view file) {
  EventWriter writer(file);
  for (const Message& plane : space.messages(kSpacePlanes)) writer.add_plane(plane);
  return writer.finish();
}

}  // namespace tracegold
