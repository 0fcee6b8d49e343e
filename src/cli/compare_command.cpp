#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"
#include "bench/json.hpp"
#include "bench/tables.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "report/terminal.hpp"

namespace omnishadow::cli {
namespace {

struct CompareWords {
  double percent = 100 * bench::CompareOptions{}.threshold;
  bool counters_only = false;
};

int compare_files(const Options& options, const CompareWords& own) {
  if (!(std::isfinite(own.percent) && own.percent >= 0))
    throw InputError("--threshold must be 0 or more percent");
  const bench::CompareOptions how{own.percent / 100, own.counters_only};
  const auto read = [](const std::string& file) { return bench::parse_bench(read_file(file), file); };
  const bench::BenchResult old = read(options.arguments[0]);
  const bench::Changes found = compare_results(old, read(options.arguments[1]), how);

  fmt::print("{}", options.json ? changes_json(found) : changes_text(found, how, wants_color(stdout)));
  const int refused = conclude({.input_errors = found.refusals});
  return combine_status(
      refused, std::ranges::any_of(found.changes, &bench::Change::fails) ? exit_failed : exit_passed);
}

}  // namespace

Command compare_command() {
  const auto own = std::make_shared<CompareWords>();
  return {.name = "compare",
          .summary = "Fail if a new bench result is slower than an old one, does more work, or lacks a case",
          .arguments = {"FILE", "OLD.json, then NEW.json: two results of bench", 2, 2},
          .shared = {Shared::json},
          .options = {{"--threshold", "PERCENT", "The slowdown that fails (default: 10)", &own->percent},
                      {"--counters-only", "", "Leave times out, as between different drivers",
                       &own->counters_only}},
          .examples = {"omnishadow compare old.json out/bench.json",
                       "omnishadow compare old.json new.json --threshold 5"},
          .run = [own](const Options& options) { return compare_files(options, *own); }};
}

}  // namespace omnishadow::cli
