// A frame as valgrind describes it, and as those who write its formats do.
#pragma once

#include <string_view>

#include "input/builders/call_graph_builder.hpp"

namespace tracegold {

// Of "0x109196: heavy (m.c:4)" or "0x48417B4: malloc (in /lib/libc.so.6)". A column may follow the line.
FunctionIndex function_for_valgrind_frame(CallGraphBuilder& builder, std::string_view frame);

}  // namespace tracegold
