#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/lines.hpp"
#include "bench/quick.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "harness/judge.hpp"
#include "report/terminal.hpp"
#include "result/json.hpp"

namespace omnishadow::cli {
namespace {

/// Times the techniques that were scored on one scene, in a worker that has the machine to itself.
void add_times(RunResult& run, const SceneEntry& scene, double seconds, const Setup& setup) {
  std::vector<CaseResult*> scored;
  std::vector<Spec> specs;
  for (CaseResult& result : run.results) {
    if (result.scene != scene.name || !result.scores) continue;
    scored.push_back(&result);
    specs.push_back(parse_spec(result.technique, scene.shadow_size));
  }
  if (scored.empty()) return;

  RunResult timed;
  try {
    Workbench workbench(setup);
    const auto time = [&] {
      const Scene& loaded = workbench.open(scene);
      Device& device = workbench.device();
      now_doing("timing");
      return result_json(bench::time_techniques(device, loaded, specs, seconds));
    };
    timed = parse_result(run_isolated(time, {.timeout = setup.workers.timeout + seconds}));
  } catch (const Crashed& crash) {
    timed.results.assign(specs.size(), {.status = Status::crashed, .messages = {crash.what()}});
  } catch (const std::runtime_error& error) {
    run.notes.push_back(fmt::format("{} is not timed: {}", scene.name, error.what()));
    return;
  }

  for (std::size_t index = 0; index < scored.size(); ++index) {
    const CaseResult& times = timed.results.at(index);
    scored[index]->times = times.times;
    add_new(scored[index]->messages, times.messages);
    if (times.status == Status::fail || times.status == Status::crashed) scored[index]->status = times.status;
  }
  run.comparisons.append_range(timed.comparisons);
  add_new(run.notes, timed.notes);
}

int score_and_time(const Options& options, std::optional<double> time) {
  if (time && !(std::isfinite(*time) && *time >= 0)) throw InputError("--time must be 0 or more seconds");
  // A scene's techniques are timed against each other, so they stay in one shard.
  const std::vector<SceneEntry> scenes = take_shard(find_scenes(options.arguments), options.shard);
  Findings findings =
      run_cases("run", plan_cases(scenes, options.techniques, Defaults::presets, options.setup),
                options.setup, score_case);

  if (const double seconds = time.value_or(bench::seconds_for_each(scenes.size())); seconds > 0) {
    Progress progress("timing", scenes.size());
    for (std::size_t index = 0; index < scenes.size(); ++index) {
      progress.update(index, scenes[index].name);
      add_times(findings.run, scenes[index], seconds, options.setup);
    }
  }
  return publish(std::move(findings), options);
}

}  // namespace

Command run_command() {
  using enum Shared;
  const auto time = std::make_shared<std::optional<double>>();
  return {
      .name = "run",
      .summary = "Score and time techniques, print the table and write the report",
      .arguments = scene_arguments(),
      .shared = {techniques, context, size, out, golden, shaders, json, require_all, jobs, timeout, shard},
      .options = {{"--time", "SECONDS", "How long to time each scene; 0 only scores", time.get()}},
      .examples = {"omnishadow run", "omnishadow run level.glb -t atlas -t cube:size=512,filter=pcf3",
                   "omnishadow run level.toml --size 640x360 --time 0 --json"},
      .run = [time](const Options& options) { return score_and_time(options, *time); }};
}

}  // namespace omnishadow::cli
