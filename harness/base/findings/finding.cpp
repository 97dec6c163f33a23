#include "base/findings/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

namespace tracegold {

Finding error(Rule rule, Place place, std::string message) {
  return {rule, Severity::error, std::move(place), std::move(message)};
}

Finding warning(Rule rule, Place place, std::string message) {
  return {rule, Severity::warning, std::move(place), std::move(message)};
}

Finding error_stated_at(std::uint32_t line, Rule rule, std::string message) {
  Finding finding = error(rule, {}, std::move(message));
  finding.stated_line = line;
  return finding;
}

bool is_refusal(const Finding& finding) {
  const Category category = category_of(finding.rule);
  return finding.severity == Severity::error &&
         (category == Category::broken_case || category == Category::refusal || finding.rule == Rule::check_nothing);
}

bool is_difference(const Finding& finding) { return category_of(finding.rule) == Category::difference; }

bool has_error(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

void append(Findings& findings, Findings more, std::string_view file) {
  for (Finding& finding : more) {
    if (finding.file.empty()) finding.file = file;
    findings.push_back(std::move(finding));
  }
}

Stop::Stop(Rule rule, Place place, std::string message, std::string file)
    : finding_(error(rule, std::move(place), std::move(message))) {
  finding_.file = std::move(file);
}

bool attempt(Findings& findings, std::string_view file, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Stop& stop) {
    append(findings, {stop.finding()}, file);
  } catch (const std::bad_alloc&) {
    append(findings, {error(Rule::input_limit, {}, "There is not enough memory for this input.")}, file);
  } catch (const std::system_error& problem) {  // of the file system, or no thread to be had
    append(findings, {error(Rule::input_unreadable, {}, fmt::format("The system refused: {}.", problem.what()))}, file);
  }
  return false;
}

void Instances::report(Findings& findings, Rule rule, Severity severity, std::string_view headline,
                       std::string_view hint) const {
  if (count_ == 0) return;
  std::string message(headline);
  for (const std::string& example : examples_) message.append("\n").append(example);
  if (count_ > examples_.size()) message += fmt::format("\n... and {} more.", count_ - examples_.size());
  if (!hint.empty()) message.append("\n").append(hint);
  findings.push_back({rule, severity, places_.front(), std::move(message)});
  if (places_.size() == count_) findings.back().instances = places_;
  findings.back().more = more_;
}

}  // namespace tracegold
