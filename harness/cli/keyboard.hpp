// Answers from standard input: single keys on a terminal, and lines from anything else.
#pragma once

#include <termios.h>

#include <optional>
#include <string>

namespace tracegold {

// Puts a terminal back as it was when it goes. Under a Supervision, an interrupt ends the waiting.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // A key, or a line that is not blank. Nothing at the end of input or after an interrupt.
  std::optional<std::string> next();

 private:
  std::optional<termios> terminal_;  // as it was
};

}  // namespace tracegold
