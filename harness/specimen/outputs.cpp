#include "specimen/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

namespace specimen {
namespace {

std::string microseconds(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

// std::to_string is printf, which writes the locale's decimal mark.
std::string duration_us(std::int64_t ns, Fault fault) {
  if (fault == Fault::locale_printf) return std::to_string(static_cast<double>(ns) / 1000);
  return (ns < 0 ? "-" : "") + microseconds(std::abs(ns));
}

// Unlike std::stod, the same in every locale.
double read_double(const std::string& text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// As in TVM, before and after its fix.
std::string write_double(double value, Fault fault) {
  if (fault == Fault::six_decimals) return fmt::format("{:.6f}", value);
  if (fault == Fault::seventeen_decimals) return fmt::format("{:.17f}", value);
  return fmt::format("{}", value);
}

std::string after(const std::string& line, const std::string& key) {
  return line.substr(line.find('"' + key + "\": ") + key.size() + 4);
}

void sort_slowest_first(std::vector<Operation>& operations) {
  std::ranges::stable_sort(operations, std::greater{}, &Operation::total_us);
}

}  // namespace

Report summarise(const std::vector<Span>& spans) {
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> calls_and_ns;
  for (const Span& span : spans) {
    if (!span.is_operation) continue;
    ++calls_and_ns[span.name].first;
    calls_and_ns[span.name].second += span.duration_ns;
  }
  Report report{static_cast<double>(spans.back().duration_ns) / 1000};
  for (const auto& [name, sums] : calls_and_ns) {
    const double total_us = static_cast<double>(sums.second) / 1000;
    report.operations.push_back({name, sums.first, total_us, total_us / report.session_us * 100});
  }
  sort_slowest_first(report.operations);
  return report;
}

std::string trace_json(const std::vector<Span>& spans, Fault fault) {
  std::string json = R"({"traceEvents": [
{"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "main"}})";
  for (const Span& span : spans) {
    json += fmt::format(
        ",\n"
        R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": 1, "tid": {}, "ts": {}, "dur": {}, "args": {{"step": {}}}}})",
        span.is_operation ? "op" : "phase", span.name, span.thread, microseconds(span.start_ns),
        duration_us(span.duration_ns, fault), span.step);
  }
  return json + "\n]}\n";
}

std::string report_json(const Report& report, Fault fault) {
  std::string json = fmt::format("{{\"session_us\": {}, \"operations\": [", write_double(report.session_us, fault));
  for (const Operation& operation : report.operations) {
    json += fmt::format(R"({}{{"name": "{}", "calls": {}, "total_us": {}, "percent": {}}})",
                        json.ends_with('[') ? "\n" : ",\n", operation.name, operation.calls,
                        write_double(operation.total_us, fault), write_double(operation.percent, fault));
  }
  return json + "\n]}\n";
}

// Reads only what report_json writes: one record to a line.
Report reload_report(const std::string& json) {
  std::istringstream lines(json);
  std::string line;
  std::getline(lines, line);
  Report report{read_double(after(line, "session_us"))};
  while (std::getline(lines, line) && line.starts_with('{')) {
    const std::string name = after(line, "name").substr(1);
    report.operations.push_back({name.substr(0, name.find('"')), std::stoll(after(line, "calls")),
                                 read_double(after(line, "total_us")), read_double(after(line, "percent"))});
  }
  return report;
}

std::string report_table(const Report& report) {
  std::string table = fmt::format("{:<10}{:>7}{:>15}{:>10}\n", "Name", "Calls", "Total (us)", "Percent");
  for (const Operation& operation : report.operations) {
    table += fmt::format("{:<10}{:>7}{:>15.2f}{:>10.2f}\n", operation.name, operation.calls, operation.total_us,
                         operation.percent);
  }
  return table + fmt::format("\nSession (us): {:.2f}\n", report.session_us);
}

std::string values_json(const std::vector<double>& durations, const std::vector<std::int64_t>& counts, Fault fault) {
  std::string json = "{\"durations_us\": [";
  for (const double duration : durations)
    json.append(json.ends_with('[') ? "\n" : ",\n").append(write_double(duration, fault));
  json += "\n], \"counts\": [";
  for (const std::int64_t count : counts) json.append(json.ends_with('[') ? "\n" : ",\n").append(std::to_string(count));
  return json + "\n]}\n";
}

std::string task_summary(const std::vector<Span>& spans, Fault fault) {
  constexpr double kNoResultMs = 1e100;
  struct Task {
    int trials = 0;
    double best_ms = kNoResultMs;
  };
  std::map<std::string, Task> tasks{{"unschedulable", {3}}};
  for (const Span& span : spans) {
    if (!span.is_operation) continue;
    Task& task = tasks[span.name];
    task = {task.trials + 1, std::min(task.best_ms, static_cast<double>(span.duration_ns) / 1e6)};
  }
  std::string table = fmt::format("{:>14} | Trials | {:>14}\n{:-<40}\n", "Name", "Latency (us)", "");
  for (const auto& [name, task] : tasks) {
    // As in TVM: the test asks whether there was a trial, not whether one succeeded.
    const bool has_result = fault == Fault::sentinel ? task.trials > 0 : task.best_ms < kNoResultMs;
    table += fmt::format("{:>14} | {:>6} | {:>14}\n", name, task.trials,
                         has_result ? fmt::format("{:.4f}", task.best_ms * 1000) : "N/A");
  }
  return table;
}

std::string top_operations(const Report& report, Fault fault) {
  std::vector<Operation> rows = report.operations;
  double busy_us = 0;
  for (const Operation& operation : rows) busy_us += operation.total_us;
  // As in TensorFlow: idle time is a pseudo-op, with a row and a part in the total. Half a fix drops only the row.
  if (fault == Fault::idle_row) rows.push_back({"IDLE", 0, report.session_us - busy_us});
  const double total_us = fault == Fault::idle_row || fault == Fault::idle_denominator ? report.session_us : busy_us;
  sort_slowest_first(rows);
  std::string table =
      "Top 10 operations\n\n| Rank | Operation | Self time (us) | Share (%) | Cumulative (%) "
      "|\n|--:|---|--:|--:|--:|\n";
  double running_us = 0;
  for (size_t i = 0; i < std::min<size_t>(rows.size(), 10); ++i) {
    running_us += rows[i].total_us;
    table += fmt::format("| {} | {} | {:.3f} | {:.2f} | {:.2f} |\n", i + 1, rows[i].name, rows[i].total_us,
                         rows[i].total_us / total_us * 100, running_us / total_us * 100);
  }
  return table;
}

}  // namespace specimen
