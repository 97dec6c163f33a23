#include "report/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "base/text/quoting.hpp"
#include "base/text/strings.hpp"
#include "report/reporters.hpp"

namespace tracegold {

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  if (::isatty(STDERR_FILENO) != 0) drawer_ = std::thread(&Progress::keep_drawing, this);
}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
    erase();
  }
  finishing_.notify_all();
  if (drawer_.joinable()) drawer_.join();
}

void Progress::advance(std::string_view text, std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
  if (text.empty()) return;
  erase();
  print(text);
}

void Progress::keep_drawing() {
  using namespace std::chrono_literals;
  constexpr size_t kLongestActivity = 64;  // with its seconds it fits 80 columns; a line that wraps cannot be erased
  const auto began = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  while (!finishing_.wait_for(lock, 500ms, [this] { return finished_; })) {
    const std::string line = replace_all(for_terminal(abridge(activity_, kLongestActivity)), "\n", " ");
    print_error(fmt::format("\r\x1B[K{} ({} s)", line, (std::chrono::steady_clock::now() - began) / 1s));
    drawn_ = true;
  }
}

void Progress::erase() {
  if (drawn_) print_error("\r\x1B[K");
  drawn_ = false;
}

}  // namespace tracegold
