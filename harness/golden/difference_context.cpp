#include "golden/difference_context.hpp"

#include <algorithm>

#include "golden/diff/differences.hpp"
#include "input/dialects/load.hpp"
#include "model/context.hpp"
#include "model/place_index.hpp"

namespace tracegold {
namespace {

// Under scripted clocks a start is held as its step from the one before.
void add_up_start(Value& event, Time& latest) {
  for (Value& field : event.items) {
    if (field.key != RecordKeys().start) continue;
    const auto time = parse_time(field.text.view().substr(field.text.starts_with("+") ? 1 : 0), Unit::us);
    if (!time || (field.kind == Kind::number && *time == Time{})) return;
    latest = field.kind == Kind::number ? *time : latest + *time;
    field = {Kind::number, spell_in(latest, Unit::us), std::move(field.key)};
  }
}

// The form is read, and not the file, since steadying puts events in another order than that of their places.
class FormAsTrace {
 public:
  FormAsTrace(const Form& form, const Leeway& leeway) {
    constexpr std::uint64_t kMostBytes = 64 << 20;  // both sides are held as text
    if (form.exact.event_bytes > kMostBytes) return;
    std::string text;
    Time latest;
    form.exact.each_event([&](Value& event) {
      if (leeway.tick) add_up_start(event, latest);
      text.append(text.empty() ? "[" : ",").append(to_json(event));
    });
    Findings unreadable;
    attempt(unreadable, "", [&] { profile_ = load_profile(memory_source(text + "]", "", form.limits), {}); });
    // Where times are masked, nothing says what is inside what.
    if (!profile_ || !profile_->trace || has_error(profile_->document->faults)) return;
    places_.emplace(*profile_);
    neighbourhood_.emplace(*profile_->trace, profile_->roles.trace.order);
  }

  std::optional<EventContext> context_at(const std::string& path) {
    const auto event = places_ ? places_->event_at({path}) : std::nullopt;
    if (!event || !profile_->trace->events[*event].timed) return std::nullopt;
    return context_of(*profile_->trace, *event, neighbourhood_->around(*event));
  }

 private:
  std::optional<Profile> profile_;
  std::optional<PlaceIndex> places_;
  std::optional<Neighbourhood> neighbourhood_;
};

void show_both_places(const EventContext& was, const EventContext& is, SideBySide& picture) {
  const auto field = [](std::string_view name, const std::string& first, const std::string& second) {
    return contrasted_field(name, first, second, first != second);
  };
  const std::vector places{field("(track)", was.track, is.track),
                           field("(inside)", spell_enclosing(was), spell_enclosing(is)),
                           field("(after)", was.previous, is.previous)};
  picture.fields.insert(picture.fields.begin(), places.begin(), places.end());
}

}  // namespace

void add_contexts_to_differences(Findings& differences, const Form& expected, const Form& actual,
                                 const Leeway& leeway) {
  constexpr size_t kMostPlaced = 100;
  if (actual.shape || actual.result || !actual.exact.events_path || !expected.exact.events_path) return;
  const std::string list = *actual.exact.events_path + "/";
  const auto is_on_event = [&](const Finding& finding) { return finding.place.path.starts_with(list); };
  if (std::ranges::none_of(differences, is_on_event)) return;
  FormAsTrace golden(expected, leeway);
  FormAsTrace output(actual, leeway);
  for (Finding& difference : std::span(differences).first(std::min(differences.size(), kMostPlaced))) {
    if (!is_on_event(difference)) continue;
    const bool is_gone = difference.rule == Rule::diff_missing && !difference.expected_item;
    const std::string path = difference.place.path.substr(list.size() - 1);
    const auto is = is_gone ? std::nullopt : output.context_at(path);
    std::optional<EventContext> was = is_gone ? golden.context_at(path) : std::nullopt;
    if (difference.expected_item) was = golden.context_at("/" + std::to_string(*difference.expected_item));
    if (is) difference.contexts.push_back(*is);
    if (!was || (is && is->track == was->track && is->inside == was->inside)) continue;
    was->in_golden = true;
    difference.contexts.push_back(*was);
    if (auto* picture = std::get_if<SideBySide>(&difference.picture); is && picture != nullptr)
      show_both_places(*was, *is, *picture);
  }
}

}  // namespace tracegold
