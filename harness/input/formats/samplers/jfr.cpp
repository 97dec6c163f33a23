// What "jfr print --json" writes of a Java Flight Recorder file: events with a type, a start, and perhaps a duration
// and a stack. All of them make the trace, and those that sample something also make the call graph.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/range/iterator_range_core.hpp>
#include <chrono>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::jfr {
namespace {

struct Sampling {
  std::string_view type;
  std::string_view measure;
  std::string_view size_key;  // without one, each event is one sample
};

// The first that a recording has is its main measure.
constexpr std::array<Sampling, 7> kSamplings{{
    {"jdk.ExecutionSample", "samples", ""},
    {"jdk.CPUTimeSample", "cpu_samples", ""},
    {"profiler.WallClockSample", "wall_samples", ""},  // async-profiler's
    {"jdk.ObjectAllocationSample", "bytes", "weight"},
    {"jdk.ObjectAllocationInNewTLAB", "tlab_bytes", "tlabSize"},
    {"jdk.ObjectAllocationOutsideTLAB", "tlab_bytes", "allocationSize"},
    {"jdk.NativeMethodSample", "native_samples", ""},
}};

Confidence recognise(const Value& tree) {
  const Value& recording = member(tree, "recording");
  const Value& events = member(recording, "events");
  if (events.kind != Kind::array) return Confidence::none;
  const auto is_event = [](const Value& event) {
    return member(event, "type").kind == Kind::string && find(member(event, "values"), "startTime") != nullptr;
  };
  const bool is_bare = events.items.empty() && recording.items.size() == 1 && tree.items.size() == 1;
  return is_bare || std::ranges::any_of(events.items, is_event) ? Confidence::likely : Confidence::none;
}

// Of digits that a pattern has matched. A part that is left out is zero.
Time part_in(std::string_view number, Unit unit) { return parse_time(number, unit).value_or(Time{}); }

// Since 1970, of "2026-03-01T09:30:00.25+01:00". Java leaves out seconds that are zero.
std::optional<Time> parse_moment(std::string_view text) {
  static const Pattern moment(
      R"(^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?(?:Z|([+-])(\d\d):(\d\d))$)");
  enum Part : std::uint8_t { year, month, day, hour, minute, second, sign, zone_hour, zone_minute };
  const auto found = moment.groups(text);
  if (!found) return std::nullopt;
  const auto number = [&](Part part) { return std::stoi(std::string((*found)[part])); };
  const auto date = std::chrono::year(number(year)) / number(month) / number(day);
  if (!date.ok()) return std::nullopt;
  const auto time = [&](Part part, Unit unit) { return part_in((*found)[part], unit); };
  const Time zone = time(zone_hour, Unit::h) + time(zone_minute, Unit::min);
  return kDay * std::chrono::sys_days(date).time_since_epoch().count() + time(hour, Unit::h) + time(minute, Unit::min) +
         time(second, Unit::s) - zone * ((*found)[sign] == "-" ? -1 : 1);
}

// Of "PT1M0.25S", in which each part has its own sign.
std::optional<Time> parse_length(std::string_view text) {
  static const Pattern length(R"(^PT(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?\d+(?:\.\d+)?)S)?$)");
  const auto found = length.groups(text);
  if (!found) return std::nullopt;
  return part_in((*found)[0], Unit::h) + part_in((*found)[1], Unit::min) + part_in((*found)[2], Unit::s);
}

// "java.util.HashMap". The class of a lambda has a number and an address, which differ between runs.
std::string class_name(const Value& type) {
  constexpr std::string_view kLambda = "$$Lambda";
  static const Pattern address(R"([./+]0x[[:xdigit:]]+(?:[./]\d+)?$)");
  std::string name = member(type, "name").text.str();
  if (const size_t at = name.find(kLambda); at != std::string::npos) name.resize(at + kLambda.size());
  if (member(type, "hidden").text == "true") address.replace(name, "");
  std::ranges::replace(name, '/', '.');
  return name;
}

// Its plain fields. The least long is JFR's way to say that one has no value.
Value arguments_of(const Value& values) {
  Value arguments = make_object();
  for (const Value& field : values.items) {
    if (!is_container(field.kind) && field.kind != Kind::null && field.key != "startTime" && field.key != "duration" &&
        field.text != "-9223372036854775808")
      arguments.items.push_back(field);
  }
  return arguments;
}

class RecordingReader {
 public:
  explicit RecordingReader(Document& document) : document_(document), reader_(document) {}

  void read() {
    const std::vector<Value>& events = member(member(document_.tree.value(), "recording"), "events").items;
    for (const Sampling& sampling : kSamplings) {
      if (std::ranges::any_of(events, [&](const Value& event) { return member(event, "type").text == sampling.type; }))
        measure_of(sampling);
    }
    reader_.events().allow_any_order();
    for (size_t i = 0; i < events.size(); ++i) read_event(events[i], fmt::format("/recording/events/{}/values", i));
    if (truncated_ > 0) reader_.stacks().graph().notes.emplace_back("truncated stacks", std::to_string(truncated_));
    lost_.report(document_.faults, Rule::trace_incomplete, Severity::warning,
                 fmt::format("The recording says that it lost data, in {}.", counted(lost_.count(), "place")),
                 "Give the recorder larger buffers, or record less.");
    reader_.finish("/recording/events");
    if (!document_.trace) return;
    document_.trace->clock = Clock::system;
    document_.trace->keys = {.start = "startTime", .duration = "duration", .arguments = ""};
  }

 private:
  size_t measure_of(const Sampling& sampling) {
    return reader_.measure_for(
        sampling.measure, sampling.size_key.empty() ? kCountOfSamples : MeasureKind{Unit::byte, Counting::sampled});
  }

  Time time_in(const Value& values, std::string_view key, std::optional<Time> (*parse)(std::string_view)) {
    const Value& text = reader_.need(values, key, Kind::string);
    const auto time = parse(text.text);
    if (!time) reader_.refuse(text, fmt::format("must be a time as ISO 8601 writes it, not {}.", in_quotes(text.text)));
    return *time;
  }

  void read_event(const Value& event, std::string path) {
    const std::string_view type = reader_.need(event, "type", Kind::string).text;
    const Value& values = reader_.need(event, "values", Kind::object);
    const Value& thread = member(values, find(values, "sampledThread") != nullptr ? "sampledThread" : "eventThread");
    const Value& java_name = member(thread, "javaName");
    const std::string_view thread_name =
        thread.kind == Kind::null ? ""
                                  : (java_name.kind == Kind::string ? java_name : member(thread, "osName")).text.view();
    // A virtual thread has no id of the system's, and one of the JVM's own has none of Java's.
    const bool is_native = whole_number_in(member(thread, "osThreadId")).value_or(0) != 0;
    const std::string tid =
        is_native ? member(thread, "osThreadId").text.str() : member(thread, "javaThreadId").text.str();
    NewEvent added{.kind = EventKind::instant,
                   .written_kind = 'i',
                   .name = type,
                   .tid = tid,
                   .start = time_in(values, "startTime", parse_moment),
                   .line = event.line};
    if (find(values, "duration") != nullptr) {
      added.kind = EventKind::span;
      added.written_kind = 'X';
      added.duration = time_in(values, "duration", parse_length);
    }
    if (const auto* sampling = std::ranges::find(kSamplings, type, &Sampling::type); sampling != kSamplings.end()) {
      added.category = "sample";
      add_sample(values, *sampling, thread_name.empty() ? tid : std::string(thread_name));
    }
    if (type == "jdk.DataLoss") {
      lost_.add([&] {
        return Example{{path, event.line}, fmt::format("{} bytes were lost.", member(values, "amount").text)};
      });
    }
    const Value arguments = arguments_of(values);
    reader_.events().name_track("", tid, thread_name);
    reader_.add_event(added, std::move(path), &arguments);
  }

  void add_sample(const Value& values, const Sampling& sampling, std::string thread) {
    CallGraphBuilder& stacks = reader_.stacks();
    std::vector<StackLabel> labels;
    if (!thread.empty()) labels.push_back({kThreadLabel, std::move(thread)});
    if (const Value& state = member(values, "state"); state.kind == Kind::string)
      labels.push_back({"state", state.text.str()});
    if (const Value& type = member(values, "objectClass"); type.kind == Kind::object)
      labels.push_back({"class", class_name(type)});
    stacks.set_labels(labels);

    const NodeIndex node = leaf_of(member(values, "stackTrace"));
    const size_t measure = measure_of(sampling);
    if (!sampling.size_key.empty())
      return reader_.add_weight(node, measure, reader_.need(values, sampling.size_key, Kind::number));
    // async-profiler writes one event for a thread's samples while it is idle.
    const Value* several = find(values, "samples");
    reader_.add_weight(node, measure, several != nullptr ? *several : one_);
  }

  NodeIndex leaf_of(const Value& stack) {
    CallGraphBuilder& stacks = reader_.stacks();
    if (member(stack, "truncated").text == "true") ++truncated_;
    const std::vector<Value>& frames =
        stack.kind == Kind::null ? stack.items : reader_.need(stack, "frames", Kind::array).items;
    NodeIndex node = CallGraph::kNoParent;
    for (const Value& frame : boost::make_iterator_range(frames.rbegin(), frames.rend())) {
      const Value& method = member(frame, "method");
      // Such as the glue of method handles, which Java's stack traces and jfr's own text leave out too.
      if (member(method, "hidden").text == "true") continue;
      std::string name = class_name(member(method, "type"));
      if (!name.empty()) name += '.';
      name += method.kind == Kind::null ? "(unknown)" : reader_.need(method, "name", Kind::string).text.view();
      node = stacks.node_for(node, stacks.function_for(name, "", source_line_in(member(frame, "lineNumber").text)),
                             frame.line);
    }
    return node == CallGraph::kNoParent ? stacks.node_for(node, stacks.function_for("(no stack)"), stack.line) : node;
  }

  Document& document_;
  TreeReader reader_;
  Value one_ = make_number("1");
  size_t truncated_ = 0;
  Instances lost_;
};

void read(Document& document) { RecordingReader(document).read(); }

}  // namespace

Format entry() { return {.name = "jfr", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::jfr
