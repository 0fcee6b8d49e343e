#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "report/report.hpp"
#include "report/terminal.hpp"

namespace omnishadow::cli {
namespace {

int merge_reports(const Options& options) {
  const std::filesystem::path& out = options.setup.out;
  const std::vector<RunResult> runs =
      merge_results({options.arguments.begin(), options.arguments.end()}, out);
  write_report(out, runs);
  fmt::print("{}",
             options.json ? read_file(out / "results.json") : terminal_report(runs, wants_color(stdout)));
  if (!options.json) print_lines({"Report: " + (out / "report.html").string()}, options);
  if (std::ranges::all_of(runs, [](const RunResult& run) { return run.results.empty(); })) {
    throw InputError("these files hold no case");
  }
  int status = exit_passed;
  for (const RunResult& run : runs) status = combine_status(status, status_of(run));
  return status;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Merge result files, from shards or drivers, into one report",
          .arguments = {"RESULT.json", "The results.json of a run, with its pictures beside it", 1},
          .shared = {Shared::out, Shared::json},
          .examples = {"omnishadow report shard-*/results.json --out merged",
                       "omnishadow report gl/results.json gles/results.json"},
          .run = merge_reports};
}

}  // namespace omnishadow::cli
