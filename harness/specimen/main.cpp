#include <clocale>
#include <ctime>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <set>
#include <stdexcept>

#include "specimen/outputs.hpp"
#include "specimen/program.hpp"

namespace specimen {
namespace {

constexpr const char* kUsage =
    R"(usage: tracegold-specimen [--scripted] [--clock NAME] [--fault NAME] [--program FILE] OUTPUT...
Profiles a small workload, or a program built with -finstrument-functions -rdynamic, and writes into the working directory:
  trace                     trace.json
  report                    report.json, table.txt, and table_reloaded.txt from report.json read back
  summary                   summary.txt
  top                       top.txt
  values DOUBLES INTEGERS   values.json, with the numbers of those two files

Clocks: system (the default) monotonic boot anchored anchored-last
Faults: mixed-clock float32 six-decimals seventeen-decimals sentinel idle-row idle-denominator long-nap
        boot-clock-site system-calibration boot-calibration wrap32 locale-printf local-time
)";

Fault fault_named(const std::string& name) {
  static const std::map<std::string, Fault> faults{{"mixed-clock", Fault::mixed_clock},
                                                   {"float32", Fault::float32},
                                                   {"six-decimals", Fault::six_decimals},
                                                   {"seventeen-decimals", Fault::seventeen_decimals},
                                                   {"sentinel", Fault::sentinel},
                                                   {"idle-row", Fault::idle_row},
                                                   {"idle-denominator", Fault::idle_denominator},
                                                   {"long-nap", Fault::long_nap},
                                                   {"boot-clock-site", Fault::boot_clock_site},
                                                   {"system-calibration", Fault::system_calibration},
                                                   {"boot-calibration", Fault::boot_calibration},
                                                   {"wrap32", Fault::wrap32},
                                                   {"locale-printf", Fault::locale_printf},
                                                   {"local-time", Fault::local_time}};
  return faults.at(name);
}

Source source_named(const std::string& name) {
  static const std::map<std::string, Source> sources{{"system", Source::system},
                                                     {"monotonic", Source::monotonic},
                                                     {"boot", Source::boot},
                                                     {"anchored", Source::anchored},
                                                     {"anchored-last", Source::anchored_last}};
  return sources.at(name);
}

void write(const char* name, const std::string& content) {
  if (!(std::ofstream(name) << content << std::flush)) throw std::runtime_error(std::string("cannot write ") + name);
}

template <class Number>
std::vector<Number> read_numbers(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istream_iterator<Number>(file), {}};
}

// Throws std::out_of_range for a wrong command line.
void run(const std::vector<std::string>& words) {
  size_t at = 0;
  bool scripted = false;
  Fault fault = Fault::none;
  Source source = Source::system;
  std::string program;
  for (; std::set<std::string>{"--scripted", "--clock", "--fault", "--program"}.contains(words.at(at)); ++at) {
    if (words[at] == "--program") program = words.at(++at);
    if (words[at] == "--scripted") scripted = true;
    if (words[at] == "--clock") source = source_named(words.at(++at));
    if (words[at] == "--fault") fault = fault_named(words.at(++at));
  }
  const std::vector<Span> spans =
      program.empty() ? profile_workload(scripted, source, fault) : profile_program(program, fault);
  for (const Report report = summarise(spans); at < words.size(); ++at) {
    if (words[at] == "trace") {
      write("trace.json", trace_json(spans, fault));
    } else if (words[at] == "report") {
      write("report.json", report_json(report, fault));
      write("table.txt", report_table(report));
      write("table_reloaded.txt", report_table(reload_report(report_json(report, fault))));
    } else if (words[at] == "summary") {
      write("summary.txt", task_summary(spans, fault));
    } else if (words[at] == "top") {
      write("top.txt", top_operations(report, fault));
    } else if (words[at] == "values") {
      write("values.json",
            values_json(read_numbers<double>(words.at(at + 1)), read_numbers<std::int64_t>(words.at(at + 2)), fault));
      at += 2;
    } else {
      throw std::out_of_range(words[at]);
    }
  }
}

}  // namespace
}  // namespace specimen

int main(int argc, char** argv) {
  // As the application around a profiler may.
  std::setlocale(LC_ALL, "");
  ::tzset();
  try {
    specimen::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::out_of_range&) {
    std::cerr << specimen::kUsage;
  } catch (const std::exception& problem) {
    std::cerr << "tracegold-specimen: " << problem.what() << '\n';
  }
  return 2;
}
