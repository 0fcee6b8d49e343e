#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "bench/json.hpp"
#include "bench/probe.hpp"
#include "bench/tables.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "report/terminal.hpp"

namespace omnishadow::cli {
namespace {

/// In the worker. The first byte is 1 if the goal was met, and the rest is what to print.
std::string tune_in_worker(const SceneEntry& entry, const bench::TuneRequest& request, const Options& options,
                           bool color) {
  Workbench workbench(options.setup);
  const Scene& scene = workbench.open(entry);
  Device& device = workbench.device();
  for (const std::string& note : workbench.notes()) print_error(note);

  Progress progress("tune", 100);
  const double start = bench::wall_seconds();
  const bench::Probe probe = bench::probe_of(device, scene, [&](std::string_view step) {
    now_doing(step);
    progress.update(std::min(99L, std::lround(100 * (bench::wall_seconds() - start) / request.seconds)),
                    step);
  });
  const bench::Tuning tuning = tune(request, probe);
  const ContextInfo& context = device.context().info();
  return (tuning.met ? "1" : "0") + (options.json ? tuning_json(tuning, scene.name, context)
                                                  : tuning_text(tuning, request, context, color));
}

int tune_scene(const Options& options, bench::TuneRequest request) {
  const auto require_positive = [](const char* name, double value) {
    if (!(std::isfinite(value) && value > 0)) throw InputError(fmt::format("{} must be above 0", name));
  };
  require_positive("--time", request.seconds);
  require_positive("--max-error", request.max_error.value_or(1));
  require_positive("--max-ms", request.max_ms.value_or(1));
  if (request.max_error && request.max_ms) throw InputError("give --max-error or --max-ms, not both");
  if (request.max_error) *request.max_error /= 100;
  if (!request.filter.empty()) parse_spec(with_key("cube", "filter", request.filter));

  const SceneEntry entry = find_scene(options.arguments.front());
  request.starts = options.techniques.empty() ? default_techniques() : options.techniques;
  request.default_size = entry.shadow_size;
  const bool color = wants_color(stdout);
  const std::string answer = run_isolated([&] { return tune_in_worker(entry, request, options, color); },
                                          {.timeout = options.setup.workers.timeout + request.seconds});
  fmt::print("{}", answer.substr(1));
  return answer.front() == '0' && (request.max_error || request.max_ms) ? exit_failed : exit_passed;
}

}  // namespace

Command tune_command() {
  using enum Shared;
  const auto request = std::make_shared<bench::TuneRequest>();
  return {
      .name = "tune",
      .summary = "Search preset, size, format and bias for the best trade of error against time",
      .arguments = one_scene_argument(),
      .shared = {techniques, context, size, shaders, json, timeout},
      .options = {{"--max-error", "PERCENT", "Find the fastest spec within this error", &request->max_error},
                  {"--max-ms", "MS", "Find the least error within this time for shadow_pass plus sampling",
                   &request->max_ms},
                  {"--filter", "FILTER", "The filter to tune for (default: bilinear)", &request->filter},
                  {"--time", "SECONDS", "The most for the search (default: 60)", &request->seconds}},
      .examples = {"omnishadow tune level.glb", "omnishadow tune level.glb --max-error 0.3 --filter pcf3",
                   "omnishadow tune level.glb -t cube-passes:depth=d16 --max-ms 20"},
      .run = [request](const Options& options) { return tune_scene(options, *request); }};
}

}  // namespace omnishadow::cli
