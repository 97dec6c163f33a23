#include "golden/form/steadying.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/text/pattern.hpp"
#include "golden/shape/shaping.hpp"
#include "model/tree/data_table.hpp"

namespace tracegold {
namespace {

// Gives each distinct value the next number.
class Numbering {
 public:
  std::string of(const std::string& value) {
    return fmt::format("#{}", numbers_.try_emplace(value, numbers_.size() + 1).first->second);
  }
  [[nodiscard]] bool has(const std::string& value) const { return numbers_.contains(value); }

 private:
  std::unordered_map<std::string, size_t> numbers_;
};

class Steadier {
 public:
  Steadier(const Profile& profile, const Leeway& leeway)
      : profile_(profile), roles_(profile.roles.shape), leeway_(leeway), shaper_(profile, {}) {}

  Document run() {
    const Document& read = *profile_.document;
    Document document{.text = read.text, .tree = read.tree, .records = read.records};
    if (read.records && read.trace) document.records = hold_records(read.records->path, steady_records());
    if (document.tree) {
      name_data_table_cells(*document.tree);
      steady(*document.tree);
    }
    if (roles_.tidy != nullptr) roles_.tidy(document.text.lines);
    for (TextLine& line : document.text.lines) line.text = shaper_.masked_text(std::move(line.text));
    for (Table& table : document.text.tables) steady(table);
    return document;
  }

 private:
  static bool is_address(const std::string& key) {
    static const Pattern address(R"((?i)(?:^|[ _])(?:addr|address|ptr|pointer)$)");
    return address.found_in(key);
  }

  [[nodiscard]] bool is_id(const std::string& key) const {
    static const Pattern id(R"((?i)(?:^|[ _])(?:uuid|host_?names?)$)");
    return role_of_key(profile_.roles, key).exact == InExact::renumbered ||
           std::ranges::count(leeway_.renumbered, key, &Statement::text) > 0 || id.found_in(key);
  }

  // The system gives processes and threads their ids from one series. Zero stands for none.
  static bool is_task_id(const std::string& key, const std::string& value) {
    static const Pattern task(R"((?i)(?:^|[ _])(?:pid|tid|thread_id|process_id)$)");
    return task.found_in(key) && value != "0" && parse_decimal(value);
  }

  // The text that stands for a scalar, unless it stays.
  std::optional<std::string> replacement(const std::string& key, const std::string& value) {
    if (is_task_id(key, value)) return tasks_.of(value);
    if (is_id(key)) return ids_[key].of(value);
    return std::nullopt;
  }

  // One more event then changes the lines beside it, and not the ids of all later ones.
  void count_on_id(Value& id) {
    std::int32_t number = 0;
    const std::string_view text = id.text;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size()) return;
    const auto [before, is_first] = latest_ids_.try_emplace(id.key.str(), number);
    if (!is_first)
      id = {Kind::string, fmt::format("{:+}", number - std::exchange(before->second, number)), std::move(id.key)};
  }

  void steady(Value& value, const std::string& list_key = "") {
    const std::string own_key = value.key.str();
    const std::string& key = own_key.empty() ? list_key : own_key;
    // Whether an address is used again is up to the allocator, so not even that repeats.
    if (role_of_key(profile_.roles, own_key).exact == InExact::masked || is_address(own_key)) {
      value = {Kind::string, "*", std::move(value.key)};
    } else if (value.kind == Kind::number && role_of_key(profile_.roles, own_key).exact == InExact::counted_on &&
               !is_id(own_key)) {
      count_on_id(value);
    } else if (is_container(value.kind)) {
      for (Value& item : value.items) steady(item, value.kind == Kind::array ? key : "");
    } else if (auto text = value.kind == Kind::null ? std::nullopt : replacement(key, value.text.str())) {
      value = {Kind::string, *text, std::move(value.key)};
    } else if (value.kind == Kind::string) {
      value.text = shaper_.masked_text(value.text.str());
    }
  }

  void steady(Table& table) {
    for (Row& row : table.rows) {
      for (size_t column = 0; column < table.columns.size(); ++column) {
        Cell& cell = row.cells[column];
        const std::string& header = table.columns[column].header;
        if (auto text = is_address(header) ? "*" : replacement(header, cell.text.str())) cell = {*text};
        if (!cell.is_number) cell.text = shaper_.masked_text(cell.text.str());
      }
    }
  }

  // A thread's name and sort index are often made from its id.
  void renumber_in_metadata(Value& value) {
    static const Pattern around_number(R"((?s)^(\D*?)(-?\d+)(.*)$)");
    constexpr size_t kShortestUnknownId = 5;
    for (Value& item : value.items) renumber_in_metadata(item);
    if (value.kind == Kind::number && tasks_.has(value.text.str())) {
      value = {Kind::string, tasks_.of(value.text.str()), std::move(value.key)};
    } else if (value.kind == Kind::string) {
      std::string text;
      std::string_view rest = value.text;
      for (auto parts = around_number.groups(rest); parts; rest = (*parts)[2], parts = around_number.groups(rest)) {
        const std::string number((*parts)[1]);
        text.append((*parts)[0])
            .append(tasks_.has(number) || number.size() >= kShortestUnknownId ? tasks_.of(number) : number);
      }
      value.text = text.append(rest);
    }
  }

  // Where the order in the file is a race, that in time is taken, and idle workers are left out.
  [[nodiscard]] std::vector<EventIndex> steady_order() const {
    const Trace& trace = *profile_.document->trace;
    std::vector<EventIndex> order;
    std::vector<bool> is_busy(trace.tracks.size());
    for (EventIndex index = 0; index < trace.events.size(); ++index) {
      // Frames have their line numbers here, and are all in the golden.
      if (profile_.roles.trace.labels[trace.events[index].label].kind != SpanKind::frame &&
          shaper_.is_ignored(name_of(trace, index)))
        continue;
      order.push_back(index);
      if (trace.events[index].timed) is_busy[trace.events[index].track] = true;
    }
    if (roles_.arrangement != Arrangement::counts) return order;
    std::erase_if(order, [&](EventIndex index) {
      return !is_busy[trace.events[index].track] && !trace.tracks[trace.events[index].track].name.empty();
    });
    std::ranges::stable_sort(order, {}, [&](EventIndex index) {
      const Event& event = trace.events[index];
      return std::tuple(!event.timed, event.start(), Time{} - event.duration(),
                        std::string_view(name_of(trace, index)));
    });
    return order;
  }

  std::vector<PackedValue> steady_records() {
    const Trace& trace = *profile_.document->trace;
    std::vector<Value> records;
    profile_.document->records->replay([&](const RawEvent& event) { records.push_back(unflatten(event.value)); });
    std::map<std::string_view, Time> latest;
    std::vector<PackedValue> packed;
    std::vector<FlatValue> flat;
    for (const EventIndex index : steady_order()) {
      Value& record = records[index];
      for (Value& field : record.items) {
        if (field.key == trace.keys.start || field.key == trace.keys.thread_start) {
          count_on(field, trace.unit, latest,
                   field.key == trace.keys.start ? trace.keys.start : trace.keys.thread_start);
        } else if (!is_container(field.kind) && (!profile_.roles.trace.device_tracks[trace.events[index].track] ||
                                                 !is_task_id(field.key.str(), field.text.str()))) {
          steady(field);
        }
      }
      for (Value& field : record.items) {
        if (!is_container(field.kind)) continue;
        if (trace.events[index].kind == EventKind::metadata) renumber_in_metadata(field);
        steady(field);
      }
      flat.clear();
      flatten(record, flat);
      packed.emplace_back(flat[0]);
    }
    return packed;
  }

  // Zero, which metadata has, is no reading of the clock.
  static void count_on(Value& start, Unit unit, std::map<std::string_view, Time>& latest, std::string_view clock) {
    const auto time = start.kind == Kind::number ? parse_time(start.text, unit) : std::nullopt;
    if (!time || *time == Time{}) return;
    const auto [before, is_first] = latest.try_emplace(clock, *time);
    if (is_first) return;
    const Time step = *time - std::exchange(before->second, *time);
    start = {Kind::string, (step < Time{} ? "" : "+") + spell_in(step, unit), std::move(start.key)};
  }

  const Profile& profile_;
  const ShapeRoles& roles_;
  const Leeway& leeway_;
  Shaper shaper_;
  Numbering tasks_;
  std::map<std::string, Numbering> ids_;
  std::map<std::string, std::int64_t> latest_ids_;
};

}  // namespace

Document steadied(const Profile& profile, const Leeway& leeway) { return Steadier(profile, leeway).run(); }

}  // namespace tracegold
