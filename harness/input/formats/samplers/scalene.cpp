// Scalene's JSON: for each line and each function of a file, its own share of the run in per cent, in three parts. The
// shares become seconds, and each function is a stack of its own.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/quoting.hpp"
#include "input/formats/format.hpp"
#include "input/formats/samplers/tree_reader.hpp"

namespace tracegold::format::scalene {
namespace {

struct Part {
  std::string_view key;
  std::string_view measure;
};
constexpr std::array<Part, 3> kParts{
    {{"n_cpu_percent_python", "python"}, {"n_cpu_percent_c", "native"}, {"n_sys_percent", "system"}}};

constexpr double kWhole = 100;
// Scalene raises a line's negative native time to zero, so the shares can add up to a little more than the whole.
constexpr double kMostInAll = 105;
// In per cent: what the arithmetic of doubles leaves.
constexpr double kNoise = 1e-6;
constexpr double kBytesOfMegabyte = 1 << 20;
constexpr Weight kUsualPeriod{whole_weight(1).trillionths / 100};  // in seconds; the file does not state it

Confidence recognise(const Value& tree) {
  const std::vector<Value>& files = member(tree, "files").items;
  const auto is_profiled = [](const Value& file) { return find(file, "percent_cpu_time") != nullptr; };
  const bool has_files =
      files.empty() ? find(tree, "max_footprint_mb") != nullptr : std::ranges::any_of(files, is_profiled);
  return has_files && find(tree, "elapsed_time_sec") != nullptr ? Confidence::likely : Confidence::none;
}

struct Cost {
  std::array<double, kParts.size()> shares{};
  double megabytes = 0;

  [[nodiscard]] double share() const { return shares[0] + shares[1] + shares[2]; }
  void add(const Cost& more, double sign) {
    for (size_t i = 0; i < shares.size(); ++i) shares.at(i) += sign * more.shares.at(i);
    megabytes += sign * more.megabytes;
  }
};

class ReportReader {
 public:
  explicit ReportReader(Document& document) : reader_(document), root_(document.tree.value()) {}

  void read() {
    reader_.measure_for("time", kTime);
    for (const Part& part : kParts) reader_.measure_for(part.measure, kTime);
    reader_.note(root_, {"program", "max_footprint_mb"});
    seconds_ = amount_in(reader_.need(root_, "elapsed_time_sec", Kind::number));
    reader_.stacks().graph().duration = parse_time(fmt::format("{}", seconds_), Unit::s);
    double sum = 0;
    for (const Value& file : reader_.need(root_, "files", Kind::object).items) sum += read_file(file);
    excessive_.report(reader_.faults(), Rule::stack_total, Severity::error,
                      fmt::format("A share is more than the whole run, in {}.", counted(excessive_.count(), "place")),
                      "Its Python, native and system time must be parts of one total.");
    if (sum > kMostInAll && excessive_.count() == 0) {
      reader_.faults().push_back(error(
          Rule::stack_total, {"/files", member(root_, "files").line},
          fmt::format("The shares add up to {:.1f} % of the run.\nLook for samples that are counted twice.", sum)));
    }
    reader_.finish();
  }

 private:
  static constexpr MeasureKind kTime{Unit::s, Counting::sampled, kUsualPeriod};

  double amount_in(const Value& number) {
    const auto written = parse_weight(number.text);
    if (written && std::fabs(approximately(*written)) < kNoise) return 0;
    return approximately(reader_.amount_in(number, 0).value_or(Weight{}));
  }

  // Of a line or a function.
  Cost cost_of(const Value& entry) {
    Cost cost;
    for (size_t i = 0; i < kParts.size(); ++i)
      cost.shares.at(i) = amount_in(reader_.need(entry, kParts.at(i).key, Kind::number));
    if (const Value* allocated = find(entry, "n_malloc_mb")) cost.megabytes = amount_in(*allocated);
    if (cost.share() > kMostInAll) {
      excessive_.add([&] {
        return Example{reader_.place_of(entry),
                       fmt::format("Line {} has {:.1f} % of the time.", member(entry, "lineno").text, cost.share())};
      });
    }
    return cost;
  }

  // Returns its share.
  double read_file(const Value& file) {
    Cost rest;
    for (const Value& line : reader_.need(file, "lines", Kind::array).items) rest.add(cost_of(line), 1);
    const double of_lines = rest.share();
    for (const Value& function : reader_.elements_of(member(file, "functions"))) {
      const Cost cost = cost_of(function);
      add(reader_.stacks().function_for(reader_.need(function, "line", Kind::string).text, file.key,
                                        source_line_in(member(function, "lineno").text)),
          cost, function.line);
      rest.add(cost, -1);
    }
    const double of_functions = of_lines - rest.share();
    // Scalene lists no function for the lines outside any.
    if (rest.share() < kNoise) rest.shares = {};
    if (rest.share() > 0 || rest.megabytes > kNoise)
      add(reader_.stacks().function_for("<module>", file.key), rest, file.line);
    return std::max(of_lines, of_functions);
  }

  void add(FunctionIndex function, const Cost& cost, std::uint32_t line) {
    const NodeIndex node = reader_.stacks().node_for(CallGraph::kNoParent, function, line);
    const auto add_to = [&](size_t measure, const std::string& amount) {
      reader_.stacks().add_weight(node, measure, std::string_view(amount), [&] { return Place{"", line}; });
    };
    const auto seconds_of = [&](double share) {
      return fmt::format("{:.9f}", std::max(0.0, share) / kWhole * seconds_);
    };
    add_to(0, seconds_of(cost.share()));
    for (size_t i = 0; i < kParts.size(); ++i) add_to(i + 1, seconds_of(cost.shares.at(i)));
    if (cost.megabytes > kNoise)
      add_to(reader_.measure_for("bytes", {Unit::byte, Counting::sampled}),
             fmt::format("{:.0f}", cost.megabytes * kBytesOfMegabyte));
  }

  TreeReader reader_;
  const Value& root_;
  double seconds_ = 0;
  Instances excessive_;
};

void read(Document& document) { ReportReader(document).read(); }

}  // namespace

Format entry() { return {.name = "scalene", .recognise_tree = recognise, .read_tree = read, .may_be_plain = true}; }

}  // namespace tracegold::format::scalene
