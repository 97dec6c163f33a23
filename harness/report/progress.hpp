// Prints to standard output, and on a terminal keeps a line on standard error that says what is still going on.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace tracegold {

class Progress {
 public:
  explicit Progress(std::string activity);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Prints `text` above the line, which from now on says `activity`.
  void advance(std::string_view text, std::string activity);

 private:
  void keep_drawing();
  void erase();

  std::mutex mutex_;
  std::condition_variable finishing_;
  std::string activity_;
  bool drawn_ = false;
  bool finished_ = false;
  std::thread drawer_;
};

void print(std::string_view text);
void print_error(std::string_view text);

}  // namespace tracegold
