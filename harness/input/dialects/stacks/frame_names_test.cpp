#include "input/dialects/stacks/frame_names.hpp"

#include "testing/catch.hpp"

namespace tracegold::testing {

TEST_CASE("a frame loses what varies, and nothing of its function's name") {
  const auto [frame, name] = GENERATE(table<std::string, std::string>({
      {"heavy (w.py:8)", "heavy"},
      {"<module> (<frozen importlib._bootstrap>:12)", "<module>"},
      {"load (C:\\Program Files (x86)\\w.py:3)", "load"},
      {"main (w.c)", "main"},
      {"f(int (*)(char)) (w.cpp:3)", "f(int (*)(char))"},
      {"memcpy (libc.so.6)", "memcpy"},
      {"block in work - app.rb:4", "block in work"},
      {"read_[k]", "read"},
      {"main+0x1f", "main"},
      {"0x7f1b72eb2b9f (rtld.c)", "(address)"},
      {"thread (0x7F1B): MainThread", ""},
      {"process 12:\"python w.py\"", ""},
      {"operator+", "operator+"},
      {"printf (char const*, ...)", "printf (char const*, ...)"},
      {"run (inlined)", "run (inlined)"},
      {"(*Server).Serve", "(*Server).Serve"},
  }));
  CHECK(function_in_frame(frame) == name);
}

}  // namespace tracegold::testing
