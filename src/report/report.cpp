#include "report/report.hpp"

#include "base/files.hpp"
#include "report/writers.hpp"

namespace omnishadow {

void write_report(const std::filesystem::path& out, const std::vector<RunResult>& runs) {
  write_file(out / "results.json", runs_json(runs));
  write_file(out / "junit.xml", junit_xml(runs));
  write_file(out / "summary.md", summary_markdown(runs));
  write_file(out / "report.html", report_page(runs, out));
}

}  // namespace omnishadow
