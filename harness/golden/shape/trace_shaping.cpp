// The shape of a trace: for each track, its spans as a tree, as counts per call path, or as a list in file order.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/text/strings.hpp"
#include "golden/shape/link_shaping.hpp"
#include "golden/shape/shaping.hpp"
#include "golden/shape/stable_arguments.hpp"
#include "golden/shape/trace_facts.hpp"
#include "golden/shape/trace_scope.hpp"

namespace tracegold {
namespace {

// The numbers in the name of a thread or process are mostly its id.
std::string without_numbers(std::string name) {
  static const Pattern number(R"(-?\d+)");
  number.replace(name, "N");
  return name;
}

// How often each call path occurs, over any number of tracks.
struct CountedPath {
  size_t calls = 0;
  std::map<Shape::HeadId, CountedPath> children;
};

class TraceShaper {
 public:
  TraceShaper(Shaper& shaper, const Limits& limits)
      : shaper_(shaper),
        shape_(shaper.shape),
        trace_(*shaper.profile.trace),
        roles_(shaper.profile.roles.trace),
        limits_(limits),
        arguments_(shaper),
        overhang_(overhang_of(trace_)) {
    std::vector<StableName> names;
    for (const Label& label : trace_.labels) {
      names.push_back(shaper.stable_name(label.name));
      names_.push_back(names.back().shown);
      shown_.push_back(shaper.is_ignored(names.back()) ? 0 : 1);
    }

    out_of_scope_ = events_out_of_scope(shaper, names, overhang_);
    find_usual_ids();
  }

  void run(Arrangement arrangement) {
    const auto is_nested = [&](const Event& event) {
      const SpanRole& role = roles_.labels[event.label];
      return shown_[event.label] != 0 && role.has_place_in_tree();
    };
    std::vector<std::vector<EventIndex>> tracks = events_by_track(trace_, roles_.order, is_nested);
    const std::vector<bool> pooled = find_pools(tracks);
    const ShapedEvents events{names_, shown_, tracks, out_of_scope_};
    add_root("flows", shape_flows(shaper_, events));
    add_root("ids", shape_ids(shaper_, events, arrangement));
    for (std::vector<EventIndex>& track : tracks)
      std::erase_if(track, [&](EventIndex index) { return !in_scope(index); });
    std::set<std::string_view> hosts;
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (!tracks[i].empty() && !roles_.device_tracks[i] && !trace_.tracks[i].process_name.empty())
        hosts.insert(trace_.tracks[i].process_name);
    }
    std::map<std::string, CountedPath> merged;
    std::map<std::pair<std::string_view, std::string>, Shape::Runs> pools;
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (tracks[i].empty()) continue;
      const std::string name = track_name(i, hosts.size() > 1);
      if (arrangement == Arrangement::counts) {
        count_paths(tracks[i], merged[name]);
      } else if (arrangement == Arrangement::tree && pooled[i]) {
        const Shape::Runs tasks = tree_of(tracks[i]);
        Shape::Runs& pool = pools[{trace_.tracks[i].pid, name}];
        pool.insert(pool.end(), tasks.begin(), tasks.end());
      } else {
        add_root(name, arrangement == Arrangement::tree ? tree_of(tracks[i]) : list_of(tracks[i]));
      }
    }
    for (const auto& [name, paths] : merged) add_root(name, runs_of(paths));
    for (auto& [pool, tasks] : pools) {
      shape_.sort(tasks);
      add_root(pool.second, tasks);
    }
    add_unnested();
    add_root("ids on every event", usual_ids());
    add_root("processes", processes_of(tracks, arrangement));
    add_root("no duration", shape_timeless_work(shaper_));
    add_root("kept keys", shape_outer_keys(shaper_, true));
    add_root("keys", shape_outer_keys(shaper_, false));
    shape_.sort(shape_.roots);
  }

 private:
  [[nodiscard]] bool in_scope(EventIndex index) const { return out_of_scope_.empty() || !out_of_scope_[index]; }

  [[nodiscard]] std::string process_name_of(const Track& track) const {
    if (shaper_.profile.roles.shape.is_named_by_launcher && !track.process_name.empty())
      return std::string(kAnyProgram);
    // It may be a whole command line, whose paths must be masked while they still have their digits.
    return contains(track.process_name, "/") ? shaper_.masker.masked(track.process_name) : track.process_name;
  }

  // Threads inherit the name of the main one, which is that of a script where the process has the interpreter's.
  [[nodiscard]] std::string without_launcher(std::string name, const Track& track) const {
    const ShapeRoles& roles = shaper_.profile.roles.shape;
    if (!roles.is_named_by_launcher || track.process_name.empty()) return name;
    static const Pattern in_brackets(R"(\((.+)\)$)");
    const std::string any = fmt::format("({})", kAnyProgram);
    const auto main = main_threads_.find(track.pid);
    const auto script = main == main_threads_.end() ? std::nullopt : in_brackets.groups(trim(main->second));
    if (script && !script->front().starts_with(roles.own_thread_prefix))
      name = replace_all(name, fmt::format("({})", script->front()), any);
    return replace_all(name, "(" + track.process_name + ")", any);
  }

  static std::map<std::string_view, std::string_view> names_of_main_threads(const Trace& trace) {
    std::map<std::string_view, std::string_view> names;
    for (const Track& track : trace.tracks) {
      if (track.pid == track.tid) names.emplace(track.pid, track.name);
    }
    return names;
  }

  // Threads are named by their role, without their ids. A device's streams keep their numbers.
  [[nodiscard]] std::string track_name(size_t index, bool with_process) const {
    const Track& track = trace_.tracks[index];
    std::string name = without_launcher(std::string(trim(track.name.empty() ? track.tid : track.name)), track);
    const std::string process = process_name_of(track);

    if (pool_names_.contains(index)) name = pool_names_.at(index);
    if (with_process && !roles_.device_tracks[index]) name = trim(process + " " + name);
    const std::string& numbered = shaper_.profile.roles.shape.numbered_tracks;
    if (numbered.empty() || !name.starts_with(numbered)) name = without_numbers(std::move(name));
    if (roles_.device_tracks[index] && !track.process_name.empty()) name = process + " " + name;
    return std::string(trim("track " + shaper_.stable_text(name)));
  }

  // Which of several threads of one name takes a task is a race.
  std::vector<bool> find_pools(const std::vector<std::vector<EventIndex>>& tracks) {
    std::map<std::pair<std::string_view, std::string_view>, size_t> namesakes;
    for (const Track& track : trace_.tracks)
      namesakes[{track.pid, track.name}] += track.name.empty() || track.tid == track.pid ? 0 : 1;
    std::vector<bool> pooled(tracks.size());
    for (size_t i = 0; i < tracks.size(); ++i) {
      const Track& track = trace_.tracks[i];
      if (tracks[i].empty() || track.tid == track.pid || roles_.device_tracks[i]) continue;
      for (const Pattern& task : shaper_.profile.roles.shape.pools) {
        if (const auto pool = task.groups(name_of(trace_, tracks[i].front())))
          pool_names_[i] = fmt::format("{} workers", pool->front());
      }
      pooled[i] = pool_names_.contains(i) || namesakes[{track.pid, track.name}] > 1;
    }
    return pooled;
  }

  // Which tracks are in one process. A lone process without a name says nothing.
  Shape::Runs processes_of(const std::vector<std::vector<EventIndex>>& tracks, Arrangement arrangement) {
    std::map<std::pair<std::string_view, std::string>, std::set<std::string>> members;
    const auto is_work = [&](EventIndex index) {
      return roles_.labels[trace_.events[index].label].kind != SpanKind::bookkeeping;
    };
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (std::ranges::none_of(tracks[i], is_work)) continue;
      const std::string name = without_numbers(process_name_of(trace_.tracks[i]));
      members[{trace_.tracks[i].pid, shaper_.stable_text(name)}].insert(track_name(i, false));
    }
    if (members.size() == 1 && members.begin()->first.second.empty()) return {};
    Shape::Runs processes;
    for (const auto& [process, names] : members) {
      Shape::Runs lines;
      for (const std::string& name : names) lines.push_back({shape_.add_node(shape_.add_head(name)), 1});
      processes.push_back({shape_.add_node(shape_.add_head(trim("process " + process.second)), lines), 1});
    }
    shape_.sort(processes);
    for (Shape::Run& run : processes) run.count = arrangement == Arrangement::counts ? 1 : run.count;
    return processes;
  }

  void find_usual_ids() {
    for (const auto& [key, role] : shaper_.profile.roles.keys) {
      if (role.shape != InShape::implied || shaper_.is_ignored_key(key)) continue;
      std::vector<bool> has_it(trace_.labels.size());
      trace_.arguments.for_each_value(key, [&](EventIndex event, ArgumentStore::Code) {
        if (in_scope(event)) has_it[trace_.events[event].label] = true;
      });
      for (size_t label = 0; label < has_it.size(); ++label) {
        if (has_it[label] && shown_[label] != 0) usual_ids_[trace_.labels[label].category].insert(key);
      }
    }
  }

  Shape::Runs usual_ids() {
    Shape::Runs lines;
    for (const auto& [category, keys] : usual_ids_) {
      Shape::Details details;
      for (const std::string& key : keys) details.emplace_back(key, "*");
      lines.push_back({shape_.add_node(shape_.add_head(fmt::format("[{}]", category), details)), 1});
    }
    return lines;
  }

  // They stand once for their category, so a line has one only where it is absent or no number.
  void leave_out_usual_ids(const std::string& category, Shape::Details& details) const {
    const auto usual = usual_ids_.find(category);
    if (usual == usual_ids_.end()) return;
    for (const std::string& key : usual->second) {
      if (std::ranges::count(details, key, &Shape::Details::value_type::first) == 0)
        details.emplace_back(key, "(absent)");
      std::erase(details, std::pair(key, std::string("*")));
    }
  }

  // A counter's reading varies, but stays of its kind.
  static std::string reading(Kind kind, std::string value) {
    if (kind == Kind::number || is_container(kind)) return "*";
    return kind == Kind::null ? std::move(value) : "\"*\"";
  }

  void add_root(const std::string& name, const Shape::Runs& children) {
    if (!children.empty()) shape_.roots.push_back({shape_.add_node(shape_.add_head(name), children), 1});
  }

  void add_details(std::uint32_t arguments, EventIndex index, bool all_vary, Shape::Details& details) const {
    if (arguments == 0) return;
    Path path = pointer_steps(trace_.path);
    path.insert(path.end(), {std::to_string(index), std::string(trace_.keys.arguments)});
    if (shaper_.varies(path)) return;
    Value given = arguments_.value(arguments);
    if (given.kind != Kind::object) {
      details.emplace_back("args", shaper_.stable_value(std::move(given), path));
      return;
    }
    for (Value& argument : given.items) {
      if (shaper_.is_ignored_key(argument.key)) continue;
      path.push_back(argument.key.str());
      const Kind kind = argument.kind;
      std::string value = shaper_.stable_value(std::move(argument), path);
      if (shaper_.varies_in(name_of(trace_, index), path.back())) value = kVaries;
      const bool varies = all_vary && !shaper_.is_kept(path.back()) && !shaper_.is_kept(name_of(trace_, index));
      details.emplace_back(shaper_.stable_text(path.back()),
                           varies ? reading(kind, std::move(value)) : std::move(value));
      path.pop_back();
    }
  }

  Shape::HeadId head_of(EventIndex index) {
    const Event& event = trace_.events[index];
    const std::uint32_t at_end = event.paired && event.is_begin() ? arguments_.of(end_of(trace_, index)) : 0;
    const Hash key = combine(Hash{event.label} << 32 | arguments_.of(index),
                             Hash{at_end} << 8 | static_cast<unsigned char>(event.written_kind));
    const auto [entry, added] = heads_.try_emplace(key);
    if (!added) return entry->second;
    Shape::Details details;
    const bool are_readings = event.kind == EventKind::counter;
    add_details(arguments_.of(index), index, are_readings, details);
    add_details(at_end, index, false, details);
    if (!event.is_span() && event.kind != EventKind::async_begin)
      details.emplace_back("(phase)", std::string(1, event.written_kind));
    leave_out_usual_ids(trace_.labels[event.label].category, details);
    std::ranges::sort(details);
    const std::string category = shaper_.stable_text(trace_.labels[event.label].category);
    const std::string name = shaper_.varies({"name"}) ? "*" : names_[event.label];
    entry->second = shape_.add_head(category.empty() ? name : fmt::format("{} [{}]", name, category), details);
    return entry->second;
  }

  // Work on a device overlaps by chance, so what starts during it is not its child.
  [[nodiscard]] bool is_leaf(EventIndex index) const { return roles_.labels[trace_.events[index].label].is_launched(); }

  void check_depth(size_t depth, EventIndex index) const {
    if (depth > limits_.depth) refuse(limits_, &Limits::depth, place_of(trace_, index));
  }

  Shape::Runs tree_of(const std::vector<EventIndex>& track) {
    std::vector<Shape::Runs> levels(1);  // kept between spans, so that few are allocated
    // Of each open span: when its latest child ended, how long it lasts without its children, and its own gap.
    struct Times {
      std::optional<Time> latest;
      Time self;
      std::optional<Time> gap;
    };
    std::vector<Times> times(1);
    const bool keeps_times = shaper_.is_kept(std::string(kKeptDurations));
    const auto begin_times = [&](const Event& event) {
      Times& parent = times.back();
      const std::optional<Time> gap = parent.latest ? std::optional(event.start() - *parent.latest) : std::nullopt;
      parent = {event.end(), parent.self - event.duration(), parent.gap};
      times.push_back({event.start(), event.duration(), gap});
    };
    // Neither changes when a span is inserted somewhere else.
    const auto timed_head = [&](EventIndex index) {
      if (!keeps_times) return head_of(index);
      const Times own = times.back();
      times.pop_back();
      const Shape::HeadId head = head_of(index);
      std::string text = shape_.heads()[head].text;
      if (own.gap) text += fmt::format("  (after)={}", spell_in(*own.gap, trace_.unit));
      return shape_.add_written_head(fmt::format("{}  (self)={}", text, spell_in(own.self, trace_.unit)));
    };
    size_t depth = 0;
    const auto enter = [&](EventIndex index) {
      if (keeps_times) begin_times(trace_.events[index]);
      if (is_leaf(index)) return shape_.append(levels[depth], shape_.add_node(timed_head(index)));
      check_depth(++depth, index);
      levels.resize(std::max(levels.size(), depth + 1));
      levels[depth].clear();
    };
    walk_nested(
        trace_, roles_.order, track, enter,
        [&](EventIndex index) {
          if (is_leaf(index)) return;
          if (trace_.ids) shape_.sort(levels[depth]);  // siblings may run at once
          const Shape::NodeId node = shape_.add_node(timed_head(index), levels[depth]);
          shape_.append(levels[--depth], node);
        },
        overhang_);
    if (trace_.ids) shape_.sort(levels[0]);
    return std::move(levels[0]);
  }

  Shape::Runs list_of(std::vector<EventIndex> events) {
    std::ranges::sort(events);
    Shape::Runs runs;
    for (const EventIndex index : events) shape_.append(runs, shape_.add_node(head_of(index)));
    return runs;
  }

  void count_paths(const std::vector<EventIndex>& track, CountedPath& root) {
    std::vector<CountedPath*> open{&root};
    const auto enter = [&](EventIndex index) {
      check_depth(open.size(), index);
      CountedPath& path = open.back()->children[head_of(index)];
      ++path.calls;
      open.push_back(is_leaf(index) ? open.back() : &path);
    };
    walk_nested(
        trace_, roles_.order, track, enter, [&](EventIndex) { open.pop_back(); }, overhang_);
  }

  Shape::Runs runs_of(const CountedPath& path) {
    Shape::Runs runs;
    for (const auto& [head, child] : path.children) {
      const std::string text = shape_.head(shape_.add_node(head)).text;
      runs.push_back(
          {shape_.add_node(shape_.add_written_head(fmt::format("{}  (calls)={}", text, child.calls)), runs_of(child)),
           1});
    }
    shape_.sort(runs);
    return runs;
  }

  [[nodiscard]] bool has_no_place(const Event& event) const {
    return event.kind == EventKind::other || (event.kind == EventKind::sample && !trace_.tracks[event.track].sampled) ||
           (event.is_end() && !event.paired);
  }

  // Events that have no place in a thread's tree are counted.
  void add_unnested() {
    std::map<std::string_view, Shape::Runs> groups;

    EventIndex index = 0;
    for (const Event& event : trace_.events) {
      if (event.timed && shown_[event.label] != 0 && in_scope(index)) {
        const SpanRole& role = roles_.labels[event.label];
        if (!role.has_place_in_tree() || (event.is_async() && !event.is_end())) {
          shape_.append(groups[role.kind == SpanKind::total ? "totals" : "async"], shape_.add_node(head_of(index)));
        } else if (has_no_place(event)) {
          shape_.append(groups["other events"], shape_.add_node(head_of(index)));
        }
      }
      ++index;
    }

    for (auto& [name, runs] : groups) {
      shape_.sort(runs);
      add_root(std::string(name), runs);
    }
  }

  Shaper& shaper_;
  Shape& shape_;
  const Trace& trace_;
  const TraceRoles& roles_;
  const Limits& limits_;
  StableArguments arguments_;

  std::optional<Time> overhang_;
  std::map<size_t, std::string> pool_names_;                                                   // by track
  std::map<std::string_view, std::string_view> main_threads_ = names_of_main_threads(trace_);  // by process
  std::map<std::string, std::set<std::string>> usual_ids_;                                     // by category
  std::vector<std::string> names_;                                                             // by label
  std::vector<char> shown_;
  std::vector<bool> out_of_scope_;  // by event; empty for none
  std::unordered_map<Hash, Shape::HeadId> heads_;
};

}  // namespace

void shape_trace(Shaper& shaper, Arrangement arrangement, const Limits& limits) {
  TraceShaper(shaper, limits).run(arrangement);
}

}  // namespace tracegold
