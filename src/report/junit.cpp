#include <fmt/format.h>

#include <algorithm>

#include "report/overview.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"
#include "result/json.hpp"

namespace omnishadow {
namespace {

std::string junit_counts(const std::vector<CaseResult>& results) {
  const auto count = [&](Status status) { return std::ranges::count(results, status, &CaseResult::status); };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", results.size(),
                     count(Status::fail), count(Status::crashed), count(Status::unsupported));
}

std::string junit_figures(const CaseResult& result) {
  std::vector<std::string> figures;
  if (result.scores) {
    for (const auto& [name, field] : score_fields) {
      figures.push_back(fmt::format("{} {}", name, percent_text((*result.scores).*field)));
    }
  }
  for (const PhaseTime& time : result.times) {
    figures.push_back(fmt::format("{} {} ms", time.phase, milliseconds_text(time.median)));
  }
  return xml_text(fmt::to_string(fmt::join(figures, ", ")));
}

std::string junit_case(const CaseResult& result, std::string_view class_prefix) {
  std::string xml = fmt::format("    <testcase classname=\"{}{}\" name=\"{}\">\n", class_prefix,
                                xml_text(result.scene), xml_text(result.technique));
  if (is_failure(result) || result.status == Status::unsupported) {
    const char* element = result.status == Status::fail      ? "failure"
                          : result.status == Status::crashed ? "error"
                                                             : "skipped";
    const std::string all = result.messages.empty() ? std::string(name_of(result.status))
                                                    : fmt::to_string(fmt::join(result.messages, "\n"));
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", element,
                       xml_text(all.substr(0, all.find('\n'))), xml_text(all));
  }
  if (const std::string figures = junit_figures(result); !figures.empty()) {
    xml += fmt::format("      <system-out>{}</system-out>\n", figures);
  }
  return xml + "    </testcase>\n";
}

}  // namespace

std::string junit_xml(const std::vector<RunResult>& runs) {
  std::vector<CaseResult> all;
  std::string suites;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::vector<CaseResult>& results = runs[i].results;
    all.append_range(results);
    suites +=
        fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(run_title(runs, i)), junit_counts(results));
    // CI servers drop a test whose class and name they have seen, even in another suite.
    const std::string class_prefix = runs.size() == 1 ? "" : run_letter(i) + '.';
    for (const CaseResult& result : results) suites += junit_case(result, class_prefix);
    suites += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"omnishadow\" {}>\n{}</testsuites>\n",
      junit_counts(all), suites);
}

}  // namespace omnishadow
