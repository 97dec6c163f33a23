#include "input/dialects/stacks/frame_names.hpp"

#include <algorithm>

#include "base/text/pattern.hpp"

namespace tracegold {

std::string function_in_frame(std::string_view frame) {
  // Most frames are bare names, and a large profile has a great many.
  if (frame.find_first_of(" [+") == std::string_view::npos && !frame.starts_with("0x")) return std::string(frame);
  static const Pattern numbered(
      R"((?:thread \((?:0x)?[[:xdigit:]]+\)(?:: .*)?|process \d+:.*|\[.* tid=\d+\]|\[tid=\d+\]))");
  static const Pattern varying(
      R"((?:\+0x[[:xdigit:]]+)?(?:_\[[kjiw01]\]| \((?:(?:[^()]|\([^()]*\))*:\d+|[^()]*[^.()]\.\w+(?:\.\d+)*|<[^()]*>)\)| - [^ ].*:\d+| - \(unknown\)(?::\d+)?)?$)");
  static const Pattern address("0x[[:xdigit:]]+");
  if (numbered.matches_all_of(frame)) return "";
  std::string name(frame);
  varying.replace(name, "");
  if (name.empty()) return std::string(frame);
  return address.matches_all_of(name) ? "(address)" : name;
}

std::string function_in_v8_frame(std::string_view frame) {
  if (frame == "(root)") return "";
  return frame.empty() ? "(anonymous)" : std::string(frame);
}

void name_functions(Profile& profile, const std::function<std::string(std::string_view)>& name_of) {
  std::ranges::transform(profile.document->calls.value().functions, profile.roles.stacks.names.begin(), name_of,
                         &CallGraph::Function::name);
}

void name_by_binary(Profile& profile, const std::function<bool(std::string_view)>& is_no_symbol) {
  // The symbols of compiled-at-run-time code are in a file that is named after the process.
  static const Pattern process(R"(^(?:perf|jitted)(-[\d-]+)\.)");
  const std::vector<CallGraph::Function>& functions = profile.document->calls.value().functions;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (!is_no_symbol(functions[i].name)) continue;
    std::string binary =
        functions[i].file.empty() ? "unknown" : functions[i].file.substr(functions[i].file.rfind('/') + 1);
    process.replace(binary, "");
    profile.roles.stacks.names[i] = binary.starts_with('[') ? binary : "[" + binary + "]";
  }
}

bool has_stacks_of(const Profile& profile, std::string_view format) {
  return profile.document->format == format && profile.document->calls;
}

}  // namespace tracegold
