#include "case/given_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "base/text/pattern.hpp"
#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "case/case.hpp"
#include "case/case_field.hpp"
#include "input/io/decompressor.hpp"
#include "input/json/json.hpp"

namespace tracegold {
namespace {

namespace fs = std::filesystem;

std::string folder_for_part(const std::string& part) {
  constexpr size_t kLongestPart = 80;  // several of them must fit in a path on Windows
  static const Pattern unusual(R"([^\w-]+)");
  std::string plain = printable(part);
  unusual.replace(plain, "-");
  plain.resize(std::min(plain.size(), kLongestPart));
  if (plain == part && !part.empty()) return part;
  boost::crc_32_type checksum;
  checksum.process_bytes(part.data(), part.size());
  while (plain.ends_with('-')) plain.pop_back();
  // No part that is left as it is has a dot.
  return fmt::format("{}.{:08x}", plain.empty() ? "_" : plain, checksum.checksum());
}

// A test often writes to a temporary name, of which only the extension is the same next time.
std::string steady_extension(const fs::path& file) {
  static const Pattern extension(R"(((?:\.[a-z]+)?)$)");
  const std::string name = file.filename();
  const std::string_view inner = without_compression_suffix(name);
  const auto found = extension.groups(inner);
  return std::string(found ? (*found)[0] : "") + name.substr(inner.size());
}

Value with_shared_keys(Value output, const Value& keys) {
  if (output.kind != Kind::object) return output;  // reading the case says so
  for (const Value& shared : keys.items) {
    if (shared.key != "outputs" && shared.key != "case" && shared.key != "clocks" &&
        find(output, shared.key) == nullptr)
      output.items.push_back(shared);
  }
  // On real clocks no exact golden holds.
  if (!asks_for_scripted_clocks(keys) && find(output, "golden") == nullptr) add(output, "golden", make_string("shape"));
  return output;
}

}  // namespace

std::string name_of_test(const std::vector<std::string>& parts) {
  std::vector<std::string> folders;
  for (const std::string& part : parts) folders.push_back(folder_for_part(part));
  return join(folders, "/");
}

Value read_given_keys(const std::string& json, const Limits& limits) {
  try {
    JsonDocument document = read_json(memory_source(json, "", limits), {.handwritten = true});
    if (!document.faults.empty()) throw Stop(document.faults.front());
    const CaseField keys(document.root, "");
    (void)keys.members();
    (void)keys.members_of("outputs");
    if (const auto of_case = keys["case"]) of_case->allow({"same", "expect", "queries", "off", "thresholds"});
    return std::move(document.root);
  } catch (const Stop& stop) {
    throw Stop(Rule::case_invalid, stop.finding().place, stop.what(), "--keys");
  }
}

bool asks_for_scripted_clocks(const Value& keys) { return std::string_view(member(keys, "clocks").text) == "scripted"; }

GivenFiles find_given_files(const std::vector<std::string>& paths, const Value& keys) {
  GivenFiles files;
  const auto take = [&](const std::string& name, const fs::path& file) {
    if (!files.emplace(name, file).second)
      throw Stop(Rule::usage_invalid, {}, fmt::format("Two files are named {}. Rename one.", in_quotes(name)));
  };
  const bool is_lone = paths.size() == 1 && find(keys, "outputs") == nullptr;
  for (const fs::path path : paths) {
    if (!fs::exists(path)) throw Stop(Rule::scenario_no_output, {}, "The test left no such file.", path);
    if (!fs::is_directory(path)) {
      take(is_lone ? "output" + steady_extension(path) : path.filename().string(), path);
      continue;
    }
    const size_t before = files.size();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) take(entry.path().lexically_relative(path), entry);
    }
    if (files.size() == before) throw Stop(Rule::scenario_no_output, {}, "The test left no file in this folder.", path);
  }
  return files;
}

Value case_for(const GivenFiles& files, const Value& keys) {
  Value outputs = make_object();
  for (const Value& own : member(keys, "outputs").items) add(outputs, own.key, with_shared_keys(own, keys));
  if (outputs.items.empty() && find(keys, "files") != nullptr) {
    const std::string extension = steady_extension(files.begin()->first);
    const bool is_shared =
        std::ranges::all_of(files, [&](const auto& file) { return file.first.ends_with(extension); });
    add(outputs, is_shared ? "*" + extension : "*", with_shared_keys(make_object(), keys));
  }
  // No file that was handed over goes unjudged.
  for (const auto& file : files) {
    const std::string& name = file.first;
    const bool is_covered = std::ranges::any_of(
        outputs.items, [&](const Value& output) { return output.key == name || matches_glob(output.key.str(), name); });
    if (!is_covered) add(outputs, name, with_shared_keys(make_object(), keys));
  }
  Value test = make_object();
  test.items = member(keys, "case").items;
  if (const Value* clocks = find(keys, "clocks")) add(test, "clocks", *clocks);
  add(test, "outputs", std::move(outputs));
  return test;
}

}  // namespace tracegold
