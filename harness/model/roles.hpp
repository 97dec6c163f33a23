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
#include "model/stacks/call_graph.hpp"
#include "model/table/described_table.hpp"
#include "model/trace/nesting.hpp"

namespace tracegold {

enum class FlowEnds : std::uint8_t {
  unknown,
  loose,  // one is often written without the other
  whole,  // both are written, each at the start of a span
};

// What the events of one label are.
struct SpanRole {
  bool aggregate = false;     // a total drawn as a span; its start means nothing
  bool bookkeeping = false;   // marks the session rather than work
  bool device = false;        // runs on a device, where spans may overlap
  bool launch = false;        // starts the device work that has its correlation id
  bool launched = false;      // device work that cannot start before its launch
  bool barrier = false;       // returns only when earlier device work is done
  bool early = false;         // may be recorded from before the session
  bool free_ended = false;    // may end after the span that it started in
  bool tabulated = false;     // the profiler's table has a row for it
  bool frame = false;         // a stack frame, which the profiler's table does not see
  bool unordered = false;     // where it falls among its track's events is a race
  bool host = false;          // is known to run on the host
  bool enclosed = false;      // ends within the span of source 0 in which it starts
  bool serial = false;        // device work that its track runs in order
  bool yields_work = false;   // a launch that always starts some
  bool awaited = false;       // a launch that a wait may name
  bool barrier_mark = false;  // drawn on the device that the barrier with its correlation id waited for
  bool allocation = false;    // records that memory was taken or freed
  FlowEnds flow_ends = FlowEnds::unknown;
  std::uint8_t source = 0;  // spans are required to nest only within one source
};

// The arguments by which events name themselves and each other. Each is empty where the profiler has none.
struct LinkRoles {
  std::string record_key;      // numbers the host's events
  std::string operator_key;    // numbers the tabulated spans, and is zero for none
  std::string frame_key;       // numbers the stack frames
  std::string caller_key;      // the frame_key of a frame's caller
  std::string wait_key;        // the correlation id of the call that a wait is for
  std::string flow_key;        // what the spans at the two ends of a whole flow share
  bool work_by_track = false;  // whatever is on a device's track was launched, whatever its label
  bool one_session = false;    // the trace is not cut from a session or merged from several, so a bad link is an error
};

// The arguments of an allocation.
struct MemoryRoles {
  std::string size_key;  // below zero for a free
  std::string address_key;
  std::string total_key;     // of its pool, afterwards
  std::string reserved_key;  // likewise
  std::string kind_key;      // with device_key, it names the pool
  std::string device_key;
  std::optional<std::int64_t> closed_kind;  // of the pools whose totals count only what is recorded
};

struct TraceRoles {
  Clock clock = Clock::unknown;
  Time origin;  // add it to an event's start to get the clock's reading
  std::optional<Window> session;
  FileOrder order = FileOrder::unknown;
  std::vector<SpanRole> labels;
  std::vector<bool> device_tracks;
  std::vector<bool> async_tracks;   // their spans overlap by design
  std::string correlation_key;      // the argument that a launch shares with its work
  std::set<EventIndex> unfinished;  // spans that the profiler cut off when it stopped
  bool cut_at_edges = false;        // recording starts and stops in mid-task, and ids are addresses that are used again
  bool made_up_times = false;       // a case says that the times were not read from a clock during its run
  bool sporadic = false;            // spans are in no order, and any time may pass between unrelated ones
  bool from_rows = false;           // the spans are rows that headers gave away; the output is still shaped as tables
  bool doubtful = false;            // and the headers are not plain, so what only the spans show is a warning
  LinkRoles links;
  MemoryRoles memory;

  // How the profiler's table is made from these events.
  std::string subject;
  bool merges_only_child = false;  // an only child named like its parent is not counted
  std::vector<Rewrite> table_names;
};

struct StackRoles {
  // For each function of the call graph: its name without what varies, such as a line or an address. Functions of one
  // name are one. Empty for a frame that is no function, such as a thread's number, and that is left out.
  std::vector<std::string> names;
  std::vector<MeasureKind> measures;
  bool complete = true;       // no caller is cut off or lost from a stack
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
  std::optional<Total> total;  // what shares divide by
  bool complete = false;       // the rows account for all of the total
  bool overlapping = false;    // rows may count the same time twice
  bool assumed = false;        // the roles are guessed from headers
  bool doubtful = false;       // and the headers are not plain, so a contradiction is only a warning
  bool stored = false;         // meant to be read back, so digits must not be lost
  double slack = 0;            // relative error that this profiler's own arithmetic has
  Idle idle = Idle::unknown;

  // Views with one subject, in outputs of one run, must agree.
  std::string subject;
  std::string subject_with_idle;  // of the view that this one is derived from by dropping idle time
  std::vector<size_t> key;        // the columns that identify a row there; none where only totals can be compared
  bool lists_everything = false;  // no row is cut off
  bool splits_names = false;      // one key may fill several rows, of which some may be cut off
  bool outermost_only = false;    // total_time leaves out the calls that a function makes to itself
};

std::optional<size_t> column_for(const View& view, Role role);

// The column that `share` is a share of.
std::optional<size_t> share_basis(const View& view);

enum class Arrangement : std::uint8_t { tree, counts, list };

// An argument whose value means nothing, though it matters which events have the same one.
struct IdKey {
  std::string key;
  bool everywhere = false;  // a category has it on every event or on none, so a line shows only its absence
  bool joins = true;        // events that share a value belong together
  bool per_thread = false;  // each thread counts for itself
  std::string refers_to;    // the key under which the event that it means has this value
};

// What stays the same between two runs of one workload.
struct ShapeRoles {
  Arrangement arrangement = Arrangement::tree;
  std::vector<IdKey> ids;
  std::vector<Pattern> pools;                       // a pool's tasks by name; the group names the pool
  bool binds_flows = true;                          // its times are fine enough to tell which span a flow starts in
  std::set<std::string, std::less<>> varying_keys;  // their values are masked, at any depth
  // Those that vary even under scripted clocks: ids, which are renumbered, and values that are left out.
  std::set<std::string, std::less<>> id_keys;
  std::set<std::string, std::less<>> unsteady_keys;
  std::vector<Pattern> racy_events;      // left out, their children kept
  std::vector<Pattern> varying_lines;    // left out
  std::vector<std::string> kept_labels;  // of lines whose numbers count
  std::vector<Rewrite> rewrites;
  bool tables_say_all = false;  // of JSON: the shape is that of its tables, not of the whole tree
  std::string unstable;         // why no golden can hold, if so
  // Puts lines that are printed in no set order into one.
  void (*tidy)(std::vector<TextLine>& lines) = nullptr;
};

// Figures that stand together and obey the arithmetic of one row, such as the minimum and maximum in a JSON object.
using FigureGroup = std::map<Role, size_t>;

struct Roles {
  std::string dialect;
  std::vector<std::string> assumptions;
  std::vector<std::string> pseudo_ops{"IDLE"};
  bool writes_bare_nan = false;  // on purpose, where a statistic is undefined

  // Those of the document, in its order, and then those that the dialect finds in its tree.
  std::deque<DescribedTable> tables;
  std::vector<DescribedFigure> figures;
  std::vector<View> views;
  std::vector<FigureGroup> figure_groups;
  TraceRoles trace;
  StackRoles stacks;
  ShapeRoles shape;

  Findings faults;  // that only this dialect can see, such as a footer that is missing
};

}  // namespace tracegold
