#include "authoring/new/case_writing.hpp"

#include <fmt/format.h>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "suite/local_values.hpp"

namespace tracegold {

namespace fs = std::filesystem;

// The scenario runs in a scratch folder, so the files that its arguments name need paths that hold from there.
// A file that looks like an output may be left from a run by hand, and must not be overwritten.
Arguments relocate(const Arguments& command, const Suite& suite, const fs::path& case_folder) {
  static const Pattern names_output(R"((?i)-o|--?\w*-?out\w*|--?\w*(?:trace|profile|report)[\w-]*)");
  static const Pattern like_output(
      R"((?i).*\.(?:json|jsonl|gz|zst|lz4|binpb|jfr|txt|csv|tsv|pb|log|md|cpuprofile|heapprofile|pprof|folded)|\.)");
  Arguments relocated;
  for (size_t i = 0; i < command.size(); ++i) {
    const std::string& word = command[i];
    std::error_code ignored;
    const bool on_path = i == 0 && !contains(word, "/");
    const bool maybe_output = i > 0 && !contains(word, "/") &&
                              (names_output.matches_all_of(command[i - 1]) || like_output.matches_all_of(word));
    std::string text = replace_all(word, "${", "$${");
    for (const auto& variable : suite.variables)
      text = replace_all(text, fmt::format("$${{{}}}", variable.first), fmt::format("${{{}}}", variable.first));
    for (const char* name : {"case", "root", "scratch", "bin"})
      text = replace_all(text, fmt::format("$${{{}}}", name), fmt::format("${{{}}}", name));
    if (!on_path && !maybe_output && !word.empty() && fs::exists(word, ignored)) {
      const fs::path path = fs::absolute(word).lexically_normal();
      text = path.string();
      for (const auto& [folder, variable] : {std::pair{suite.root, "${root}/"}, {case_folder, "${case}/"}}) {
        if (const std::string below = path.lexically_relative(folder).string();
            !below.empty() && !below.starts_with(".."))
          text = variable + below;
      }
    }
    relocated.push_back(std::move(text));
  }
  return relocated;
}

std::string write_lesson(const Output& output, Lesson lesson) {
  if (output.files > 0)
    lesson.keys.insert(lesson.keys.begin(), {"files", make_number(std::to_string(output.files)),
                                             "Every run wrote this many. Each is judged on its own."});
  if (lesson.keys.empty())
    return fmt::format("    // This was the same in every run, so it is compared exactly.\n    {}: {{}}",
                       json_string(output.name));
  std::vector<std::string> keys;
  for (const Lesson::Key& key : lesson.keys) {
    std::string value = to_json(key.value);
    if (key.name == "expect") value = replace_all(trim(to_indented_json(key.value)), "\n", "\n      ");
    keys.push_back(
        fmt::format("      // {}\n      \"{}\": {}", replace_all(printable(key.comment), "\n", " "), key.name, value));
  }
  return fmt::format("    {}: {{\n{}\n    }}", json_string(output.name), join(keys, ",\n"));
}

std::string write_case(const Case& test, const std::string& timeout, const std::vector<std::string>& outputs) {
  std::string text = test.truth ? "{\n" : "{\n  // Say here what the case proves.\n";
  const auto add_key = [&](std::string_view key, const std::string& json) {
    text += fmt::format("  \"{}\": {},\n", key, json);
  };
  add_key("description", json_string(test.description));
  std::vector<std::string> requirements;
  for (const Requirement& each : test.requirements)
    requirements.push_back(
        fmt::format(R"({{"program": {}, "remedy": {}}})", json_string(each.program), json_string(each.remedy)));
  if (!requirements.empty()) add_key("requires", fmt::format("[{}]", join(requirements, ", ")));
  std::vector<std::string> commands;
  for (const Arguments& command : test.commands) commands.push_back(to_json(make_strings(command)));
  add_key("run", commands.size() == 1 ? commands[0] : fmt::format("[\n    {}\n  ]", join(commands, ",\n    ")));
  if (test.scripted) add_key("clocks", json_string("scripted"));
  if (!timeout.empty()) add_key("timeout", json_string(timeout));
  if (test.truth) {
    Value truth = make_object();
    add(truth, "file", make_string(test.truth->file));
    if (const auto basis = test.truth->basis)
      add(truth, "measure", make_string(basis == Basis::bytes ? "memory" : (basis == Basis::wall ? "wall" : "cpu")));
    if (test.truth->sampled) add(truth, "sampled", {Kind::boolean, SmallString("true")});
    if (test.truth->depth > 0) add(truth, "depth", make_number(std::to_string(test.truth->depth)));
    add_key("truth", to_json(truth));
  }
  return text + fmt::format("  \"outputs\": {{\n{}\n  }}\n}}\n", join(outputs, ",\n"));
}

// The case file is committed, so a secret must stand in it by its name.
Arguments without_secrets(Arguments command, const Suite& suite) {
  for (const LocalValue& secret : secrets_of(suite.variables)) {
    const std::string name = secret.placeholder.substr(2, secret.placeholder.size() - 3);
    for (std::string& word : command) {
      const std::string named = rewritten(rewrites_for({secret}), word);
      if (named != word && !suite.variables.contains(name)) {
        throw Stop(Rule::usage_invalid, {},
                   fmt::format("The command holds the value of {0}, which would be written into the case file.\n"
                               "Give --var secret=\"${0}\", and write '${{secret}}' in its place.",
                               name));
      }
      word = named;
    }
  }
  return command;
}

}  // namespace tracegold
