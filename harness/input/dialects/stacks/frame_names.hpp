// A frame's function, without what changes from one run, machine or edit to the next.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/profile.hpp"

namespace tracegold {

// Takes off a file and line ("heavy (w.py:8)", "work - app.rb:4"), an offset ("main+0x1f") and perf's marks
// ("read_[k]"). A bare address becomes "(address)". Empty for a frame that only numbers a process or a thread.
std::string function_in_frame(std::string_view frame);

// V8's root is no function, and a function may have no name.
std::string function_in_v8_frame(std::string_view frame);

// Gives each function of the profile's call graph the name that `name_of` makes of the written one.
void name_functions(Profile& profile, const std::function<std::string(std::string_view)>& name_of);

// An address varies between runs, so code without a symbol goes by its binary, as in "[libc.so.6]".
void name_by_binary(Profile& profile, const std::function<bool(std::string_view)>& is_no_symbol);

bool has_stacks_of(const Profile& profile, std::string_view format);

}  // namespace tracegold
