#include "input/formats/native/marshal.hpp"

#include <fmt/format.h>

#include <bit>
#include <climits>
#include <utility>

#include "base/numbers/weight.hpp"
#include "input/proto/protobuf.hpp"

namespace tracegold {
namespace {

class Unmarshaller {
 public:
  Unmarshaller(std::string_view bytes, const Limits& limits) : bytes_(bytes), limits_(limits) {}

  Value read_whole() {
    Value value = read(0);
    if (at_ < bytes_.size()) malformed("More bytes follow the end of the statistics.");
    return value;
  }

 private:
  // Statistics nest four deep, and code as deep as its functions. An object that refers to itself ends here too.
  static constexpr size_t kDeepest = 200;
  // What a value counts for besides its text. References can make a small file stand for a great many.
  static constexpr size_t kBytesOfValue = 16;

  [[nodiscard]] Place place() const { return {fmt::format("byte {}", at_)}; }
  [[noreturn]] void malformed(std::string message) const {
    throw Stop(Rule::file_malformed, place(), std::move(message));
  }

  void spend(size_t bytes) {
    spent_ += bytes;
    if (spent_ > limits_.document_bytes) refuse(limits_, &Limits::document_bytes, place());
  }

  std::string_view take(size_t count) {
    if (count > bytes_.size() - at_) malformed("The file ends inside the statistics: it is cut short.");
    spend(count);
    return bytes_.substr(std::exchange(at_, at_ + count), count);
  }

  template <class Whole>
  Whole take_whole() {
    const std::string_view bytes = take(sizeof(Whole));
    std::uint64_t number = 0;
    for (size_t i = bytes.size(); i-- > 0;) number = number << CHAR_BIT | static_cast<unsigned char>(bytes[i]);
    return static_cast<Whole>(number);
  }

  Value read(size_t depth) {
    if (depth > kDeepest) malformed("The objects are nested more deeply than statistics are.");
    spend(kBytesOfValue);
    const size_t start = at_;
    const auto byte = take_whole<std::uint8_t>();
    const auto type = static_cast<char>(byte & ~kMarshalReferable);
    if (!is_repeating_ && byte >= kMarshalReferable) referable_.push_back(start);
    if (!is_repeating_ && type == 't') interned_.push_back(start);
    if (byte == 'r') return repeat(referable_, depth);
    if (byte == 'R') return repeat(interned_, depth);
    if (type == '{') return read_dictionary(depth);
    if (type == ')') return read_items(take_whole<std::uint8_t>(), depth);
    if (type == 'c') return read_code(depth);
    if (type == ':') return read_items(3, depth);
    if (type == '(' || type == '[' || type == '<' || type == '>') return read_items(take_whole<std::uint32_t>(), depth);
    return read_scalar(type);
  }

  Value read_scalar(char type) {
    switch (type) {
      case '.':
      case 'S':
      case 'N':
        return {};
      case 'T':
        return {.kind = Kind::boolean, .text = std::string_view("true")};
      case 'F':
        return {.kind = Kind::boolean, .text = std::string_view("false")};
      case 'i':
        return make_number(std::to_string(take_whole<std::int32_t>()));
      case 'I':
        return make_number(std::to_string(take_whole<std::int64_t>()));
      case 'l':
        return read_long();
      case 'g':
        return real(fmt::format("{}", std::bit_cast<double>(take_whole<std::uint64_t>())));
      case 'f':
        return real(take(take_whole<std::uint8_t>()));
      case 'y':
        return bytes_value(take(2 * sizeof(double)));
      case 'z':
      case 'Z':
        return text_value(take(take_whole<std::uint8_t>()));
      case 's':
      case 't':
      case 'u':
      case 'a':
      case 'A':
        return text_value(take(take_whole<std::uint32_t>()));
      default:
        --at_;
        malformed(
            fmt::format("No object of statistics has the type {:#04x}.", static_cast<unsigned char>(bytes_[at_])));
    }
  }

  // JSON has no number for "nan".
  static Value real(std::string_view text) { return parse_weight(text) ? make_number(text) : text_value(text); }

  // In digits of 15 bits, the lowest first. Their count has the number's sign.
  Value read_long() {
    constexpr std::int64_t kDigitBits = 15;
    constexpr std::int64_t kMostDigits = 8;
    const std::int64_t digits = take_whole<std::int32_t>();
    if (std::abs(digits) > kMostDigits)
      return bytes_value(take(static_cast<size_t>(std::abs(digits)) * sizeof(std::uint16_t)));
    Int128 number = 0;
    for (std::int64_t i = 0; i < std::abs(digits); ++i)
      number += Int128{take_whole<std::uint16_t>()} << (i * kDigitBits);
    return make_number(fmt::format("{}", digits < 0 ? -number : number));
  }

  Value read_items(size_t count, size_t depth) {
    Value list = make_array();
    while (list.items.size() < count) list.items.push_back(read(depth + 1));
    return list;
  }

  // `python -m profile` gives the script's code as the name of a function. Only the name of that code is kept.
  Value read_code(size_t depth) {
    constexpr size_t kFewestCounts = 4;
    constexpr size_t kObjects = 8;
    constexpr size_t kFreeVariables = 4;  // among those. From Python 3.11 on, bytes stand there.
    // A release starts all code with the same number of counts. A module's are too small to look like its bytes' type.
    if (code_counts_ == 0) {
      const auto is_bytes = [&](size_t at) {
        return at >= bytes_.size() || (static_cast<unsigned char>(bytes_[at]) & ~kMarshalReferable) == 's';
      };
      for (code_counts_ = kFewestCounts; !is_bytes(at_ + code_counts_ * sizeof(std::int32_t));) ++code_counts_;
    }
    take(code_counts_ * sizeof(std::int32_t));
    const Value objects = read_items(kObjects, depth);
    take(sizeof(std::int32_t));
    read_items(objects.items[kFreeVariables].kind == Kind::string ? 2 : 1, depth);
    return make_string(fmt::format("<code object {}>", objects.items.back().text.view()));
  }

  Value read_dictionary(size_t depth) {
    Value dictionary = make_object();
    while (!bytes_.substr(at_).starts_with('0')) {
      dictionary.items.push_back(read(depth + 1));
      dictionary.items.push_back(read(depth + 1));
    }
    take(1);
    return dictionary;
  }

  // Reads an earlier object again from its bytes, so that none has to be kept in case it is referred to.
  Value repeat(const std::vector<size_t>& starts, size_t depth) {
    const auto index = take_whole<std::uint32_t>();
    if (index >= starts.size()) malformed(fmt::format("A reference names the object {}, which does not exist.", index));
    const size_t next = std::exchange(at_, starts[index]);
    const bool was_repeating = std::exchange(is_repeating_, true);
    Value value = read(depth + 1);
    is_repeating_ = was_repeating;
    at_ = next;
    return value;
  }

  std::string_view bytes_;
  Limits limits_;
  size_t at_ = 0;
  size_t spent_ = 0;
  size_t code_counts_ = 0;
  bool is_repeating_ = false;
  std::vector<size_t> referable_;  // where each starts
  std::vector<size_t> interned_;   // likewise, for the references of Python 2
};

}  // namespace

Value read_marshal(std::string_view bytes, const Limits& limits) { return Unmarshaller(bytes, limits).read_whole(); }

}  // namespace tracegold
