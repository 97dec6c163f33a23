// The parts of a Python frame's name that change though the program does the same: where its function stands in the
// file, where its object lies in memory, and how pybind11 was built.
#pragma once

#include <string>

namespace tracegold {

// "nn/module.py(1782): _call_impl" becomes "nn/module.py: _call_impl", wherever it stands in the text.
// Both return whether they changed anything.
bool remove_line_numbers(std::string& text);

// "<built-in method get of dict object at 0x7f42d60ce680>" becomes "<built-in method get of dict>".
bool remove_object_identities(std::string& text);

}  // namespace tracegold
