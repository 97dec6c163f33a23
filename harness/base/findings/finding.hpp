// What tracegold has to say about an output: what is wrong, where, and what a page needs to draw it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/findings/catalogue.hpp"
#include "base/numbers/time.hpp"

namespace tracegold {

enum class Severity : std::uint8_t { error, warning };

struct Place {
  std::string path;        // a JSON pointer, or a row and column in words
  std::uint32_t line = 0;  // zero where there is none
};

struct Timeline {
  struct Mark {
    std::string track;
    std::string name;
    Window span;
    bool at_fault = false;
    std::string process;            // whose track it is, where its name does not say
    std::uint32_t track_index = 0;  // tells apart tracks of one name, such as "stream 7" of two GPUs
    std::uint32_t event = 0;        // its index in the trace
    bool encloses = false;          // it is drawn for what lies inside it, and cut off at the ends of the axis
    size_t events = 1;              // more where it is a band from the first of them to the last
  };
  // A link between marks, by their positions. An end that is missing from the trace has none.
  struct Arrow {
    std::optional<size_t> from;
    std::optional<size_t> to;
    std::string meaning;  // "waits for"
  };
  std::vector<Mark> marks;
  std::vector<Arrow> arrows;
  size_t faults_unmarked = 0;  // events at fault beyond these
  bool is_overview = false;    // of a whole trace, and not a window around one fault
};

// Where an event stands in its trace.
struct EventContext {
  std::string event;
  std::string track;
  std::vector<std::string> inside;  // the outermost span first
  std::string previous;             // its neighbours under the same parent; empty where it has none
  std::string next;
  bool in_golden = false;  // it stood there in what was expected
};

struct ShareChart {
  struct Bar {
    std::string name;
    double reported = 0;
    double right = 0;
  };
  std::vector<Bar> bars;
  size_t left_out = 0;
};

// The row or record around a difference, as expected and as found.
struct SideBySide {
  struct Field {
    std::string name;
    std::string expected;
    std::string actual;
    bool changed = false;
    bool operator==(const Field&) const = default;
  };
  std::vector<Field> fields;
};

// Call paths with their shares, in depth-first order: a frame's callees follow it, one level deeper.
struct FlameGraph {
  struct Frame {
    std::string name;
    size_t depth = 0;
    std::optional<double> expected;  // none where nothing is expected of it
    double actual = 0;
    bool at_fault = false;
  };
  std::vector<Frame> frames;
};

struct Finding {
  Rule rule{};
  Severity severity = Severity::error;
  Place place;
  std::string message;  // a headline, then a line for each example or hint
  std::string file;
  std::string other_file;  // of a finding between two outputs: the one that `file` was set against
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  std::variant<std::monostate, Timeline, ShareChart, SideBySide, FlameGraph> picture;
  std::vector<EventContext> contexts;   // of the first event at fault, and of any that it is judged against
  std::vector<std::string> more;        // the first of the instances that the message only counts
  std::string key;                      // of a difference: the key, column or event name that differs
  std::optional<size_t> expected_item;  // of a difference within a record: where the golden's list has that

  // The checked-in file that states what was expected: a golden or a case file.
  std::string stated_in;
  std::uint32_t stated_line = 0;

  std::string condition;  // that the scenario ran under, such as "step-back"
  bool pinned = false;    // the case asks for it with must_flag
  // Of every instance, where all are known. They give `names`: the events, rows or functions that are at fault.
  std::vector<Place> instances;
  std::set<std::string> names;
};

using Findings = std::vector<Finding>;
constexpr size_t kMostFurtherInstances = 100;

Finding error(Rule rule, Place place, std::string message);
Finding warning(Rule rule, Place place, std::string message);

// An error about something that a case file says on that line.
Finding error_stated_at(std::uint32_t line, Rule rule, std::string message);

// Whether a finding says that tracegold could not judge, rather than that the output is wrong.
bool is_refusal(const Finding& finding);
bool is_difference(const Finding& finding);
bool has_error(const Findings& findings);

// Moves `more` to the end of `findings`, naming `file` in those that have none.
void append(Findings& findings, Findings more, std::string_view file = "");

// Ends the work on one file or case: the input is malformed, or tracegold cannot judge it.
class Stop : public std::exception {
 public:
  explicit Stop(Finding finding) : finding_(std::move(finding)) {}
  Stop(Rule rule, Place place, std::string message, std::string file = "");
  [[nodiscard]] const char* what() const noexcept override { return finding_.message.c_str(); }
  [[nodiscard]] const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

// Runs `work`, and turns whatever ends it early into a finding about `file`. Returns whether it ran to its end.
bool attempt(Findings& findings, std::string_view file, const std::function<void()>& work);

// Gathers the instances of one cause, so that they make one finding with a count and a few examples.
class Instances {
 public:
  // `tell` returns the place and a line of text, and is not called without end.
  template <class Tell>
  void add(const Tell& tell) {
    if (++count_ > kMostPlaces) return;
    auto [place, text] = tell();
    places_.push_back(std::move(place));
    if (count_ <= kMostExamples && std::ranges::count(examples_, text) == 0) {
      examples_.push_back(std::move(text));
    } else if (more_.size() < kMostFurtherInstances) {
      more_.push_back(std::move(text));
    }
  }

  [[nodiscard]] size_t count() const { return count_; }

  // Adds the finding, if there was any instance.
  void report(Findings& findings, Rule rule, Severity severity, std::string_view headline,
              std::string_view hint = "") const;

 private:
  static constexpr size_t kMostExamples = 3;
  static constexpr size_t kMostPlaces = 2000;

  size_t count_ = 0;
  std::vector<Place> places_;
  std::vector<std::string> examples_;  // no two alike
  std::vector<std::string> more_;
};

using Example = std::pair<Place, std::string>;

}  // namespace tracegold
