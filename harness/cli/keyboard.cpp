#include "cli/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/text/strings.hpp"
#include "run/process/supervision.hpp"

namespace tracegold {
namespace {

constexpr char kEscapeKey = '\x1B';
constexpr int kEscapeSequenceMs = 50;  // a terminal sends the bytes of one key together
constexpr size_t kLongestAnswer = 100;

// One at a time, so that what follows the last answer stays for whoever reads next.
std::optional<char> next_byte(int timeout_ms = -1) {
  std::array<pollfd, 2> watched{{{STDIN_FILENO, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}}};
  int ready = 0;
  while ((ready = ::poll(watched.data(), watched.size(), timeout_ms)) < 0 && errno == EINTR) {
  }
  char byte = 0;
  if (ready <= 0 || was_interrupted() || ::read(STDIN_FILENO, &byte, 1) != 1) return std::nullopt;
  return byte;
}

std::optional<std::string> next_key(const termios& terminal) {
  while (const std::optional<char> key = next_byte()) {
    // A zero is what the terminal makes of an end of input that came before it gave up lines.
    if (*key == 0 || static_cast<cc_t>(*key) == terminal.c_cc[VEOF]) break;
    if (*key == kEscapeKey) {
      // An arrow or function key ends in a letter, which is no answer.
      while (next_byte(kEscapeSequenceMs)) {
      }
    } else if (!trim(std::string(1, *key)).empty()) {
      return std::string(1, *key);
    }
  }
  return std::nullopt;
}

std::optional<std::string> next_answer_line() {
  std::string line;
  while (const std::optional<char> byte = next_byte()) {
    if (*byte == '\n' && !trim(line).empty()) break;
    line += *byte;
    if (*byte == '\n') line.clear();
    if (line.size() > kLongestAnswer) return std::nullopt;  // this is not someone's answers
  }
  if (was_interrupted() || trim(line).empty()) return std::nullopt;
  return lower_case(trim(line));
}

}  // namespace

Keyboard::Keyboard() {
  termios settings{};
  if (::tcgetattr(STDIN_FILENO, &settings) != 0) return;
  terminal_ = settings;
  settings.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  settings.c_cc[VMIN] = 1;
  settings.c_cc[VTIME] = 0;
  // These two would leave the terminal as it is now.
  settings.c_cc[VSUSP] = settings.c_cc[VQUIT] = _POSIX_VDISABLE;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

Keyboard::~Keyboard() {
  if (terminal_) ::tcsetattr(STDIN_FILENO, TCSANOW, &*terminal_);
}

std::optional<std::string> Keyboard::next() { return terminal_ ? next_key(*terminal_) : next_answer_line(); }

}  // namespace tracegold
