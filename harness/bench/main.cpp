// What scripts/bench needs: traces or stacks of any size, and B, the time in which RapidJSON alone reads a trace.
#include <rapidjson/filereadstream.h>
#include <rapidjson/reader.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "bench/perfetto_trace.hpp"
#include "bench/random_stacks.hpp"
#include "bench/training_trace.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "generate") {
    tracegold::write_training_trace(std::cout, {std::stoull(words[1]), std::stoull(words[2])});
    return std::cout.flush() ? 0 : 1;
  }
  if (words.size() == 2 && (words[0] == "folded" || words[0] == "pprof")) {
    (words[0] == "folded" ? tracegold::write_folded_stacks : tracegold::write_pprof_stacks)(std::cout,
                                                                                            std::stoull(words[1]));
    return std::cout.flush() ? 0 : 1;
  }
  if (words.size() == 2 && words[0] == "perfetto") {
    tracegold::write_perfetto_trace(std::cout, std::stoull(words[1]));
    return std::cout.flush() ? 0 : 1;
  }
  std::FILE* file = words.size() == 2 && words[0] == "parse" ? std::fopen(words[1].c_str(), "rb") : nullptr;
  if (file == nullptr) {
    std::cerr
        << "usage: tracegold-bench generate STEPS SEED | folded STACKS | pprof STACKS | perfetto BYTES | parse FILE\n";
    return 2;
  }
  static std::array<char, 64 << 10> buffer;
  rapidjson::FileReadStream stream(file, buffer.data(), buffer.size());
  rapidjson::BaseReaderHandler<> keeps_nothing;
  return rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, keeps_nothing).IsError() ? 1 : 0;
}
