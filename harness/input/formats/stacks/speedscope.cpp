// Speedscope's own file: shared frames, and a profile for each thread. A profile is either samples with weights, or
// frames that open and close.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/builders/thread_names.hpp"
#include "input/formats/format.hpp"
#include "input/formats/stacks/listed_samples.hpp"

namespace tracegold::format::speedscope {
namespace {

Confidence recognise(const Value& tree) {
  if (find(tree, "profiles") == nullptr) return Confidence::none;
  if (contains(member(tree, "$schema").text, "speedscope")) return Confidence::certain;
  return find(member(tree, "shared"), "frames") != nullptr ? Confidence::likely : Confidence::none;
}

std::optional<Unit> unit_named(std::string_view name) {
  if (name == "none") return Unit::none;
  if (name == "bytes") return Unit::byte;
  return name.ends_with("seconds") ? parse_unit(name) : std::nullopt;
}

class SpeedscopeReader {
 public:
  explicit SpeedscopeReader(const Value& root) : root_(root) {}

  CallGraph read(Findings& faults) {
    const Value& frames = list_in(member(root_, "shared"), "frames", "/shared");
    for (size_t i = 0; i < frames.items.size(); ++i) {
      const Value& frame = frames.items[i];
      if (find(frame, "name") == nullptr) lacks(frame, fmt::format("/shared/frames/{}", i), "a \"name\"");
      functions_.push_back(builder_.function_for(member(frame, "name").text, member(frame, "file").text,
                                                 source_line_in(member(frame, "line").text)));
    }
    const Value& profiles = list_in(root_, "profiles", "");
    const auto active = parse_weight(member(root_, "activeProfileIndex").text);
    for (size_t i = 0; i < profiles.items.size(); ++i) {
      read_profile(profiles.items[i], fmt::format("/profiles/{}", i));
      if (active == whole_weight(i)) builder_.graph().main_measure = measure_;
    }
    if (measures_.empty()) builder_.add_measure("weight");
    report(faults);

    CallGraph graph = builder_.finish();
    if (const std::string_view exporter = member(root_, "exporter").text; !exporter.empty())
      graph.notes.emplace_back("exporter", exporter);
    // The rules would only say it again.
    if (overrun_.count() > 0 || disordered_.count() > 0) graph.duration.reset();
    for (size_t i = 0; i < listed_.size(); ++i) listed_[i].describe(graph, i);
    return graph;
  }

 private:
  struct Range {
    Weight start;
    Weight end;
  };

  void lacks(const Value& value, const std::string& path, std::string_view what) {
    malformed_.add([&] {
      return Example{{path, value.line}, fmt::format("{} needs {}.", path.empty() ? "The file" : path, what)};
    });
  }

  const Value& list_in(const Value& object, std::string_view key, const std::string& path) {
    const Value& list = member(object, key);
    if (list.kind != Kind::array) lacks(object, path, fmt::format("a list \"{}\"", key));
    return list;
  }

  // One that is not finite or is a sentinel goes to the number rules, and gives nothing.
  template <class Locate>
  std::optional<Weight> moment_in(const Value& object, std::string_view key, const Locate& path) {
    const Value& number = member(object, key);
    const auto moment = parse_weight(number.text);
    if (moment && std::max(*moment, Weight{} - *moment) < kImpossibleWeight) return moment;
    if (!moment && !is_non_finite(number.text)) {
      lacks(object, path(), fmt::format("a number \"{}\"", key));
    } else {
      builder_.note_oddity(measure_, number.text.str(), {child_path(path(), key), number.line});
    }
    return std::nullopt;
  }

  template <class Locate>
  std::optional<size_t> frame_at(const Value& index, const Locate& path) {
    size_t frame = 0;
    const std::string_view text = index.text;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), frame);
    const std::string_view rest = text.substr(static_cast<size_t>(parsed.ptr - text.data()));
    const bool is_whole = parsed.ec == std::errc{} && (rest.empty() || rest == ".0");
    if (is_whole && frame < functions_.size()) return frame;
    dangling_.add([&] {
      return Example{{path(), index.line},
                     fmt::format("{} is {}, and there {}.", path(), abridge(to_json(index), 40),
                                 (functions_.size() == 1 ? "is " : "are ") + counted(functions_.size(), "frame"))};
    });
    return std::nullopt;
  }

  void read_profile(const Value& profile, const std::string& path) {
    const std::string_view type = member(profile, "type").text;
    const auto unit = unit_named(member(profile, "unit").text);
    if (type != "sampled" && type != "evented") return lacks(profile, path, R"(the "type" "sampled" or "evented")");
    if (!unit) lacks(profile, path, R"(a "unit" such as "milliseconds", "bytes" or "none")");
    const bool sampled = type == "sampled";
    choose_measure({unit.value_or(Unit::none), sampled ? Counting::sampled : Counting::timed});
    CallGraph& graph = builder_.graph();
    const std::string& title = graph.threads.emplace_back(member(profile, "name").text.str());
    builder_.set_labels({{kThreadLabel, thread_named_by(title).value_or(title)}});

    const auto start = moment_in(profile, "startValue", [&] { return path; });
    const auto end = moment_in(profile, "endValue", [&] { return path; });
    // Viewers work the end out for themselves, so some writers leave it at zero, or at the number of profiles.
    const Weight profiles = whole_weight(member(root_, "profiles").items.size());
    const bool has_range = start && end && *end != Weight{} && !(sampled && *start == Weight{} && *end == profiles);
    const std::optional<Range> range = has_range ? std::optional(Range{*start, *end}) : std::nullopt;
    const bool is_time = unit && dimension(*unit) == Dimension::time;
    if (range && range->end < range->start) {
      disorder({path + "/endValue", profile.line},
               fmt::format("The profile ends at {}, before its start at {}.", to_string(*end), to_string(*start)));
    }
    all_have_duration_ = all_have_duration_ && (!is_time || range);
    if (range && is_time) graph.duration = std::max(graph.duration, parse_time(to_string(*end - *start), *unit));
    if (!all_have_duration_) graph.duration.reset();

    if (!sampled) return read_events(profile, path, range);
    const Weight sum = read_samples(profile, path);
    // The rules bound all threads together, which one thread alone may not exceed either.
    constexpr double kRateSlack = 1.05;
    const Weight room = has_range ? *end - *start + listed_[measure_].first() : Weight{};
    if (is_time && profiles > whole_weight(1) && room > Weight{} &&
        approximately(sum) > approximately(room) * kRateSlack) {
      overrun_.add([&] {
        return Example{{path, profile.line},
                       fmt::format("The weights of {} add up to {}, but it lasts {}.", path, to_string(sum),
                                   to_string(*end - *start))};
      });
    }
  }

  // Profiles of one type and unit are added up.
  void choose_measure(const MeasureKind& kind) {
    const auto [entry, added] = measures_.try_emplace({kind.unit, kind.counting}, measures_.size());
    measure_ = entry->second;
    if (!added) return;
    std::string name = kind.unit == Unit::byte ? "bytes" : "time";
    if (kind.unit == Unit::none) name = "weight";
    if (std::ranges::count(builder_.graph().measures, name, &CallGraph::Measure::name) > 0)
      name += fmt::format(" {}", measure_ + 1);
    builder_.add_measure(std::move(name), kind);
    listed_.emplace_back();
  }

  Weight read_samples(const Value& profile, const std::string& path) {
    const Value& samples = list_in(profile, "samples", path);
    const Value& weights = list_in(profile, "weights", path);
    if (samples.items.size() != weights.items.size()) {
      unequal_.add([&] {
        return Example{{path + "/weights", weights.line},
                       fmt::format("{} has {} but {}.", path, counted(samples.items.size(), "sample"),
                                   counted(weights.items.size(), "weight"))};
      });
    }
    Weight sum;
    for (size_t i = 0; i < std::min(samples.items.size(), weights.items.size()); ++i) {
      const Value& stack = samples.items[i];
      if (stack.kind != Kind::array) lacks(stack, fmt::format("{}/samples/{}", path, i), "a list of frames");
      NodeIndex node = CallGraph::kNoParent;
      for (size_t depth = 0; depth < stack.items.size(); ++depth) {
        if (const auto frame =
                frame_at(stack.items[depth], [&] { return fmt::format("{}/samples/{}/{}", path, i, depth); }))
          node = builder_.node_for(node, functions_[*frame], stack.line);
      }
      if (node == CallGraph::kNoParent) node = builder_.node_for(node, builder_.function_for(""), stack.line);
      builder_.add_samples(node);

      const Value& weight = weights.items[i];
      const auto place = [&] { return Place{fmt::format("{}/weights/{}", path, i), weight.line}; };
      if (!builder_.add_weight(node, measure_, weight.text, place)) lacks(weight, place().path, "a number");
      const Weight value = parse_weight(weight.text).value_or(Weight{});
      if (value < kImpossibleWeight) sum += value;
      listed_[measure_].add(value);
    }
    return sum;
  }

  void disorder(Place place, std::string text) {
    disordered_.add([&] { return Example{std::move(place), std::move(text)}; });
  }

  void read_events(const Value& profile, const std::string& path, const std::optional<Range>& range) {
    struct Open {
      size_t frame;
      NodeIndex node;
      size_t event;
    };
    const auto name_of = [&](size_t frame) { return in_quotes(builder_.graph().functions[functions_[frame]].name); };
    const std::vector<Value>& events = list_in(profile, "events", path).items;
    const size_t faults_before = dangling_.count() + malformed_.count();
    std::vector<Open> open;
    std::optional<Weight> now;
    for (size_t i = 0; i < events.size(); ++i) {
      const Value& event = events[i];
      const auto at_event = [&] { return fmt::format("{}/events/{}", path, i); };
      const std::string_view type = member(event, "type").text;
      if (type != "O" && type != "C") lacks(event, at_event(), R"(the "type" "O" or "C")");
      const auto frame = frame_at(member(event, "frame"), [&] { return at_event() + "/frame"; });
      if (const auto at = moment_in(event, "at", at_event)) {
        if (now && *at < *now) {
          disorder({at_event(), event.line},
                   fmt::format("{} is at {}, after an event at {}.", at_event(), to_string(*at), to_string(*now)));
        } else if (now && !open.empty()) {
          builder_.add(open.back().node, measure_, *at - *now);
        }
        now = at;
        if (range && is_outside(*at, *range)) {
          overrun_.add([&] {
            return Example{{at_event(), event.line},
                           fmt::format("{} is at {}, but its profile goes from {} to {}.", at_event(), to_string(*at),
                                       to_string(range->start), to_string(range->end))};
          });
        }
      }
      if (!frame) continue;
      if (type == "O") {
        open.push_back(
            {*frame,
             builder_.node_for(open.empty() ? CallGraph::kNoParent : open.back().node, functions_[*frame], event.line),
             i});
      } else if (type == "C") {
        // An event that could not be read leaves its partner without one.
        if ((open.empty() || open.back().frame != *frame) && dangling_.count() + malformed_.count() == faults_before) {
          disorder({at_event(), event.line}, fmt::format("{} closes {}, but {} is open.", at_event(), name_of(*frame),
                                                         open.empty() ? "no frame" : name_of(open.back().frame)));
        }
        if (!open.empty()) open.pop_back();
      }
    }
    if (open.empty() || dangling_.count() + malformed_.count() > faults_before) return;
    disorder({fmt::format("{}/events/{}", path, open.back().event), events[open.back().event].line},
             fmt::format("{} ends with {}, the innermost being {}.", path, counted(open.size(), "open frame"),
                         name_of(open.back().frame)));
  }

  // The ends of a profile may be read from another clock than its events, or be rounded.
  static bool is_outside(Weight at, Range range) {
    constexpr int kLengthOverSlack = 20;
    const Weight slack{(range.end - range.start).trillionths / kLengthOverSlack};
    return range.end > range.start && (at < range.start - slack || at > range.end + slack);
  }

  void report(Findings& faults) const {
    const auto tell = [&](const Instances& found, Rule rule, std::string_view what, std::string_view hint) {
      found.report(faults, rule, Severity::error, fmt::format("{}, in {}.", what, counted(found.count(), "place")),
                   hint);
    };
    tell(malformed_, Rule::trace_malformed, "The file lacks what speedscope needs", "");
    tell(dangling_, Rule::stack_reference, "A frame is named that does not exist",
         "Write the shared frames last, once every sample has added to them.");
    tell(unequal_, Rule::stack_length, "Samples and weights differ in number",
         "Keep a list of weights for each profile, and append to both in one place.");
    tell(disordered_, Rule::stack_order, "Frames or times are out of order",
         "Close frames from the innermost outwards, also when the profiler stops.");
    tell(overrun_, Rule::stack_session, "A profile holds more than lies between its startValue and its endValue",
         "Check that all of them are in the profile's unit, and from one clock.");
  }

  const Value& root_;
  CallGraphBuilder builder_{Limits{}};
  std::vector<FunctionIndex> functions_;  // for each shared frame
  std::map<std::pair<Unit, Counting>, size_t> measures_;
  size_t measure_ = 0;  // of the present profile
  bool all_have_duration_ = true;
  std::vector<ListedSamples> listed_;  // for each measure
  Instances malformed_;
  Instances dangling_;
  Instances unequal_;
  Instances disordered_;
  Instances overrun_;
};

void read(Document& document) { document.calls = SpeedscopeReader(*document.tree).read(document.faults); }

}  // namespace

Format entry() { return {.name = "speedscope", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::speedscope
