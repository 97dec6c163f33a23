// The outputs that a query asks about. Each thing in them that has a place in a file has an id, unique among all.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/sql/datum.hpp"
#include "model/profile.hpp"

namespace tracegold {

// In the order of their ids.
enum class Thing : std::uint8_t { event, stack, cell, figure, line, json };

struct JsonNode {
  const Value* value;
  std::uint32_t parent;  // the root's is itself
  std::uint32_t position;
};

class QueriedOutput {
 public:
  // The profile has to outlive it, and to have kept all its arguments.
  QueriedOutput(const Profile& profile, std::int64_t first_id);

  [[nodiscard]] const Profile& profile() const { return *profile_; }
  [[nodiscard]] std::int64_t id_of(Thing thing, size_t index) const;
  [[nodiscard]] std::int64_t end_id() const { return first_ids_.back(); }
  [[nodiscard]] Place place_of_id(std::int64_t id) const;

  // Of its earliest event.
  [[nodiscard]] Time start() const { return start_; }
  [[nodiscard]] Datum since_start(Time time) const { return integer_datum(whole_nanoseconds(time - start_)); }
  // A span has the arguments of both its halves, under the index of its begin.
  [[nodiscard]] EventIndex owner_of(EventIndex event) const;

  [[nodiscard]] const std::vector<JsonNode>& json() const { return json_; }
  [[nodiscard]] std::string json_path(size_t node) const;

  // An event's argument, or a member of a JSON object. Nothing where there is no such key.
  [[nodiscard]] std::optional<Datum> argument(std::int64_t id, std::string_view key) const;

 private:
  using ArgumentColumn = std::vector<std::pair<EventIndex, ArgumentStore::Code>>;

  void list_json(const Value& value, std::uint32_t parent, std::uint32_t position);
  [[nodiscard]] std::pair<Thing, size_t> thing_with(std::int64_t id) const;
  [[nodiscard]] const ArgumentColumn& column_for(std::string_view key) const;

  const Profile* profile_;
  std::array<std::int64_t, static_cast<size_t>(Thing::json) + 2> first_ids_{};
  Time start_;
  std::vector<Link> halves_by_end_;
  std::vector<JsonNode> json_;
  // The store can be read only from its start, so each key is read out once.
  mutable std::map<std::string, ArgumentColumn, std::less<>> argument_columns_;
};

class Queried {
 public:
  explicit Queried(const std::vector<const Profile*>& profiles = {}, std::optional<Time> run = std::nullopt);

  [[nodiscard]] const std::vector<QueriedOutput>& outputs() const { return outputs_; }
  // Null for an id that nothing has.
  [[nodiscard]] const QueriedOutput* output_with(std::int64_t id) const;
  // Its length, where a scenario ran.
  [[nodiscard]] std::optional<Time> run() const { return run_; }

 private:
  std::vector<QueriedOutput> outputs_;
  std::optional<Time> run_;
};

}  // namespace tracegold
