#include "golden/diff/shape_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text/contrast.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "golden/diff/differences.hpp"
#include "golden/diff/namesake_tracks.hpp"
#include "golden/diff/pairing.hpp"

namespace tracegold {
namespace {

// Changes are gathered beyond what is listed, because many turn out to be the same one.
constexpr size_t kMostGathered = 2000;

// One change, wherever it occurs.
struct ShapeChange {
  Difference difference;          // where it first occurs
  std::vector<std::string> path;  // the names above it, in full
  std::optional<TrackPair> track;
  bool is_outermost = false;  // its parent is a root
  size_t times = 0;
  std::string head;  // of a line that left or arrived
  bool arrived = false;
  size_t lone_nodes = 0;                // that were dropped or are new, in all occurrences together
  std::vector<Difference> occurrences;  // only where all differences are listed
};

// A level of the path to the nodes that are being compared.
struct PathStep {
  std::string_view head;
  size_t number = 0;  // among its siblings, from 1; zero for an only child
};

// The children of one node, with repeats unfolded so that one changed repeat is one changed item.
struct Siblings {
  std::vector<Shape::NodeId> nodes;
  Fingerprints prints;
};

Siblings unfold(const Shape& shape, const Shape::Runs& runs) {
  // A damaged golden could claim billions.
  constexpr size_t kMostUnfolded = 5'000'000;
  Siblings siblings;
  for (const Shape::Run& run : runs) {
    const size_t count =
        std::min<size_t>(run.count, kMostUnfolded + 1 - std::min(kMostUnfolded, siblings.nodes.size()));
    siblings.nodes.insert(siblings.nodes.end(), count, run.node);
    siblings.prints.content.insert(siblings.prints.content.end(), count,
                                   combine(shape.node(run.node).hash, run.count - count));
    siblings.prints.identity.insert(siblings.prints.identity.end(), count, shape.head(run.node).name_hash);
  }
  return siblings;
}

// For each key that differs between two lines, its value in both.
using ChangedDetails = std::map<std::string, std::pair<std::optional<std::string>, std::optional<std::string>>>;

ChangedDetails changed_details(std::string_view first, std::string_view second) {
  ChangedDetails details;
  for (const auto& [key, value] : details_in(first))
    details[key].first = details[key].first.value_or("") + unescape_field(value);
  for (const auto& [key, value] : details_in(second))
    details[key].second = details[key].second.value_or("") + unescape_field(value);
  std::erase_if(details, [](const auto& detail) { return detail.second.first == detail.second.second; });
  return details;
}

class ShapeComparer {
 public:
  ShapeComparer(const Shape& expected, const Shape& actual, Listing listing)
      : expected_(expected),
        actual_(actual),
        listing_(listing),
        most_gathered_(std::max(kMostGathered, Differences::needed_for(listing))) {}

  Findings run() {
    compare_children(expected_.roots, actual_.roots, 1);
    join_moves(Likeness::same_line);
    join_moves(Likeness::same_name);
    Differences differences(Differences::needed_for(listing_));
    for (ShapeChange& change : changes_) {
      if (change.times > 1 && listing_ == Listing::all) {
        for (Difference& occurrence : change.occurrences) differences.add(std::move(occurrence));
        continue;
      }
      if (change.times > 1)
        change.difference.message +=
            fmt::format(" This occurs {}{} times.", stopped_early_ ? "at least " : "", change.times);
      if (change.times > 0) differences.add(std::move(change.difference));
    }
    Findings findings = differences.finish();
    if (stopped_early_ && listing_ == Listing::grouped && !differences.full())
      findings.push_back(error(Rule::diff_more, {}, "There are more differences than were counted."));
    return findings;
  }

 private:
  // Of what left and what arrived. The name is enough between tracks, because details such as the device follow them.
  enum class Likeness : std::uint8_t { same_line, same_name };

  [[nodiscard]] std::string called(std::string_view head) const {
    return long_names_.quoted(unescape_field(name_in(head)));
  }
  static std::string called_against(std::string_view head, std::string_view other) {
    return in_quotes_against(unescape_field(name_in(head)), unescape_field(name_in(other)));
  }
  [[nodiscard]] std::string parent() const { return path_.empty() ? "the output" : called(path_.back().head); }

  [[nodiscard]] std::string spell_path(bool numbered) const {
    constexpr size_t kLongestStep = 60;
    std::vector<std::string> names;
    names.reserve(path_.size());
    for (const PathStep& step : path_) {
      names.push_back(abridge(name_in(step.head), kLongestStep));
      if (numbered && step.number > 0) names.back() += fmt::format(" (number {})", step.number);
    }
    return abridge(join(names, " > "), kLongestCallPath);
  }

  // `detail` ends the message, and may differ between the occurrences of one change.
  ShapeChange& add(Rule rule, std::uint32_t line, const std::string& message, std::optional<std::string> expected,
                   std::optional<std::string> actual, std::string key, const std::string& detail = "") {
    ++gathered_;
    // A message has its names shortened, so two that read alike may be about different things.
    std::string identity = fmt::format("{}\n{}\n{}\n{}", message, key, path_.empty() ? "" : name_in(path_.back().head),
                                       rule == Rule::diff_renamed ? expected.value_or("") : "");
    Difference difference{rule, {}, line, message + detail, std::move(expected), std::move(actual), std::move(key)};
    const auto [entry, added] = by_identity_.try_emplace(std::move(identity), changes_.size());
    if (added) {
      difference.place.path = spell_path(false);
      changes_.push_back({difference, {}, track_, path_.size() == 1});
      for (const PathStep& step : path_) changes_.back().path.push_back(unescape_field(name_in(step.head)));
    }
    ShapeChange& change = changes_[entry->second];
    ++change.times;
    if (listing_ == Listing::all) {
      difference.place.path = spell_path(true);
      change.occurrences.push_back(std::move(difference));
    }
    return change;
  }

  // The number of equal nodes that stand together around a position.
  static size_t repeats_at(const Siblings& siblings, size_t at) {
    const std::vector<Hash>& content = siblings.prints.content;
    size_t begin = at;
    size_t end = at;
    while (begin > 0 && content[begin - 1] == content[at]) --begin;
    while (end < content.size() && content[end] == content[at]) ++end;
    return end - begin;
  }

  // The name of a section, such as "ids", does not say what came or went with it.
  static std::string spell_contents(const Shape& shape, Shape::NodeId section, std::string_view outermost) {
    constexpr size_t kMostNamed = 3;
    std::vector<std::string> lines;
    for (const Shape::Run& run : shape.node(section).children) {
      const std::string name = in_quotes(unescape_field(name_in(shape.head(run.node).text)));
      const Shape::Runs& below = shape.node(run.node).children;
      if (below.empty()) lines.push_back(name);
      for (const Shape::Run& leaf : below)
        lines.push_back(
            fmt::format("{} under {}", in_quotes(unescape_field(name_in(shape.head(leaf.node).text))), name));
    }
    if (lines.empty()) return "";
    const std::string others =
        lines.size() > kMostNamed ? " and " + counted(lines.size() - kMostNamed, "other line") : "";
    lines.resize(std::min(lines.size(), kMostNamed));
    const std::string_view meaning = outermost == "ids"     ? " Each line names events that share an id under that key."
                                     : outermost == "flows" ? " Each line names the spans at the ends of an arrow."
                                                            : "";
    return fmt::format("\nIt has {}{}.{}", join(lines, ", "), others, meaning);
  }

  // Returns how many of the pairs it has dealt with: a run of equal lone nodes is one change.
  size_t add_lone(const Siblings& first, const Siblings& second, std::span<const Pair> pairs,
                  std::uint32_t parent_line) {
    const bool added = pairs[0].expected == Pair::kNone;
    const auto side = added ? &Pair::actual : &Pair::expected;
    const auto other_side = added ? &Pair::expected : &Pair::actual;
    const Siblings& own = added ? second : first;
    const size_t at = pairs[0].*side;
    size_t lone = 1;
    while (lone < pairs.size() && pairs[lone].*other_side == Pair::kNone && pairs[lone].*side == at + lone &&
           own.prints.content[at + lone] == own.prints.content[at])
      ++lone;

    const Shape& shape = added ? actual_ : expected_;
    const std::string& head = shape.head(own.nodes[at]).text;
    const std::string name = unescape_field(name_in(head));
    const std::uint32_t line = added ? parent_line : shape.node(own.nodes[at]).line;
    ShapeChange* change = nullptr;
    if (const size_t repeats = repeats_at(own, at); repeats > lone) {
      const size_t was = added ? repeats - lone : repeats;
      const size_t is = added ? repeats : repeats - lone;
      change = &add(Rule::diff_count, line,
                    fmt::format("{} {} in {}: it was there {}, and now {}.", called(head),
                                was == 1 && is == 2 ? "is duplicated" : "has another count", parent(),
                                counted(was, "time"), counted(is, "time")),
                    std::to_string(was), std::to_string(is), name);
    } else {
      const std::string what = lone > 1 ? fmt::format("{} (x{})", called(head), lone) : called(head);
      const bool is_section = path_.size() < 2 && !track_ && !is_track_head(head);
      change = &add(added ? Rule::diff_extra : Rule::diff_missing, line,
                    fmt::format("{} {} {}.", what, added ? "is new in" : "was dropped from", parent()),
                    added ? std::nullopt : std::optional(head), added ? std::optional(head) : std::nullopt, name,
                    is_section ? spell_contents(shape, own.nodes[at], path_.empty() ? head : path_[0].head) : "");
    }
    change->head = head;
    change->arrived = added;
    change->lone_nodes += lone;
    return lone;
  }

  void compare_details(const std::string& first, const std::string& second, std::uint32_t line) {
    for (const std::string* head : {&first, &second}) {
      for (const auto& detail : details_in(*head)) long_names_.add(unescape_field(detail.first));
    }
    const size_t before = gathered_;
    for (const auto& [field, values] : changed_details(first, second)) {
      const std::string key = unescape_field(field);
      const std::string change = spell_change(values.first.value_or("none"), values.second.value_or("none"), "");
      if (key == "(calls)") {
        add(Rule::diff_count, line, fmt::format("{} has another count in {}: {}.", called(second), parent(), change),
            values.first, values.second, unescape_field(name_in(second)));
      } else {
        add(Rule::diff_value, line,
            fmt::format("{} of {} changed: {}.", long_names_.quoted(key), called(second), change), values.first,
            values.second, key)
            .difference.name = unescape_field(name_in(second));
      }
    }
    if (gathered_ == before)
      add(Rule::diff_value, line, fmt::format("This line changed: {}.", spell_change(first, second, "")), first, second,
          "");
  }

  [[nodiscard]] std::string position_in(const Shape& shape, const Siblings& siblings, size_t at) const {
    if (at == 0) return "first";
    return fmt::format("number {}, after {}", at + 1, called(shape.head(siblings.nodes[at - 1]).text));
  }

  void add_move(const Siblings& first, const Siblings& second, const Pair& pair) {
    const Shape::NodeId was = first.nodes[pair.expected];
    const std::string& head = actual_.head(second.nodes[pair.actual]).text;
    const std::string was_at = position_in(expected_, first, pair.expected);
    const std::string is_at = position_in(actual_, second, pair.actual);
    const std::string name = unescape_field(name_in(head));
    SideBySide& picture =
        add(Rule::diff_moved, expected_.node(was).line,
            fmt::format("{} has another position in {}", called(head), parent()), expected_.head(was).text, head, name,
            fmt::format(": it was {}, and is now {}.", was_at, is_at))
            .difference.picture;
    if (picture.fields.empty()) picture = picture_of_move("event", name, was_at, is_at);
  }

  [[nodiscard]] std::string spell_renaming(std::string_view was, std::string_view is) const {
    if (was.starts_with("> ") && is.starts_with("> "))
      return fmt::format("This line changed: {}.", spell_change(called_against(was.substr(2), is.substr(2)),
                                                                called_against(is.substr(2), was.substr(2)), ""));
    // Two levels below these, a line names events that are linked.
    const bool is_link = path_.size() == 2 && (path_[0].head == "flows" || path_[0].head == "ids");
    return fmt::format(fmt::runtime(is_link ? "The link {} is now {}, in {}." : "{} was renamed to {} in {}."),
                       called_against(was, is), called_against(is, was), parent());
  }

  void compare_nodes(Shape::NodeId first, Shape::NodeId second, size_t number) {
    const Shape::Node& was = expected_.node(first);
    const std::string& was_head = expected_.head(first).text;
    const std::string& head = actual_.head(second).text;
    if (was.hash == actual_.node(second).hash) return;
    if (name_in(was_head) != name_in(head)) {
      add(Rule::diff_renamed, was.line, spell_renaming(was_head, head), unescape_field(name_in(was_head)),
          unescape_field(name_in(head)), unescape_field(name_in(head)));
    } else if (was_head != head) {
      compare_details(was_head, head, was.line);
    }
    if (path_.empty() && is_track_head(head)) track_ = {first, second, number};
    path_.push_back({head, number});
    compare_children(was.children, actual_.node(second).children, was.line);
    path_.pop_back();
    if (path_.empty()) track_.reset();
  }

  void compare_children(const Shape::Runs& expected, const Shape::Runs& actual, std::uint32_t parent_line) {
    const Siblings first = unfold(expected_, expected);
    const Siblings second = unfold(actual_, actual);
    std::vector<Pair> pairs = pair_in_order(first.prints, second.prints, Matched::leave_out);
    if (path_.empty()) pair_tracks_by_likeness(pairs, {expected_, first.nodes}, {actual_, second.nodes});
    for (const Shape::Run& run : expected) long_names_.add(unescape_field(name_in(expected_.head(run.node).text)));
    for (const Shape::Run& run : actual) long_names_.add(unescape_field(name_in(actual_.head(run.node).text)));
    for (size_t i = 0; i < pairs.size();) {
      stopped_early_ = gathered_ >= most_gathered_;
      if (stopped_early_) return;
      const Pair& pair = pairs[i];
      if (pair.expected == Pair::kNone || pair.actual == Pair::kNone) {
        i += add_lone(first, second, std::span(pairs).subspan(i), parent_line);
        continue;
      }
      const size_t before = gathered_;
      if (pair.moved) add_move(first, second, pair);
      compare_nodes(first.nodes[pair.expected], second.nodes[pair.actual],
                    second.nodes.size() > 1 ? pair.actual + 1 : 0);
      // Equal nodes are paired as unequal only where their counts are too large to unfold.
      if (gathered_ == before && first.prints.content[pair.expected] != second.prints.content[pair.actual]) {
        add(Rule::diff_count, parent_line, fmt::format("A count in {} changed.", parent()), {}, {}, "");
      }
      ++i;
    }
  }

  static bool are_on_two_tracks(const ShapeChange& a, const ShapeChange& b) {
    return a.track && b.track && a.track->number != b.track->number;
  }

  // From the step above the first in which it differs from `other`, and with that difference in view.
  static std::string spell_against(const std::vector<std::string>& path, const std::vector<std::string>& other) {
    constexpr size_t kMostSteps = 4;
    const auto parting = static_cast<size_t>(std::ranges::mismatch(path, other).in1 - path.begin());
    const size_t first = parting == 0 ? 0 : parting - 1;
    std::vector<std::string> steps;
    for (size_t i = first; i < path.size(); ++i) {
      if (i < first + kMostSteps || i + 1 == path.size()) {
        steps.push_back(i < other.size() ? abridge_against(path[i], other[i]) : abridge(path[i]));
      } else if (i == first + kMostSteps) {
        steps.emplace_back("...");
      }
    }
    return steps.empty() ? "the output" : (first > 0 ? "... > " : "") + join(steps, " > ");
  }

  static std::string parent_against(const ShapeChange& change, const ShapeChange& other) {
    if (change.path.empty()) return "the output";
    return in_quotes_against(change.path.back(), other.path.empty() ? "" : other.path.back());
  }

  std::string spell_place_on_track(const ShapeChange& change, const ShapeChange& other) {
    return fmt::format("{}on {}", change.is_outermost ? "" : fmt::format("in {} ", parent_against(change, other)),
                       track_labels_.label(change.track.value()));
  }

  std::string spell_move(const ShapeChange& gone, const ShapeChange& came, bool has_other_arrivals) {
    const std::string_view others = has_other_arrivals ? " and others" : "";
    if (!are_on_two_tracks(gone, came)) {
      // Two parents of one name are told apart by what is above them.
      const bool by_path = parent_against(gone, came) == parent_against(came, gone);
      return fmt::format("{} was re-parented: it moved from {} to {}{}.", called(gone.head),
                         by_path ? spell_against(gone.path, came.path) : parent_against(gone, came),
                         by_path ? spell_against(came.path, gone.path) : parent_against(came, gone), others);
    }
    std::string message = fmt::format("{} moved to another track: it was {}, and is now {}{}.", called(gone.head),
                                      spell_place_on_track(gone, came), spell_place_on_track(came, gone), others);
    for (const auto& [key, values] : changed_details(gone.head, came.head)) {
      message += fmt::format(" Its {} changed too: {}.", in_quotes(unescape_field(key)),
                             spell_change(values.first.value_or("none"), values.second.value_or("none"), ""));
    }
    return message;
  }

  // Its old and new place, a level in each row, and then the details that changed with it.
  SideBySide draw_move(const ShapeChange& gone, const ShapeChange& came) {
    constexpr size_t kMostLevels = 40;
    const std::string name = abridge(unescape_field(name_in(gone.head)));
    SideBySide picture{{{"event", name, name, false}}};
    for (size_t i = 0; i < std::min(std::max(gone.path.size(), came.path.size()), kMostLevels); ++i) {
      const auto step = [&](const ShapeChange& change) {
        if (i == 0 && are_on_two_tracks(gone, came)) return track_labels_.label(change.track.value());
        return i < change.path.size() ? change.path[i] : "";
      };
      const std::string was = step(gone);
      const std::string is = step(came);
      picture.fields.push_back(contrasted_field(i == 0 && gone.track ? "on" : "inside", was, is, was != is));
    }
    for (const auto& [key, values] : changed_details(gone.head, came.head))
      picture.fields.push_back({abridge(unescape_field(key)), abridge(values.first.value_or("")),
                                abridge(values.second.value_or("")), true});
    return picture;
  }

  // What one parent loses, and others gain as many times, has moved.
  void join_moves(Likeness likeness) {
    const auto known_by = [&](const ShapeChange& change) {
      return likeness == Likeness::same_name ? std::string(name_in(change.head)) : change.head;
    };
    std::map<std::string, std::vector<ShapeChange*>> arrivals;
    for (ShapeChange& change : changes_) {
      if (change.arrived && change.times > 0) arrivals[known_by(change)].push_back(&change);
    }
    for (ShapeChange& gone : changes_) {
      if (gone.head.empty() || gone.arrived || gone.difference.rule == Rule::diff_moved) continue;
      std::vector<ShapeChange*>& came = arrivals[known_by(gone)];
      size_t new_nodes = 0;
      for (const ShapeChange* change : came) new_nodes += change->lone_nodes;
      if (new_nodes != gone.lone_nodes) continue;
      if (likeness == Likeness::same_name && !are_on_two_tracks(gone, *came[0])) continue;
      if (gone.path == came[0]->path && !are_on_two_tracks(gone, *came[0]) &&
          (gone.difference.rule == Rule::diff_count || came[0]->difference.rule == Rule::diff_count))
        continue;
      const std::string message = spell_move(gone, *came[0], came.size() > 1);
      const SideBySide picture = draw_move(gone, *came[0]);
      const auto make_move = [&](Difference& difference) {
        difference.rule = Rule::diff_moved;
        difference.message = message;
        difference.expected = gone.head;
        difference.actual = came[0]->head;
        difference.picture = picture;
      };
      make_move(gone.difference);
      std::ranges::for_each(gone.occurrences, make_move);
      for (ShapeChange* change : came) change->times = 0;
      came.clear();
    }
  }

  const Shape& expected_;
  const Shape& actual_;
  Listing listing_;
  size_t most_gathered_;
  bool stopped_early_ = false;
  LongNames long_names_;
  TrackLabels track_labels_{expected_, actual_};
  std::vector<PathStep> path_;
  std::optional<TrackPair> track_;  // that the path starts with
  std::vector<ShapeChange> changes_;
  std::map<std::string, size_t> by_identity_;
  size_t gathered_ = 0;
};

}  // namespace

Findings compare_shapes(const Shape& expected, const Shape& actual, Listing listing) {
  return ShapeComparer(expected, actual, listing).run();
}

}  // namespace tracegold
