#include "cli/outcome.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "report/report.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "result/json.hpp"

namespace omnishadow::cli {

void print_error(std::string_view message) {
  std::fflush(stdout);
  std::fputs(("omnishadow: " + printable_lines(message) + "\n").c_str(), stderr);
}

void print_lines(const std::vector<std::string>& lines, const Options& options) {
  for (const std::string& line : lines)
    fmt::print(options.json ? stderr : stdout, "{}\n", printable_lines(line));
}

int status_of(const RunResult& run) {
  const auto went_wrong = [](const CaseResult& result) {
    return result.status == Status::fail || result.status == Status::crashed;
  };
  return std::ranges::any_of(run.results, went_wrong) ? exit_failed : exit_passed;
}

int conclude(const Findings& findings) {
  int status = status_of(findings.run);
  for (const std::string& error : findings.input_errors) {
    print_error(error);
    status = combine_status(status, exit_bad_input);
  }
  for (const std::string& error : findings.context_errors) {
    print_error(error);
    status = combine_status(status, exit_no_context);
  }
  return status;
}

int publish(Findings findings, const Options& options, const Presentation& presentation) {
  if (options.require_all) require_all(findings.run);
  const RunResult run = findings.whole_run();
  const bool show_table = !options.json && !findings.run.results.empty();
  if (options.json) fmt::print("{}", presentation.json(run));
  if (show_table) fmt::print("{}", presentation.table(run, wants_color(stdout)));
  const std::filesystem::path& out = options.setup.out;
  try {
    std::string written = "Report: ";
    if (!presentation.json_file.empty()) {
      write_file(out / presentation.json_file, presentation.json(run));
      written = fmt::format("Wrote {} and ", (out / presentation.json_file).string());
    }
    write_report(out, {run});
    if (show_table) print_lines({written + (out / "report.html").string()}, options);
  } catch (const InputError& error) {
    findings.input_errors.emplace_back(error.what());
  }
  return conclude(findings);
}

int publish(Findings findings, const Options& options) {
  return publish(std::move(findings), options, {result_json, [](const RunResult& run, bool color) {
                                                  return terminal_report({run}, color);
                                                }});
}

void refuse_none(const std::vector<std::string>& techniques) {
  for (const std::string& technique : techniques) {
    if (parse_spec(technique).storage == Storage::none) {
      throw InputError("none casts no shadows: it is the floor for timings, and has no budget");
    }
  }
}

}  // namespace omnishadow::cli
