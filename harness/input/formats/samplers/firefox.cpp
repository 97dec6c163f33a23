// The two formats of the Firefox Profiler: the processed one, which samply and many others write, and Gecko's own.
// Samples make the call graph, and their times and the markers make the trace.
//
// Versions are told apart by what a file has. Up to 55 each thread has its own strings, and up to 59 its own stacks;
// from 66 a stack names its caller by a distance, and from 71 flags say which cells count.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "input/formats/format.hpp"
#include "input/formats/samplers/firefox_table.hpp"

namespace tracegold::format {
namespace firefox {
namespace {

constexpr std::uint64_t kFrameHasLine = 1U << 4U;
constexpr std::uint64_t kFunctionHasResource = 1U << 2U;
constexpr std::uint64_t kFunctionHasSource = 1U << 3U;

enum class Phase : std::uint8_t { instant, interval, start, end, count };

Confidence recognise(const Value& tree) {
  const bool is_processed = find(member(tree, "meta"), "preprocessedProfileVersion") != nullptr;
  return is_processed && find(tree, "threads") != nullptr ? Confidence::certain : Confidence::none;
}

// Firefox's older developer tools saved it inside a file of their own.
const Value& profile_in(const Value& tree) {
  const Value* profile = find(tree, "threads") != nullptr ? &tree : &member(tree, "profile");
  return *profile;
}

Confidence recognise_gecko(const Value& tree) {
  const auto has_schema = [](const Value& thread) { return find(member(thread, "stackTable"), "schema") != nullptr; };
  const auto has_threads = [&](const Value& process) {
    return std::ranges::any_of(member(process, "threads").items, has_schema);
  };
  const Value& profile = profile_in(tree);
  const bool is_gecko = has_threads(profile) || std::ranges::any_of(member(profile, "processes").items, has_threads);
  return is_gecko && find(profile, "meta") != nullptr ? Confidence::likely : Confidence::none;
}

// Whether a cell that may be left empty has a value.
bool is_set(const Value& cell, const Value& flags, std::uint64_t flag) {
  return whole_number_in(cell) && (whole_number_in(flags).value_or(flag) & flag) != 0;
}

struct Thread {
  const Value& value;
  std::string path;
  const Value& meta;
  Time origin;  // of its process, from that of the first
  std::string pid;
  std::string tid;
  std::string name;
};

class ProfileReader {
 public:
  explicit ProfileReader(Document& document)
      : document_(document),
        reader_(document),
        root_(profile_in(document.tree.value())),
        shared_(member(root_, "shared")) {}

  void read() {
    const Value& meta = member(root_, "meta");
    reader_.note(meta, {"product", "interval", "version", "preprocessedProfileVersion"});
    list_string_fields(meta);
    if (find(shared_, "stackTable") != nullptr) read_stacks(shared_);
    reader_.events().allow_any_order();
    const std::string path = is_wrapped() ? "/profile" : "";
    read_process(root_, path);
    reader_.finish(path + "/threads");
    if (!document_.trace) return;
    document_.trace->keys = {.start = "", .duration = "", .arguments = ""};
    for (Track& track : document_.trace->tracks) track.sampled = track.tid.ends_with(kSamplesTrack);
  }

 private:
  static constexpr std::string_view kSamplesTrack = " samples";

  [[nodiscard]] bool is_wrapped() const { return &root_ != &document_.tree.value(); }

  // The fields of markers that hold the index of a string.
  void list_string_fields(const Value& meta) {
    for (const Value& schema : member(meta, "markerSchema").items) {
      for (const Value& field : member(schema, find(schema, "fields") != nullptr ? "fields" : "data").items) {
        const std::string_view format = member(field, "format").text;
        if (format == "unique-string" || format.ends_with("flow-id"))
          string_fields_.emplace(member(schema, "name").text, member(field, "key").text);
      }
    }
  }

  void read_process(const Value& process, const std::string& path) {
    const auto start_of = [](const Value& each) {
      return parse_time(member(member(each, "meta"), "startTime").text, Unit::ms).value_or(Time{});
    };
    const std::vector<Value>& threads = reader_.need(process, "threads", Kind::array).items;
    for (size_t i = 0; i < threads.size(); ++i) {
      const Value& thread = threads[i];
      const auto text_of = [&](std::string_view key) {
        return member(thread, key).kind == Kind::null ? "" : member(thread, key).text.str();
      };
      std::string tid = text_of("tid");
      // A thread that calls exec keeps its ids.
      if (const size_t earlier = threads_[{text_of("pid"), tid}]++; earlier > 0) tid += fmt::format("#{}", earlier + 1);
      const std::string name = text_of("name").empty() ? tid : text_of("name");
      reader_.events().name_process(text_of("pid"), text_of("processName"));
      read_thread({thread, fmt::format("{}/threads/{}", path, i), member(process, "meta"),
                   start_of(process) - start_of(root_), text_of("pid"), tid, name});
    }
    const std::vector<Value>& others = member(process, "processes").items;
    for (size_t i = 0; i < others.size(); ++i) {
      if (others[i].kind == Kind::object) read_process(others[i], fmt::format("{}/processes/{}", path, i));
    }
  }

  void read_thread(const Thread& thread) {
    if (find(shared_, "stackTable") == nullptr) read_stacks(thread.value);
    reader_.stacks().graph().threads.push_back(thread.name);
    std::vector<StackLabel> labels{{kThreadLabel, thread.name}};
    if (const Value& process = member(thread.value, "processName"); process.kind == Kind::string)
      labels.push_back({"process", process.text.str()});
    reader_.stacks().set_labels(labels);

    const Value& samples = reader_.need(thread.value, "samples", Kind::object);
    add_weights(thread, samples);
    add_cpu_times(thread, Table(samples, reader_));
    // In a profile of a file's size, a sample's time is its offset.
    if (member(member(thread.meta, "sampleUnits"), "time").text != "bytes") add_times(thread, Table(samples, reader_));
    add_allocations(member(thread.value, "jsAllocations"), "js_bytes");
    add_allocations(member(thread.value, "nativeAllocations"), "native_bytes");
    // The developer tools moved the samples to a start of their own, and left the markers where they were.
    if (!is_wrapped()) add_markers(thread);
  }

  std::string_view string_at(const Value& owner, const Value& index) {
    const Value* strings = find(shared_, "stringArray");
    if (strings == nullptr) strings = find(owner, "stringTable");
    if (strings == nullptr) strings = &reader_.need(owner, "stringArray", Kind::array);
    return strings->items[reader_.index_in(index, strings->items.size(), "string")].text;
  }

  // Each function's name, and its source file or else its library.
  std::vector<std::pair<std::string_view, std::string_view>> read_functions(const Value& owner) {
    const Table table(reader_.need(owner, "funcTable", Kind::object), reader_);
    const Table resources(member(owner, "resourceTable"), reader_);
    const Table sources(member(shared_, "sources"), reader_);
    const Column names = table.required("name");
    const Column flags = table.optional("flags");
    const Column own_files = table.optional("fileName");
    const Column source = table.optional("source");
    const Column resource = table.optional("resource");
    std::vector<std::pair<std::string_view, std::string_view>> functions;
    for (size_t row = 0; row < table.size(); ++row) {
      const Value* file = &own_files[row];
      if (is_set(source[row], flags[row], kFunctionHasSource)) {
        file = &sources.optional("filename")[reader_.index_in(source[row], sources.size(), "source")];
      } else if (!whole_number_in(*file) && resources.size() > 0 &&
                 is_set(resource[row], flags[row], kFunctionHasResource)) {
        file = &resources.optional("name")[reader_.index_in(resource[row], resources.size(), "resource")];
      }
      functions.emplace_back(string_at(owner, names[row]), whole_number_in(*file) ? string_at(owner, *file) : "");
    }
    return functions;
  }

  std::vector<FunctionIndex> read_frames(const Value& owner) {
    const Value& written = reader_.need(owner, "frameTable", Kind::object);
    const Table table(written, reader_);
    const bool is_gecko = find(written, "schema") != nullptr;
    const auto functions = is_gecko ? decltype(read_functions(owner)){} : read_functions(owner);
    const Column function = table.required(is_gecko ? "location" : "func");
    const Column lines = table.optional("line");
    const Column flags = table.optional("flags");
    std::vector<FunctionIndex> frames;
    for (size_t row = 0; row < table.size(); ++row) {
      const auto [name, file] = is_gecko ? std::pair(string_at(owner, function[row]), std::string_view())
                                         : functions[reader_.index_in(function[row], functions.size(), "function")];
      const std::uint32_t line = is_set(lines[row], flags[row], kFrameHasLine) ? source_line_in(lines[row].text) : 0;
      frames.push_back(reader_.stacks().function_for(name, file, line));
    }
    return frames;
  }

  void read_stacks(const Value& owner) {
    const std::vector<FunctionIndex> frames = read_frames(owner);
    const Table table(reader_.need(owner, "stackTable", Kind::object), reader_);
    const bool by_distance = table.optional("prefixOffset").exists();
    const Column prefixes = table.required(by_distance ? "prefixOffset" : "prefix");
    const Column frame = table.required("frame");
    nodes_.clear();
    for (size_t row = 0; row < table.size(); ++row) {
      NodeIndex caller = CallGraph::kNoParent;
      if (const Value& prefix = prefixes[row]; by_distance ? prefix.text != "0" : prefix.kind != Kind::null) {
        const size_t number = reader_.index_in(prefix, table.size(), "stack");
        const size_t above = by_distance ? row - number : number;
        if (above >= row) reader_.refuse(prefix, "must name an earlier stack as the caller.", Rule::stack_cycle);
        caller = nodes_[above];
      }
      nodes_.push_back(reader_.stacks().node_for(caller, frames[reader_.index_in(frame[row], frames.size(), "frame")],
                                                 frame[row].line));
    }
  }

  // A sample may have no stack. The viewer then gives its weight to nothing.
  std::optional<NodeIndex> node_of(const Value& stack) {
    if (stack.kind == Kind::null) return std::nullopt;
    return nodes_[reader_.index_in(stack, nodes_.size(), "stack")];
  }

  size_t measure_of(const Value& samples) {
    const std::string_view type = member(samples, "weightType").text;
    if (type == "tracing-ms") return reader_.measure_for("time", {Unit::ms, Counting::timed});
    if (type == "bytes") return reader_.measure_for("bytes", {Unit::byte});
    return reader_.measure_for("samples", kCountOfSamples);
  }

  void add_weights(const Thread& thread, const Value& samples) {
    const Table table(samples, reader_);
    const Column stacks = table.required("stack");
    const Column weights = table.optional("weight").exists() ? table.required("weight") : Column();
    const Value one = make_number("1");
    for (size_t row = 0; row < table.size(); ++row) {
      const auto node = node_of(stacks[row]);
      if (!node) continue;
      const size_t measure = measure_of(samples);
      // The viewer names a thread so when it compares two profiles.
      reader_.stacks().graph().measures[measure].kind.may_be_signed |= thread.name.starts_with("Diff between ");
      reader_.add_weight(*node, measure, weights.exists() ? weights[row] : one);
    }
  }

  // Each sample has the CPU time since the one before, so the first has none that belongs to the profile.
  void add_cpu_times(const Thread& thread, const Table& samples) {
    const auto unit = parse_unit(member(member(thread.meta, "sampleUnits"), "threadCPUDelta").text);
    if (!unit || dimension(*unit) != Dimension::time) return;
    const Column stacks = samples.optional("stack");
    const Column deltas = samples.optional("threadCPUDelta");
    for (size_t row = 1; row < samples.size(); ++row) {
      if (const auto node = node_of(stacks[row]); node && deltas[row].kind != Kind::null)
        reader_.add_weight(*node, reader_.measure_for("cpu", {*unit, Counting::sampled}), deltas[row]);
    }
  }

  // A negative weight is memory that is freed.
  void add_allocations(const Value& allocations, std::string_view measure) {
    const Table table(allocations, reader_);
    const Column stacks = table.required("stack");
    const Column weights = table.required(table.optional("duration").exists() ? "duration" : "weight");
    for (size_t row = 0; row < table.size(); ++row) {
      if (const auto node = node_of(stacks[row]); node && !weights[row].text.starts_with("-"))
        reader_.add_weight(*node, reader_.measure_for(measure, {Unit::byte, Counting::sampled}), weights[row]);
    }
  }

  void add_times(const Thread& thread, const Table& samples) {
    const bool are_deltas = !samples.optional("time").exists() && samples.optional("timeDeltas").exists();
    const Column times = samples.required(are_deltas ? "timeDeltas" : "time");
    const Column stacks = samples.optional("stack");
    const std::string tid = thread.tid + std::string(kSamplesTrack);
    const CallGraph& graph = reader_.stacks().graph();
    if (samples.size() > 0) reader_.events().name_track(thread.pid, tid, thread.name);
    Time now = thread.origin;
    for (size_t row = 0; row < samples.size(); ++row) {
      now = std::clamp((are_deltas ? now : thread.origin) + reader_.time_in(times[row], Unit::ms),
                       Time{} - kFarthestTime, kFarthestTime);
      const auto node = node_of(stacks[row]);
      reader_.add_event(
          {.kind = EventKind::sample,
           .written_kind = 'i',
           .name = node ? std::string_view(graph.functions[graph.nodes[*node].function].name) : "(no stack)",
           .category = "sample",
           .pid = thread.pid,
           .tid = tid,
           .start = now,
           .line = times[row].line},
          thread.path + "/samples" + times.path_of(row));
    }
  }

  // Its plain fields.
  Value arguments_of(const Thread& thread, const Value& payload) {
    Value arguments = make_object();
    for (const Value& field : payload.items) {
      if (is_container(field.kind) || payload.kind != Kind::object) continue;
      const bool is_index =
          field.kind == Kind::number && string_fields_.contains({member(payload, "type").text, field.key});
      add(arguments, field.key, is_index ? make_string(string_at(thread.value, field)) : field);
    }
    return arguments;
  }

  // Before there were phases, a marker had one "time".
  void add_markers(const Thread& thread) {
    const Table table(member(thread.value, "markers"), reader_);
    const Column names = table.required("name");
    const bool has_phases = table.optional("phase").exists();
    const Column phases = has_phases ? table.required("phase") : Column();
    const Column starts = table.required(has_phases ? "startTime" : "time");
    const Column ends = has_phases ? table.required("endTime") : Column();
    const Column categories = table.optional("category");
    const Column payloads = table.optional("data");
    const std::vector<Value>& known = member(thread.meta, "categories").items;
    if (table.size() > 0) reader_.events().name_track(thread.pid, thread.tid, thread.name);
    for (size_t row = 0; row < table.size(); ++row) {
      const auto phase = static_cast<Phase>(
          has_phases ? reader_.index_in(phases[row], static_cast<size_t>(Phase::count), "phase") : 0);
      const size_t category = whole_number_in(categories[row]).value_or(known.size());
      NewEvent event{.name = string_at(thread.value, names[row]),
                     .category = category < known.size() ? member(known[category], "name").text.view() : "",
                     .pid = thread.pid,
                     .tid = thread.tid,
                     .line = names[row].line};
      set_times(event, phase, starts[row], ends[row], thread.origin);
      // An end belongs to the latest start of its name on its thread.
      const std::string pair = fmt::format("{} {}", thread.path, event.name);
      const FlatValue id{.text = pair, .kind = Kind::string};
      event.id = &id;
      const Value arguments = arguments_of(thread, payloads[row]);
      reader_.add_event(event, thread.path + "/markers" + starts.path_of(row), &arguments);
    }
  }

  void set_times(NewEvent& event, Phase phase, const Value& start, const Value& end, Time origin) {
    constexpr std::array kKinds{EventKind::instant, EventKind::span, EventKind::async_begin, EventKind::async_end};
    constexpr std::string_view kLetters = "iXbe";
    event.kind = kKinds.at(static_cast<size_t>(phase));
    event.written_kind = kLetters[static_cast<size_t>(phase)];
    const Time first = reader_.time_in(phase == Phase::end ? end : start, Unit::ms);
    event.start = std::clamp(origin + first, Time{} - kFarthestTime, kFarthestTime);
    if (phase == Phase::interval) event.duration = reader_.time_in(end, Unit::ms) - first;
  }

  Document& document_;
  TreeReader reader_;
  const Value& root_;
  const Value& shared_;
  std::vector<NodeIndex> nodes_;                                           // for each stack of the present thread
  std::map<std::pair<std::string, std::string>, size_t> threads_;          // how many have this pid and tid
  std::set<std::pair<std::string_view, std::string_view>> string_fields_;  // by the marker's type
};

void read(Document& document) { ProfileReader(document).read(); }

}  // namespace

Format entry() { return {.name = "firefox", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace firefox

namespace gecko {
Format entry() {
  return {
      .name = "gecko", .recognise_tree = firefox::recognise_gecko, .read_tree = firefox::read, .may_be_plain = true};
}
}  // namespace gecko

}  // namespace tracegold::format
