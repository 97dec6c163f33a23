// JUnit XML: a test case for each result, with its findings as the text of the failure.
#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "report/reporters.hpp"

namespace tracegold {
namespace {

// XML 1.0 has no way to write most control characters.
void set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable(text).c_str();
}

void add_test_case(pugi::xml_node suite, const Result& result, const std::string& command) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "name", result.name);
  set(test, "classname", "tracegold." + command);
  set(test, "time", fmt::format("{:.3f}", in_seconds(result.took)));
  const Status status = status_of(result);
  const std::string text = terminal_result(result, {});
  if (status == Status::skipped) {
    set(test.append_child("skipped"), "message", result.skip_reason);
  } else if (status != Status::passed) {
    const Finding& first = *std::ranges::find(result.findings, Severity::error, &Finding::severity);
    pugi::xml_node failure = test.append_child(status == Status::failed ? "failure" : "error");
    set(failure, "type", id_of(first.rule));
    set(failure, "message", split(first.message, '\n').front());
    failure.text().set(text.c_str());
  } else if (!result.findings.empty()) {
    test.append_child("system-out").text().set(text.c_str());
  }
}

}  // namespace

std::string junit_report(const Report& whole) {
  Report report = whole;
  std::erase_if(report.results,
                [](const Result& result) { return result.is_aside && status_of(result) == Status::passed; });
  pugi::xml_document document;
  const pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  set(suite, "name", "tracegold");
  set(suite, "tests", std::to_string(report.results.size()));
  for (const auto& [attribute, status] :
       {std::pair{"failures", Status::failed}, {"errors", Status::broken}, {"skipped", Status::skipped}}) {
    set(suite, attribute, std::to_string(std::ranges::count(report.results, status, status_of)));
  }
  for (const Result& result : report.results) add_test_case(suite, result, report.command);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace tracegold
