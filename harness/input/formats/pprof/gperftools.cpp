// The binary CPU profile of gperftools and early Go, which pprof calls legacy. It has addresses and no names.
//
// Machine words: a header of 0, 3, 0, the period in microseconds and 0; for each stack its count, its depth and its
// addresses; and a trailer of 0, 1, 0. The process's memory map follows as text.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text/pattern.hpp"
#include "base/text/strings.hpp"
#include "input/builders/call_graph_builder.hpp"
#include "input/formats/format.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold::format::gperftools {
namespace {

struct Words {
  std::string_view bytes;
  size_t width = 0;
  bool big_endian = false;

  [[nodiscard]] size_t size() const { return bytes.size() / width; }
  std::uint64_t operator[](size_t index) const {
    std::uint64_t word = 0;
    for (size_t i = 0; i < width; ++i)
      word = word << 8 | static_cast<unsigned char>(bytes[index * width + (big_endian ? i : width - 1 - i)]);
    return word;
  }
};

constexpr size_t kHeaderWords = 5;
constexpr size_t kPeriodWord = 3;

std::optional<Words> words_of(std::string_view bytes) {
  for (const Words words : {Words{bytes, 8}, Words{bytes, 4}, Words{bytes, 8, true}, Words{bytes, 4, true}}) {
    if (words.size() >= kHeaderWords && words[0] == 0 && words[1] == 3 && words[2] == 0 && words[kPeriodWord] > 0 &&
        words[4] == 0)
      return words;
  }
  return std::nullopt;
}

Confidence recognise(const Opening& opening) { return words_of(opening.head) ? Confidence::certain : Confidence::none; }

// The index of the word at which it starts.
size_t find_trailer(const Words& words, const Limits& limits) {
  std::uint64_t stacks = 0;
  for (size_t at = kHeaderWords;; at += 2 + words[at + 1]) {
    const auto place = [&] { return Place{fmt::format("byte {}", at * words.width)}; };
    if (words.size() - at < 2 || words[at + 1] > words.size() - at - 2)
      throw Stop(Rule::file_malformed, place(), "The profile ends before its trailer: the file is cut short.");
    if (words[at] == 0 && words[at + 1] == 1 && words[at + 2] == 0) return at;
    if (words[at + 1] > limits.depth) refuse(limits, &Limits::depth, place());
    if (++stacks > limits.events) refuse(limits, &Limits::events, place());
  }
}

class MemoryMap {
 public:
  void add(std::string_view line) {
    static const Pattern mapping(R"(^\s*([0-9a-f]{1,16})-([0-9a-f]{1,16}) +\S+ +\S+ +\S+ +\d+ +(\S.*))");
    const auto parts = mapping.groups(line);
    if (!parts) return;
    const auto address = [&](size_t part) { return std::stoull(std::string((*parts)[part]), nullptr, 16); };
    by_end_[address(1)] = {address(0), text_value((*parts)[2]).text.str()};
  }

  [[nodiscard]] std::string_view file_at(std::uint64_t address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.first <= address ? found->second.second : std::string_view{};
  }

 private:
  std::map<std::uint64_t, std::pair<std::uint64_t, std::string>> by_end_;  // its start and file
};

Document read(const Source& source, const ReadOptions& options) {
  const std::string bytes = read_all(source);
  const Words words = words_of(bytes).value();
  const size_t trailer = find_trailer(words, source.limits);
  MemoryMap map;
  Value map_lines = make_array();
  for (const std::string_view line : split(words.bytes.substr((trailer + 3) * words.width), '\n')) {
    map.add(line);
    map_lines.items.push_back(text_value(line));
  }

  CallGraphBuilder builder(source.limits);
  const std::string period = std::to_string(words[kPeriodWord]);
  const size_t count = builder.add_measure("samples", {.counting = Counting::sampled});
  const size_t cpu = builder.add_measure("cpu", {Unit::us, Counting::sampled, parse_weight(period).value()});
  builder.graph().main_measure = cpu;
  builder.graph().counts_samples = true;
  Value samples = make_array();
  for (size_t at = kHeaderWords; at < trailer; at += 2 + words[at + 1]) {
    NodeIndex node = CallGraph::kNoParent;
    std::vector<std::string> stack;
    for (size_t frame = at + 1 + words[at + 1]; frame > at + 1; --frame) {
      stack.push_back(fmt::format("{:#x}", words[frame]));
      node = builder.node_for(node, builder.function_for(stack.back(), map.file_at(words[frame])));
    }
    if (stack.empty()) node = builder.node_for(node, builder.function_for(""));
    const auto place = [&] { return Place{fmt::format("/sample/{}/count", samples.items.size())}; };
    builder.add_weight(node, count, std::to_string(words[at]), place);
    if (whole_weight(words[at]) < kImpossibleWeight) {
      builder.add_weight(node, cpu, fmt::format("{}", Int128{words[at]} * words[kPeriodWord]), place);
      builder.graph().nodes[node].samples += words[at];
    }
    Value& sample = samples.items.emplace_back(make_object());
    add(sample, "name", make_string(join(stack, ";")));
    add(sample, "count", make_number(std::to_string(words[at])));
  }

  Value tree = make_object();
  add(tree, "period_us", make_number(period));
  add(tree, "sample", std::move(samples));
  add(tree, "memory map", std::move(map_lines));
  Document document{.binary = true, .tree = std::move(tree)};
  if (options.typed) document.calls = builder.finish();
  return document;
}

}  // namespace

Format entry() { return {.name = "gperftools", .recognise = recognise, .read = read}; }

}  // namespace tracegold::format::gperftools
