// OpenTelemetry's profiles as JSON (opentelemetry-proto, profiles.proto): one export, or a list of them.
//
// The signal is still in development, and its versions are told apart by what a file has. Up to 1.6 each profile has
// its own tables, and later an export has one "dictionary". Up to 1.7 a sample has a range of locations and a value for
// each sample type. Later it names a stack, and has a value for each time that it was seen.
#include <fmt/format.h>

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>
#include <cctype>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/text/quoting.hpp"
#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::otlp_profiles {
namespace {

using Keys = std::initializer_list<std::string_view>;

// Protobuf's JSON mapping allows "stack_index" for "stackIndex".
bool is_spelling_of(std::string_view written, std::string_view key) {
  size_t at = 0;
  for (size_t i = 0; i < written.size(); ++i, ++at) {
    const bool joins = written[i] == '_' && i + 1 < written.size();
    const int letter = joins ? std::toupper(static_cast<unsigned char>(written[++i])) : written[i];
    if (at == key.size() || key[at] != letter) return false;
  }
  return at == key.size();
}

// Under any of the names that it has had. Null where it is left out, as a zero or an empty list is.
const Value& field(const Value& message, Keys keys) {
  for (const Value& item : message.items) {
    if (std::ranges::any_of(keys, [&](std::string_view key) { return is_spelling_of(item.key, key); })) return item;
  }
  return member(message, *keys.begin());
}

std::span<const Value> one_or_each(const Value& tree) {
  return tree.kind == Kind::array ? std::span<const Value>(tree.items) : std::span(&tree, 1);
}

Confidence recognise(const Value& tree) {
  const auto has_profiles = [](const Value& request) {
    return field(request, {"resourceProfiles"}).kind == Kind::array;
  };
  return std::ranges::any_of(one_or_each(tree), has_profiles) ? Confidence::likely : Confidence::none;
}

// An AnyValue has one member, which names its type.
std::string text_of(const Value& any) {
  if (any.items.empty()) return "";
  return is_container(any.items[0].kind) ? to_json(any.items[0]) : any.items[0].text.str();
}

class ExportReader {
 public:
  explicit ExportReader(Document& document) : document_(document), reader_(document) {}

  void read() {
    for (const Value& request : one_or_each(document_.tree.value())) {
      for (const Value& resource : list(request, {"resourceProfiles"})) {
        for (const Value& scope : list(resource, {"scopeProfiles"})) {
          for (const Value& profile : list(scope, {"profiles"})) read_profile(profile, field(request, {"dictionary"}));
        }
      }
    }
    if (session_) {
      reader_.stacks().graph().wall_start = session_->begin;
      if (all_have_duration_) reader_.stacks().graph().duration = length_of(*session_);
    }
    uneven_.report(document_.faults, Rule::stack_length, Severity::warning,
                   fmt::format("Values and timestamps differ in number, in {}.", counted(uneven_.count(), "sample")),
                   "Write a value for each timestamp, or none.");
    outside_.report(
        document_.faults, Rule::clock_mixed, Severity::warning,
        fmt::format("The time of a sample lies outside its profile, in {}.", counted(outside_.count(), "place")),
        "Both are nanoseconds since 1970, on the system clock.");
    reader_.finish();
  }

 private:
  const std::vector<Value>& list(const Value& message, Keys keys) { return reader_.elements_of(field(message, keys)); }

  // An index that is left out is zero, which in a table without rows names nothing.
  const Value& row_of(Keys table, const Value& index, std::string_view noun) {
    static const Value none;
    const std::vector<Value>& rows = list(*tables_, table);
    if (index.kind == Kind::null || index.text == "0") return rows.empty() ? none : rows[0];
    return rows[reader_.index_in(index, rows.size(), noun)];
  }

  std::string_view string_of(const Value& message, Keys keys) {
    return row_of({"stringTable"}, field(message, keys), "string").text;
  }

  // Its name and unit.
  std::pair<std::string_view, Unit> type_of(const Value& type) {
    const std::string_view unit = string_of(type, {"unitStrindex", "unit"});
    return {string_of(type, {"typeStrindex", "type"}),
            unit == "bytes" || unit == "By" ? Unit::byte : parse_unit(unit).value_or(Unit::none)};
  }

  size_t measure_of(const Value& type, const Value& profile) {
    const auto [name, unit] = type_of(type);
    if ((name == "samples" || name.empty()) && unit == Unit::none)
      return reader_.measure_for("samples", kCountOfSamples);
    const Weight period = parse_weight(field(profile, {"period"}).text).value_or(Weight{});
    MeasureKind kind{unit, period > Weight{} ? Counting::sampled : Counting::unknown};
    if (period > Weight{} && type_of(field(profile, {"periodType"})) == std::pair(name, unit)) kind.period = period;
    return reader_.measure_for(name, kind);
  }

  void read_window(const Value& profile) {
    const auto time_of = [&](Keys keys) {
      const Value& time = field(profile, keys);
      return time.kind == Kind::null ? Time{} : reader_.time_in(time, Unit::ns);
    };
    const Time start = time_of({"timeUnixNano", "timeNanos"});
    const Time duration = time_of({"durationNano", "durationNanos"});
    window_.reset();
    all_have_duration_ = all_have_duration_ && start != Time{} && duration != Time{};
    if (start == Time{}) return;
    const Window window{start, start + duration};
    if (duration > Time{}) window_ = window;
    session_ = session_ ? Window{std::min(session_->begin, start), std::max(session_->end, window.end)} : window;
  }

  void read_profile(const Value& container, const Value& dictionary) {
    // The first version wrapped it.
    const Value& profile = find(container, "profile") != nullptr ? member(container, "profile") : container;
    if (const Value* tables = dictionary.kind == Kind::null ? &profile : &dictionary;
        std::exchange(tables_, tables) != tables) {
      stacks_.clear();
      const std::vector<Value>& strings = list(*tables_, {"stringTable"});
      if (!strings.empty() && !strings[0].text.empty())
        reader_.refuse(strings[0], "must be empty, since an index that is left out names it.", Rule::stack_reference);
    }
    read_window(profile);
    const Value& types = field(profile, {"sampleType"});
    const bool has_range = types.kind == Kind::array || field(*tables_, {"stackTable"}).kind == Kind::null;
    std::vector<size_t> measures;
    for (const Value& type : one_or_each(types)) measures.push_back(measure_of(type, profile));
    for (const Value& sample : list(profile, {"samples", "sample"})) {
      set_labels(sample);
      const bool names_stack = !has_range || field(sample, {"stackIndex"}).kind != Kind::null;
      const NodeIndex node =
          names_stack ? node_of_stack(field(sample, {"stackIndex"})) : node_of(range_of(sample, profile));
      add_values(sample, node, measures, types.kind == Kind::array);
    }
  }

  void set_labels(const Value& sample) {
    std::vector<StackLabel> labels;
    std::string thread;
    for (const Value& index : list(sample, {"attributeIndices", "attributes"})) {
      const Value& attribute = row_of({"attributeTable"}, index, "attribute");
      const Value& value = field(attribute, {"value"});
      const Value* key = find(attribute, "key");
      const bool is_index = field(value, {"stringValueStrindex"}).kind != Kind::null;
      StackLabel label{std::string(key != nullptr ? key->text.view() : string_of(attribute, {"keyStrindex"})),
                       is_index ? std::string(string_of(value, {"stringValueStrindex"})) : text_of(value)};
      if (label.key == "thread.name" || (label.key == "thread.id" && thread.empty())) thread = label.value;
      if (!label.key.empty()) labels.push_back(std::move(label));
    }
    if (!thread.empty() && std::ranges::count(labels, kThreadLabel, &StackLabel::key) == 0)
      labels.push_back({kThreadLabel, thread});
    if (const Value& index = field(sample, {"linkIndex"}); index.kind != Kind::null) {
      const Value& link = row_of({"linkTable"}, index, "link");
      if (field(link, {"spanId"}).text.view().find_first_not_of('0') != std::string_view::npos) {
        labels.push_back({"trace_id", field(link, {"traceId"}).text.str()});
        labels.push_back({"span_id", field(link, {"spanId"}).text.str()});
      }
    }
    reader_.stacks().set_labels(labels);
  }

  std::span<const Value> range_of(const Value& sample, const Value& profile) {
    if (const std::vector<Value>& own = list(sample, {"locationIndex"}); !own.empty()) return own;
    const std::vector<Value>& indices = list(profile, {"locationIndices"});
    const size_t start = whole_number_in(field(sample, {"locationsStartIndex"})).value_or(0);
    const size_t length = whole_number_in(field(sample, {"locationsLength"})).value_or(0);
    if (start > indices.size() || length > indices.size() - start) {
      reader_.refuse(sample,
                     fmt::format("has {} from number {}, but its profile lists {}.", counted(length, "location"), start,
                                 indices.size()),
                     Rule::stack_reference);
    }
    return std::span(indices).subspan(start, length);
  }

  NodeIndex node_of_stack(const Value& index) {
    const Value& stack = row_of({"stackTable"}, index, "stack");
    const auto [entry, added] = stacks_.try_emplace(&stack);
    if (added) entry->second = node_of(list(stack, {"locationIndices"}));
    return entry->second;
  }

  // Locations, and the inlined calls in each, come from the leaf outwards.
  NodeIndex node_of(std::span<const Value> locations) {
    CallGraphBuilder& stacks = reader_.stacks();
    NodeIndex node = CallGraph::kNoParent;
    size_t depth = 0;
    for (const Value& index : boost::make_iterator_range(locations.rbegin(), locations.rend())) {
      const Value& location = row_of({"locationTable", "location"}, index, "location");
      const std::vector<Value>& lines = list(location, {"lines", "line"});
      // A few bytes can name one location, with all its inlined calls, again and again.
      depth += std::max<size_t>(lines.size(), 1);
      if (depth > kMostFrames) reader_.refuse(index, "makes a stack too deep to read.", Rule::input_unsupported);
      if (lines.empty()) node = stacks.node_for(node, function_of_address(location), location.line);
      for (const Value& line : boost::make_iterator_range(lines.rbegin(), lines.rend()))
        node = stacks.node_for(node, function_of(line), line.line);
    }
    return locations.empty() ? stacks.node_for(node, stacks.function_for("(no stack)")) : node;
  }

  FunctionIndex function_of(const Value& line) {
    const Value& function = row_of({"functionTable", "function"}, field(line, {"functionIndex"}), "function");
    const std::string_view name = string_of(function, {"nameStrindex", "name"});
    return reader_.stacks().function_for(
        name.empty() ? string_of(function, {"systemNameStrindex", "systemName"}) : name,
        string_of(function, {"filenameStrindex", "filename"}), source_line_in(field(line, {"line"}).text));
  }

  FunctionIndex function_of_address(const Value& location) {
    const Value& mapping = row_of({"mappingTable", "mapping"}, field(location, {"mappingIndex"}), "mapping");
    return reader_.stacks().function_for(
        fmt::format("{:#x}", whole_number_in(field(location, {"address"})).value_or(0)),
        string_of(mapping, {"filenameStrindex", "filename"}));
  }

  void add_values(const Value& sample, NodeIndex node, const std::vector<size_t>& measures, bool one_for_each_type) {
    const std::vector<Value>& values = list(sample, {"values", "value"});
    const std::vector<Value>& times = list(sample, {"timestampsUnixNano"});
    if (values.empty() && times.empty())
      reader_.refuse(sample, "has neither a value nor a timestamp.", Rule::stack_length);
    // A profile of one type may have several values in a sample, in any version.
    if (measures.empty() || (measures.size() > 1 && values.size() != measures.size())) {
      reader_.refuse(sample,
                     fmt::format("has {}, but its profile has {}.", counted(values.size(), "value"),
                                 counted(measures.size(), "sample type")),
                     Rule::stack_length);
    }
    for (size_t i = 0; i < values.size(); ++i) reader_.add_weight(node, measures[i % measures.size()], values[i]);
    if (values.empty()) reader_.add_weight(node, measures[0], make_number(std::to_string(times.size())));
    if (!one_for_each_type && !values.empty() && !times.empty() && values.size() != times.size()) {
      uneven_.add([&] {
        return Example{reader_.place_of(sample), fmt::format("A sample has {} and {}.", counted(values.size(), "value"),
                                                             counted(times.size(), "timestamp"))};
      });
    }
    for (const Value& time : times) check_time(time);
  }

  void check_time(const Value& time) {
    // An exporter reads the ends of a profile apart from its samples, which may wait in a buffer for a while.
    constexpr Time kSlack = kSecond * 10;
    const Time moment = reader_.time_in(time, Unit::ns);
    const Time offset = window_ ? outside(*window_, moment) : Time{};
    if (magnitude(offset) <= kSlack) return;
    outside_.add([&] {
      return Example{reader_.place_of(time), fmt::format("A sample is {} {} its profile.", spell(magnitude(offset)),
                                                         offset < Time{} ? "before" : "after")};
    });
  }

  // Far above the limit on depth, which is applied once all is read.
  static constexpr size_t kMostFrames = 20'000;

  Document& document_;
  TreeReader reader_;
  const Value* tables_ = nullptr;                       // of the present profile
  std::unordered_map<const Value*, NodeIndex> stacks_;  // of those tables
  std::optional<Window> window_;                        // of the present profile
  std::optional<Window> session_;                       // of them all
  bool all_have_duration_ = true;
  Instances uneven_;
  Instances outside_;
};

void read(Document& document) { ExportReader(document).read(); }

}  // namespace

Format entry() {
  return {.name = "otlp-profiles", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true};
}

}  // namespace tracegold::format::otlp_profiles
