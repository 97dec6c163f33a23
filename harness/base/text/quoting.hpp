// Users' text and counts as they stand in a message or a command.
#pragma once

#include <string>
#include <string_view>

namespace tracegold {

// Cut in the middle to about `most` bytes.
std::string abridge(std::string_view text, size_t most = 120);
// Abridged, on one line and in double quotes.
std::string in_quotes(std::string_view text);
// "1 event", "2 events".
std::string counted(size_t count, std::string_view noun);
// Quoted where it must be, for a POSIX shell.
std::string shell_word(std::string_view word);

}  // namespace tracegold
