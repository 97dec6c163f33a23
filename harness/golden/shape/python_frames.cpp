#include "golden/shape/python_frames.hpp"

#include <vector>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"

namespace tracegold {
namespace {

bool rewrite_frames(const std::vector<Rewrite>& rewrites, std::string& text) {
  bool changed = false;
  for (const Rewrite& rewrite : rewrites) changed = rewrite.pattern.replace(text, rewrite.replacement) || changed;
  return changed;
}

}  // namespace

bool remove_line_numbers(std::string& text) {
  // A file is a path that ends in .py, or a name such as <string>, <frozen runpy> or <eval_with_key>.3.
  static const std::string file = R"((?:\.py|<[\w .-]+>(?:\.\d+)?))";
  static const std::vector<Rewrite> rewrites{
      {Pattern(file + R"((\(\d+\)):[ _])"), ""},             // PyTorch: "a.py(7): step", and with _ in export_stacks
      {Pattern(R"( \([^()]*)" + file + R"((:\d+)\))"), ""},  // VizTracer: "step (a.py:7)"
      {Pattern(R"(^\$[^:]*)" + file + R"((:\d+) )"), ""},    // TensorFlow and JAX: "$a.py:7 step"
      {Pattern(file + R"((:\d+)\([\w<.]+>?\))"), ""},        // cProfile: "a.py:7(step)"
  };
  return contains(text, ":") && (contains(text, ".py") || contains(text, "<")) && rewrite_frames(rewrites, text);
}

bool remove_object_identities(std::string& text) {
  // A table cuts a long name off with "...", and export_stacks writes _ for a blank.
  static const std::vector<Rewrite> rewrites{
      // Its functions belong to a PyCapsule before release 3, and since then to a type that spells out the C++ ABI.
      {Pattern(R"([ _]of[ _](pybind11_builtins\.pybind11_detail_function_record\w*?|PyCapsule)[ _]object[ _]at[ _]0x)"),
       "pybind11"},
      {Pattern(R"(([ _]object[ _]at[ _]0x(?:\*|[[:xdigit:]]*))(?:>|\.\.\.))"), ""},
  };
  return contains(text, "0x") && rewrite_frames(rewrites, text);
}

}  // namespace tracegold
