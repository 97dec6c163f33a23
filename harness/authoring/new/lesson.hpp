// What `new` has learned of one output, as it will stand in the case file.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/tree/value.hpp"

namespace tracegold {

// The keys of one entry in "outputs", each with the comment that says why it is there.
struct Lesson {
  struct Key {
    std::string name;
    Value value;
    std::string comment;
  };
  std::vector<Key> keys;
  std::string summary;
  bool exact = false;

  // Adds nothing for an empty list.
  void add_list(std::string name, const std::set<std::string>& texts, std::string comment) {
    if (!texts.empty())
      keys.push_back({std::move(name), make_strings({texts.begin(), texts.end()}), std::move(comment)});
  }

  // Adds an object of one member, such as "roles": {"clock": "system"}.
  void add_object(std::string name, const std::string& member, const std::string& text, std::string comment) {
    Value object = make_object();
    add(object, member, make_string(text));
    keys.push_back({std::move(name), std::move(object), std::move(comment)});
  }
};

}  // namespace tracegold
