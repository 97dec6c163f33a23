// What the parts of an output mean. Dialects and case files fill these in; rules and shapes see nothing else.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text/pattern.hpp"
#include "model/account.hpp"
#include "model/stacks/call_graph.hpp"
#include "model/table/described_table.hpp"
#include "model/trace/nesting.hpp"

namespace tracegold {

enum class SpanKind : std::uint8_t {
  ordinary,
  total,         // a sum drawn as a span; its start means nothing
  bookkeeping,   // marks the session rather than work
  frame,         // a stack frame, which the profiler's table does not see
  allocation,    // records that memory was taken or freed
  barrier_mark,  // drawn on the device that the barrier with its correlation id waited for
};

// On a device, spans may overlap.
enum class RunsOn : std::uint8_t { unknown, host, device };

// A launch starts the device work that has its correlation id. The launches come first here, and then the work.
enum class GpuRole : std::uint8_t {
  none,
  launch,
  kernel_launch,  // always starts some work
  event_record,   // a wait may name it
  barrier,        // returns only when earlier work is done
  by_track,       // a launch, but work where it is on a device's track
  work,           // cannot start before its launch
  kernel,         // work that its track runs in order
};

// Among the spans of its track and its source.
enum class Nests : std::uint8_t {
  strictly,
  in_caller,  // and it also ends within the span of source 0 in which it starts
  loosely,    // may end after the span that it started in
  never,      // and where it falls among its track's events is a race
};

enum class FlowEnds : std::uint8_t {
  unknown,
  loose,  // one is often written without the other
  whole,  // both are written, each at the start of a span
};

// What the events of one label are.
struct SpanRole {
  SpanKind kind = SpanKind::ordinary;
  RunsOn runs_on = RunsOn::unknown;
  GpuRole gpu = GpuRole::none;
  Nests nests = Nests::strictly;
  FlowEnds flow_ends = FlowEnds::unknown;
  std::uint8_t source = 0;  // spans are required to nest only within one source
  bool early = false;       // may be recorded from before the session
  bool tabulated = false;   // the profiler's table has a row for it

  [[nodiscard]] bool is_activity() const { return kind != SpanKind::total && kind != SpanKind::bookkeeping; }
  [[nodiscard]] bool is_launch() const { return gpu != GpuRole::none && gpu < GpuRole::work; }
  [[nodiscard]] bool is_launched() const { return gpu >= GpuRole::work; }
  [[nodiscard]] bool is_on_device() const { return runs_on == RunsOn::device || is_launched(); }
  [[nodiscard]] bool ends_freely() const { return nests >= Nests::loosely; }
  [[nodiscard]] bool has_place_in_tree() const { return kind != SpanKind::total && nests != Nests::never; }
};

// The arguments by which events name themselves and each other.
struct LinkRoles {
  std::string record_key;    // numbers the host's events
  std::string operator_key;  // numbers the tabulated spans, and is zero for none
  std::string frame_key;     // numbers the stack frames
  std::string caller_key;    // the frame_key of a frame's caller
  std::string wait_key;      // the correlation id of the call that a wait is for
  std::string flow_key;      // what the spans at the two ends of a whole flow share
};

// The arguments of an allocation.
struct MemoryRoles {
  std::string size_key;  // below zero for a free
  std::string address_key;
  std::string total_key;     // of its pool, afterwards
  std::string reserved_key;  // likewise
  std::string kind_key;      // with device_key, it names the pool
  std::string device_key;
  std::int64_t closed_kind = 0;  // of the pools whose totals count only what is recorded
};

// The arguments of a copy that states its own bandwidth.
struct CopyRoles {
  std::string size_key;
  std::string bandwidth_key;
  double bytes_per_unit = 1;  // of the bandwidth, in a second
};

enum class Recording : std::uint8_t {
  unknown,
  one_session,   // not cut from a session or merged from several, so a bad link is an error
  cut_at_edges,  // starts and stops in mid-task, and ids are addresses that are used again
};

// Each is also all that those between it and `threads` are.
enum class SpansFrom : std::uint8_t {
  threads,
  anywhere,       // they are in no order, and any time may pass between unrelated ones
  rows,           // that headers gave away; the output is still shaped as tables
  doubtful_rows,  // the headers are not plain, so what only the spans show is a warning
};

struct TraceRoles {
  Clock clock = Clock::unknown;
  Time origin;                 // add it to an event's start to get the clock's reading
  bool made_up_times = false;  // they were not read from a clock during the case's run
  std::optional<Window> session;
  Recording recording = Recording::unknown;
  SpansFrom spans_from = SpansFrom::threads;
  FileOrder order = FileOrder::unknown;
  std::vector<SpanRole> labels;
  std::vector<bool> device_tracks;
  std::vector<bool> async_tracks;     // their spans overlap by design
  std::set<EventIndex> unfinished;    // spans that the profiler cut off when it stopped
  std::string correlation_key;        // the argument that a launch shares with its work, if any
  std::string launcher_key;           // the argument by which device work names its launch, where they share no id
  std::optional<LinkRoles> links;     // there where any flow is whole
  std::optional<MemoryRoles> memory;  // there where any label is an allocation
  std::optional<CopyRoles> copies;

  // How the profiler's table is made from these events.
  std::string subject;
  bool merges_only_child = false;  // an only child named like its parent is not counted
  std::vector<Rewrite> table_names;

  [[nodiscard]] bool is_sporadic() const { return spans_from >= SpansFrom::anywhere; }
  [[nodiscard]] bool is_from_rows() const { return spans_from >= SpansFrom::rows; }
};

struct StackRoles {
  // For each function of the call graph: its name without what varies, such as a line or an address. Functions of one
  // name are one. Empty for a frame that is no function, such as a thread's number, and that is left out.
  std::vector<std::string> names;
  std::vector<MeasureKind> measures;
  std::vector<FunctionIndex> nameless;  // written without a name, by a profiler that gives every function one
  bool complete = true;                 // no caller is cut off or lost from a stack
  bool may_be_empty = false;  // it records something that a healthy program need not do, such as waiting for a lock
};

enum class Role : std::uint8_t {
  name,
  category,
  rank,
  count,
  time,
  self_time,
  total_time,
  average,
  self_average,
  minimum,
  maximum,
  share,          // of self_time, or else of time, or else of total_time
  total_share,    // of total_time, where share is of another column
  running_share,  // the sum of share down to this row
  running_time,
  deviation,  // the standard one, of the times of single calls
};

// As a case file spells it.
std::string_view spell(Role role);

// A sum that the output states outside the rows.
struct Total {
  Interval value;
  std::string label;
  std::string text;
  Place place;
};

// The subject of every trace and table whose profiler is not known.
constexpr std::string_view kUnknownSubject = "spans by name";

enum class Idle : std::uint8_t { unknown, included, excluded };

enum class Certainty : std::uint8_t {
  known,     // to a dialect or a case
  guessed,   // from plain headers
  doubtful,  // from headers that are not plain, so a contradiction is only a warning
};

enum class Listed : std::uint8_t {
  whole_keys,     // a key may be cut off, but one that is there has all its rows
  everything,     // no row is cut off
  parts_of_keys,  // one key may fill several rows, of which some may be cut off
};

// Rows and columns of a table that obey one arithmetic: the device side of op statistics, or the CPU columns.
struct View {
  struct Product {
    size_t first;
    size_t second;
    size_t result;
    double factor = 1;
  };
  struct Footer {
    size_t column;
    Total sum;
    bool certain = true;  // it is known to be the sum of exactly these rows
  };

  std::string title;
  size_t table = 0;
  std::vector<size_t> rows;
  std::map<Role, size_t> columns;
  std::vector<Product> products;  // beyond average x count
  std::vector<Footer> footers;
  std::vector<size_t> parts;   // columns of shares that divide each row's whole between them
  std::optional<Total> total;  // what shares divide by
  bool complete = false;       // the rows account for all of the total
  bool overlapping = false;    // rows may count the same time twice
  bool stored = false;         // meant to be read back, so digits must not be lost
  double slack = 0;            // relative error that this profiler's own arithmetic has
  Idle idle = Idle::unknown;
  Certainty certainty = Certainty::known;

  // Views with one subject, in outputs of one run, must agree.
  std::string subject;
  std::string subject_with_idle;  // of the view that this one is derived from by dropping idle time
  std::vector<size_t> key;        // the columns that identify a row there; none where only totals can be compared
  Listed listed = Listed::whole_keys;
  bool outermost_only = false;  // total_time leaves out the calls that a function makes to itself
};

std::optional<size_t> column_for(const View& view, Role role);

// The column that `share` is a share of.
std::optional<size_t> share_basis(const View& view);

enum class Arrangement : std::uint8_t { tree, counts, list };

// What a shape has of a key's value, at any depth.
enum class InShape : std::uint8_t {
  shown,
  masked,
  implied,  // masked, and a category has it on every event or on none, so a line shows only its absence
  kept,     // shown at a case's wish, even as a counter's reading, a number in a line, or beside a trace's events
};

// In "keep": the shape of a trace holds the times of its spans, as it can under scripted clocks.
constexpr std::string_view kKeptDurations = "dur";

// What an exact golden has of it under scripted clocks.
enum class InExact : std::uint8_t {
  shown,
  counted_on,  // from the one before it, as a start is
  renumbered,
  masked
};

// Of a key of JSON, an argument, a header or the label of a line.
struct KeyRole {
  InShape shape = InShape::shown;
  InExact exact = InExact::shown;

  [[nodiscard]] bool is_masked() const { return shape == InShape::masked || shape == InShape::implied; }
};

// An argument by which events belong together: those that share a value, unless it refers to another key.
struct Join {
  std::string key;
  std::string refers_to;    // the key under which the event that it means has this value
  bool per_thread = false;  // each thread counts for itself
};

// The Python frames of whatever started a test, and those that import a module which no earlier test has imported.
constexpr std::string_view kRunnersFrames =
    R"((?:(?:.*/)?(?:(?:_pytest|pytest|pluggy|xdist|execnet|unittest)/.*|runpy\.py|py\.?test(?:\(\d+\))?)|<frozen runpy>): .*)";
constexpr std::string_view kImportsFrames =
    "<frozen importlib._bootstrap>: (?:_find_and_load|_handle_fromlist|_lock_unlock_module)";

// What stays the same between two runs of one workload.
struct ShapeRoles {
  Arrangement arrangement = Arrangement::tree;
  std::vector<Join> joins;             // in the order in which a shape lists them
  std::vector<Pattern> pools;          // a pool's tasks by name; the group names the pool
  std::string numbered_tracks;         // how the name of a track starts whose number is no id, and so stays
  bool binds_flows = true;             // its times are fine enough to tell which span a flow starts in
  std::vector<Pattern> racy_events;    // left out, their children kept
  std::vector<Pattern> racy_subtrees;  // left out with all that is inside them
  std::optional<Pattern> keys_of_run;  // beside the events, whose values describe the run or the machine
  bool is_named_by_launcher = false;   // its processes have the name of the program that was started
  std::string own_thread_prefix;       // of the names that the profiled library gives threads, and no launcher
  bool has_racing_workers = false;     // so that the order of its spans differs now and then
  // A sampler's table, whose shape holds the shares of its rows.
  struct Samples {
    size_t view = 0;
    std::string measure;
    double count = 0;
  };
  std::optional<Samples> samples;
  std::vector<Pattern> varying_lines;  // left out
  std::vector<Rewrite> rewrites;
  bool tables_say_all = false;  // of JSON: the shape is that of its tables, not of the whole tree
  std::string unstable;         // why no golden can hold, if so
  // Puts lines that are printed in no set order into one.
  void (*tidy)(std::vector<TextLine>& lines) = nullptr;
};

// Figures that stand together and obey the arithmetic of one row, such as the minimum and maximum in a JSON object.
using FigureGroup = std::map<Role, size_t>;

// What the dialect knows of the output. The rest is guessed from names.
enum class Knows : std::uint8_t { profiler, trace_format, nothing };

struct Roles {
  std::string dialect;  // for people; nothing may depend on it
  Knows knows = Knows::profiler;
  std::string rank;  // of its writer among the processes of one job, where the output states it
  std::vector<std::string> assumptions;
  std::vector<std::string> pseudo_ops;
  bool writes_bare_nan = false;  // on purpose, where a statistic is undefined

  // Those of the document, in its order, and then those that the dialect finds in its tree.
  std::deque<DescribedTable> tables;
  std::vector<DescribedFigure> figures;
  std::vector<View> views;
  std::vector<FigureGroup> figure_groups;
  std::map<std::string, KeyRole, std::less<>> keys;
  TraceRoles trace;
  StackRoles stacks;
  ShapeRoles shape;
  std::optional<Account> operations;  // where its call graph counts the operations that a trace or a table times

  Findings unkept;  // for names in "keep" that the output lacks
  Findings faults;  // that only this dialect can see, such as a footer that is missing
};

KeyRole role_of_key(const Roles& roles, std::string_view key);
std::vector<std::string> masked_keys(const Roles& roles);

}  // namespace tracegold
