#include "base/findings/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "base/text/quoting.hpp"
#include "base/text/suggestion.hpp"

namespace tracegold {

std::span<const RuleEntry> catalogue() {
  static const std::vector<RuleEntry> entries{
      {Rule::clock_mixed, "clock.mixed", Category::fault,
       "Events lie outside the run's window on the declared clock, outside the file's own session, or in a cluster far "
       "from the rest. The finding names the reference that it used, the offset, and the likely clock, unit or wrap. "
       "Under a "
       "run, a trace that is longer than the run has a wrong rate or a jump, whatever its clock. Without one, a span "
       "far longer than the rest of its trace is a warning. Nothing may start below zero on a clock that counts from "
       "the start of the session. Events that cover under a hundredth of their session are a warning.",
       "Read every timestamp through one function, and convert device times in one place.",
       "Metadata, clang's totals, and a long pause after which the same threads go on. A gap of under ten minutes that "
       "could be either is a warning.",
       "In Kineto, one call site read a different clock from the rest, so one trace mixed two epochs.",
       "clock_slack device_early late_end void_gap"},
      {Rule::clock_causality, "clock.causality", Category::fault,
       "Device work starts before its launch starts, or outlasts a later device synchronisation; or a flow runs "
       "backwards, or ends before its last step. A kernel of ONNX Runtime that starts before its node is a warning.",
       "Check how device times are converted to the host's clock, and when the two are aligned.",
       "Kernels that start before their launch returns, work with no launch in the file, unpaired flows, and the steps "
       "that Chrome takes after a flow's end.",
       "PyTorch's trace validator has a check for kernels that start before their launch, a known fault of GPU traces.",
       "causality_slack"},
      {Rule::time_negative, "time.negative", Category::fault, "A duration or self time is below zero.",
       "Take both ends from one steady clock, and round them before subtracting rather than after.",
       "Zero, signed memory, and -1 for \"none\" in a table.",
       "PyTorch 2.0 cut starts and durations to whole microseconds separately, which made Self CPU negative."},
      {Rule::number_sentinel, "number.sentinel", Category::fault,
       "A time, count or ratio is impossible. The finding explains it as a scaled 1e100, 2^63, 2^64, DBL_MAX, DBL_MIN "
       "or the like.",
       "Test for \"no measurement\" before converting units or adding up, and print N/A.",
       "Ids, addresses, FLOP counts, N/A, and -1 for \"none\".",
       "TVM's tuning summary printed a latency of 104 digits for a failed task. TensorFlow 2.19 gives DBL_MIN as a "
       "maximum step time.",
       "longest_call longest_total"},
      {Rule::number_non_finite, "number.non-finite", Category::fault,
       "A measurement is NaN or infinite, or JSON has such a number bare.",
       "Guard divisions by a duration or count that may be zero.",
       "The same words as text in a user's arguments, and PyTorch's NaN for a share of nothing.",
       "TVM's report writes such values as bare nan and inf, which its own reader then rejects."},
      {Rule::number_unreadable, "number.unreadable", Category::fault,
       "A cell in a column of measurements is no number, so no rule could check it. A warning.",
       "Write a number, or N/A.", "Placeholders such as N/A or \"failed\", empty cells, and bounds such as <0.01."},
      {Rule::number_precision, "number.precision", Category::fault,
       "A share that is stored in JSON has lost digits against what the times in the same file give.",
       "Write doubles in their shortest form that reads back (std::to_chars), or with %.17g.",
       "Tables and CSV, which round on purpose; error near 1e-17; and, in an unknown format, shares of fewer than six "
       "digits.",
       "TVM wrote reports with six decimals, so a reloaded report printed another table in 7 of 20,000 runs.",
       "precision_noise"},
      {Rule::number_float32, "number.float32", Category::fault,
       "Many large times sit on a grid that widens as a 32-bit float's does.",
       "Keep times in 64-bit integers, or in doubles once they are differences.",
       "Small or round values, and coarse clocks.",
       "Caffe2's timer returns elapsed time as a float, which drops nanoseconds past 16.8 ms.", "float32_bits"},
      {Rule::number_coarse, "number.coarse", Category::fault,
       "A trace's times lie on a grid that is too coarse for them. It is the 256 ns of a double that holds "
       "nanoseconds since 1970, or the step of a timer that counts milliseconds. The first is an error in events that "
       "the dialect knows to be the host's. All else is a warning.",
       "Keep times in 64-bit integers, subtract the session's start before converting them, and read a finer clock.",
       "Whole microseconds, and a few round times."},
      {Rule::number_roundtrip, "number.roundtrip", Category::fault,
       "A value or table changes when the profiler writes and reloads it (\"same\" and \"round_trip\" in a case).",
       "Write 17 significant digits, not 17 decimals, and keep integers out of doubles.",
       "Another spelling of the same double.",
       "TVM's fix for its six decimals writes 17, and still turns values under 5e-18 into zero."},
      {Rule::idle_row, "idle.row", Category::fault,
       "IDLE, or a declared pseudo-op, has a row in a ranking or in a view that excludes it.",
       "Filter the pseudo-op out before ranking.",
       "Views that are meant to have idle time, and names that only contain the word.",
       "TensorFlow's top ten operations counted IDLE until February 2020."},
      {Rule::idle_denominator, "idle.denominator", Category::fault,
       "The idle row is gone, but shares still divide by a total that holds its time.",
       "Divide by the time of the operations alone.",
       "Lists that are cut off, where it cannot be proved. One that would need millions of hidden rows is a warning.",
       "TensorFlow's top ten operations divided by a total that held IDLE.", "hidden_rows"},
      {Rule::table_arithmetic, "table.arithmetic", Category::fault,
       "min <= average <= max, deviation <= max, self <= total, average x count, shares, running sums or a footer fail "
       "by more than the printed digits allow. An inclusive share above 100 %, or parts of one row that add up to "
       "more, is a warning.",
       "Compute all columns from the same rows, and count nested time once.",
       "Rounding, top-N tables and inclusive columns.",
       "gprof prints 100.17 % for a single function, which its dialect has to allow for.", "arithmetic_slack"},
      {Rule::span_overlap, "span.overlap", Category::fault,
       "Two spans of one host thread cross, so that neither is inside the other, or a kernel covers several later "
       "kernels of its stream.",
       "Take a child's end before its parent's, from the same clock.",
       "Spans from different sources, such as Python frames and annotations, and kernels that overlap by less than 1 "
       "us. "
       "One tick of rounding, device tracks and "
       "PyTorch's annotations give a warning, as does a runtime call that outlasts its operator.",
       "In PyTorch 2.0 a child could outlast its parent, which made the parent's self time negative.", "overlap_slack"},
      {Rule::span_unclosed, "span.unclosed", Category::fault,
       "A begin event has no end, an end has no begin, or a complete event has no duration. An end that names another "
       "span than the one it closes is a warning.",
       "End spans in a destructor, and flush open ones when the session stops.",
       "Async and device spans, which give a warning, and the tasks that Chrome leaves open at the edges of a "
       "session."},
      {Rule::link_flow, "link.flow", Category::fault,
       "A flow from a PyTorch operator to its backward lacks an end, lies on no operator, or joins two sequence "
       "numbers, or shares its start with another. Of other flows, a warning says that those of one name end and never "
       "start, that their starts and ends never share an id, or that one start has several ends.",
       "Write both ends with one id, each at the time and on the thread of its span.",
       "Flows that the session's edges cut, and Kineto's flows from launches, which often have one end or many.",
       "On Intel GPUs, Kineto wrote both ends of each launch's flow as its end, so viewers drew no arrows."},
      {Rule::link_launch, "link.launch", Category::fault,
       "A warning: device work has no launch, or a kernel that was launched and waited for is missing.",
       "Give a launch and its work one correlation id, and flush the device's records before exporting.",
       "Work that was launched before the session or still queued at its end, and launches that a graph captures.",
       "On Windows, Kineto dropped every kernel as outside the session, and kept the launches."},
      {Rule::link_wait, "link.wait", Category::fault,
       "A wait names a call that was made after it, or one that records no event.",
       "Look up the latest record of the event before the wait, since an event can be recorded again.",
       "A record from before the session.", "Kineto gave a stream's wait the id of a later cudaEventRecord."},
      {Rule::link_parent, "link.parent", Category::fault,
       "A span names a parent that is not on its thread, or was not running when it started. Where spans have ids and "
       "no threads, the parents form a cycle, or one is not in the file or has an id of zeros (warnings).",
       "Take the parent from the thread's own stack, and write every span that another names.",
       "A null parent, and one that is missing from a trace that was cut from a session."},
      {Rule::link_duplicate_id, "link.duplicate-id", Category::fault,
       "Two host events of one process have an id that must be unique, such as PyTorch's Ev Idx or External id. Or two "
       "spans of one trace have the same span id.",
       "Take ids from one atomic counter, and write each event once.",
       "Launches and kernels, which carry their operator's id. Merged sessions give a warning."},
      {Rule::link_process, "link.process", Category::fault,
       "A warning: host events are in the process that stands for a device.",
       "Give every host event its real process id, and devices ids that no process has.", "",
       "PyTorch wrote Python frames with the process id 0, which viewers show as GPU 0."},
      {Rule::memory_total, "memory.total", Category::fault,
       "A running total of memory is not the one before it plus the size of its own allocation.",
       "Update the total and read it under one lock, with the size that is recorded.",
       "Memory from before the session, and mapped files. A device's pool, or one that several threads use, gives a "
       "warning."},
      {Rule::memory_free, "memory.free", Category::fault,
       "A free has another size than its allocation, or its address is not allocated.",
       "Keep each block's size by its address, and record that size when it is freed.",
       "Frees of memory from before the session. A device's pool gives a warning, since threads that are not profiled "
       "use it too."},
      {Rule::memory_bandwidth, "memory.bandwidth", Category::fault,
       "The bandwidth that a copy states is not its bytes over its duration.",
       "Divide the size by the duration that is written, and check the units of all three.",
       "The rounding of the duration and of the bandwidth's last digit, and copies that last 0."},
      {Rule::stack_reference, "stack.reference", Category::fault,
       "A sample, node or call names a frame, function, location or string that the file does not have, or two have "
       "one id.",
       "Write the table of frames last, once every sample has added to it."},
      {Rule::stack_cycle, "stack.cycle", Category::fault,
       "A node of a call tree is its own caller, or has two callers.",
       "Make a new node for each call path, also where a function calls itself.",
       "Recursion, where each level is a node."},
      {Rule::stack_length, "stack.length", Category::fault,
       "Lists that must match differ in length: samples and their weights or time deltas, or a sample's values and the "
       "kinds of value.",
       "Append to all of them in one place, also when a sample is dropped."},
      {Rule::stack_order, "stack.order", Category::fault,
       "In a list of frames that open and close, the times run backwards, or a frame closes that is not the innermost "
       "open one, or never closes.",
       "Close the open frames from the innermost outwards, also when the profiler stops."},
      {Rule::stack_total, "stack.total", Category::fault,
       "A total or count that the file states is not what its stacks add up to.",
       "Compute the total from what is written, not from a counter of its own.",
       "A hit count that is one sample short, and heap samples that leave out what was freed."},
      {Rule::stack_inclusive, "stack.inclusive", Category::fault,
       "A call costs more than the function that it calls, or than the whole program.",
       "Subtract the counters at a call's start from those at its end, and count a recursive call once.", "Recursion."},
      {Rule::stack_session, "stack.session", Category::fault,
       "The samples stand for more time than their session or the run has, or for another period than the file states.",
       "Check the unit of the weights, and the period by which samples are turned into time.",
       "Samples that cover only part of the session, and several threads that run at once."},
      {Rule::stack_period, "stack.period", Category::fault,
       "The times of a profile are its counts of samples multiplied by the period, but those of some stacks are not.",
       "Add to a stack's count and to its time in one place, also where samples are merged or lost.",
       "Times that were measured for each sample."},
      {Rule::stack_allocation, "stack.allocation", Category::fault,
       "A stack of a heap profile has allocated less than nothing, or has more in use than it ever allocated. A "
       "warning where the profile may be a difference, or may count allocations for an interval only.",
       "Subtract the earlier profile from the later one, and book each free to the stack that allocated.",
       "A difference that is marked as one, and one in which only the memory in use falls."},
      {Rule::stack_name, "stack.name", Category::fault,
       "A frame has an empty name. A warning, unless its profiler is known to name every function.",
       "Look for a name that could not be decoded, such as one that is not ASCII. Write a placeholder for code "
       "without a name.",
       "A sample with no stack at all, V8's anonymous functions, and addresses that are still to be symbolised."},
      {Rule::trace_empty, "trace.empty", Category::fault, "No event, stack or benchmark was recorded.",
       "Start the profiler before the workload, and flush it before exporting.", "",
       "PyTorch's table of an empty profile is an empty string, and no error."},
      {Rule::trace_malformed, "trace.malformed", Category::fault,
       "The file can be parsed but is no valid trace: an event is no object, or its phase, time or id is missing or of "
       "the wrong type. Or Perfetto would drop an event, an XPlane lacks the metadata that it refers to, or a line of "
       "folded stacks has no weight. A phase that the format does not define, a counter's reading that is no number, "
       "and a span's id of the wrong length are warnings.",
       "Give every event a \"ph\" and, unless it is metadata, a numeric \"ts\".",
       "A first or last {}, and times that are written as strings."},
      {Rule::trace_incomplete, "trace.incomplete", Category::fault,
       "The profiler itself says that it dropped events, or its closing line is missing. A warning.",
       "Enlarge its buffer or shorten the workload."},
      {Rule::json_syntax, "json.syntax", Category::unreadable,
       "The output is not JSON. The finding names the cause: a comma locale, an unescaped quote, a bare nan, a file "
       "that is cut short.",
       "Write JSON with a library, in the C locale.",
       "An event array that lacks its closing bracket, and a byte-order mark.",
       "PyTorch and ONNX Runtime write invalid JSON for a name with a quote."},
      {Rule::json_duplicate_key, "json.duplicate-key", Category::fault,
       "An object has one key twice. With the same value both times, it is a warning.",
       "Reject or rename users' keys that collide with the profiler's own.", "",
       "PyTorch's add_metadata(\"schemaVersion\", ...) writes that key a second time."},
      {Rule::json_encoding, "json.encoding", Category::fault, "A string is not valid UTF-8.",
       "Cut names between characters, and replace stray bytes.", "",
       "CMake turns an invalid byte and the two characters after it into one wrong character."},
      {Rule::table_syntax, "table.syntax", Category::fault,
       "A row does not fit the table's header, or the table is cut short. In a pipe table, where a cell may span "
       "columns, a row that does not fit is a warning.",
       "Quote cells that hold the separator or a quote.",
       "A title above the header, blank lines, and log messages between rows.",
       "TVM's CSV does not double the quotes inside a name."},
      {Rule::table_ambiguous, "table.ambiguous", Category::fault,
       "A number such as 1,234 could be read two ways and nothing else in the table decides. A warning.",
       "Pass --decimal, or give the output \"decimal\": \"point\" or \"comma\" in its case."},
      {Rule::file_empty, "file.empty", Category::unreadable, "The output has no content.",
       "Check that the scenario flushes and closes it."},
      {Rule::file_encoding, "file.encoding", Category::fault,
       "A text output holds a zero byte, or is not UTF-8, nor UTF-16 with a byte-order mark.", "Write UTF-8."},
      {Rule::file_malformed, "file.malformed", Category::unreadable,
       "A compressed stream or protobuf is damaged or cut short.",
       "Check that the scenario closes the file, and that the case names the right one."},
      {Rule::file_dialect, "file.dialect", Category::unreadable,
       "The output cannot be read as the dialect that was asked for.",
       "Check the output's format, or name another dialect."},
      {Rule::agree_count, "agree.count", Category::disagreement,
       "Two outputs of one run give an operation different numbers of calls.", "Make both from the same events.",
       "Merges that a dialect makes on purpose, such as PyTorch's of an only child that is named like its parent."},
      {Rule::agree_time, "agree.time", Category::disagreement,
       "Two outputs of one run give an operation different times or shares.", "Make both from the same events.",
       "Rounding.", "", "arithmetic_slack"},
      {Rule::agree_total, "agree.total", Category::disagreement, "Two outputs of one run divide by different totals.",
       "Make both from the same events.", "Rounding.", "", "arithmetic_slack"},
      {Rule::agree_missing, "agree.missing", Category::disagreement,
       "An operation is in one output of a run and not in another that should list it.",
       "Make both from the same events.", "Top-N tables and cut names."},
      {Rule::agree_nothing, "agree.nothing", Category::disagreement,
       "--same-run found nothing in the files to set against each other. A warning.",
       "In a case, give each output \"roles\" that say what its columns mean. Or leave the flag out."},
      {Rule::truth_missing, "truth.missing", Category::disagreement,
       "A function that the scenario ran is not in the profile.",
       "Look for the feature that this function uses and the others do not.",
       "A function that is too light for a sampler, or for a table of the top rows.",
       "Scalene leaves out signal handlers."},
      {Rule::truth_name, "truth.name", Category::disagreement,
       "A function is in the profile under a garbled or shortened name.", "Carry names as UTF-8, and escape them once.",
       "A file, a line, a class or parameters around the name.", "jfr print garbles characters beyond U+FFFF."},
      {Rule::truth_caller, "truth.caller", Category::disagreement,
       "The profile has a function under a caller that did not call it, or has lost its caller.",
       "Look at how the profiler follows the stack there. For a cap on depth, give the truth \"depth\".",
       "Frames of the runtime in between, a few torn samples, and a profile without any callers.",
       "cProfile 3.12 takes the calls of all threads for one stack."},
      {Rule::truth_count, "truth.count", Category::disagreement,
       "A function was called more or less often than the profile says.",
       "Look for lost events, and for two functions that share an entry. If spans are made of samples, give the truth "
       "\"sampled\": true.",
       "Samplers.", "cProfile keeps only one of two functions with the same file, line and name."},
      {Rule::truth_time, "truth.time", Category::disagreement, "A function took another time than the profile says.",
       "Look at where its span begins and ends, or at the sampling period.",
       "A tracer's overhead, and a sampler's chance.",
       "py-spy lets the last span of a finished thread last until the recording ends."},
      {Rule::truth_share, "truth.share", Category::disagreement,
       "A function had another share of the weight than the profile says.",
       "Look for samples that are lost, or booked to another function.", "A sampler's chance.",
       "Austin books a function that was made at run time to an earlier one at the same address."},
      {Rule::truth_size, "truth.size", Category::disagreement,
       "A function allocated another number of bytes than the profile says.",
       "Look for a way to allocate that the profiler misses or counts twice.", "An allocator's rounding."},
      {Rule::truth_thread, "truth.thread", Category::disagreement,
       "The profile has two threads as one, or one as two. A warning where it has only the main thread.",
       "Look at where the thread's id is read.", "A profile that names no threads, and a file for each thread."},
      {Rule::condition_duration, "condition.duration", Category::disagreement,
       "Under a condition, a duration is not what it is in an undisturbed run, although scripted clocks gave the work "
       "exactly the same time.",
       "Time spans with the monotonic clock in 64-bit integers, and calibrate counters against it alone.",
       "A span that holds the whole of a suspension, a change of up to 16 us and 0.1 %, and times that differ between "
       "two undisturbed runs.",
       "PyTorch scales its cycle counter against the system clock, so one step of that clock changes every duration."},
      {Rule::condition_shape, "condition.shape", Category::disagreement,
       "Under a condition, an output has other events, rows or nesting than in an undisturbed run.",
       "Look for code that drops, sorts or nests events by a clock that can jump.",
       "A shape that differs between two undisturbed runs, or of an output that has no golden, gives only a warning."},
      {Rule::condition_unreached, "condition.unreached", Category::outcome,
       "A condition never reached the profiler, so the run says nothing about it. A warning.",
       "Let the scenario record real work, and take on the locale as the profiler's host application would."},
      {Rule::check_nothing, "check.nothing", Category::fault,
       "Nothing of substance in the output could be checked, as where it is an error message or a trace without a "
       "timed event. check prints UNCHECKED and exits with 2.",
       "In a case, give the output \"roles\", a golden or expectations."},
      {Rule::check_partial, "check.partial", Category::fault,
       "Something was left unchecked, and the finding says what. The output may lack what a check needs: a cell is "
       "blank, a row could not be read, \"inside\" is asked of async events, or \"of\" of a profile without whole "
       "stacks. It may hold data that no rule looks at, or more than a rule keeps in memory. Or the folder given to "
       "--from has no record of its run. A warning.",
       "Write the missing value, expect what this output can show, shorten the workload, or take the folder that a "
       "failing run kept."},
      {Rule::expect_count, "expect.count", Category::expectation,
       "An event, row or category occurs another number of times than the case says.",
       "Mend the profiler, or the expectation if the workload changed."},
      {Rule::expect_absent, "expect.absent", Category::expectation, "A name that the case says is absent occurs.",
       "Mend the profiler, or the expectation."},
      {Rule::expect_inside, "expect.inside", Category::expectation,
       "An event is not inside the one that the case names.", "Mend the profiler, or the expectation."},
      {Rule::expect_bounds, "expect.bounds", Category::expectation,
       "A duration or cell is outside the case's bounds. One that is off by about 1000 is called a unit slip.",
       "Check the unit. Take lower bounds from a known sleep and upper bounds from \"run\", which do not flake under "
       "load."},
      {Rule::expect_share, "expect.share", Category::expectation,
       "A function's share of a profile is further from the case's than sampling explains.",
       "Check which stack each sample is booked to, and what it weighs."},
      {Rule::expect_rank, "expect.rank", Category::expectation,
       "A function does not have the place among the heaviest that the case gives it.",
       "Check which stack each sample is booked to, and what it weighs."},
      {Rule::expect_line, "expect.line", Category::expectation,
       "No line of the output matches the case's expression, or another number of lines than it says.",
       "Look at the kept output. If the change is meant, mend the expression."},
      {Rule::expect_holds, "expect.holds", Category::expectation,
       "A query of the case has no rows, or has one of which its expression is not true. NULL is not true.",
       "Mend the profiler, or the expectation. tracegold query runs the same SQL on the kept output."},
      {Rule::expect_must_flag, "expect.must-flag", Category::outcome,
       "A rule that the case pins with must_flag did not fire.",
       "If the fault is mended, remove must_flag and update the goldens."},
      {Rule::diff_value, "diff.value", Category::difference, "A value or argument differs from the expected one.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_type, "diff.type", Category::difference, "A value is of another type, as when a number became text.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_missing, "diff.missing", Category::difference, "A key, event, row, column or line is gone.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_extra, "diff.extra", Category::difference, "A key, event, row, column or line is new.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_moved, "diff.moved", Category::difference,
       "An item has another position, or an event another parent.",
       "If the new order or parent is meant, run tracegold update."},
      {Rule::diff_renamed, "diff.renamed", Category::difference, "An event or row has another name.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_count, "diff.count", Category::difference, "An event or row is repeated another number of times.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_share, "diff.share", Category::difference,
       "A call path's share of a sampled profile is further from the golden's than sampling explains.",
       "If the change is meant, run tracegold update."},
      {Rule::diff_more, "diff.more", Category::difference, "There are more differences than are listed.",
       "Add --all to list each of them."},
      {Rule::diff_no_golden, "diff.no-golden", Category::difference, "The output has no golden yet.",
       "Run tracegold update, and commit what it writes."},
      {Rule::scenario_not_found, "scenario.not-found", Category::outcome,
       "The scenario's program does not exist or cannot be started.",
       "Install it, or give the case \"requires\": [{\"program\": \"NAME\"}] so that it is skipped."},
      {Rule::scenario_exit, "scenario.exit", Category::outcome, "The scenario exited with a status other than zero.",
       "Read the end of its standard error, which the finding has."},
      {Rule::scenario_signal, "scenario.signal", Category::outcome, "The scenario was killed by a signal.",
       "Run it again in the scratch folder that was kept."},
      {Rule::scenario_timeout, "scenario.timeout", Category::outcome,
       "The scenario ran past its time limit, and its processes were ended.",
       "Look for a hang, or give the case a longer limit, such as \"timeout\": \"5min\"."},
      {Rule::scenario_no_output, "scenario.no-output", Category::outcome,
       "The scenario left no such output, or several that match its glob.", "Write it into the working directory."},
      {Rule::scenario_unscripted, "scenario.unscripted", Category::refusal,
       "The scenario's clocks could not be scripted, so its times prove nothing. The finding says why: a Go or static "
       "program, a sampler that no timer drives, a spin on the clock, or a kernel that does not trap the cycle "
       "counter.",
       "Follow the finding, or give the case real clocks and a shape golden."},
      {Rule::scenario_skipped, "scenario.skipped", Category::outcome,
       "The case would be skipped, but skips count as failures (--no-skip).", "Install what it requires."},
      {Rule::scenario_flaky, "scenario.flaky", Category::outcome, "Of repeated runs, some passed and some did not.",
       "Mask what varies, or use a shape golden."},
      {Rule::audit_missed, "audit.missed", Category::outcome, "A fault that audit planted went unnoticed.",
       "Add the line that the finding gives."},
      {Rule::case_nothing, "case.nothing", Category::broken_case,
       "An output of a case, or an audit, would pass without having checked anything.",
       "Give the output a golden, expectations or roles, or leave less out of its shape."},
      {Rule::case_invalid, "case.invalid", Category::broken_case,
       "The case file is malformed, or has a key or value that is not known.", "Mend the line that the finding names."},
      {Rule::case_selector, "case.selector", Category::broken_case,
       "A mask, tolerance, key, role or expectation matches nothing in the output.",
       "Mend or remove it: as it stands it checks nothing."},
      {Rule::case_samples, "case.samples", Category::broken_case,
       "A sampled profile has too few samples to decide what the case asks of it. The finding says how many are "
       "needed.",
       "Let the workload run longer, sample more often, or allow a wider margin."},
      {Rule::golden_unreadable, "golden.unreadable", Category::refusal, "A golden is damaged, or is of a later format.",
       "Restore it from version control, run tracegold update, or upgrade."},
      {Rule::golden_orphan, "golden.orphan", Category::refusal,
       "A golden belongs to no case, so nothing is compared with it. A warning.",
       "Restore the case or mend the name of its file, or remove the golden with tracegold update --prune."},
      {Rule::golden_unwritable, "golden.unwritable", Category::refusal,
       "A golden could not be written or removed, or its path has a symbolic link.",
       "Free space, mend permissions or remove the link."},
      {Rule::input_unreadable, "input.unreadable", Category::refusal, "A file or folder could not be read or made.",
       "Check the path and its permissions."},
      {Rule::input_unsupported, "input.unsupported", Category::refusal,
       "The file is in a format that tracegold does not read. That is no fault of the profiler.",
       "Export it to one of the formats that are read. For a profiler's own recording, the finding has the command."},
      {Rule::input_limit, "input.limit", Category::refusal, "The input is past one of the limits.",
       "Raise the limit with --limit NAME=N if the input is meant to be so large."},
      {Rule::input_interrupted, "input.interrupted", Category::refusal,
       "tracegold was interrupted, and ended its scenarios.", "Run it again."},
      {Rule::usage_invalid, "usage.invalid", Category::refusal, "The command line is wrong, or selects no case.",
       "See tracegold --help."},
  };
  return entries;
}

const RuleEntry& entry_of(Rule rule) { return catalogue()[static_cast<size_t>(rule)]; }

std::vector<std::string> rule_ids() {
  std::vector<std::string> ids;
  for (const RuleEntry& entry : catalogue()) ids.emplace_back(entry.id);
  return ids;
}

bool can_switch_off(Rule rule) {
  return category_of(rule) == Category::fault || category_of(rule) == Category::disagreement;
}

bool can_pin(Rule rule) {
  return can_switch_off(rule) || category_of(rule) == Category::unreadable ||
         category_of(rule) == Category::expectation;
}

std::set<Rule> rules_named(std::string_view pattern) {
  std::set<Rule> rules;
  for (const RuleEntry& entry : catalogue()) {
    if (pattern.ends_with(".*") ? entry.id.starts_with(pattern.substr(0, pattern.size() - 1)) : entry.id == pattern)
      rules.insert(entry.rule);
  }
  return rules;
}

std::set<Rule> select_rules(std::string_view pattern, bool (*allowed)(Rule)) {
  std::set<Rule> rules = rules_named(pattern);
  if (rules.empty())
    throw std::invalid_argument(
        fmt::format("There is no rule {}.{}", in_quotes(pattern), suggest(pattern, rule_ids())));
  std::erase_if(rules, std::not_fn(allowed));
  if (rules.empty())
    throw std::invalid_argument(
        fmt::format("{} cannot be used here: the case would check nothing.", in_quotes(pattern)));
  return rules;
}

}  // namespace tracegold
