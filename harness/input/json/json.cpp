#include "input/json/json.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text/quoting.hpp"
#include "base/text/utf8.hpp"
#include "input/io/held_size.hpp"
#include "input/json/event_blocks.hpp"
#include "input/json/json_diagnosis.hpp"
#include "input/json/json_stream.hpp"

namespace tracegold {
namespace {

constexpr unsigned kFlags =
    rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag | rapidjson::kParseStopWhenDoneFlag;
constexpr unsigned kHandwrittenFlags =
    rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;

// Builds the tree, hands events to the sink as they end, and is the one place where JSON faults are found.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(JsonStream& stream, const Limits& limits, const JsonOptions& options)
      : stream_(stream), limits_(limits), options_(options) {}

  // RapidJSON's handler concept.
  bool Null() { return scalar(Kind::null, ""); }
  bool Bool(bool value) { return scalar(Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool /*copy*/) { return number({text, size}); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    check_encoding({text, size});
    return scalar(Kind::string, {text, size});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(text, size);
    check_encoding(key_);
    return true;
  }
  bool StartObject() { return open(Kind::object); }
  bool StartArray() { return open(Kind::array); }
  bool EndObject(rapidjson::SizeType /*members*/) {
    check_keys();
    return close();
  }
  bool EndArray(rapidjson::SizeType /*elements*/) { return close(); }

  // Of the value being read.
  Place place() {
    std::string path;
    for (size_t i = 0; i < open_.size(); ++i) {
      const std::string_view key = i + 1 < open_.size() ? open_[i + 1].value.key.view() : key_;
      const size_t index = open_[i].holds_events ? events_ : open_[i].value.items.size() + open_[i].passed;
      if (open_[i].value.kind == Kind::array) {
        path += fmt::format("/{}", index);
      } else if (!key.empty()) {
        path += child_path("", key);
      }
    }
    return {abridge(path), stream_.line()};
  }

  // The trace event format lets the array form stop after any event, so that a killed process leaves a usable file.
  bool close_open_ended_trace() { return open_.size() == 1 && open_[0].holds_events && close(); }

  JsonDocument finish() {
    repeated_keys_.report(document_.faults, Rule::json_duplicate_key, Severity::error,
                          fmt::format("A key is written twice in {}.", counted(repeated_keys_.count(), "object")),
                          "Readers disagree on which of the two values counts.");
    repeated_members_.report(
        document_.faults, Rule::json_duplicate_key, Severity::warning,
        fmt::format("A key is written twice, with one value, in {}.", counted(repeated_members_.count(), "object")),
        "Strict readers refuse this.");
    bad_strings_.report(document_.faults, Rule::json_encoding, Severity::error,
                        fmt::format("The file has {} with invalid UTF-8.", counted(bad_strings_.count(), "string")),
                        "Look for text in another encoding, or a name cut in the middle of a character.");
    return std::move(document_);
  }

 private:
  struct Open {
    Value value;
    std::uint64_t offset = 0;
    bool holds_events = false;
    std::uint64_t held_before = 0;  // values
    std::string bulk_path;          // of a list whose elements are passed on
    size_t passed = 0;
  };

  void hold(std::uint64_t values) {
    held_ += values;
    if (held_ > most_held_) refuse_held_values(limits_, place());
  }

  SmallString take_key() {
    SmallString key = key_;
    key_.clear();
    return key;
  }

  bool number(std::string_view text) {
    if (const auto limit = number_past_limit(text, limits_)) refuse(limits_, *limit, place());
    // The reader also lets through such hybrids as NInf and NaN.2e2.
    if (text.find_first_of("NI") != std::string_view::npos && !is_non_finite(text)) return false;
    return scalar(Kind::number, text);
  }

  bool scalar(Kind kind, std::string_view text) {
    hold(1);
    attach({{kind, text, take_key(), stream_.line()}, stream_.Tell(), false, held_ - 1});
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() >= limits_.depth) refuse(limits_, &Limits::depth, place());
    const std::uint64_t held_before = held_;
    hold(2);
    const bool holds_events =
        kind == Kind::array && open_.size() == 1 && key_ == "traceEvents" && !document_.events_path;
    if (holds_events) document_.events_path = "/traceEvents";
    const bool is_bulk = kind == Kind::array && options_.bulk.is_one && !document_.events_path && open_.size() > 1 &&
                         options_.bulk.is_one(key_, open_[open_.size() - 2].value.key);
    std::string bulk_path = is_bulk ? place().path : "";
    open_.push_back(
        {{kind, {}, take_key(), stream_.line()}, stream_.Tell() - 1, holds_events, held_before, std::move(bulk_path)});
    return true;
  }

  bool close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (open_.empty() && closed.value.kind == Kind::array && closed.value.items.empty()) document_.events_path = "";
    attach(std::move(closed));
    return true;
  }

  void attach(Open item) {
    if (open_.empty()) {
      document_.root = std::move(item.value);
      return;
    }
    Open& parent = open_.back();
    const bool first_of_root =
        open_.size() == 1 && parent.value.kind == Kind::array && parent.value.items.size() == leading_offsets_.size();
    if (first_of_root && !parent.holds_events) {
      if (has_phase(item.value)) {
        begin_bare_events(parent);
      } else if (may_lead_events(item.value)) {
        leading_offsets_.push_back(item.offset);
      }
    }
    if (parent.holds_events && item.value.kind != Kind::object) {
      throw Stop(Rule::trace_malformed, place(),
                 fmt::format("An event must be an object, not {}.", spell(item.value.kind)));
    }
    if (parent.holds_events && options_.events) {
      send(item);
      held_ = item.held_before;
      return;
    }
    if (!parent.bulk_path.empty()) {
      options_.bulk.take(item.value, parent.bulk_path, parent.passed++);
      held_ = item.held_before;
      if (++passed_ > limits_.events) refuse(limits_, &Limits::events, place());
      return stream_.release();
    }
    if (parent.holds_events) ++events_;
    // Spare room is a third of a list of records. That of a long list is never touched, and costs nothing.
    if (constexpr size_t kLongList = 4096; item.value.items.size() < kLongList) item.value.items.shrink_to_fit();
    parent.value.items.push_back(std::move(item.value));
  }

  // After records without a phase it takes more, since they may be a table that has a column "ph".
  [[nodiscard]] bool has_phase(const Value& record) const {
    const Value& phase = member(record, "ph");
    return phase.kind == Kind::string && (phaseless_ == 0 || phase.text.view().size() == 1);
  }

  // A writer may begin its list with {}, so that every event can follow a comma, or its first events may lack a phase.
  bool may_lead_events(const Value& record) {
    constexpr size_t kMostPhaseless = 1000;
    if (record.kind != Kind::object) return false;
    if (record.items.empty()) return true;
    const auto has = [&](std::string_view key) { return find(record, key) != nullptr; };
    // The very first may be a header, which must not hide the events after it.
    if (phaseless_ > 0 && !has("ts") && !has("pid") && !has("tid")) return false;
    return ++phaseless_ <= kMostPhaseless;
  }

  void begin_bare_events(Open& list) {
    list.holds_events = true;
    document_.events_path = "";
    events_ = leading_offsets_.size();
    if (!options_.events) return;
    for (size_t i = 0; i < leading_offsets_.size(); ++i) {
      flat_.clear();
      flatten(list.value.items[i], flat_);
      options_.events({flat_[0], leading_offsets_[i], list.value.items[i].line, *document_.events_path});
    }
    list.value.items.clear();
  }

  void send(const Open& event) {
    const EventSink counted_sink = [this](const RawEvent& raw) {
      if (++events_ > limits_.events) refuse(limits_, &Limits::events, place());
      options_.events({raw.value, raw.offset, raw.line, *document_.events_path});
    };
    flat_.clear();
    flatten(event.value, flat_);
    counted_sink({flat_[0], event.offset, event.value.line});
    if (stream_.Tell() >= try_blocks_at_) {
      try_blocks_at_ = read_event_blocks(stream_, limits_, options_.block_bytes, counted_sink);
    }
    stream_.release();
  }

  void check_encoding(std::string_view text) {
    if (find_invalid_utf8(text) != std::string_view::npos)
      bad_strings_.add([&] { return Example{place(), in_quotes(text)}; });
  }

  void check_keys() {
    std::vector<const Value*> members;
    for (const Value& item : open_.back().value.items) members.push_back(&item);
    std::ranges::stable_sort(members, {}, &Value::key);
    const auto repeated = std::ranges::adjacent_find(members, {}, &Value::key);
    if (repeated == members.end()) return;
    const auto contradicted = std::adjacent_find(repeated, members.end(), [](const Value* first, const Value* second) {
      return first->key == second->key && to_json(*first) != to_json(*second);
    });
    const bool harmless = contradicted == members.end();
    const auto twice = harmless ? repeated : contradicted;
    (harmless ? repeated_members_ : repeated_keys_).add([&] {
      const Value& again = **std::next(twice);
      return Example{{child_path(place().path, again.key), again.line},
                     fmt::format("{} is {} and then {}.", in_quotes(again.key), abridge(to_json(**twice)),
                                 abridge(to_json(again)))};
    });
  }

  JsonStream& stream_;
  const Limits& limits_;
  const JsonOptions& options_;
  std::uint64_t most_held_ = most_held_values(limits_);
  std::uint64_t held_ = 0;
  JsonDocument document_;
  std::vector<Open> open_;
  std::string key_;
  std::vector<FlatValue> flat_;
  std::uint64_t events_ = 0;
  std::uint64_t passed_ = 0;  // elements of bulk lists
  std::uint64_t try_blocks_at_ = 0;
  std::vector<std::uint64_t> leading_offsets_;  // of the objects without a phase that the root array begins with
  size_t phaseless_ = 0;                        // those of them that are not empty
  Instances repeated_keys_;
  Instances repeated_members_;  // the value is the same too
  Instances bad_strings_;
};

// Editors do not show a zero byte, so a line is not enough to find it by.
Finding with_offset_of_zero(Finding finding, const JsonStream::Context& context, std::uint64_t offset) {
  if (context.after.starts_with('\0')) finding.message += fmt::format("\nThe zero byte (NUL) is at offset {}.", offset);
  return finding;
}

void expect_end(JsonStream& stream) {
  rapidjson::SkipWhitespace(stream);
  if (stream.at_end()) return;
  const std::uint64_t offset = stream.Tell();
  const JsonStream::Context context = stream.around(offset);
  throw Stop(with_offset_of_zero(explain_trailing_bytes(context, {"", stream.line()}), context, offset));
}

JsonDocument parse_document(const Source& source, const JsonOptions& options) {
  JsonStream stream(source);
  TreeBuilder builder(stream, source.limits, options);
  rapidjson::Reader reader;
  const rapidjson::ParseResult parsed =
      options.handwritten ? reader.Parse<kHandwrittenFlags>(stream, builder) : reader.Parse<kFlags>(stream, builder);
  if (parsed.IsError()) {
    const JsonStream::Context context = stream.around(parsed.Offset());
    if (parsed.Code() == rapidjson::kParseErrorNumberTooBig) {
      throw Stop(explain_huge_number(stream, parsed.Offset(), source.limits, builder.place()));
    }
    if (!context.after.empty() || !builder.close_open_ended_trace()) {
      throw Stop(with_offset_of_zero(
          explain_syntax_error(context, stream.at_end(), rapidjson::GetParseError_En(parsed.Code()), builder.place()),
          context, parsed.Offset()));
    }
  }
  expect_end(stream);
  return builder.finish();
}

}  // namespace

std::optional<Limit> number_past_limit(std::string_view number, const Limits& limits) {
  if (number.size() > limits.number_length) return &Limits::number_length;
  size_t digits = number.size();
  while (digits > 0 && number[digits - 1] >= '0' && number[digits - 1] <= '9') --digits;
  if (digits < 2 || number[digits - 1] == '.') return std::nullopt;
  std::uint64_t exponent = 0;
  const auto parsed = std::from_chars(number.data() + digits, number.data() + number.size(), exponent);
  if (parsed.ec == std::errc::result_out_of_range || exponent > limits.exponent) return &Limits::exponent;
  return std::nullopt;
}

JsonDocument read_json(const Source& source, const JsonOptions& options) {
  try {
    return parse_document(source, options);
  } catch (const Stop& stop) {
    // A damaged file must not read as the profiler's fault. A refusal must not wait for the end of the file.
    const Rule rule = stop.finding().rule;
    if (rule != Rule::file_malformed && rule != Rule::input_limit) verify_compression(source);
    throw;
  }
}

EventCursor::EventCursor(const Source& source)
    : limits_(source.limits), stream_(std::make_shared<JsonStream>(source)) {}

Value EventCursor::at(std::uint64_t offset, std::uint32_t line) {
  stream_->seek(offset, line);
  const JsonOptions options;
  TreeBuilder builder(*stream_, limits_, options);
  if (rapidjson::Reader().Parse<kFlags>(*stream_, builder).IsError()) {
    throw Stop(Rule::input_unreadable, {}, "The file changed while it was being read.");
  }
  return builder.finish().root;
}

}  // namespace tracegold
