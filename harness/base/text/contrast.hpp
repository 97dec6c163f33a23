// Shortens long names so that the part in which they differ is still seen.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tracegold {

// As abridge and in_quotes, but they keep the place where `text` first differs from `other`.
std::string abridge_against(std::string_view text, std::string_view other);
std::string in_quotes_against(std::string_view text, std::string_view other);

// Names that may stand in one report, such as kernels that differ in one template argument.
class LongNames {
 public:
  void add(std::string_view name);
  // Against the name that shares the longest start with it.
  [[nodiscard]] std::string shortened(std::string_view name) const;
  [[nodiscard]] std::string quoted(std::string_view name) const;

 private:
  std::set<std::string, std::less<>> names_;
};

}  // namespace tracegold
